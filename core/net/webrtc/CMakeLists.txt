find_package(PkgConfig REQUIRED)
pkg_check_modules(WEBRTC IMPORTED_TARGET nice>=0.1.21 usrsctp>=0.9.5 openssl>=3 libsoup-3.0)
if(NOT WEBRTC_FOUND)
    message(FATAL_ERROR "Forkpoint::webrtc needs libnice, usrsctp, OpenSSL and libsoup 3: install them (on Debian, "
        "libnice-dev, libusrsctp-dev, libssl-dev and libsoup-3.0-dev), or build the rest with -DFORKPOINT_WEBRTC=OFF.")
endif()

add_library(forkpoint_webrtc STATIC)
add_library(Forkpoint::webrtc ALIAS forkpoint_webrtc)
forkpoint_sources(forkpoint_webrtc .)
set_target_properties(forkpoint_webrtc PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# An installed copy names the libraries plainly, so that a game that does not link it need not have them.
target_link_libraries(forkpoint_webrtc PUBLIC forkpoint_net PRIVATE fmt::fmt
    $<BUILD_INTERFACE:PkgConfig::WEBRTC> "$<INSTALL_INTERFACE:${WEBRTC_LIBRARIES}>")
