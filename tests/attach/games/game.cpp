// A game with a described state, around the C++ replay of docs/replay.md.
#include <forkpoint/hook_game.hpp>

using Input = std::uint16_t;

struct World {
    std::vector<std::int32_t> scores{0, 0};
};
FORKPOINT_FIELDS(World, scores)

struct Game {
    Game(const std::map<std::string, std::string>& options, const std::vector<forkpoint::Player>& /*seat*/,
         forkpoint::Hooks<World, Input>& given)
        : hooks(given), forgets(options.at("fault") == "unsaved") {}

    void save(World& slot) { hooks.save(&slot, slot = world); }
    void load(const World& slot) {
        world = slot;
        hooks.load(&slot);
    }
    void advance(std::span<const Input> inputs) {
        hooks.advance(inputs);
        for (std::size_t player = 0; player < 2; ++player) {
            if (inputs[player] == 3) world.scores[player] += forgets ? ++streak : 1;
        }
    }

    forkpoint::Hooks<World, Input>& hooks;
    bool forgets;
    int streak = 0;
    World world;
};

static Input pressed(int player, int frame) {
    return frame < 0 ? 0 : (frame + 9 * player) / (11 + 6 * player) % 4;
}

int main(int argc, char** argv) {
#include "replay.inc"

    const int local = std::atoi(std::getenv("SEAT"));
    const forkpoint::HookOptions options{.setup = {.game = "my-game", .options = {{"fault", argv[1]}}}};
    forkpoint::HookRecorder<World, Input> recorder("recordings/", options);
    game = std::make_unique<Game>(options.setup.options, options.local_players, recorder);
    std::vector<World> saves(120);
    for (int now = 0; now < 120; ++now) {
        const bool wrong = pressed(1 - local, now - 3) != pressed(1 - local, now - 4);
        if (wrong) game->load(saves[now - 3]);
        for (int tick = wrong ? now - 3 : now; tick <= now; ++tick) {
            std::array<Input, 2> inputs{};
            inputs[local] = pressed(local, tick);
            inputs[1 - local] = pressed(1 - local, std::min(tick, now - 3));
            game->save(saves[tick]);
            game->advance(inputs);
        }
    }
}
