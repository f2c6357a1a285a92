#include "inspector/diagnosis/steps.hpp"

#include <algorithm>

namespace forkpoint::analysis {
namespace {

bool always(const Inquiry& /*inquiry*/) {
    return true;
}

bool is_alone(const Inquiry& inquiry) {
    return !inquiry.recorded.diverged;
}

bool one_is_missed(const Inquiry& inquiry) {
    return std::ranges::any_of(inquiry.subjects, [&](const Subject& subject) { return inquiry.misses(subject); });
}

bool all_are_reproduced(const Inquiry& inquiry) {
    return !one_is_missed(inquiry);
}

bool is_alone_and_reproduced(const Inquiry& inquiry) {
    return is_alone(inquiry) && all_are_reproduced(inquiry);
}

bool peers_are_reproduced(const Inquiry& inquiry) {
    return !is_alone(inquiry) && !inquiry.recorded.conflict && all_are_reproduced(inquiry);
}

/// A track and its replay can show a cause as two peers do, such as a write between ticks.
std::optional<Proof> compare_with_own_replay(Inquiry& inquiry) {
    const Subject& subject = inquiry.subjects.front();
    const Trial& baseline = subject.baseline;
    // A start that differs says that the replay was set up wrongly, which is no verdict on the peer.
    const bool only_start_differs = baseline.plain_cause == Cause::setup_differs &&
                                    loads_the_same_content(inquiry.info(subject.track), baseline.replay->info());
    if (baseline.plain_cause == Cause::undetermined || only_start_differs) return {};
    Proof proof{.cause = baseline.plain_cause, .good = baseline.run, .tick = baseline.plain_tick};
    if (proof.cause == Cause::write_outside_tick) proof.suspects = {inquiry.name(subject.track)};
    return proof;
}

struct InquiryStep {
    bool (*applies)(const Inquiry&);
    std::optional<Proof> (*take)(Inquiry&);
};

constexpr InquiryStep inquiry_steps[] = {
    {is_alone, compare_with_own_replay},
    {one_is_missed, take_on_float_modes},
    {always, repeat_the_baselines},
    {one_is_missed, replay_what_happened},
    {one_is_missed, eliminate_the_rest},
    {all_are_reproduced, tell_of_reproduction},
    {is_alone_and_reproduced, try_other_seats},
    {peers_are_reproduced, borrow_the_seat},
    {peers_are_reproduced, borrow_the_build},
    {peers_are_reproduced, borrow_the_options},
    {all_are_reproduced, settle_on_a_dependence},
    {peers_are_reproduced, advise_on_other_differences},
};

}  // namespace

std::optional<Proof> take_steps(Inquiry& inquiry) {
    if (inquiry.subjects.empty()) return {};
    for (const InquiryStep& step : inquiry_steps) {
        if (!step.applies(inquiry)) continue;
        if (std::optional<Proof> proof = step.take(inquiry)) return proof;
    }
    return {};
}

}  // namespace forkpoint::analysis
