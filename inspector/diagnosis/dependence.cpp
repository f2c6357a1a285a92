// The game has a dependence. Is it the cause of this desync, or a second fault?

#include "inspector/diagnosis/dependence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

/// How far ahead of the guilty tick a knob is turned: a block may have been allocated, or a job started, before it.
constexpr std::array<Frame, 4> leads_on_guilty_tick{0, 4, 16, 64};
constexpr std::uint32_t rounds_once_suspicious = 8;
/// Enough that a short match never uses a freed block again, so that its addresses have no past.
constexpr std::uint32_t megabytes_for_no_past = 256;
constexpr std::size_t most_fields_named = 3;

/// `units[id=4].goal.x` is of the kind `units[].goal.x`.
std::string kind_of_field(std::string_view path) {
    std::string kind;
    bool in_key = false;
    bool quoted = false;
    for (std::size_t i = 0; i < path.size(); ++i) {
        if (quoted && path[i] == '\\') {
            ++i;
            continue;
        }
        if (in_key && path[i] == '"') quoted = !quoted;
        if (!quoted && path[i] == ']') in_key = false;
        if (!in_key) kind += path[i];
        if (path[i] == '[') in_key = true;
    }
    return kind;
}

bool is_within(std::string_view kind, std::string_view outer) {
    return kind.starts_with(outer) &&
           (outer.empty() || kind.size() == outer.size() || kind[outer.size()] == '.' || kind[outer.size()] == '[');
}

bool is_aimless(const Inquiry& inquiry) {
    return !inquiry.recorded.diverged && !inquiry.witness;
}

/// Empty if they are not known.
std::vector<std::string> fields_of_desync(const Inquiry& inquiry) {
    if (!inquiry.recorded.diverged) {
        if (!inquiry.witness) return {};
        return inquiry.lab.fields_apart(inquiry.tracks.front(), *inquiry.witness, inquiry.frame);
    }
    std::vector<std::string> paths;
    if (inquiry.recorded.fields_frame != inquiry.frame) return paths;
    for (const FieldFinding& field : inquiry.recorded.fields) paths.push_back(field.diff.path);
    return paths;
}

/// Fields that are not known speak against nothing.
bool fits_the_fields(const Inquiry& inquiry, const Dependence& dependence) {
    const std::vector<std::string> wanted = fields_of_desync(inquiry);
    return wanted.empty() || dependence.fields.empty() || share_a_kind_of_field(wanted, dependence.fields);
}

bool shows_in_time(const Inquiry& inquiry, const Dependence& dependence) {
    return dependence.bad.replay && dependence.frame <= inquiry.frame;
}

bool matches_the_desync(const Inquiry& inquiry, const Dependence& dependence) {
    return dependence.bad.replay && inquiry.is_the_divergence(dependence.frame) && fits_the_fields(inquiry, dependence);
}

std::string describe(const Inquiry& inquiry, const Dependence& dependence) {
    const std::string& track = inquiry.name(dependence.plain.run.track);
    std::string place = fmt::format("at frame {}", dependence.frame);
    if (const std::vector<std::string>& fields = dependence.fields; !fields.empty()) {
        std::vector<std::string> named(fields.begin(),
                                       fields.begin() + std::ptrdiff_t(std::min(fields.size(), most_fields_named)));
        if (fields.size() > named.size()) named.emplace_back("more");
        place += ", in " + listed(named);
    }
    if (!dependence.knob) {
        return fmt::format(
            "Two runs of {} with the same inputs, seat and build differ {}. Neither the heap, the clocks nor the "
            "threads "
            "alone account for it, which leaves such things as an unset local, the address of a global, or a file.",
            track, place);
    }
    const std::optional<Frame> from = dependence.bad.run.variation.vary_from;
    const std::string change = fmt::format("With only {} changed{}", dependence.knob->subject,
                                           from ? fmt::format(" from tick {} on", *from) : "");
    if (!dependence.bad.replay) return fmt::format("{}, the game crashes or hangs in the replay of {}.", change, track);
    return fmt::format("{}, two runs of {} differ {}.", change, track, place);
}

Proof accept_as_cause(Inquiry& inquiry, Dependence& dependence) {
    log_pair(inquiry, dependence);
    inquiry.note(dependence.knob ? "mechanism-matters" : "repeats-differ", describe(inquiry, dependence));
    // With no right answer to hold them against, no track is more wrong than another.
    return {.cause = Cause::nondeterministic,
            .good = dependence.good.run,
            .bad = dependence.bad.run,
            .tick = std::max<Frame>(dependence.frame - 1, 0),
            .mechanism = dependence.mechanism()};
}

