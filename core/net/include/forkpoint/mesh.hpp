#pragma once

#include <forkpoint/field_diff.hpp>
#include <forkpoint/transport.hpp>
#include <functional>
#include <memory>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

class SessionBase;

/// Give every peer the same options, but for `local_players`. Later versions add members at the end.
struct MeshOptions {
    /// Peers with another key are refused. It encrypts nothing.
    std::string room_key;
    /// How many players sit at this peer: 1 or more.
    std::uint32_t local_players = 1;
    /// Frame 0 waits for this many peers, this one included. Later ones join in progress. The oldest peer's value
    /// counts, as it does for `max_peers` and `resync`.
    std::uint32_t start_peers = 2;
    std::uint32_t max_peers = 8;
    /// After a desync, whether the others take over the state of the majority (on a tie, of the oldest peer).
    bool resync = false;
    /// Whether to play on after losing more than half of the peers at once. If not, this peer is disconnected.
    bool carry_on_in_minority = false;
    /// A peer that is silent for this long is dropped.
    std::chrono::milliseconds timeout{5000};
    /// A peer that answers, but stalls the game for this long, is dropped as too far behind.
    std::chrono::milliseconds stall_timeout{20000};
    /// How long to keep trying to get into a match.
    std::chrono::milliseconds join_timeout{30000};
    /// The memory for recent final frames, which are the evidence of a desync.
    std::size_t evidence_bytes = std::size_t{32} << 20;
    /// The largest state or evidence that is taken from a peer.
    std::size_t max_transfer_bytes = std::size_t{64} << 20;
    /// Source lines in the evidence are sent relative to this folder. Give it what the recorder has.
    std::string source_root;
    /// The names in Setup::options that may differ between peers. A peer that differs in any other is refused.
    std::vector<std::string> local_options;
};

enum class MeshState : std::uint8_t {
    idle,          ///< Neither host() nor join() has been called.
    joining,       ///< Looking for the match, or receiving its state.
    waiting,       ///< In the match, which waits for `start_peers`.
    playing,       ///< The session has its players, and has started.
    leaving,       ///< After leave(), until the others have our last inputs.
    left,          ///< For good.
    disconnected,  ///< For good. Mesh::status() says why.
};

/// Another peer of the match. Later versions add members at the end.
struct PeerInfo {
    /// "A", "B", ... in the order of arrival. Empty before frame 0.
    std::string name;
    std::vector<Player> players;
    /// The round trip, smoothed.
    std::chrono::microseconds ping{0};
    /// The share of its recent packets that did not arrive.
    double loss = 0;
    /// How many frames this peer runs ahead of that one.
    double frames_ahead = 0;
    /// The last frame on which both are known to agree, or -1.
    Frame verified_frame = -1;
    /// False from a desync until it heals or is repaired.
    bool in_sync = true;
};

/// Later versions may add kinds, and members at the end.
struct PeerEvent {
    enum class Kind : std::uint8_t { joined, left, timed_out, too_far_behind };
    Kind kind = Kind::joined;
    std::string peer;
    std::vector<Player> players;
    /// The first frame with its players, or the first without them. The same on every peer.
    Frame frame = 0;
    /// One sentence for a log.
    std::string message;
};

/// Later versions add members at the end.
struct Desync {
    /// The first frame whose final states differ.
    Frame frame = 0;
    /// This peer's name, then those of the peers whose state differs from ours.
    std::vector<std::string> peers;
    /// What differs in that frame, with a value for each of `peers`. Empty if a state was not to be had.
    std::vector<FieldDiff> fields;
    /// One sentence for a log.
    std::string message;
};

/// Totals since the mesh was made. Later versions add members at the end.
struct MeshStats {
    /// What was handed to the transport and taken from it, without the transport's own headers.
    std::uint64_t packets_sent = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t packets_received = 0;
    std::uint64_t bytes_received = 0;
    /// Messages that were dropped, by reason.
    std::uint64_t malformed = 0;
    std::uint64_t oversized = 0;
    std::uint64_t replayed = 0;  ///< Also those that the network doubled.
    std::uint64_t far_future = 0;
    std::uint64_t foreign_input = 0;  ///< Inputs for someone else's player.
    /// Peers that we refused.
    std::uint64_t refused = 0;
    /// Ticks that ticks_due() left out, to let a slower peer catch up.
    std::uint64_t ticks_yielded = 0;
    std::uint64_t desyncs = 0;
    /// How often this peer took over another's state after a desync.
    std::uint64_t resyncs = 0;
};

/// Plays a session with other peers, each linked to each, with no server. Game thread only.
///
///     mesh.poll();
///     for (int n = mesh.ticks_due(); n > 0; --n) {       // once per step of the game's clock
///         for (Player p : mesh.local_players()) (void)session.queue_input(p, read_pad(p));
///         if (!session.advance()) break;                 // stalled
///     }
///
/// A game that has stopped ticking calls session.settle() after poll(), so that its last frames become final.
class Mesh {
public:
    /// The session must have no players and must not have started: the mesh gives it its players, its peer name and
    /// the match id. Player numbers count up from 0 and are never used twice. The transport must outlive the mesh.
    Mesh(SessionBase& session, Transport& transport, const MeshOptions& options = {});
    /// Leaves, without waiting to see that the others have heard.
    ~Mesh();
    Mesh(const Mesh&) = delete;
    Mesh& operator=(const Mesh&) = delete;

    /// Opens a new match.
    void host();
    /// Joins the match of the peer at this address, who need not be up yet. Call it again to try several addresses.
    void join(const std::string& address);
    /// Joins the match of the peers that `rendezvous` finds, or opens one. It must outlive the mesh.
    void join(Rendezvous& rendezvous);
    /// Leaves politely. Keep polling until the state is `left`.
    void leave();

    /// Sends, receives and runs the callbacks. Call it at least once a frame, in every state.
    void poll();
    /// How many ticks to run for one step of the game's clock: usually 1, 0 while not playing or to let a slower peer
    /// catch up, and more to catch up ourselves.
    int ticks_due();

    MeshState state() const;
    /// Why the state is `disconnected`. Otherwise success.
    const Status& status() const;
    /// This peer's name. Empty until it plays.
    const std::string& name() const;
    /// The players whose input this peer has to queue. Empty unless it is playing.
    std::vector<Player> local_players() const;
    /// The other peers, oldest first.
    std::vector<PeerInfo> peers() const;
    /// The last frame on which all peers were known to agree, or -1. It never goes back, and outlasts the match.
    Frame verified_frame() const;
    const MeshStats& stats() const;

    /// Called from poll() just before the session starts, once name() is known: the time to create a Recorder that
    /// is named after the peer.
    void on_start(std::function<void()> callback);
    /// Called from poll() when another peer's joining in progress, or its leaving, has been agreed.
    void on_peer(std::function<void(const PeerEvent&)> callback);
    /// Called from poll() once for each desync, when the evidence has been exchanged and before any repair.
    void on_desync(std::function<void(const Desync&)> callback);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
