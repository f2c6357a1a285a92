#pragma once

#include <algorithm>
#include <chrono>
#include <forkpoint/types.hpp>
#include <optional>
#include <utility>

namespace forkpoint::detail {

/// Picks the ticks whose time is worth a note: one now and then, and those on both sides of a stall.
class TickClock {
public:
    using Time = std::chrono::milliseconds;

    explicit TickClock(std::uint32_t tick_rate = 0)
        : shortest_stall_(std::max(Time(70), Time(tick_rate == 0 ? 0 : 4000 / tick_rate))) {}

    /// Calls `note(tick, time since the first tick)` up to twice. A tick that runs again is passed over.
    template <class Note>
    void run(Frame tick, Time now, const Note& note) {
        if (last_ && tick <= last_->first) return;
        if (!last_) start_ = now;
        const Time time = now - start_;
        const std::optional<Moment> before = std::exchange(last_, Moment{tick, time});
        const Time waited = before ? time - before->second : Time(0);
        // Notes are never thinned, so a game that stutters all the time gets only a few of its short stalls noted.
        const bool stalled = waited >= shortest_stall_ && (stalls_ < most_stalls || waited >= long_stall);
        const bool is_due = !before || tick >= next_due_;
        if (stalled && noted_ != before->first) note(before->first, before->second);
        if (stalled || is_due) note(noted_ = tick, time);
        stalls_ = is_due ? 0 : stalls_ + (stalled ? 1 : 0);
        if (is_due) next_due_ = tick + period;
    }

private:
    using Moment = std::pair<Frame, Time>;
    static constexpr Frame period = 128;
    static constexpr int most_stalls = 4;
    static constexpr Time long_stall{500};

    Time shortest_stall_;
    Time start_{0};
    std::optional<Moment> last_;
    Frame noted_ = 0;
    Frame next_due_ = 0;
    int stalls_ = 0;
};

}  // namespace forkpoint::detail
