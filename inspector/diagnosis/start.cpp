#include "inspector/diagnosis/start.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/dependence.hpp"
#include "inspector/run/api_names.hpp"
#include "inspector/run/other_platforms.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::uint32_t rounds_at_the_start = 2;

bool start_depends_on(const Knob& knob, std::uint32_t round, GameRun still, std::span<const std::string> fields,
                      Lab& lab) {
    hold_still(still.variation, round);
    GameRun varied = still;
    knob.turn(varied.variation, round, 0);
    lab.expect(varied);
    Trial good = lab.probe(still);
    Trial bad = lab.probe(varied);
    if (!good.replay || !bad.replay || !share_a_kind_of_field(lab.fields_apart(*good.replay, *bad.replay, 0), fields))
        return false;
    const Trial again = lab.probe(still, 1);
    if (!again.replay || lab.parting(*good.replay, *again.replay)) return false;
    good.name = "start, held still";
    bad.name = fmt::format("start, {}", knob.label);
    bad.outcome.leaves_calm_at = 0;
    lab.enter(good);
    lab.enter(bad);
    return true;
}

}  // namespace

void examine_the_start(const Tracks& tracks, Comparison& comparison, Lab& lab) {
    Verdict& verdict = comparison.verdict;
    const auto explains_it = [](const SetupRow& row) {
        return row.differs && !row.per_peer && row.part != SetupPart::environment;
    };
    const auto own =
        std::ranges::find_if(tracks, [](const Track& each) { return other_platform_of(each.info()).empty(); });
    if (own == tracks.end()) return;
    GameRun run = lab.plan(static_cast<std::size_t>(own - tracks.begin()));
    // A seed that comes from the clock is meant to, and only has to be shared. A runtime's seeds hold addresses too.
    if (comparison.first_diverging_frame != 0 || verdict.cause != Cause::setup_differs || run.command.empty() ||
        std::ranges::any_of(comparison.setup, explains_it) || !api_names(tracks.front().info()).is_native)
        return;
    run.variation.until = 0;
    std::vector<std::string> fields;
    for (const FieldFinding& field : comparison.fields) fields.push_back(field.diff.path);
    for (const Knob& knob : all_knobs()) {
        if (knob.mechanism != Mechanism::uninitialised_memory && knob.mechanism != Mechanism::address_dependent)
            continue;
        for (std::uint32_t round = 0; round < rounds_at_the_start; ++round) {
            if (!start_depends_on(knob, round, run, fields, lab)) continue;
            verdict.cause = Cause::nondeterministic;
            verdict.mechanism = knob.mechanism;
            verdict.note("mechanism-matters",
                         fmt::format("With only {} changed, the game builds another start.", knob.subject));
            verdict.next_step = "Look at the code that sets these fields before the first tick.";
            comparison.headline = headline_of(comparison);
            return;
        }
    }
}

}  // namespace forkpoint::analysis