/// Other pairs of runs in which the same knob might show just as the desync does.
std::vector<std::pair<GameRun, GameRun>> pairs_to_pursue(const Inquiry& inquiry, const Dependence& known) {
    std::vector<std::pair<GameRun, GameRun>> pairs;
    const auto add = [&](std::uint32_t round, std::optional<Frame> from) {
        auto& [good, bad] = pairs.emplace_back(held_still(inquiry, known.plain, round),
                                               turned(inquiry, known.plain, *known.knob, round));
        good.variation.vary_from = bad.variation.vary_from = from;
    };
    // The peers' own machines are the likeliest pair.
    for (const std::size_t other : inquiry.involved) {
        const std::uint32_t ours = recorded_cores(inquiry.tracks[known.plain.run.track]);
        const std::uint32_t theirs = recorded_cores(inquiry.tracks[other]);
        if (known.bad.run.variation.cores == 0 || ours == theirs || ours == 0 || theirs == 0) continue;
        add(0, {});
        pairs.back().first.variation.cores = ours;
        pairs.back().second.variation.cores = theirs;
    }
    // Blocks cannot move in the middle of a run.
    const bool is_early = !known.bad.replay || known.frame <= inquiry.agreed;
    if (is_early && known.mechanism() != Mechanism::address_dependent) {
        for (const Frame lead : leads_on_guilty_tick) {
            if (inquiry.agreed > lead) add(known.round, inquiry.agreed - lead);
        }
    }
    for (std::uint32_t round = 0; round < rounds_once_suspicious; ++round) {
        if (round != known.round) add(round, {});
    }
    if (!is_short(inquiry)) pairs.resize(std::min<std::size_t>(pairs.size(), 2));
    return pairs;
}

/// Replaces the dependence with a pair of runs that comes closer to the desync, if there is one.
void pursue(Inquiry& inquiry, Dependence& known) {
    if (std::exchange(known.pursued, true) || !known.knob) return;
    const auto closeness = [&](const Dependence& each) {
        if (!shows_in_time(inquiry, each) || !fits_the_fields(inquiry, each)) return 0;
        return matches_the_desync(inquiry, each) ? 2 : 1;
    };
    for (const auto& [good, bad] : pairs_to_pursue(inquiry, known)) {
        std::optional<Dependence> found = try_pair(inquiry, known.plain, *known.knob, known.round, good, bad);
        if (!found || closeness(*found) <= closeness(known)) continue;
        known = std::move(*found);
        known.pursued = true;
        if (matches_the_desync(inquiry, known)) return;
    }
}

Proof accept_as_likeliest(Inquiry& inquiry, Dependence& dependence) {
    Proof proof = accept_as_cause(inquiry, dependence);
    if (dependence.frame <= inquiry.agreed) {
        inquiry.note("mechanism-shows-earlier",
                     fmt::format("That is before frame {}, so the match escaped it for a while. It is taken for the "
                                 "cause because nothing else explains the desync{}.",
                                 inquiry.frame,
                                 fields_of_desync(inquiry).empty() || dependence.fields.empty() ||
                                         !fits_the_fields(inquiry, dependence)
                                     ? ""
                                     : ", and the fields are of the same kind"));
    }
    return proof;
}

}  // namespace

bool share_a_kind_of_field(std::span<const std::string> some, std::span<const std::string> others) {
    std::set<std::string> kinds;
    for (const std::string& path : some) kinds.insert(kind_of_field(path));
    return std::ranges::any_of(others, [&](const std::string& path) {
        const std::string other = kind_of_field(path);
        return std::ranges::any_of(
            kinds, [&](const std::string& kind) { return is_within(kind, other) || is_within(other, kind); });
    });
}

std::optional<Proof> proof_if_it_matches(Inquiry& inquiry, Dependence& dependence) {
    if (is_aimless(inquiry) && dependence.bad.replay) {
        GameRun shown = (dependence.bad.outcome.miss ? dependence.bad : dependence.good).run;
        shown.detail.reset();
        inquiry.witness = inquiry.lab.probe(shown).replay;
        return accept_as_cause(inquiry, dependence);
    }
    // It may just have been lucky in the guilty tick.
    if (dependence.bad.replay && dependence.frame > inquiry.frame) pursue(inquiry, dependence);
    if (!matches_the_desync(inquiry, dependence)) return {};
    return accept_as_cause(inquiry, dependence);
}

