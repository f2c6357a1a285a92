// No replay can tell a write between ticks from something that the tick read: any result of one could be made by the
// other. Only what watched the world while the match was played can.

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/guard.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/diagnosis/steps.hpp"

namespace forkpoint::analysis {
namespace {

/// Whether the tick's final pass was a repeat, and so was the pass after it.
bool ran_inside_a_rollback(const Track& track, Frame tick) {
    const auto record = track.read(tick, steps_only);
    const auto next = track.read(tick + 1, steps_only);
    const detail::Step* final_pass = record ? record->last_pass() : nullptr;
    return final_pass && next && std::ranges::any_of(next->steps, [&](const detail::Step& step) {
               return step.kind == detail::StepKind::pass && step.order < final_pass->order;
           });
}

void tell_of_no_guard(Inquiry& inquiry, const Subject& subject, Frame tick) {
    const std::string& track = inquiry.name(subject.track);
    inquiry.note("unguarded",
                 fmt::format("No replay reproduces {}, and nothing watched for writes between its ticks.", track));
    if (ran_inside_a_rollback(inquiry.tracks[subject.track], tick)) {
        inquiry.note("inside-rollback",
                     fmt::format("{}'s final pass of tick {} ran in the middle of a rollback, where few games draw or "
                                 "handle their interface. So something that the tick reads is the likelier.",
                                 track, tick));
    }
    inquiry.advise(
        fmt::format("Look for a write to the world between ticks, or for something that the tick reads and no "
                    "recording holds. Recording with {} tells the two apart.",
                    inquiry.api(subject.track).guard));
}

}  // namespace

bool guard_rules_out_a_write(Inquiry& inquiry, const Subject& subject) {
    const Track& track = inquiry.tracks[subject.track];
    const Outcome& outcome = subject.baseline.outcome;
    const Frame agreed = outcome.agreed.empty() ? 0 : outcome.agreed.back().last;
    if (saw_write(track, agreed, *outcome.miss)) {
        inquiry.note("write-before-miss",
                     fmt::format("The guard saw a write on {} just before the replay leaves it.", track.name()));
        inquiry.advise(
            fmt::format("Mend that write on {}, even if it seems harmless, and record the match again.", track.name()));
        return false;
    }
    const Watch watch = watch_from(track, agreed);
    if (watch == Watch::none) tell_of_no_guard(inquiry, subject, *outcome.miss - 1);
    if (watch == Watch::from_save) {
        inquiry.note("guarded-from-save",
                     fmt::format("{}'s world was watched from each save to the next tick. What the game does between "
                                 "a tick and its save counts as part of that tick.",
                                 track.name()));
    }
    return watch != Watch::none;
}

}  // namespace forkpoint::analysis
