add_library(forkpoint_c SHARED)
add_library(Forkpoint::c ALIAS forkpoint_c)
forkpoint_sources(forkpoint_c .)
target_include_directories(forkpoint_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/recorder/include>)
target_link_libraries(forkpoint_c PRIVATE forkpoint_recorder fmt::fmt)
set_target_properties(forkpoint_c PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0 DEFINE_SYMBOL FORKPOINT_C_EXPORTS CXX_VISIBILITY_PRESET hidden)

if(WIN32)
    # The name that Visual Studio would give it, and that C# looks for.
    set_target_properties(forkpoint_c PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
endif()
if(MINGW)
    target_link_options(forkpoint_c PRIVATE LINKER:--output-def,$<TARGET_LINKER_FILE_DIR:forkpoint_c>/forkpoint_c.def)
endif()

# Hidden visibility covers neither the static libraries nor the standard library's templates.
if(APPLE)
    target_link_options(forkpoint_c PRIVATE "LINKER:-exported_symbol,_forkpoint_*")
elseif(UNIX)
    target_link_options(forkpoint_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    set_target_properties(forkpoint_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
