#pragma once

// What the tools and the preloaded library agree on. docs/mechanisms.md says what each knob does.

#include <array>
#include <cstdint>

namespace forkpoint::preload {

inline constexpr const char* library_name = "libforkpoint_preload.so";

struct Knobs {
    std::uint32_t fill = 0;
    std::uint32_t placement = 0;
    std::uint32_t hold_freed_mb = 0;
    std::uint32_t clock = 0;
    std::uint32_t entropy = 0;
    std::uint32_t cores = 0;
    std::uint32_t thread_order = 0;
    /// 0 leaves the mode alone. Otherwise one more than its place in formats::float_modes.
    std::uint32_t float_mode = 0;
    /// If not 0, all but `placement` and `hold_freed_mb` count as 0 until the mark.
    std::uint32_t waits_for_mark = 0;
};

/// Holds each word as eight hex digits, so that the stack starts at the same place whatever the knobs are.
inline constexpr const char* knobs_variable = "FORKPOINT_KNOBS";
using KnobWords = std::array<std::uint32_t, sizeof(Knobs) / sizeof(std::uint32_t)>;

/// Values of `thread_order`. Higher ones seed an order among threads that run last.
inline constexpr std::uint32_t threads_first = 0;
inline constexpr std::uint32_t threads_last = 1;
inline constexpr std::uint32_t threads_free = 2;

/// The mark is a job's pause of just this length. Games of every release can be told to pause before a tick, and it
/// leaves `break_at` to the debugger and the tracer.
inline constexpr std::uint32_t mark_pause_ms = 97;

/// The library vouches for a run with an empty file of this name beside the job.
inline constexpr const char* receipt_name = "preloaded";

/// Names the steps of a game that only logs, which lie beside the job.
inline constexpr const char* steps_variable = "FORKPOINT_STEPS";

}  // namespace forkpoint::preload
