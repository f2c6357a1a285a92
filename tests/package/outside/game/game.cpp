// A game with its own rollback loop, around the README's integration. The argument "fault" plants a desync in
// tick 20, and "abort" gives up a few frames later.

#include <algorithm>
#include <array>
#include <cstdlib>

#include "integration.inc"

int main(int argc, char** argv) {
    const auto given = [&](std::string_view word) { return std::count(argv + 1, argv + argc, word) > 0; };
    World world{{{17, 0, 0, 100}, {18, 5, 5, 100}}, 1};
    std::array<World, 8> saves;
    const auto step = [&](int frame, std::uint16_t input) {
        World& buffer = saves[frame % saves.size()] = world;
        on_save(world, &buffer);
        on_advance(std::array{input});
        world.units[0].x += static_cast<float>(input);
        if (given("fault") && frame == 20) world.units[0].hp -= 1;
    };
    for (int frame = 0; frame < 60; ++frame) {
        step(frame, 0);
        // The guess was wrong: go back, and run the tick on the true input.
        World& buffer = saves[frame % saves.size()];
        world = buffer;
        on_load(&buffer);
        step(frame, 1);
        if (frame != 24 || !given("abort")) continue;
        on_desync(21);
        std::abort();
    }
}
