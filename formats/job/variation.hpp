#pragma once

#include <array>
#include <forkpoint/types.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace forkpoint::formats {

enum class ReplayMode : std::uint8_t { straight, guessed, as_played, cold, rechecked };

/// "straight", "guessed", "as-played", "cold" or "rechecked".
std::string_view mode_name(ReplayMode mode);

/// "A (replay)", or "A (cold replay)".
std::string name_of_replay(const std::string& peer, ReplayMode mode);

/// How many ticks a pause covers.
inline constexpr Frame paused_ticks = 4;

/// The values of Variation::float_mode: each direction of rounding, with denormals kept and flushed.
inline constexpr std::array<std::string_view, 8> float_modes{"nearest", "nearest-flush", "down", "down-flush",
                                                             "up",      "up-flush",      "zero", "zero-flush"};

/// How a replay departs from running each tick once, undisturbed. Every member has a row in variation_members().
struct Variation {
    ReplayMode mode = ReplayMode::straight;
    /// The last state to compute.
    std::optional<Frame> until;
    /// Other local players than the track's own.
    std::optional<std::vector<Player>> seat;
    /// Another track, whose options are used.
    std::string options_of;
    /// Seeds allocations that change the order of the game's addresses. 0 leaves the heap alone.
    std::uint32_t shuffle = 0;
    /// Sleeps for `pause_ms` before this tick and before each of the three ahead of it.
    std::optional<Frame> pause_at;
    std::uint32_t pause_ms = 20;
    /// Stops in the debugger before this tick.
    std::optional<Frame> break_at;
    /// As played: once this state is reached for good, each further tick runs once, on confirmed inputs.
    std::optional<Frame> schedule_until;
    /// As played: until this state is reached, each tick runs once, on confirmed inputs.
    std::optional<Frame> schedule_from;
    /// A replay that has left its track before this state loads it, so that an earlier desync does not carry over.
    std::optional<Frame> from;

    // The rest is done from outside the game, by a preloaded library. Whichever is set, the library then holds the
    // others still.

    /// The byte in fresh and freed heap blocks. With 0, freed blocks keep their contents.
    std::optional<std::uint32_t> fill;
    /// Where heap blocks lie, by inspector/preload/heap_map.hpp.
    std::uint32_t placement = 0;
    /// So many megabytes of freed blocks are kept from being used again.
    std::uint32_t hold_freed = 0;
    /// Seeds of the virtual clocks and of the system's random numbers.
    std::uint32_t clock = 0;
    std::uint32_t entropy = 0;
    /// 0 for the true number.
    std::uint32_t cores = 0;
    /// By inspector/preload/knobs.hpp.
    std::uint32_t thread_order = 0;
    /// One of float_modes. Empty leaves the mode alone.
    std::string float_mode;
    /// Before this tick, all of these but `placement` and `hold_freed` are held still.
    std::optional<Frame> vary_from;

    /// Whether the run needs the library.
    bool is_preloaded() const;
    bool operator==(const Variation&) const = default;
};

/// One member of Variation, as job files and command lines spell it.
struct VariationMember {
    /// In a job file.
    const char* name;
    std::variant<ReplayMode Variation::*, std::optional<Frame> Variation::*, std::uint32_t Variation::*,
                 std::optional<std::uint32_t> Variation::*, std::string Variation::*,
                 std::optional<std::vector<Player>> Variation::*>
        field;
    /// For --help.
    std::string_view value_name;
    std::string_view help;
    /// Whether the preloaded library does it. No job file then has it.
    bool from_outside = false;

    /// "--pause-at" for "pause_at".
    std::string flag() const;
    /// Whether the member has another value than its default.
    bool is_set(const Variation& variation) const;
    /// As set() reads it. The member must be set.
    std::string text(const Variation& variation) const;
    /// Takes the flag's argument. Throws Error if it is malformed.
    void set(Variation& variation, std::string_view argument) const;
};

std::span<const VariationMember> variation_members();

/// Absent if no mode has this name.
std::optional<ReplayMode> mode_named(std::string_view name);

}  // namespace forkpoint::formats
