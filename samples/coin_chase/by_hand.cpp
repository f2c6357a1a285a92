#include <forkpoint/input_timeline.hpp>
#include <forkpoint/state_history.hpp>

#include "samples/coin_chase/matches.hpp"

namespace coin_chase {

Outcome play_by_hand(const Rules& rules, forkpoint::Frame steps, forkpoint::Player seat) {
    constexpr forkpoint::Frame lateness = 4;
    const forkpoint::Player other = 1 - seat;
    Outcome outcome;
    World world = new_world(rules.seed);
    forkpoint::StateHistory<World> history(lateness + 1);
    forkpoint::InputTimeline<Stick> remote;

    const auto tick = [&](forkpoint::Frame frame) {
        std::array<Stick, 2> sticks;
        sticks[seat] = samples::scripted_stick(seat, frame);
        sticks[other] = remote.use(frame);
        simulate(world, sticks);
        add_effects(world, rules, seat, frame);
        history.save(frame + 1, world);
    };

    history.save(0, world);
    for (forkpoint::Frame frame = 0; frame < steps; ++frame) {
        if (frame >= lateness) remote.confirm(frame - lateness, samples::scripted_stick(other, frame - lateness));
        if (const auto wrong = remote.first_mispredicted()) {
            samples::require(history.load(*wrong, world));
            for (forkpoint::Frame again = *wrong; again < frame; ++again) tick(again);
            outcome.rollbacks.push_back({frame, frame - *wrong});
        }
        tick(frame);

        const forkpoint::Frame final_frame = remote.confirmed_until();
        if (final_frame > 0 && final_frame % Outcome::milestone_frames == 0) {
            samples::require(history.load(final_frame, outcome.milestones[final_frame]));
        }
        remote.forget_before(final_frame);
    }
    return outcome;
}

}  // namespace coin_chase
