#include <cstdio>

#include "tests/recorder/toy/game.hpp"

// The toy game's replay, through the C++ API.
int main(int argc, char** argv) {
    using namespace forkpoint;
    HookReplay<toy::World, std::uint8_t> replay(argc, argv);
    if (!replay.requested() || !replay.status()) return 2;

    const auto bug = static_cast<toy::Bug>(std::atoi(replay.setup().options.find("bug")->second.c_str()));
    toy::CppTaps taps(replay);
    toy::Game game(taps, replay.local_players().front(), bug);
    std::vector<toy::World> slots(max_hook_slots);
    replay.begin(toy::Game::options(game.seat, bug, 0));
    while (const auto* step = replay.next()) {
        switch (step->action) {
            case HookAction::save: game.save(slots[step->slot], step->frame); break;
            case HookAction::load: game.load(slots[step->slot]); break;
            case HookAction::observe: game.observe(); break;
            case HookAction::advance:
                game.advance({step->inputs[0], step->inputs[1]}, step->context[0] != std::byte{0});
                break;
            case HookAction::adopt:
                if (!decode(step->state, game.world)) replay.refuse("the state does not fit");
                break;
        }
    }
    const Status result = replay.close();
    std::fputs(result.message().c_str(), stderr);
    return result ? 0 : 2;
}
