// The game on its own netcode, with Forkpoint's hooks in save, load and advance, and its guard round the tick.

#include <forkpoint/hooks.hpp>

#include "samples/blame/common/netcode.h"
#include "samples/blame/convoy/netcodes.hpp"

namespace convoy {
namespace {

class Peer {
public:
    Peer(const Match& match, Game& game, forkpoint::Hooks<World, Input>& hooks)
        : match_(match), game_(game), hooks_(hooks) {}

    void save(int slot) {
        saves_[slot] = forkpoint::encode(game_.world());
        hooks_.save(slot, game_.world());
    }
    void load(int slot) {
        adopt(saves_[slot]);
        hooks_.load(slot);
    }
    bool adopt(forkpoint::ByteView state) {
        const bool fits = forkpoint::decode(state, game_.world()) && std::ranges::all_of(game_.world().trucks, &exists);
        if (fits) game_.reset();
        return fits;
    }
    void advance(const Inputs& inputs) {
        prepare_for_ticks(match_);
        hooks_.guard(game_.world());
        hooks_.advance(inputs);
        game_.tick(inputs);
        hooks_.guard(game_.world());
    }

    Callbacks callbacks() {
        return {.game = this,
                .save = [](void* self, int slot) { of(self).save(slot); },
                .load = [](void* self, int slot) { of(self).load(slot); },
                .advance =
                    [](void* self, const Input* inputs) {
                        of(self).advance({inputs[0], inputs[1]});
                    },
                .draw = [](void* self, int frame) { draw(of(self).game_, of(self).match_, frame); },
                .welcome = [](void* self, int slot) { return of(self).welcome(slot); }};
    }

private:
    static Peer& of(void* self) { return *static_cast<Peer*>(self); }
    static bool exists(const std::unique_ptr<Truck>& truck) { return truck != nullptr; }
    bool welcome(int slot) { return send_state(&match_, saves_[slot].data(), saves_[slot].size()); }

    const Match& match_;
    Game& game_;
    forkpoint::Hooks<World, Input>& hooks_;
    std::map<int, forkpoint::Bytes> saves_;
};

int replay_with_hooks(const Match& match, forkpoint::HookReplay<World, Input>& replay) {
    if (const std::unique_ptr<Game> game = rebuild(match, replay.setup(), replay.local_players())) {
        Peer peer(match, *game, replay);
        replay.begin({.setup = {.game = "convoy"}, .tick_rate = 60});
        while (const auto* step = replay.next()) {
            using forkpoint::HookAction;
            if (step->action == HookAction::save) {
                peer.save(static_cast<int>(step->slot));
            } else if (step->action == HookAction::load) {
                peer.load(static_cast<int>(step->slot));
            } else if (step->action == HookAction::observe) {
                replay.observe(game->world());
            } else if (step->action == HookAction::advance && step->inputs.size() == PLAYERS) {
                peer.advance({step->inputs[0], step->inputs[1]});
            } else if (step->action != HookAction::adopt || !peer.adopt(step->state)) {
                replay.refuse("the recording does not fit this game");
            }
        }
    } else {
        replay.refuse("the recording has no seed");
    }
    const forkpoint::Status status = replay.close();
    return status ? 0 : fail(status.message().c_str(), "");
}

}  // namespace

int run_with_hooks(const Match& match, int argc, char** argv) {
    forkpoint::HookReplay<World, Input> replay(argc, argv);
    if (replay.requested()) return replay_with_hooks(match, replay);

    forkpoint::Bytes received(first_frame(&match) > 0 ? 1 << 16 : 0);
    if (!received.empty()) {
        received.resize(receive_state(&match, received.data(), received.size()));
        if (received.empty()) return 2;
    }
    const auto game = std::make_unique<Game>(match.fault, match.seed, match.seat);
    forkpoint::HookRecorder<World, Input> recorder(recording_path(&match),
                                                   {.setup = setup_of(match),
                                                    .prediction_window = MAX_LAG,
                                                    .local_players = {static_cast<forkpoint::Player>(match.seat)},
                                                    .tick_rate = 60,
                                                    .first_frame = first_frame(&match),
                                                    .recording = {.offline = true, .overwrite = match.force}});
    if (!recorder.status()) return finish(match, recorder.status(), 0, game->world());
    Peer peer(match, *game, recorder);
    if (!received.empty() && !peer.adopt(received)) return fail("the state that A has left is another game's", "");
    const Callbacks callbacks = peer.callbacks();
    const int rollbacks = play_match(&match, &callbacks);
    if (rollbacks < 0) return 2;
    recorder.confirm(match.frames);
    return finish(match, recorder.close(), rollbacks, game->world());
}

}  // namespace convoy
