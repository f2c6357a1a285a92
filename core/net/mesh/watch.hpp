#pragma once

#include "core/net/mesh/incidents.hpp"

namespace forkpoint::net {

/// Compares final states with every peer, finds the first frame of a desync, and carries out repairs.
class Watch {
public:
    explicit Watch(Match& match) : match_(match), ring_(match.options.evidence_bytes), incidents_(match, ring_) {}

    void add_pass(const detail::PassView& pass) { ring_.add_pass(pass); }
    void add_final(const detail::FinalView& final);
    const Bytes& last_state() const { return ring_.last_state(); }

    /// What we vouch for.
    Claim claim() const;
    /// Our last hashes, for a report.
    Hashes recent() const;

    void claimed(Peer& peer, const Claim& claim);
    Fault receive(Peer& from, const Hashes& theirs);
    /// Compares those of the frames that are final here too.
    void compare(Peer& peer, const Hashes& theirs);
    Fault receive(Peer& from, Evidence evidence);
    Fault receive(const Peer& from, const Remedy& remedy);
    void poll();

    /// Whether we differ from someone, and the evidence is in.
    bool wants_repair() const;
    /// From every remaining member's report: who is to take whose state. Nothing if they agree.
    std::optional<Repair> plan_repair(Frame frame);
    void begin_repair(const Repair& repair);

private:
    struct Vouched {
        std::uint64_t hash = 0;
        std::uint32_t chain = 0;
    };

    Frame end() const { return first_ + static_cast<Frame>(history_.size()); }
    const Vouched* find(Frame frame) const;
    Hashes hashes(Frame from, Frame to) const;
    void check(Peer& peer, const Claim& claim);
    void locate(Peer& peer, Frame frame, std::uint64_t hash);
    void send_remedy();

    Match& match_;
    Frame first_ = 0;
    std::deque<Vouched> history_;
    FrameRing ring_;
    Incidents incidents_;
    /// As the source of a repair: its state, once final, and who has not been sent it.
    SharedBytes remedy_;
    std::vector<Token> unremedied_;
};

}  // namespace forkpoint::net
