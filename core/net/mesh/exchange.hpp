#pragma once

#include "core/net/mesh/watch.hpp"

namespace forkpoint::net {

/// The traffic of every frame: inputs, acknowledgements, hash claims and timing.
class Exchange {
public:
    Exchange(Match& match, Watch& watch) : match_(match), watch_(watch) {}

    /// Sends as soon as all local players have an input for a frame.
    void local_input(Player player, ByteView input);
    Fault receive(Peer& from, ByteView message);
    /// Sends to those who have had nothing for a while, and forgets the inputs that everyone has.
    void poll();
    /// As Mesh::ticks_due().
    int ticks_due();

private:
    void send(Peer& to, bool vitals);
    Fault check(Peer& from, const Packet& packet);
    void forget();
    int catch_up();

    Match& match_;
    Watch& watch_;
    /// For each local player, the inputs that wait for the other players' of the same frame.
    std::vector<std::deque<Bytes>> unbundled_;
    /// The session's frames at the last poll or pacing. An observer may not ask for them.
    Frame frame_ = 0;
    /// Ticks that we owe the others (positive) or they owe us.
    double credit_ = 0;
    Packet packet_;
    Bytes buffer_;
};

}  // namespace forkpoint::net
