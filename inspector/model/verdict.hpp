#pragma once

#include <forkpoint/detail/record.hpp>

namespace forkpoint::analysis {

enum class Symptom : std::uint8_t { none, random_draw, order, presence, float_rounding, value };

enum class Cause : std::uint8_t {
    undetermined,
    setup_differs,
    input_differs,
    write_outside_tick,
    checksum_fault,
    snapshot_incomplete,
    unsafe_query,
    seat_dependent,
    build_differs,
    nondeterministic,
    unrecorded_influence,
};

/// As in reports: "random-draw", "seat-dependent".
std::string_view name_of(Symptom symptom);
std::string_view name_of(Cause cause);

/// Whether the cause lies outside the tick, so that what the tick then did is only a consequence.
inline bool comes_from_outside(Cause cause) {
    return cause == Cause::setup_differs || cause == Cause::input_differs || cause == Cause::write_outside_tick;
}

/// One run of the game that a diagnosis made.
struct Experiment {
    std::string track;
    std::string name;     ///< "straight", "as-played", "seat of B".
    std::string outcome;  ///< A sentence.
    std::string command;  ///< Repeats it, quoted for a shell.
};

/// A place in the game's source that a verdict points to. A recorded Site only labels a record.
struct Location {
    std::string file;
    std::uint32_t line = 0;
    bool operator==(const Location&) const = default;
};

inline Location location_of(const detail::Site& site) {
    return {site.file, site.line};
}

inline detail::Site site_of(const Location& location) {
    return {location.file, location.line};
}

/// One piece of evidence.
struct Finding {
    /// A literal that docs/findings.md lists. Scripts and code go by it, and the text may change.
    std::string_view code;
    std::string text;
    bool operator==(const Finding&) const = default;
};

struct Verdict {
    Symptom symptom = Symptom::none;
    Cause cause = Cause::undetermined;
    std::vector<std::string> outliers;  ///< Tracks in the minority. This proves nothing.
    std::vector<std::string> suspects;  ///< Tracks shown wrong by evidence.
    std::optional<Location> location;
    std::vector<Finding> findings;
    std::vector<Experiment> experiments;
    /// What to record or run next, where the cause is undetermined.
    std::string next_step;
    /// Whether that step is to replay the tracks in the game.
    bool wants_game = false;

    /// Adds a finding, unless it is there already.
    void note(std::string_view code, std::string text);
};

/// What the cause means, as a clause: "the tick depends on which player is local". Empty if undetermined.
std::string_view meaning_of(const Verdict& verdict);
/// The texts of the findings.
std::vector<std::string> evidence_of(const Verdict& verdict);

}  // namespace forkpoint::analysis
