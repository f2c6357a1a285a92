if(NOT TARGET toolchain_tests)
    return()
endif()

foreach(target IN ITEMS forkpoint forkpoint-inspector forkpoint_recorder forkpoint_net forkpoint_webrtc forkpoint_c)
    if(TARGET ${target})
        list(APPEND installed ${target})
    endif()
endforeach()
forkpoint_test(toolchain_tests RUNS ${installed})
target_compile_definitions(toolchain_tests PRIVATE
    FORKPOINT_CMAKE="${CMAKE_COMMAND}" FORKPOINT_CPACK="${CMAKE_CPACK_COMMAND}" FORKPOINT_LIBDIR="${CMAKE_INSTALL_LIBDIR}"
    FORKPOINT_CC="${CMAKE_C_COMPILER}" FORKPOINT_CXX="${CMAKE_CXX_COMPILER}"
    FORKPOINT_WITH_WEBRTC=$<TARGET_EXISTS:forkpoint_webrtc> FORKPOINT_HAS_INSPECTOR=$<TARGET_EXISTS:forkpoint-inspector>)
