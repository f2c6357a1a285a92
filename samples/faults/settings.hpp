#pragma once

#include <array>
#include <cstdint>
#include <forkpoint/setup.hpp>
#include <forkpoint/types.hpp>

namespace faults {

enum class Fault : std::uint8_t {
    none,
    stray_draw,
    local_seat,
    unsaved_flag,
    unsaved_counter,
    stale_cache,
    draw_writes,
    wall_clock,
    pointer_order,
    fused_multiply,
    tuning_file,
    late_command,
    padded_checksum,
    impure_query,
    debug_key,
};

struct Exhibit {
    std::string_view name;
    std::string_view story;
};

/// In the order of Fault.
inline constexpr auto exhibits = std::to_array<Exhibit>({
    {"none", "A healthy match with many rollbacks"},
    {"stray-draw", "Sparks near the local player draw from the world's generator"},
    {"local-seat", "A healing pad nudges only the local player's pawn"},
    {"unsaved-flag", "\"Dash used\" is kept outside the snapshot"},
    {"unsaved-counter", "The next entity id is kept outside the snapshot"},
    {"stale-cache", "The nearest-coin cache misses an update, and B rebuilds it on joining"},
    {"draw-writes", "B has a window, and drawing spins the coins in the world"},
    {"wall-clock", "A cooldown drops by measured time, and B is slower"},
    {"pointer-order", "Drones are listed by address, and each heap has its own past"},
    {"fused-multiply", "B is built with fused multiply-add"},
    {"tuning-file", "B has edited its tuning file"},
    {"late-command", "B confirms A's inputs under the next frame's number"},
    {"padded-checksum", "The game's checksum covers a struct's padding"},
    {"impure-query", "A predicate reads a global that moves on before it is asked again"},
    {"debug-key", "B presses a cheat key, which is recorded nowhere"},
});

/// Throws if there is no such fault.
Fault fault_named(std::string_view name);

inline constexpr std::uint32_t max_players = 8;

/// What all peers of a match agree on. It is recorded as the tracks' options.
struct Settings {
    Fault fault = Fault::none;
    forkpoint::Frame tick = 40;
    std::uint64_t seed = 1;
    std::uint32_t players = 2;

    bool acts(Fault which, forkpoint::Frame frame) const { return fault == which && frame >= tick; }

    std::map<std::string, std::string> options() const;
    /// Throws if the options are not this game's.
    static Settings from(const forkpoint::Setup& setup);
};

/// What differs from one player's computer to the next. No recording holds it, so a replay has the defaults.
struct Machine {
    /// From the tuning file.
    std::int32_t overtime_speed = 3;
    bool debug_key_down = false;
    /// What freshly allocated memory happens to hold.
    std::uint8_t garbage = 0;
};

}  // namespace faults
