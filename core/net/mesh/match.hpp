#pragma once

// What the parts of a mesh share. docs/mesh.md describes the protocol that they carry out.

#include <forkpoint/detail/engine.hpp>
#include <forkpoint/session_base.hpp>

#include "core/net/mesh/links.hpp"
#include "core/net/mesh/pulse.hpp"

namespace forkpoint::net {

/// One peer's inputs without a gap, from a frame that every member has.
struct InputLog {
    Frame first = 0;
    std::deque<Bundle> bundles;

    Frame end() const { return first + static_cast<Frame>(bundles.size()); }
    const Bundle& at(Frame frame) const { return bundles[static_cast<std::size_t>(frame - first)]; }
    Stretch copy() const { return {first, {bundles.begin(), bundles.end()}}; }
    void forget_before(Frame frame) {
        for (; first < frame && !bundles.empty(); ++first) bundles.pop_front();
    }
};

/// A peer's running sum of state hashes, up to a final frame.
struct Claim {
    Frame frame = 0;
    std::uint32_t chain = 0;
};

/// How a peer's final states compare with ours. While they agree, our sums differ by a constant.
struct Accord {
    /// That constant. Unknown after either side has adopted a state.
    std::optional<std::uint32_t> offset;
    /// Earlier frames are not compared, or no longer.
    Frame floor = 0;
    /// The last frame whose claim was checked, and the last on which the states agreed, if any since the floor.
    Frame checked = -1;
    Frame agreed = -1;
    /// The oldest claim that we have not caught up with.
    std::optional<Claim> pending;

    bool diverged = false;
    /// While diverged: whether the first frame of it is known, and the last frame known to be affected.
    bool located = false;
    Frame latest = 0;
    /// From a repair's decision until the repaired state has been compared.
    bool mending = false;

    /// For comparing from a frame on, with nothing known of the sums.
    static Accord from(Frame frame) { return {.floor = frame, .checked = frame - 1}; }
};

/// A member of the match. We are one too.
struct Peer {
    Seat seat;
    bool self = false;
    LinkId link = 0;
    /// The decision that let in the younger of the two of us, and whether the peer has named the same one.
    std::uint64_t bond = 0;
    bool bonded = false;
    Time seated_at{0};
    /// Once set, nothing more is taken from the peer, and the next decisions remove it.
    std::optional<Farewell> dropped;
    std::optional<Report> report;

    InputLog inputs;
    /// The first of our inputs that it lacks, and its last final frame, as far as we know.
    Frame acknowledged = 0;
    Frame final = -1;
    Time sent_at{0};
    int packets_since_vitals = 0;
    Pulse pulse;
    Accord accord;

    bool listened_to() const { return !self && !dropped; }
    std::string name() const { return peer_name(seat.number); }
};

struct Match {
    Match(SessionBase& session, Transport& transport, MeshOptions options);

    SessionBase& session;
    detail::Engine& engine;
    const MeshOptions options;
    MeshStats stats;
    Links links;

    Token token = 0;
    /// Oldest first. Empty while we are in no match.
    std::vector<Peer> peers;
    /// Those who have left on a frame that is not yet behind us. A joiner needs their inputs.
    std::vector<Veteran> departed;
    /// How many decisions there have been.
    std::uint64_t epoch = 0;
    /// 0 until the start.
    std::uint64_t id = 0;
    /// While a change is being agreed: the last state that we may make final.
    std::optional<Frame> promise;
    /// The latest repair, and whether we still wait for its state.
    Repair repair{.frame = -1};
    bool awaiting_remedy = false;

    /// As Mesh::verified_frame().
    Frame verified = -1;

    /// Set when this peer cannot go on.
    std::optional<Status> failure;
    std::function<void()> on_start;
    /// For the game, at the end of the poll.
    std::vector<PeerEvent> peer_events;
    std::vector<Desync> desyncs;

    bool started() const { return id != 0; }
    Peer& self();
    Peer* find(Token of);
    Peer* at_link(LinkId link);
    /// The oldest member that we have not dropped.
    Peer& leader();

    /// No honest peer speaks of a frame that is further than this from ours.
    Frame reach() const;
    bool beyond_reach(Frame frame) const { return frame > session.frame() + reach(); }
    /// One second.
    Frame second() const { return session.tick_rate(); }

    void count(Fault fault);
    void fail(Code code, std::string message);
    /// Tells the session what the promise and the repair allow to become final.
    void hold();

    /// Whether the bundle holds one valid input for each of the seat's players.
    Fault check(const Seat& seat, ByteView bundle);
    /// Whether the inputs are valid, and continue what we have of the peer.
    Fault check(const Peer& peer, const Stretch& inputs);
    /// Hands a checked bundle to the session.
    void confirm(const Seat& seat, Frame frame, ByteView bundle);
    /// Appends a checked bundle to the peer's log, and hands it to the session.
    void append(Peer& peer, ByteView bundle);
    /// Appends those of the checked inputs that are new.
    void extend(Peer& peer, const Stretch& inputs);

private:
    std::vector<ByteView> split_;
};

}  // namespace forkpoint::net
