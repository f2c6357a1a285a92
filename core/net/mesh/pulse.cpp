#include "core/net/mesh/pulse.hpp"

#include <algorithm>
#include <cmath>

namespace forkpoint::net {
namespace {

/// Hours of packets. Anything further ahead would only push the real ones out of the window.
constexpr std::uint64_t max_sequence_jump = 1 << 20;
constexpr double loss_weight = 1.0 / 256;
constexpr double max_advantage = 4096;

void smooth(std::optional<double>& average, double sample, double weight) {
    average = average ? *average + (sample - *average) * weight : sample;
}

}  // namespace

std::uint64_t Pulse::sending(Time now) {
    sent_at_[++sent_ % sent_at_.size()] = now;
    return sent_;
}

void Pulse::stamp(Vitals& vitals, Time now) const {
    vitals.advantage = std::llround(advantage_.value_or(0) * 8);
    vitals.echo = newest_;
    vitals.echo_held_ms = newest_ == 0 ? 0 : static_cast<std::uint64_t>((now - newest_at_).count() / 1000);
}

Pulse::Novelty Pulse::judge(std::uint64_t sequence) const {
    if (sequence > newest_) return sequence - newest_ > max_sequence_jump ? Novelty::far_future : Novelty::newest;
    const std::uint64_t age = newest_ - sequence;
    return age >= window || (seen_ >> age & 1) != 0 ? Novelty::repeated : Novelty::late;
}

void Pulse::received(const Packet& packet, Frame frame, Time now) {
    if (packet.sequence < newest_) {
        seen_ |= std::uint64_t{1} << (newest_ - packet.sequence);
        loss_ = std::max(0.0, loss_ - loss_weight);
        return;
    }
    const std::uint64_t step = packet.sequence - newest_;
    // What went out before the first one arrived was sent to a peer that was not listening yet.
    for (std::uint64_t lost = 1; newest_ != 0 && lost < std::min(step, window); ++lost) {
        loss_ += (1 - loss_) * loss_weight;
    }
    loss_ -= loss_ * loss_weight;
    seen_ = (step < window ? seen_ << step : 0) | 1;
    newest_ = packet.sequence;
    newest_at_ = now;
    if (packet.vitals) time(*packet.vitals, frame, now);
}

void Pulse::time(const Vitals& vitals, Frame frame, Time now) {
    if (vitals.echo != 0 && vitals.echo <= sent_ && sent_ - vitals.echo < sent_at_.size()) {
        const auto elapsed = static_cast<double>((now - sent_at_[vitals.echo % sent_at_.size()]).count());
        smooth(ping_, std::max(0.0, elapsed - static_cast<double>(vitals.echo_held_ms) * 1000), 1.0 / 8);
    }
    smooth(advantage_, std::clamp(static_cast<double>(frame - vitals.frame), -max_advantage, max_advantage), 1.0 / 4);
    their_advantage_ = std::clamp(static_cast<double>(vitals.advantage) / 8, -max_advantage, max_advantage);
}

void Pulse::shifted(int ticks) {
    if (advantage_) *advantage_ += ticks;
}

}  // namespace forkpoint::net
