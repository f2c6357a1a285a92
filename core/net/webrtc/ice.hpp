#pragma once

#include <nice/agent.h>

#include <utility>

#include "core/net/webrtc/description.hpp"
#include "core/net/webrtc/ice_settings.hpp"
#include "core/net/webrtc/loop.hpp"

namespace forkpoint::webrtc {

/// A route for datagrams to one peer, which libnice finds.
class Ice {
public:
    /// An offer waits no longer than this for the STUN and TURN servers.
    static constexpr Time longest_gathering = std::chrono::seconds(2);

    Ice(Loop& loop, const IceSettings& settings, bool offering, Time now);
    /// Gives the relays back, which takes the loop a round trip.
    ~Ice();
    Ice(const Ice&) = delete;
    Ice& operator=(const Ice&) = delete;

    /// Whether our own candidates are as complete as they will be.
    bool gathered(Time now);
    /// The credentials and the candidates.
    Description describe() const;
    void meet(const Description& theirs);
    bool connected() const;

    void send(ByteView datagram);
    std::vector<Bytes> take_received() { return std::exchange(received_, {}); }

    /// The step that is to blame if no route is found, and what to try.
    std::string why_no_route() const;

private:
    Loop& loop_;
    const IceSettings& settings_;
    NiceAgent* agent_;
    guint stream_ = 0;
    /// Until the TURN servers have been asked.
    std::optional<Time> relays_due_;
    Time gathering_ends_;
    bool all_answered_ = false;
    std::vector<Bytes> received_;
};

}  // namespace forkpoint::webrtc
