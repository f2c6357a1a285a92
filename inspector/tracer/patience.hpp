#pragma once

#include <chrono>

#include "formats/base/error.hpp"

namespace forkpoint::blame {

using Clock = std::chrono::steady_clock;

/// How long some work may take, and whom to tell that it goes on.
class Patience {
public:
    Patience(Clock::duration limit, formats::Progress progress)
        : deadline_(Clock::now() + limit), progress_(std::move(progress)) {}

    /// The same, but ending within `limit`.
    Patience at_most(Clock::duration limit) const;
    void turn_to(std::string activity, double done);
    bool is_over() const { return Clock::now() >= deadline_; }
    /// Throws formats::Error if the time is over or the user has cancelled.
    void check() const;

private:
    Clock::time_point deadline_;
    formats::Progress progress_;
    std::string activity_ = "tracing";
    double done_ = 0;
    mutable Clock::time_point next_report_{};
};

/// Calls `is_done` until it says so: at first at once, since most stops come within microseconds.
void wait_until(const std::function<bool()>& is_done, const Patience& patience);

}  // namespace forkpoint::blame
