#include "inspector/diagnosis/knobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "inspector/preload/knobs.hpp"
#include "inspector/run/api_names.hpp"

namespace forkpoint::analysis {
namespace {

/// As integers and as floats: large, negative, small, and no number.
constexpr std::array<std::uint32_t, 4> heap_fills{0x4B, 0xC5, 0x01, 0xFF};
constexpr std::array<std::uint32_t, 6> core_counts{7, 1, 3, 2, 16, 4};
/// A freed block that is used again at once hides its fill, so every other round holds them back.
constexpr std::uint32_t held_megabytes = 16;

std::uint32_t thread_order_in(std::uint32_t round) {
    // Only threads that run at once can lose an update, and only those that take turns can be repeated.
    return round == 0 ? preload::threads_last : round % 4 == 3 ? preload::threads_free : preload::threads_free + round;
}

/// A knob may show through those after it, as more threads move blocks and read the clock, but not the other way.
constexpr Knob knobs_to_turn[] = {
    {Mechanism::uninitialised_memory, "other fill", "what fresh and freed heap blocks hold",
     [](Variation& run, std::uint32_t round, std::uint32_t) { run.fill = heap_fills[round % heap_fills.size()]; }},
    {Mechanism::address_dependent, "other addresses", "the addresses of heap blocks",
     [](Variation& run, std::uint32_t round, std::uint32_t) { run.placement = round + 1; }},
    {Mechanism::clock_dependent, "other clock", "the clocks",
     [](Variation& run, std::uint32_t round, std::uint32_t) { run.clock = round + 1; }},
    {Mechanism::clock_dependent, "other entropy", "the system's random numbers",
     [](Variation& run, std::uint32_t round, std::uint32_t) { run.entropy = round + 1; }},
    {Mechanism::thread_dependent, "other core count", "the number of cores",
     [](Variation& run, std::uint32_t round, std::uint32_t cores) {
         const std::uint32_t count = core_counts[round % core_counts.size()];
         run.cores = count == cores ? count + 4 : count;
     }},
    {Mechanism::thread_dependent, "other thread order", "the order in which threads run",
     [](Variation& run, std::uint32_t round, std::uint32_t) { run.thread_order = thread_order_in(round); }},
};

}  // namespace

std::span<const Knob> all_knobs() {
    return knobs_to_turn;
}

std::span<const Knob> knobs_in_order(const detail::TrackInfo& track) {
    static const std::vector<Knob> for_runtimes = [] {
        std::vector<Knob> knobs(all_knobs().begin(), all_knobs().end());
        std::ranges::stable_partition(knobs,
                                      [](const Knob& each) { return each.mechanism == Mechanism::clock_dependent; });
        return knobs;
    }();
    return api_names(track).is_native ? all_knobs() : for_runtimes;
}

void hold_still(Variation& variation, std::uint32_t round) {
    variation.fill = 0;
    variation.hold_freed = round % 2 * held_megabytes;
}

std::uint32_t recorded_cores(const Track& track) {
    const auto found = track.info().environment.find("cores");
    std::uint32_t cores = 0;
    if (found == track.info().environment.end()) return cores;
    std::from_chars(found->second.data(), found->second.data() + found->second.size(), cores);
    return cores;
}

std::string float_mode_in(const Track& track, Frame tick) {
    const auto at_start = track.info().environment.find("floating_point");
    std::string mode = at_start == track.info().environment.end() ? "" : at_start->second;
    for (const detail::Note& note : track.notes()) {
        if (note.kind == "float-mode" && note.frame <= tick) mode = note.text;
    }
    return mode;
}

std::string recorded_name_of(std::size_t mode) {
    constexpr std::array directions{"to nearest", "down", "up", "toward zero"};
    return fmt::format("round {}, denormals {}", directions[mode / 2], mode % 2 == 0 ? "kept" : "flushed");
}

}  // namespace forkpoint::analysis
