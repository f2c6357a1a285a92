#pragma once

#include <algorithm>
#include <chrono>
#include <forkpoint/session.hpp>
#include <utility>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

/// Runs a session at its tick rate from a render loop of any rate:
///
///     Status status = driver.update(elapsed);
///     driver.draw([&](const World& world, double time) { ... session.hints().sample<Pose>("hero", time) ... });
template <class World, class Input>
class FixedTimestep {
public:
    /// After a pause, no more than this many ticks run in one update. The rest of the time is let go.
    static constexpr int max_ticks_per_update = 8;

    /// `sample` gives a local player's input, once before each tick. The session must outlive the driver.
    FixedTimestep(Session<World, Input>& session, std::function<Input(Player)> sample)
        : session_(session), sample_(std::move(sample)) {}

    /// Runs the ticks that have come due. Stops at the first that fails or stalls, and returns why.
    Status update(std::chrono::duration<double> elapsed) {
        const double ticks = elapsed.count() * session_.tick_rate();
        if (ticks > 0) due_ = std::min(due_ + ticks, double{max_ticks_per_update});
        while (due_ >= 1) {
            if (Status status = step(); !status) {
                // Time spent stalled is not made up for: that would run straight into the limit again.
                due_ = 1;
                return status;
            }
            due_ -= 1;
        }
        return {};
    }

    /// The simulated time to draw. It lies within the last tick, so that hints exist on both sides of it.
    double time() const {
        return std::max(0.0, static_cast<double>(session_.frame() - 1) + due_) / session_.tick_rate();
    }

    /// Calls `draw(const World&, double time)`.
    template <class Draw>
    void draw(Draw&& draw) const {
        draw(session_.world(), time());
    }

    /// Asked at each step of the clock how many ticks to run in it, for time sync: see Mesh::ticks_due().
    void set_pace(std::function<int()> ticks_due) { pace_ = std::move(ticks_due); }

    /// One step of the clock, whatever the time: for a game that runs headless or is stepped by hand.
    Status step() {
        // After a stall this is still the same step of the clock, so neither pace nor input is asked for again.
        const bool retry = !sampled_.empty() && sampled_frame_ == session_.frame();
        for (int ticks = pace_ && !retry ? pace_() : 1; ticks > 0; --ticks) {
            if (std::exchange(sampled_frame_, session_.frame()) != session_.frame()) sampled_.clear();
            for (const Player player : session_.local_players()) {
                if (std::ranges::count(sampled_, player) != 0) continue;
                if (Status status = session_.queue_input(player, sample_(player)); !status) return status;
                sampled_.push_back(player);
            }
            if (Status status = session_.advance(); !status) return status;
        }
        return {};
    }

private:
    Session<World, Input>& session_;
    std::function<Input(Player)> sample_;
    std::function<int()> pace_;
    /// The players who have given their input at `sampled_frame_`.
    std::vector<Player> sampled_;
    Frame sampled_frame_ = 0;
    double due_ = 0;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
