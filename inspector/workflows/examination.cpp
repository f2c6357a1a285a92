#include "inspector/workflows/examination.hpp"

#include <fmt/format.h>

namespace forkpoint::analysis {
namespace {

Hearing without_a_result(const Pairing& pairing, const formats::Error& error) {
    const Code code = error.code();
    // A game that is only slow must not be called faulty.
    const bool is_the_games = code == Code::io || code == Code::refused || code == Code::out_of_order;
    const bool is_declined = code == Code::unsupported || (code == Code::refused && pairing.may_refuse) ||
                             (is_the_games && pairing.may_crash);
    return {is_declined    ? CheckOutcome::skipped
            : is_the_games ? CheckOutcome::failed
                           : CheckOutcome::trouble,
            fmt::format("{} did not come to its end: {}.", pairing.subject, error.what())};
}

Pairing with_all_states(Pairing pairing) {
    for (GameRun* run : {&pairing.good_run, &pairing.bad_run}) {
        run->detail.reset();
        run->states_at.clear();
    }
    return pairing;
}

}  // namespace

Pairing Examination::against_reference(std::string subject, Role bad) const {
    GameRun run = stage.cast(playbook(), bad);
    return {std::move(subject), &playbook(), plain, std::move(bad), plain_run, std::move(run)};
}

Pairing Examination::varied(std::string subject, const Variation& good, const Variation& bad) const {
    Pairing pairing{std::move(subject), &playbook(), plain, plain, plain_run, plain_run};
    pairing.bad.name += " (varied)";
    const auto vary = [&](Role& role, GameRun& run, const Variation& variation) {
        if (variation == Variation{}) return;
        role.variation = run.variation = variation;
        run.variation.mode = plain_run.variation.mode;
        run.states_at.clear();
    };
    vary(pairing.good, pairing.good_run, good);
    vary(pairing.bad, pairing.bad_run, bad);
    return pairing;
}

void Examination::expect(const Pairing& pairing) const {
    stage.expect(pairing.good_run);
    stage.expect(pairing.bad_run);
}

Hearing Examination::hear(const Pairing& pairing) const {
    Tracks results;
    try {
        results.push_back(stage.result_of(pairing.good_run));
        results.push_back(stage.result_of(pairing.bad_run));
        const Comparison comparison = stage.compare(results[0], results[1]);
        if (!comparison.diverged && comparison.unchecked_frames > 0)
            return {CheckOutcome::trouble,
                    fmt::format("{} cannot be judged: {}", pairing.subject, comparison.headline)};
        if (!comparison.diverged) return {.results = std::move(results)};
        if (stage.hashes_may_mislead() && pairing.bad_run.detail) return hear(with_all_states(pairing));
        const Frame frame = parting_frame(comparison);
        if (pairing.may_start_apart && frame <= pairing.playbook->first) {
            return {CheckOutcome::skipped,
                    fmt::format("{} starts from another state, so it is not the same match.", pairing.subject)};
        }
        const char* what = comparison.first_diverging_frame  ? "differs at state"
                           : comparison.first_event_mismatch ? "has other events on the way to state"
                                                             : "has another checksum at state";
        return {CheckOutcome::failed, fmt::format("{} {} {}.", pairing.subject, what, frame), frame,
                std::move(results)};
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
        Hearing hearing = without_a_result(pairing, error);
        const bool is_the_bad_runs = results.size() == 1;
        if (hearing.outcome == CheckOutcome::failed && !is_the_bad_runs) hearing.outcome = CheckOutcome::trouble;
        return hearing;
    }
}

}  // namespace forkpoint::analysis
