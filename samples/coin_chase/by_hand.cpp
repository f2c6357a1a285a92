// A game with a rollback loop of its own, and the calls that record and replay such a game.

#include <forkpoint/hooks.hpp>
#include <forkpoint/input_timeline.hpp>
#include <forkpoint/state_history.hpp>

#include "samples/coin_chase/matches.hpp"

namespace coin_chase {
namespace {

using forkpoint::Frame;
using forkpoint::Player;
using Hooks = forkpoint::Hooks<World, Stick>;

constexpr Frame lateness = 4;
constexpr Frame kept_states = lateness + 1;

forkpoint::HookOptions hook_options(const Rules& rules, Player seat, const samples::Output& output = {}) {
    forkpoint::HookOptions options{rules.setup(), lateness, {seat}, 60};
    options.setup.options["loop"] = "by-hand";
    options.state_complete = true;
    options.recording = output.offline();
    return options;
}

class HandRolled {
public:
    HandRolled(const Rules& rules, Player seat, Hooks* hooks) : rules_(rules), seat_(seat), hooks_(hooks) { save(0); }

    /// Confirms the input that arrives in this frame, rolls back if it was guessed wrong, and runs the frame's tick.
    void step(Frame frame, Outcome& outcome) {
        if (frame >= lateness) remote_.confirm(frame - lateness, samples::scripted_stick(1 - seat_, frame - lateness));
        if (const std::optional<Frame> wrong = remote_.first_mispredicted()) {
            samples::require(history_.load(*wrong, world_));
            if (hooks_) hooks_->load(*wrong % kept_states);
            for (Frame again = *wrong; again < frame; ++again) tick(again);
            outcome.rollbacks.push_back({frame, frame - *wrong});
        }
        tick(frame);

        const Frame final_frame = remote_.confirmed_until();
        if (final_frame > 0 && final_frame % Outcome::milestone_frames == 0) {
            samples::require(history_.load(final_frame, outcome.milestones[final_frame]));
        }
        remote_.forget_before(final_frame);
    }

private:
    void tick(Frame frame) {
        std::array<Stick, 2> sticks;
        sticks[seat_] = samples::scripted_stick(seat_, frame);
        sticks[1 - seat_] = remote_.use(frame);
        if (hooks_) hooks_->advance(sticks);
        simulate(world_, sticks);
        add_effects(world_, rules_, seat_, frame);
        save(frame + 1);
    }

    void save(Frame frame) {
        history_.save(frame, world_);
        if (!hooks_) return;
        hooks_->save(frame % kept_states, world_);
        hooks_->checksum(checksum(world_));
    }

    Rules rules_;
    Player seat_;
    Hooks* hooks_;
    World world_ = new_world(rules_.seed);
    forkpoint::StateHistory<World> history_{kept_states};
    forkpoint::InputTimeline<Stick> remote_;
};

}  // namespace

std::array<Outcome, 2> play_by_hand(const Rules& rules, Frame steps, const samples::Output& output) {
    const std::vector<std::filesystem::path> files = output.duel_files();
    std::array<Outcome, 2> outcomes;
    for (const Player seat : {0, 1}) {
        std::optional<forkpoint::HookRecorder<World, Stick>> recorder;
        if (!files.empty()) recorder.emplace(files[seat], hook_options(rules, seat, output));
        HandRolled game(rules, seat, recorder ? &*recorder : nullptr);
        for (Frame frame = 0; frame < steps; ++frame) game.step(frame, outcomes[seat]);
        if (recorder) samples::require(recorder->close());
    }
    return outcomes;
}

bool replay_by_hand(int argc, const char* const* argv) {
    forkpoint::HookReplay<World, Stick> replay(argc, argv);
    if (!replay.requested() || !replay.setup().options.contains("loop")) return false;
    const Rules rules = Rules::from(replay.setup());
    const Player seat = samples::duel_seat(replay.local_players());
    World world = new_world(rules.seed);
    std::map<std::uint32_t, World> slots;
    replay.begin(hook_options(rules, seat));
    while (const auto* step = replay.next()) {
        switch (step->action) {
            case forkpoint::HookAction::save: slots[step->slot] = world; break;
            case forkpoint::HookAction::load: world = slots[step->slot]; break;
            case forkpoint::HookAction::adopt: samples::require(forkpoint::decode(step->state, world)); break;
            case forkpoint::HookAction::advance:
                simulate(world, {step->inputs.at(0), step->inputs.at(1)});
                add_effects(world, rules, seat, step->frame);
                break;
            case forkpoint::HookAction::observe:
                replay.observe(world);
                replay.checksum(checksum(world));
                break;
        }
    }
    samples::require(replay.close());
    return true;
}

}  // namespace coin_chase
