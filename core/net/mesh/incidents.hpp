#pragma once

#include <set>

#include "core/net/mesh/frame_ring.hpp"
#include "core/net/mesh/match.hpp"

namespace forkpoint::net {

/// Desyncs from their discovery to the game's callback. Whoever hears of one sends its evidence to everyone, once.
class Incidents {
public:
    Incidents(Match& match, const FrameRing& ring) : match_(match), ring_(ring), expander_(match.options.source_root) {}

    /// A peer's state in this frame has this hash, which is not ours.
    void suspect(Frame frame, const Peer& peer, std::uint64_t hash);
    /// Keeps a peer's evidence, and hands it to the recorder.
    Fault take(const Peer& from, Evidence evidence);
    /// `own_hash` gives our hash of a final frame, if we have it.
    void poll(const std::function<std::optional<std::uint64_t>(Frame)>& own_hash);
    bool any_open() const;

private:
    struct Side {
        std::optional<std::uint64_t> hash;
        std::optional<Bytes> state;
        /// Until they are handed to the recorder.
        detail::TrackInfo info;
        std::vector<detail::FrameRecord> frames;
    };

    struct Incident {
        Time opened{0};
        bool shared = false;
        bool alarmed = false;
        bool closed = false;
        std::set<Token> heard;
        Side own;
        /// By seat number.
        std::map<std::uint32_t, Side> others;
    };

    Incident* open(Frame frame);
    void share(Frame frame, Incident& incident);
    void record(Frame frame, Incident& incident);
    bool complete(const Incident& incident) const;
    Desync describe(Frame frame, const Incident& incident);

    Match& match_;
    const FrameRing& ring_;
    detail::PassExpander expander_;
    std::map<Frame, Incident> incidents_;
};

}  // namespace forkpoint::net
