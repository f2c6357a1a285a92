#pragma once

#include <forkpoint/webrtc_transport.hpp>

namespace forkpoint::webrtc {

struct Server {
    std::string host;
    std::uint16_t port = 0;
    std::string user;
    std::string password;
    bool tcp = false;

    /// "HOST:PORT", which is all that a message may show.
    std::string name() const;
};

/// The part of WebRtcOptions that says where a link's candidates come from.
struct IceSettings {
    std::vector<std::string> local_addresses;
    std::optional<Server> stun;
    std::vector<Server> turn;
};

/// Blocks to see that the servers' names exist.
Result<IceSettings> ice_settings_of(const WebRtcOptions& options);

}  // namespace forkpoint::webrtc
