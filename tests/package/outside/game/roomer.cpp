// Succeeds if the WebRTC library and all that it needs are linked and work.

#include <forkpoint/webrtc_transport.hpp>

int main() {
    const auto transport = forkpoint::WebRtcTransport::open("game", "room", "key", {.to_lobby = [](auto&, auto&) {}});
    return transport && !(*transport)->address().empty() ? 0 : 1;
}