std::optional<Proof> settle_on_a_dependence(Inquiry& inquiry) {
    if (is_aimless(inquiry)) return {};
    std::vector<Dependence>& dependences = inquiry.surroundings.dependences;
    for (Dependence& dependence : dependences) {
        pursue(inquiry, dependence);
        if (matches_the_desync(inquiry, dependence)) return accept_as_cause(inquiry, dependence);
    }
    for (Dependence& dependence : dependences) {
        if (shows_in_time(inquiry, dependence) && fits_the_fields(inquiry, dependence)) {
            return accept_as_likeliest(inquiry, dependence);
        }
    }
    return {};
}

// A rollback or another seat leaves other garbage and other free lists behind, and so may bring a track back without
// being at fault. What is at fault does the same on a heap that has no past.
std::optional<Proof> see_through_change(Inquiry& inquiry, const Subject& subject, const Trial& changed) {
    Lab& lab = inquiry.lab;
    std::vector<Dependence>& dependences = inquiry.surroundings.dependences;
    const auto could_matter = [&](const Dependence& each) { return !each.bad.replay || shows_in_time(inquiry, each); };
    const auto first = std::ranges::find_if(dependences, could_matter);
    if (first == dependences.end() || !can_vary_surroundings(inquiry, changed)) return {};
    // Even there, blocks lie in the order in which they were made, and a load may make them in another. And what
    // no knob accounts for cannot be held still.
    for (Dependence& each : dependences) {
        const bool has_fields = !each.fields.empty() && !fields_of_desync(inquiry).empty();
        const bool has_a_past = each.mechanism() == Mechanism::address_dependent || !each.knob;
        if (has_a_past && has_fields && shows_in_time(inquiry, each) && fits_the_fields(inquiry, each)) {
            pursue(inquiry, each);
            return accept_as_likeliest(inquiry, each);
        }
    }
    std::array runs{held_still(inquiry, subject.baseline), held_still(inquiry, changed)};
    for (GameRun& run : runs) {
        run.variation.hold_freed = megabytes_for_no_past;
        lab.expect(run);
    }
    const Trial before = lab.probe(runs[0]);
    Trial after = lab.probe(runs[1]);
    if (!before.replay || !after.replay) return {};
    const std::optional<Frame> parting = lab.parting(*before.replay, *after.replay);
    if (parting && *parting <= inquiry.frame) return {};

    after.name = changed.name + ", held still";
    lab.enter(after);
    inquiry.note("change-acts-through-mechanism",
                 fmt::format("The {} replay of {} parts from the {} one only by way of its surroundings: with those "
                             "held still, the two agree through frame {}.",
                             changed.name, inquiry.name(subject.track), subject.baseline.name, inquiry.frame));
    if (std::optional<Proof> proof = settle_on_a_dependence(inquiry)) return proof;
    if (shows_in_time(inquiry, *first)) return accept_as_likeliest(inquiry, *first);
    return Proof{.good = before.run, .tick = inquiry.frame - 1};
}

bool has_open_dependence(Inquiry& inquiry) {
    const std::vector<std::string> wanted = fields_of_desync(inquiry);
    return std::ranges::any_of(inquiry.surroundings.dependences, [&](const Dependence& each) {
        if (!each.bad.replay || !each.knob || fits_the_fields(inquiry, each)) return true;
        // What begins in other fields may have spread by then.
        return share_a_kind_of_field(wanted,
                                     inquiry.lab.fields_apart(*each.good.replay, *each.bad.replay, inquiry.frame));
    });
}

void tell_of_other_dependences(Inquiry& inquiry, const std::optional<Proof>& proof) {
    const bool unexplained = !proof || proof->cause == Cause::undetermined;
    bool advised = false;
    for (Dependence& each : inquiry.surroundings.dependences) {
        const bool is_the_cause =
            proof && proof->cause == Cause::nondeterministic && proof->mechanism == each.mechanism();
        if (is_the_cause) continue;
        log_pair(inquiry, each);
        inquiry.note("other-dependence",
                     fmt::format("{} That is a fault{}, but {}.", describe(inquiry, each),
                                 each.knob ? fmt::format(" ({})", name_of(each.mechanism())) : "",
                                 unexplained ? "no run shows it to be this desync's" : "not this desync's"));
        if (!unexplained || std::exchange(advised, true)) continue;
        inquiry.next_step =
            "Make the replays of the game agree with each other first, then record again. " +
            (each.bad.replay ? debugger_advice(inquiry.lab, each.bad.run, std::max<Frame>(each.frame - 1, 0))
                             : "This run shows the fault: " + inquiry.lab.command_line(each.bad.run));
        inquiry.wants_game = false;
    }
}

}  // namespace forkpoint::analysis
