// The game on Forkpoint's session.

#include <forkpoint/replay.hpp>
#include <forkpoint/session.hpp>

#include "samples/blame/convoy/netcodes.hpp"

namespace convoy {
namespace {

using Session = forkpoint::Session<World, Input>;

auto tick_of(Game& game, const Match& match) {
    // The session does not say when it has loaded, so the game notices that time has jumped.
    return [&game, &match, expected = forkpoint::Frame{0}](World& /*world*/, forkpoint::Tick<Input>& tick) mutable {
        if (std::exchange(expected, tick.frame() + 1) != tick.frame()) game.reset();
        prepare_for_ticks(match);
        game.tick({tick.input(0), tick.input(1)});
    };
}

forkpoint::Status play_on(Session& session, Game& game, const Match& match) {
    const int other = 1 - match.seat;
    for (int frame = 0, known = 0;; ++frame) {
        const bool is_over = frame == match.frames;
        for (const int arrived = is_over ? frame : inputs_arrived(&match, frame); known < arrived; ++known) {
            if (auto status = session.confirm_input(other, known, scripted_input(&match, other, known)); !status) {
                return status;
            }
        }
        if (is_over) return session.settle();
        if (auto status = session.queue_input(match.seat, scripted_input(&match, match.seat, frame)); !status) {
            return status;
        }
        if (auto status = session.advance(); !status) return status;
        draw(game, match, frame + 1);
    }
}

}  // namespace

int run_on_session(const Match& match, int argc, char** argv) {
    const auto play_again = [&](forkpoint::Replay& replay) {
        const std::unique_ptr<Game> game = rebuild(match, replay.setup(), replay.local_players());
        if (!game) return replay.refuse("the recording has no seed");
        Session session(game->world(), tick_of(*game, match), {.setup = {.game = "convoy"}});
        replay.run(session);
    };
    if (const auto code = forkpoint::replay_main(argc, argv, play_again)) return *code;

    const auto game = std::make_unique<Game>(match.fault, match.seed, match.seat);
    Session session(game->world(), tick_of(*game, match),
                    {.setup = setup_of(match),
                     .players = {0, 1},
                     .local_players = {static_cast<forkpoint::Player>(match.seat)},
                     .prediction_window = MAX_LAG + 1,
                     .guard = true});
    forkpoint::Recorder recorder(session, recording_path(&match), {.offline = true, .overwrite = match.force});
    forkpoint::Status status = recorder.status();
    if (status) status = play_on(session, *game, match);
    if (status) status = recorder.close();
    return finish(match, status, session.stats().rollbacks, game->world());
}

}  // namespace convoy
