#pragma once

#include <forkpoint/transport.hpp>
#include <memory>

namespace forkpoint {

/// Finds the peers of a named room through a BitTorrent UDP tracker (BEP 15). There is no default tracker: use one
/// that you run or may use. Whoever knows the game's and the room's name can learn the peers' addresses from it.
class RoomTracker : public Rendezvous {
public:
    /// `tracker` is "HOST:PORT" or "udp://HOST:PORT/announce". `port` is the one that this peer's transport listens
    /// on. Destroying the result takes this peer off the tracker's list; if it has not been polled lately, that
    /// waits up to half a second for the tracker. One mesh after another may use it.
    static Result<std::unique_ptr<RoomTracker>> open(const std::string& tracker, const std::string& game,
                                                     const std::string& room, std::uint16_t port);

    /// The room's info hash as 40 hex digits, for a tracker's whitelist.
    static std::string room_hash(const std::string& game, const std::string& room);
};

}  // namespace forkpoint
