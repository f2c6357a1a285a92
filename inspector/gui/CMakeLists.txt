if(NOT FORKPOINT_GUI)
    return()
endif()

add_library(forkpoint_gui STATIC)
forkpoint_sources(forkpoint_gui data models panels window)
target_link_libraries(forkpoint_gui PUBLIC forkpoint_options Qt6::Widgets)
target_compile_definitions(forkpoint_gui PUBLIC QT_NO_KEYWORDS)
set_target_properties(forkpoint_gui PROPERTIES AUTOMOC ON)

add_executable(forkpoint-inspector)
forkpoint_sources(forkpoint-inspector app)
target_link_libraries(forkpoint-inspector PRIVATE forkpoint_gui)
