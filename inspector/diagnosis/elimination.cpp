// No replay reproduces a track. Nothing is then left but what no recording holds, and since that is shown by
// elimination, nothing may be left out.

#include <fmt/format.h>

#include "formats/job/logging_game.hpp"
#include "inspector/compare/builds.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/diagnosis/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr int repeats_as_played = 2;

/// No replay that took on the track's mode has reproduced it, but a mode that differs may still keep the two apart.
bool float_modes_differ(Inquiry& inquiry, const Subject& subject) {
    const Frame tick = *subject.baseline.outcome.miss - 1;
    std::vector<const Track*> sides;
    sides.reserve(inquiry.involved.size() + 1);
    for (const std::size_t track : inquiry.involved) sides.push_back(&inquiry.tracks[track]);
    if (sides.size() == 1) sides.push_back(&*subject.baseline.replay);
    std::set<std::string> modes;
    std::vector<std::string> named;
    for (const Track* side : sides) {
        const std::string mode = float_mode_in(*side, tick);
        if (mode.empty()) continue;
        modes.insert(mode);
        named.push_back(fmt::format("{} on {}", detail::quoted_text(mode), side->name()));
    }
    if (modes.size() < 2) return false;
    inquiry.note(
        "float-mode-not-replayed",
        fmt::format("No replay reproduces {}, which ran in another floating-point mode.", inquiry.name(subject.track)));
    inquiry.advise(
        fmt::format("The floating-point mode was {}. Set one mode before each tick, since a driver or a library may "
                    "change it, and record the match again.",
                    listed(named)));
    return true;
}

bool rules_out_the_rest(Inquiry& inquiry, const Subject& subject) {
    const std::string& track = inquiry.name(subject.track);
    const detail::TrackInfo& played = inquiry.info(subject.track);
    const detail::TrackInfo& replayed = subject.baseline.replay->info();
    const auto lacking = [&](std::string_view code, std::string finding, std::string advice,
                             bool names_a_game = false) {
        inquiry.note(code, std::move(finding));
        inquiry.advise(std::move(advice), names_a_game);
        return false;
    };
    if (float_modes_differ(inquiry, subject)) return false;
    if (played.setup.build_id.empty() && !is_log(inquiry.tracks[subject.track])) {
        return lacking("no-build-id",
                       fmt::format("{} has no build id, so the replay may have run in another build.", track),
                       fmt::format("Set {}, or link with --build-id, and record the match again.",
                                   inquiry.api(subject.track).build_id));
    }
    if (!played.setup.build_id.empty() && played.setup.build_id != replayed.setup.build_id) {
        return lacking("replayed-in-other-build",
                       fmt::format("{} was recorded by build {}, and replayed in build {}.", track,
                                   played.setup.build_id, replayed.setup.build_id),
                       fmt::format("Name the build that {0} ran, with --game {0}=COMMAND.", track), true);
    }
    if (!is_log(inquiry.tracks[subject.track]) &&
        !share_schema(inquiry.tracks[subject.track], *subject.baseline.replay)) {
        return lacking("replayed-in-other-build",
                       fmt::format("{} was recorded by a build whose state has other members.", track),
                       fmt::format("Name the build that {0} ran, with --game {0}=COMMAND.", track), true);
    }
    if (subject.baseline.plain_cause == Cause::write_outside_tick) {
        return lacking("write-before-miss",
                       fmt::format("The guard saw a write on {} just before the replay leaves it.", track),
                       fmt::format("Diagnose {} alone, mend that write, and record the match again.", track));
    }
    if (!inquiry.is_the_divergence(subject.baseline.outcome.miss)) {
        return lacking("replay-set-up-wrongly",
                       fmt::format("The replay leaves {} {}, so it does not rebuild the match as it was played.", track,
                                   inquiry.recorded.diverged ? "where the peers still agree" : "at its very start"),
                       fmt::format("Put all that the game's start and rules depend on into {}, and use it on replay.",
                                   inquiry.api(subject.track).options));
    }
    if (played.origin == detail::Origin::imported && !formats::is_of_a_logging_game(played)) {
        return lacking(
            "log-lacks-saves",
            fmt::format("{} is a log, which does not hold the game's saves, so it was not replayed as played.", track),
            fmt::format("Use {}'s own recording, made through the C or C++ API.", track));
    }
    if (subject.not_run) {
        return lacking("mode-not-run", fmt::format("{} could not be replayed {}.", track, subject.not_run->name),
                       played.origin == detail::Origin::relayed
                           ? fmt::format("Get {}'s own recording, which has its whole schedule.", track)
                           : fmt::format("Mend this, and try again: {}.", subject.not_run->outcome.failure.message()));
    }
    if (const Frame first = inquiry.tracks[subject.track].summary().frames->first;
        first > 0 && !formats::counts_from_one(played, first) && !joins_at(inquiry.tracks[subject.track], first)) {
        return lacking(
            "recorded-late",
            fmt::format("{}'s recording begins at frame {}, in a game that had played already.", track, first),
            "Record from the start of the match, so that all of it can be replayed.");
    }
    if (!guard_rules_out_a_write(inquiry, subject)) return false;
    if (differ_in_math(played, replayed)) {
        return lacking(
            "other-machine",
            fmt::format("The C library's functions gave other results on {}'s machine than in its replay.", track),
            fmt::format("Run this again on a machine like {}'s.", track));
    }
    if (!same_in(played, replayed, {"cpu", "floating_point"}) &&
        inquiry.recorded.verdict.symptom == Symptom::float_rounding) {
        return lacking("other-machine",
                       fmt::format("{} ran on another CPU or in another floating-point mode than its replay.", track),
                       fmt::format("Run this again on a machine like {}'s.", track));
    }
    return true;
}

}  // namespace

std::optional<Proof> eliminate_the_rest(Inquiry& inquiry) {
    std::vector<const Subject*> unexplained;
    for (const Subject& subject : inquiry.subjects) {
        if (inquiry.misses(subject)) unexplained.push_back(&subject);
    }
    if (std::optional<Proof> dependence = settle_on_a_dependence(inquiry)) return dependence;
    // Some ticks read the clock only when they are run again.
    for (const Subject* subject : unexplained) {
        if (std::optional<Proof> mode = try_unrecorded_float_modes(inquiry, *subject)) return mode;
        if (!subject->as_played) continue;
        if (std::optional<Proof> chance = repeat_disturbed(inquiry, *subject->as_played, repeats_as_played))
            return chance;
    }
    const Trial& baseline = unexplained.front()->baseline;
    if (std::optional<Proof> chance = repeat_thoroughly(inquiry, baseline)) return chance;
    if (std::optional<Proof> dependence = settle_on_a_dependence(inquiry)) return dependence;
    for (const Subject* subject : unexplained) {
        if (!rules_out_the_rest(inquiry, *subject)) return {};
    }
    if (inquiry.repeats.differ_later || inquiry.repeats.one_failed || has_open_dependence(inquiry)) {
        inquiry.advise("Make repeated replays of the game agree with each other first, then run this again.");
        return {};
    }
    Proof proof{.cause = Cause::unrecorded_influence, .good = baseline.run, .tick = *baseline.outcome.miss - 1};
    for (const Subject* subject : unexplained) {
        proof.suspects.push_back(inquiry.name(subject->track));
        inquiry.note(
            "nothing-reproduces",
            fmt::format("No replay in its own build reproduces {}: not on its guesses, not with its rollbacks. The "
                        "runs agree with each other, and the guard saw no write.",
                        inquiry.name(subject->track)));
    }
    return proof;
}

}  // namespace forkpoint::analysis
