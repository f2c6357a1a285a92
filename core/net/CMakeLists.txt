find_path(ENET_INCLUDE_DIR enet/enet.h REQUIRED)
find_library(ENET_LIBRARY enet REQUIRED)

add_library(forkpoint_net STATIC)
add_library(Forkpoint::net ALIAS forkpoint_net)
forkpoint_sources(forkpoint_net wire transport mesh)
target_include_directories(forkpoint_net PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(forkpoint_net SYSTEM PRIVATE ${ENET_INCLUDE_DIR})
# An installed copy names ENet plainly, so that it needs no imported target and no path of this machine.
target_link_libraries(forkpoint_net PUBLIC forkpoint_core PRIVATE fmt::fmt
    $<BUILD_INTERFACE:${ENET_LIBRARY}> $<INSTALL_INTERFACE:enet> $<$<PLATFORM_ID:Windows>:ws2_32>
    $<$<PLATFORM_ID:Windows>:winmm>)

if(FORKPOINT_WEBRTC)
    add_subdirectory(webrtc)
endif()
