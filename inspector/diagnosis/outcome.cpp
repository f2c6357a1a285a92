#include "inspector/diagnosis/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

std::string against_the_track(const Outcome& outcome) {
    if (!outcome.failure) return fmt::format("Not run: {}.", outcome.failure.message());
    if (!outcome.miss)
        return fmt::format("Reproduces the track {}.", outcome.extent(std::numeric_limits<Frame>::max()));
    if (outcome.agreed.empty() || outcome.agreed.back().last + 1 == *outcome.miss) {
        return fmt::format("Leaves the track at frame {}.", *outcome.miss);
    }
    return fmt::format("Leaves the track by frame {}; frame {} is the last that was seen to agree.", *outcome.miss,
                       outcome.agreed.back().last);
}

}  // namespace

std::vector<FrameRange> cut_after(std::vector<FrameRange> ranges, Frame last) {
    std::erase_if(ranges, [&](const FrameRange& range) { return range.first > last; });
    if (!ranges.empty()) ranges.back().last = std::min(ranges.back().last, last);
    return ranges;
}

bool Outcome::covers(Frame through) const {
    return !agreed.empty() && agreed.front().first == 0 && agreed.front().last >= through;
}

std::string Outcome::extent(Frame through) const {
    const std::vector<FrameRange> ranges = cut_after(agreed, through);
    if (ranges.empty()) return "in no frame that could be compared";
    const Frame last = ranges.back().last;
    std::string frames = covers(last) ? fmt::format("through frame {}", last) : "in " + describe_frames(ranges);
    if (unchecked_frames == 0) return frames;
    return fmt::format("{}, though {} could not be checked", frames, counted(unchecked_frames, "frame"));
}

std::pair<std::string, bool> in_brief(const Outcome& outcome) {
    if (!outcome.failure) return {"not run", false};
    if (outcome.leaves_calm_at) return {fmt::format("changes at {}", *outcome.leaves_calm_at), true};
    if (outcome.held_against_calm) return {"no change", false};
    if (!outcome.follows.empty()) return {"follows " + outcome.follows, true};
    if (outcome.miss) return {fmt::format("leaves at {}", *outcome.miss), true};
    if (outcome.other_events_in) return {fmt::format("other events in {}", *outcome.other_events_in), true};
    if (outcome.other_course_in) return {fmt::format("other course in {}", *outcome.other_course_in), true};
    return {outcome.agreed.empty() ? "not compared" : "reproduces", false};
}

std::string describe(const Outcome& outcome) {
    std::string text = against_the_track(outcome);
    if (outcome.misses_at_join)
        text += " That is the state that it was sent on joining, so its replays start from there.";
    if (outcome.other_events_in) text += fmt::format(" But its events differ in tick {}.", *outcome.other_events_in);
    if (outcome.other_course_in) {
        text += fmt::format(" On the guesses alone, tick {} takes another course.", *outcome.other_course_in);
    }
    if (!outcome.follows.empty()) text += fmt::format(" It reproduces {} instead.", outcome.follows);
    if (outcome.leaves_calm_at) {
        text += fmt::format(" Differs from the undisturbed run at frame {}.", *outcome.leaves_calm_at);
    } else if (outcome.held_against_calm) {
        text += " Agrees with the undisturbed run.";
    }
    std::vector<std::string> seeds;
    for (const std::uint32_t seed : outcome.same_with_shuffles) seeds.push_back(std::to_string(seed));
    if (!seeds.empty()) text += fmt::format(" The same with --shuffle {}.", listed(seeds));
    if (outcome.same_with_others > 0)
        text += fmt::format(" The same with {}.", counted(outcome.same_with_others, "other disturbance"));
    return text;
}

}  // namespace forkpoint::analysis
