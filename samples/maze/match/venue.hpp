#pragma once

#include <forkpoint/room_tracker.hpp>

#include "samples/maze/match/settings.hpp"

namespace maze {

/// Where this peer meets the others: on WebRTC or on plain UDP, in a room or at an address.
struct Venue {
    static forkpoint::Result<Venue> open(const NetworkSettings& network);

    std::unique_ptr<forkpoint::Transport> transport;
    std::unique_ptr<forkpoint::RoomTracker> udp_tracker;
    /// Null unless the peers meet by a room's name.
    forkpoint::Rendezvous* room = nullptr;
    /// For the player.
    std::string whereabouts;
};

}  // namespace maze
