#pragma once

#include <array>
#include <chrono>

#include "core/net/wire/packet.hpp"

namespace forkpoint::net {

/// What the packets to and from one peer tell of the link: repeats, loss, the round trip, and who runs ahead.
class Pulse {
public:
    using Time = std::chrono::microseconds;
    enum class Novelty : std::uint8_t { newest, late, repeated, far_future };

    /// Numbers an outgoing packet.
    std::uint64_t sending(Time now);
    /// Fills in the timing of outgoing vitals.
    void stamp(Vitals& vitals, Time now) const;

    Novelty judge(std::uint64_t sequence) const;
    /// Takes a packet that is neither repeated nor from the far future. `frame` is our own.
    void received(const Packet& packet, Frame frame, Time now);
    /// We ran this many ticks more than the clock called for. Measurements would show it only a round trip later.
    void shifted(int ticks);

    Time ping() const { return Time(static_cast<Time::rep>(ping_.value_or(0))); }
    double loss() const { return loss_; }
    /// Each side sees the other's frame late by the latency, which cancels in the difference.
    double frames_ahead() const { return (advantage_.value_or(0) - their_advantage_) / 2; }

private:
    static constexpr std::uint64_t window = 64;

    void time(const Vitals& vitals, Frame frame, Time now);

    std::uint64_t sent_ = 0;
    std::array<Time, 256> sent_at_{};
    std::uint64_t newest_ = 0;
    Time newest_at_{0};
    /// Bit N: whether packet newest_ - N has come.
    std::uint64_t seen_ = ~std::uint64_t{0};
    double loss_ = 0;
    std::optional<double> ping_;
    std::optional<double> advantage_;
    double their_advantage_ = 0;
};

}  // namespace forkpoint::net
