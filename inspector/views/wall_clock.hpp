#pragma once

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// When a track's ticks first ran, in milliseconds from its first. Between the recorded times it is even.
class WallClock {
public:
    /// With no recorded times, the ticks are taken to run at `tick_rate`.
    WallClock(const Track& track, int tick_rate);

    bool is_recorded() const { return is_recorded_; }
    double time_of(Frame tick) const;
    /// The last tick that had run by then.
    Frame tick_at(double time) const;

    struct Stall {
        /// The tick that had to wait.
        Frame tick = 0;
        double begins = 0;
        double lasts = 0;
    };
    std::vector<Stall> stalls() const;

private:
    struct Reading {
        Frame tick = 0;
        double time = 0;
    };

    /// Ascending in both, and never empty.
    std::vector<Reading> readings_;
    double tick_time_;
    bool is_recorded_ = false;
};

}  // namespace forkpoint::analysis
