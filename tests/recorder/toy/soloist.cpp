#include "tests/recorder/toy/soloist.hpp"

namespace forkpoint::toy {

Soloist::Soloist(std::size_t cells, int draws, int window)
    : world{std::vector<std::uint32_t>(cells)},
      session(world,
              [draws](Field& field, Tick<std::uint8_t>& tick) {
                  field.cells[0] += tick.input(0) * 3U + tick.input(1);
                  for (int i = 1; i < draws; ++i) {
                      field.cells[field.rng.below(field.cells.size())] += static_cast<std::uint32_t>(field.rng.state());
                  }
                  tick.emit("rolled", field.rng.below(6));
              },
              {.setup = {.game = "soloist", .peer = "A"},
               .players = {0, 1},
               .local_players = {0},
               .prediction_window = window}),
      latency_(std::min<Frame>(latency, window)) {}

bool Soloist::play(Frame ticks) {
    for (Frame i = 0; i < ticks; ++i) {
        const Frame frame = session.frame();
        if (frame >= latency_ && !session.confirm_input(1, frame - latency_, input(1, frame - latency_))) return false;
        if (!session.queue_input(0, input(0, frame)) || !session.advance()) return false;
    }
    return true;
}

std::vector<std::uint64_t> soloist_hashes(Frame last, std::size_t cells, int draws) {
    std::vector<std::uint64_t> hashes;
    Soloist game(cells, draws);
    game.session.on_final([&](Frame, std::uint64_t hash) { hashes.push_back(hash); });
    game.play(last + Soloist::latency);
    return hashes;
}

}  // namespace forkpoint::toy
