#include "tests/recorder/toy/game.hpp"

namespace forkpoint::toy {

void CppTaps::save(const World* buffer, const World& world, Frame label) {
    hooks_.save(buffer, world);
    hooks_.label(label);
}

Game::Game(Taps& taps, Player seat_taken, Bug bug) : seat(seat_taken), taps_(taps), bug_(bug) {
    world.owner = this;
}

HookOptions Game::options(Player seat, Bug bug, int window) {
    return {.setup = {.game = "toy", .options = {{"bug", std::to_string(static_cast<int>(bug))}}},
            .prediction_window = window,
            .local_players = {seat},
            .recording = {.offline = true}};
}

std::uint8_t Game::pad(Player player, Frame frame) {
    return static_cast<std::uint8_t>(1 + (frame + 3 * player) / (7 + 4 * player) % 3);
}

void Game::save(World& buffer, Frame label) {
    buffer = world;
    taps_.save(&buffer, world, label);
}

void Game::load(const World& buffer) {
    world = buffer;
    taps_.load(&buffer);
    ++loads;
}

void Game::advance(const Pads& pads, bool displayed) {
    const std::array disconnect_flags{std::byte{0}};
    const std::array render_flag{static_cast<std::byte>(displayed)};
    taps_.advance(pads, disconnect_flags, render_flag);

    for (const Player player : {0, 1}) world.x[player] += pads[player] + static_cast<std::int32_t>(world.rng.below(3));
    world.next_id = bug_ == Bug::unsaved && world.frame >= bug_tick ? ++ids_ : world.next_id + 1;
    if (bug_ == Bug::stray_draw && world.frame == bug_tick && seat == 1) world.rng.next();
    if (bug_ == Bug::unseen && world.frame == bug_tick && !displayed) ++world.x[0];
    ++world.frame;
}

}  // namespace forkpoint::toy
