#include <algorithm>

#include "inspector/model/comparison.hpp"
#include "inspector/model/trait_words.hpp"

namespace forkpoint::analysis {
namespace {

struct CauseText {
    std::string_view name;
    std::string_view meaning;
    std::string_view fix;
};

/// In the order of the enumeration.
constexpr CauseText cause_texts[] = {
    {"undetermined", "", ""},
    {"setup-differs", "the peers did not start from the same setup",
     "Compare the game's version, its content and the rules in the handshake, and refuse a mismatch. Build the start "
     "only from what all peers share, or send it from one of them."},
    {"input-differs", "the peers confirmed different inputs",
     "Look at the netcode, not the simulation. Each input must be applied under the frame number that its sender gave "
     "it, with exactly the bytes that were sent, on the sender too."},
    {"write-outside-tick", "the world was changed between ticks",
     "Give drawing, sound and the user interface a const world. Move the write into the tick, or mark the field as "
     "local if the simulation never reads it."},
    {"checksum-fault", "the game's checksum covers something other than the state",
     "Compute the checksum field by field, never over raw structs with padding or pointers. If it covers something "
     "that the tick reads and the snapshot lacks, add that to the snapshot."},
    {"snapshot-incomplete", "the tick depends on something that a snapshot does not restore",
     "Find the global, static, cache or skipped member behind the first field. Put it into the state, or rebuild it "
     "from the state in every tick. The sync test finds most of these on one machine."},
    {"unsafe-query", "a wrong guess changed the result without causing a rollback",
     "A query's predicate must depend on its input and its arguments alone. Pass in whatever else it reads, and let "
     "the tick see inputs through queries only."},
    {"seat-dependent", "the tick depends on which player is local",
     "Nothing in the tick may ask which player is local or what the camera sees. Move the effect into drawing, through "
     "an event or a hint, and give it a random generator of its own."},
    {"build-differs", "the builds give different results from the same recorded state",
     "Look for what compilers and libraries may do as they like: the order in which arguments are evaluated, sorts on "
     "ties, hash tables, standard distributions, the width of long, the sign of char, and undefined behaviour. Check "
     "that both builds are of the same source."},
    {"nondeterministic", "the same run gives different results each time",
     "Look for clocks, addresses used for ordering or hashing, uninitialised memory and threads. Count time in frames, "
     "and order things by a stable id."},
    {"unrecorded-influence", "something that the recording does not hold changed the game",
     "Look for debug keys, cheats, console commands, local settings and reloaded files that the tick reads. Send them "
     "as inputs, or switch them off in a match."},
};

/// In the order of the enumeration.
constexpr CauseText mechanism_texts[] = {
    {"", "", ""},
    {"uninitialised-memory", "the tick reads memory that was never set, or that was freed",
     "Give every member and local a value where it is made: use calloc, {} or a default member initialiser. Drop "
     "pointers to what has been freed or moved. Valgrind or MemorySanitizer on a replay finds the others of its kind."},
    {"address-dependent", "the result depends on where objects lie in memory",
     "Never sort, hash or break a tie by a pointer. Key such containers by an id that is part of the state, or sort "
     "by that id before going through them."},
    {"clock-dependent", "the tick reads a clock, or the system's random numbers",
     "Count time in ticks, and give work a budget in steps, not in milliseconds. Draw from a generator that is part "
     "of the state, with a seed that all peers share."},
    {"thread-dependent", "the result depends on the number of cores, or on which thread runs first",
     "Split the work into a fixed number of parts, whatever the machine has. Join every job before its result is "
     "read, and merge the results in a fixed order."},
    {"float-mode", "the peers ran the tick in different floating-point modes",
     "Set the rounding mode and flush-to-zero before each tick, on every thread that takes part. A graphics or audio "
     "driver, or a library built with fast math, may change them at any time."},
};

constexpr std::string_view fix_for_unsaved_variable =
    "Put what is named into the state, or rebuild it from the state at the start of every tick. The sync test finds "
    "most others of its kind on one machine.";

constexpr std::string_view fix_for_floats_of_builds =
    "Build all peers with the same floating-point settings: no fast math and no fused multiply-add "
    "(-ffp-contract=off, /fp:precise). Avoid the platform's sin, pow, sort and hash tables, or use fixed point.";

constexpr std::string_view fix_for_lossy_load =
    "Look at how the fields that differ are saved and loaded: one that is left out, rounded, or rebuilt in another "
    "order.";

bool is_lossy_load(const Verdict& verdict) {
    return verdict.cause == Cause::snapshot_incomplete && verdict.has("state-changed-by-load");
}

/// A float that got another argument or another draw is as far off as an integer would be.
bool differs_as_floats_do(const Comparison& comparison) {
    return comparison.verdict.symptom != Symptom::random_draw &&
           std::ranges::any_of(comparison.fields, [](const FieldFinding& field) { return field.diff.rounding; });
}

const CauseText& text_for(const Verdict& verdict) {
    return verdict.mechanism == Mechanism::none ? cause_texts[static_cast<std::size_t>(verdict.cause)]
                                                : mechanism_texts[static_cast<std::size_t>(verdict.mechanism)];
}

}  // namespace

std::string_view name_of(Mechanism mechanism) {
    return mechanism_texts[static_cast<std::size_t>(mechanism)].name;
}

std::string_view name_of(How how) {
    constexpr std::string_view names[] = {"record", "read", "branch", "write"};
    return names[static_cast<std::size_t>(how)];
}

std::string_view name_of(Cause cause) {
    return cause_texts[static_cast<std::size_t>(cause)].name;
}

std::string_view meaning_of(const Verdict& verdict) {
    if (is_lossy_load(verdict)) return "a load does not give back what was saved";
    return text_for(verdict).meaning;
}

std::string_view usual_fix(const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    if (verdict.mechanism != Mechanism::none) return text_for(verdict).fix;
    if (is_lossy_load(verdict)) return fix_for_lossy_load;
    if (verdict.cause == Cause::snapshot_incomplete && std::ranges::any_of(verdict.variables, &Variable::proven))
        return fix_for_unsaved_variable;
    if (verdict.cause == Cause::build_differs && !verdict.build_differences.empty())
        return fix_for_trait(verdict.build_differences.front().name);
    if (verdict.cause == Cause::build_differs && differs_as_floats_do(comparison)) return fix_for_floats_of_builds;
    return text_for(verdict).fix;
}

}  // namespace forkpoint::analysis
