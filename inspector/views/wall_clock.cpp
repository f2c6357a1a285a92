#include "inspector/views/wall_clock.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace forkpoint::analysis {

WallClock::WallClock(const Track& track, int tick_rate) : tick_time_(1000.0 / tick_rate) {
    const Frame first = track.summary().frames.value_or(FrameRange{}).first;
    for (const detail::Note& note : track.clock_notes()) {
        std::uint32_t time = 0;
        if (std::from_chars(note.text.data(), note.text.data() + note.text.size(), time).ec != std::errc()) continue;
        if (note.frame < 0 || note.frame > track.summary().last_recorded) continue;
        if (readings_.empty() || (note.frame > readings_.back().tick && time >= readings_.back().time)) {
            readings_.push_back({note.frame, static_cast<double>(time)});
        }
    }
    is_recorded_ = !readings_.empty();
    if (!is_recorded_) readings_.push_back({first, 0});
}

double WallClock::time_of(Frame tick) const {
    const auto next = std::ranges::upper_bound(readings_, tick, {}, &Reading::tick);
    const Reading& from = next == readings_.begin() ? *next : next[-1];
    const bool is_between = next != readings_.begin() && next != readings_.end();
    const double each =
        is_between ? (next->time - from.time) / static_cast<double>(next->tick - from.tick) : tick_time_;
    return from.time + each * static_cast<double>(tick - from.tick);
}

Frame WallClock::tick_at(double time) const {
    const auto next = std::ranges::upper_bound(readings_, time, {}, &Reading::time);
    const Reading& from = next == readings_.begin() ? *next : next[-1];
    const bool is_between = next != readings_.begin() && next != readings_.end();
    const double each =
        is_between ? (next->time - from.time) / static_cast<double>(next->tick - from.tick) : tick_time_;
    return from.tick + static_cast<Frame>(std::floor((time - from.time) / each));
}

std::vector<WallClock::Stall> WallClock::stalls() const {
    std::vector<Stall> found;
    for (std::size_t i = 1; i < readings_.size(); ++i) {
        const Reading& before = readings_[i - 1];
        const double waited = readings_[i].time - before.time;
        if (readings_[i].tick == before.tick + 1 && waited >= 4 * tick_time_) {
            found.push_back({readings_[i].tick, before.time, waited});
        }
    }
    return found;
}

}  // namespace forkpoint::analysis
