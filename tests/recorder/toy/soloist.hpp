#pragma once

#include <forkpoint/session.hpp>

namespace forkpoint::toy {

struct Field {
    std::vector<std::uint32_t> cells;
    XorShift rng{7};
};
FORKPOINT_FIELDS(Field, cells, rng)

/// A session in which player 1's input comes three frames late and changes every ten, so that it rolls back. Every
/// tick draws and emits an event. The same frame has the same final state in every run.
class Soloist {
public:
    static constexpr Frame latency = 3;

    explicit Soloist(std::size_t cells = 16, int draws = 2, int window = 8);

    static std::uint8_t input(Player player, Frame frame) { return static_cast<std::uint8_t>(frame / 10 % 5 + player); }
    /// Whether every call to the session succeeded.
    bool play(Frame ticks);

    Field world;
    Session<Field, std::uint8_t> session;

private:
    Frame latency_;
};

/// The hashes of a Soloist's final states from 0 to `last`.
std::vector<std::uint64_t> soloist_hashes(Frame last, std::size_t cells = 16, int draws = 2);

}  // namespace forkpoint::toy
