#pragma once

#include <forkpoint/detail/record.hpp>
#include <set>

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

/// What a result depends on that is no part of the match.
enum class Mechanism : std::uint8_t {
    none,
    uninitialised_memory,
    address_dependent,
    clock_dependent,
    thread_dependent,
    float_mode,
};

/// What the game does at a line: makes a record, reads a value that differs, takes another branch, or writes the field.
enum class How : std::uint8_t { record, read, branch, write };

/// As in reports: "random-draw", "seat-dependent". Empty for Mechanism::none.
std::string_view name_of(Symptom symptom);
std::string_view name_of(Cause cause);
std::string_view name_of(Mechanism mechanism);
std::string_view name_of(How how);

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
    /// The outcome in a few words, for a cell of a table, and whether it is that something differed.
    std::string brief{};
    bool differs = false;
};

/// A place in the game's source that a verdict points to. A recorded Site only labels a record.
struct Location {
    /// Empty, with a line of 0, for code without debug information.
    std::string file;
    std::uint32_t line = 0;
    std::string function{};
    /// Where the tracer saw it: the file name of the program or library, and the address as that file has it.
    std::string module{};
    std::uint64_t offset = 0;
    How how = How::record;
    /// Innermost first, with inlined calls. This location is the first of them that lies in the game's own source.
    std::vector<Location> stack{};
    /// Whether it lies in the C library, the standard library or Forkpoint. Reports fold such frames of a stack.
    bool foreign = false;
    /// The line at which `function` is declared, if that is known.
    std::uint32_t function_line = 0;
    bool operator==(const Location&) const = default;
};

/// A variable outside the state on which the guilty tick depends, or may.
struct Variable {
    /// As in the source, with members: `game.pool[3].heat`.
    std::string name;
    std::optional<Location> declared;
    /// In the guilty tick; and last before it, in the bad run.
    std::optional<Location> read_at;
    std::optional<Location> written_at;
    /// In the good run and in the bad one. Empty if not known, and just the first if there is no bad run.
    std::vector<std::string> values;
    /// The good run's values of the proven variables, put into the bad run, make it right. Others are candidates.
    bool proven = false;
    /// What it is a part of, whichever element or coordinate a match happens to hit: `game.pool`. May be empty.
    std::string whole{};
    bool operator==(const Variable&) const = default;
};

/// The good run and the bad one, in words that can follow a value: "on a straight run", "after B's rollback from 209".
struct Contrast {
    /// The tick in which they part. It may come before the one in which the peers do.
    Frame tick = 0;
    std::string good;
    /// Empty if there is no bad run.
    std::string bad;
    bool operator==(const Contrast&) const = default;
};

/// Something that a traced tick does on its way to the fields that differ, and that builds may do differently.
struct Operation {
    /// The entry of a build's fingerprint that tells how, such as `math.sin`.
    std::string trait;
    Location place;
    /// For a conversion to an integer: the number that is out of range.
    std::optional<double> operand{};
};

/// What a trace of a whole tick shows.
struct TracedTick {
    /// One of each kind.
    std::vector<Operation> operations;
    /// The traits of all functions of the C library that it calls, also those whose results only decide a branch.
    std::set<std::string> functions{};
    /// Where it takes a float for those fields from a table outside the state, which may have been computed too.
    std::optional<Location> table{};
};

/// An entry in which the fingerprints of the peers' builds differ, and that fits the symptom.
struct BuildDifference {
    /// Its key in a track's environment.
    std::string name;
    /// For each side. Absent where it is not recorded.
    std::vector<std::optional<std::string>> values;
    /// Where the tick was seen to rely on it.
    std::optional<Location> location{};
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

/// The one rollback that an experiment has shown to do the damage.
struct GuiltyRollback {
    std::string track;
    /// The frame that the game stood at, and the state that it loaded.
    Frame from = 0;
    Frame to = 0;
};

struct Verdict {
    Symptom symptom = Symptom::none;
    Cause cause = Cause::undetermined;
    std::vector<std::string> outliers;  ///< Tracks in the minority. This proves nothing.
    std::vector<std::string> suspects;  ///< Tracks shown wrong by evidence.
    Mechanism mechanism = Mechanism::none;
    std::optional<Location> location;
    std::vector<Variable> variables;
    /// The runs on which a traced location and the variables rest.
    std::optional<Contrast> contrast;
    std::optional<GuiltyRollback> rollback;
    std::vector<BuildDifference> build_differences;
    std::vector<Finding> findings;
    std::vector<Experiment> experiments;
    /// What to record or run next, where the cause is undetermined.
    std::string next_step;
    /// Whether that step is to replay the tracks in the game.
    bool wants_game = false;

    /// Adds a finding, unless it is there already.
    void note(std::string_view code, std::string text);
    /// Whether there is a finding with this code.
    bool has(std::string_view code) const;
};

/// What the mechanism or else the cause means, as a clause: "the tick depends on which player is local". Empty if
/// neither is known.
std::string_view meaning_of(const Verdict& verdict);
/// The texts of the findings.
std::vector<std::string> evidence_of(const Verdict& verdict);

}  // namespace forkpoint::analysis
