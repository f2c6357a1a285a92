# Install rules, the CMake package, the pkg-config files, the .deb and the zip. Included by the top-level CMakeLists.txt.
# The component `portable` is what works with any compiler, and is all that the zip for Windows holds.

option(FORKPOINT_INSTALL "Add Forkpoint's install rules" ${PROJECT_IS_TOP_LEVEL})
if(NOT FORKPOINT_INSTALL)
    return()
endif()
include(CMakePackageConfigHelpers)
set(package_files ${PROJECT_BINARY_DIR}/package)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Forkpoint)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/forkpoint)

# The libraries. Forkpoint::formats is there only because the recorder links it; it has no public header.
set(static_libraries core formats recorder net)
if(FORKPOINT_WEBRTC)
    list(APPEND static_libraries webrtc)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libnice-dev, libusrsctp-dev, libssl-dev, libsoup-3.0-dev")
endif()
foreach(name IN LISTS static_libraries ITEMS c)
    set_target_properties(forkpoint_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
list(TRANSFORM static_libraries PREPEND forkpoint_)
install(TARGETS ${static_libraries} EXPORT ForkpointTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS forkpoint_c EXPORT ForkpointTargets COMPONENT portable INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
file(GLOB header_folders core/include core/*/include recorder/include recorder/*/include)
list(TRANSFORM header_folders APPEND /)
install(DIRECTORY ${header_folders} TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY recorder/include/ TYPE INCLUDE COMPONENT portable FILES_MATCHING PATTERN *.h)
install(DIRECTORY bindings/csharp DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/forkpoint COMPONENT portable
    PATTERN bin EXCLUDE PATTERN obj EXCLUDE)
if(MINGW)
    install(FILES $<TARGET_LINKER_FILE_DIR:forkpoint_c>/forkpoint_c.def TYPE LIB COMPONENT portable)
endif()

install(EXPORT ForkpointTargets NAMESPACE Forkpoint:: DESTINATION ${cmake_folder})
write_basic_package_version_file(${package_files}/ForkpointConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/ForkpointConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/ForkpointDependencies.cmake
    ${CMAKE_CURRENT_LIST_DIR}/ForkpointLayout.cmake ${package_files}/ForkpointConfigVersion.cmake
    DESTINATION ${cmake_folder})

# A pkg-config file finds its folders from its own place, so an installed tree can be moved.
function(forkpoint_pkg_config name description requires libraries)
    file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/forkpoint.pc.in ${package_files}/${name}.pc @ONLY)
    install(FILES ${package_files}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
forkpoint_pkg_config(forkpoint "Rollback sessions and desync recording for C++20" "fmt nlohmann_json sqlite3 libzstd"
    "-lforkpoint_recorder -lforkpoint_formats -lforkpoint_core -pthread")
forkpoint_pkg_config(forkpoint-net "A peer-to-peer mesh for Forkpoint's sessions" "forkpoint libenet" "-lforkpoint_net")
if(FORKPOINT_WEBRTC)
    forkpoint_pkg_config(forkpoint-webrtc "WebRTC for Forkpoint's mesh" "forkpoint-net nice usrsctp openssl libsoup-3.0"
        "-lforkpoint_webrtc")
endif()
forkpoint_pkg_config(forkpoint-c "Desync recording for C" "" "-lforkpoint_c")

install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright COMPONENT portable)
if(cross_libraries) # They are linked in, so their notices go along.
    install(DIRECTORY ${cross_libraries}/notices/ DESTINATION ${doc_folder}/third-party COMPONENT portable)
endif()
if(NOT FORKPOINT_TOOLS)
    return()
endif()

install(TARGETS forkpoint COMPONENT portable)
install(DIRECTORY docs/ DESTINATION ${doc_folder} COMPONENT portable)
# What the programs link is found by dpkg-shlibdeps. These are what a game needs to link the static libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libenet-dev, libfmt-dev, libsqlite3-dev, libzstd-dev, nlohmann-json3-dev")
if(TARGET forkpoint-inspector)
    install(TARGETS forkpoint-inspector)
    install(FILES inspector/gui/app/forkpoint-inspector.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
    install(FILES inspector/gui/app/forkpoint-inspector.svg
        DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-qpa-plugins")
endif()

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
        set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};portable;/")
    else()
        set(CPACK_GENERATOR DEB)
    endif()
    set(CPACK_PACKAGE_NAME forkpoint)
    set(CPACK_PACKAGE_CONTACT "The Forkpoint project")
    set(CPACK_PACKAGE_DESCRIPTION "Records the peers of a rollback or lockstep game and compares them. It holds the
command line tool, the inspector, and the C and C++ libraries with their headers.")
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    include(CPack)
endif()
