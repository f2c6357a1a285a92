#pragma once

#include <chrono>
#include <forkpoint/session.hpp>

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

    /// `sample` gives a local player's input, just before each tick. The session must outlive the driver.
    FixedTimestep(Session<World, Input>& session, std::function<Input(Player)> sample)
        : session_(session), sample_(std::move(sample)) {}

    /// Runs the ticks that have come due. Stops at the first that fails or stalls, and returns why.
    Status update(std::chrono::duration<double> elapsed) {
        const double ticks = elapsed.count() * speed_ * session_.tick_rate();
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

    /// 1 is real time, and 0 pauses.
    void set_speed(double speed) { speed_ = speed; }
    /// Asked at each step of the clock how many ticks to run in it, for time sync: see Mesh::ticks_due().
    void set_pace(std::function<int()> ticks_due) { pace_ = std::move(ticks_due); }

    /// One step of the clock, whatever the time: for a game that runs headless or is stepped by hand.
    Status step() {
        for (int ticks = pace_ ? pace_() : 1; ticks > 0; --ticks) {
            for (const Player player : session_.local_players()) {
                if (Status status = session_.queue_input(player, sample_(player)); !status) return status;
            }
            if (Status status = session_.advance(); !status) return status;
        }
        return {};
    }

private:
    Session<World, Input>& session_;
    std::function<Input(Player)> sample_;
    std::function<int()> pace_;
    double due_ = 0;
    double speed_ = 1;
};

}  // namespace forkpoint
