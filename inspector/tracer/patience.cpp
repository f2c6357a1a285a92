#include "inspector/tracer/patience.hpp"

#include <algorithm>
#include <thread>

namespace forkpoint::blame {

using namespace std::chrono_literals;

Patience Patience::at_most(Clock::duration limit) const {
    Patience shorter = *this;
    shorter.deadline_ = std::min(deadline_, Clock::now() + limit);
    return shorter;
}

void Patience::turn_to(std::string activity, double done) {
    activity_ = std::move(activity);
    done_ = done;
}

void Patience::check() const {
    const Clock::time_point now = Clock::now();
    if (now >= next_report_) {
        next_report_ = now + 50ms;
        formats::report_progress(progress_, activity_, done_);
    }
    if (now >= deadline_) throw formats::Error(Code::timed_out, "the time limit was reached");
}

void wait_until(const std::function<bool()>& is_done, const Patience& patience) {
    patience.check();
    const Clock::time_point start = Clock::now();
    while (!is_done()) {
        patience.check();
        const Clock::duration waited = Clock::now() - start;
        if (waited > 60us) std::this_thread::sleep_for(std::min<Clock::duration>(waited / 8, 2ms));
    }
}

}  // namespace forkpoint::blame
