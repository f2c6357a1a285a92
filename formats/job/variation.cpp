#include "formats/job/variation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <limits>

#include "formats/base/error.hpp"

namespace forkpoint::formats {
namespace {

constexpr std::array<std::string_view, 5> mode_names{"straight", "guessed", "as-played", "cold", "rechecked"};

/// In the order of --help.
constexpr VariationMember variation_table[] = {
    {"mode", &Variation::mode, "straight|guessed|as-played|cold|rechecked",
     "Confirmed inputs, guesses, the schedule, a loaded state, or guesses with queries asked again"},
    {"break_at", &Variation::break_at, "N", "Stop in the debugger just before tick N"},
    {"until", &Variation::until, "N", "The last frame to compute"},
    {"seat", &Variation::seat, "PLAYERS", "Other local players than the track's: 1, 0,2 or none"},
    {"options_of", &Variation::options_of, "TRACK", "Start the game with that track's options"},
    {"shuffle", &Variation::shuffle, "N", "Shuffle the game's heap with this seed"},
    {"pause_at", &Variation::pause_at, "N", "Sleep before tick N and the three ticks before it"},
    {"pause_ms", &Variation::pause_ms, "N", "For so many milliseconds each"},
    {"schedule_until", &Variation::schedule_until, "N", "With as-played: from state N on, run each tick once"},
    {"schedule_from", &Variation::schedule_from, "N", "With as-played: up to state N, run each tick once"},
    {"from", &Variation::from, "N", "Compare from state N on, and load it if the replay has left the track by then"},
    {"fill", &Variation::fill, "BYTE", "Fill fresh and freed heap blocks with this, 0 to 255", true},
    {"placement", &Variation::placement, "N", "Place heap blocks by this seed; 1 reverses their order", true},
    {"hold_freed", &Variation::hold_freed, "MB", "Keep so much freed memory from being used again", true},
    {"clock", &Variation::clock, "N", "Shift and pace the virtual clocks by this seed", true},
    {"entropy", &Variation::entropy, "N", "Seed the system's random numbers", true},
    {"cores", &Variation::cores, "N", "Tell the game that it has so many cores", true},
    {"thread_order", &Variation::thread_order, "N", "Threads run 0: first, 1: last, 2: freely, more: by seed", true},
    {"float_mode", &Variation::float_mode, "MODE", "nearest, down, up or zero; add -flush to flush denormals", true},
    {"vary_from", &Variation::vary_from, "N", "Hold the fill and the last five still until tick N", true},
};

// Each type of member is written by an argument_of() and read by a read_argument(). For a malformed argument that
// returns the complaint, to follow the flag.

std::string argument_of(ReplayMode mode) {
    return std::string(mode_name(mode));
}

std::string read_argument(std::string_view text, ReplayMode& mode) {
    const std::optional<ReplayMode> named = mode_named(text);
    mode = named.value_or(mode);
    return named ? "" : fmt::format("needs one of {}, not {}", fmt::join(mode_names, "|"), text);
}

std::string argument_of(const std::string& text) {
    return text;
}

std::string read_argument(std::string_view text, std::string& value) {
    value = text;
    return text.empty() ? "must not be empty" : "";
}

template <std::integral Number>
std::string argument_of(Number number) {
    return std::to_string(number);
}

template <std::integral Number>
std::string read_argument(std::string_view text, Number& number) {
    // Frames are added to, so they stay far from the end of their range.
    constexpr std::int64_t most = std::min<std::int64_t>(std::numeric_limits<Number>::max(), std::int64_t{1} << 60);
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || stop != text.data() + text.size() || value < 0) {
        return fmt::format("needs a whole number from 0, not {}", text);
    }
    number = static_cast<Number>(value);
    return value > most ? fmt::format("can be at most {}", most) : "";
}

std::string argument_of(const std::vector<Player>& seat) {
    return seat.empty() ? "none" : fmt::format("{}", fmt::join(seat, ","));
}

std::string read_argument(std::string_view text, std::vector<Player>& seat) {
    if (text == "none") return {};
    for (std::size_t from = 0, end = 0; from <= text.size(); from = end + 1) {
        end = std::min(text.find(',', from), text.size());
        if (!read_argument(text.substr(from, end - from), seat.emplace_back()).empty()) {
            return fmt::format("{}: give players as in 1, 0,2 or none", text);
        }
    }
    std::ranges::sort(seat);
    seat.erase(std::unique(seat.begin(), seat.end()), seat.end());
    return {};
}

template <class T>
std::string argument_of(const std::optional<T>& value) {
    return argument_of(value.value());
}

template <class T>
std::string read_argument(std::string_view text, std::optional<T>& value) {
    return read_argument(text, value.emplace());
}

}  // namespace

std::string_view mode_name(ReplayMode mode) {
    return mode_names.at(static_cast<std::size_t>(mode));
}

std::string name_of_replay(const std::string& peer, ReplayMode mode) {
    return mode == ReplayMode::straight ? peer + " (replay)" : fmt::format("{} ({} replay)", peer, mode_name(mode));
}

std::optional<ReplayMode> mode_named(std::string_view name) {
    const auto found = std::ranges::find(mode_names, name);
    if (found == mode_names.end()) return {};
    return static_cast<ReplayMode>(found - mode_names.begin());
}

bool Variation::is_preloaded() const {
    return std::ranges::any_of(variation_table,
                               [this](const auto& member) { return member.from_outside && member.is_set(*this); });
}

std::span<const VariationMember> variation_members() {
    return variation_table;
}

std::string VariationMember::flag() const {
    std::string spelled = std::string("--") + name;
    std::ranges::replace(spelled, '_', '-');
    return spelled;
}

bool VariationMember::is_set(const Variation& variation) const {
    static const Variation defaults;
    return std::visit([&](auto member) { return variation.*member != defaults.*member; }, field);
}

std::string VariationMember::text(const Variation& variation) const {
    return std::visit([&](auto member) { return argument_of(variation.*member); }, field);
}

void VariationMember::set(Variation& variation, std::string_view argument) const {
    const std::string complaint =
        std::visit([&](auto member) { return read_argument(argument, variation.*member); }, field);
    if (!complaint.empty()) throw Error(Code::invalid_argument, flag() + " " + complaint);
}

}  // namespace forkpoint::formats
