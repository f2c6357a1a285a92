#include "inspector/report/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inspector/model/wording.hpp"
#include "inspector/report/document.hpp"

namespace forkpoint::analysis::report {
namespace {

/// In percent. Even a single frame of an hour is drawn, and what lies closer together than this is drawn as one.
constexpr double thinnest_bar = 0.25;
constexpr Frame close_up_reach = 40;

class Painter {
public:
    explicit Painter(FrameRange view) : view_(view) {}

    Picture paint(std::string title, const Tracks& tracks, const Comparison& comparison) const {
        Picture picture{std::move(title), {{"States"}}, axis()};
        for (const FrameRange range : comparison.compared) add(picture.lanes[0], "equal", range, "equal");
        for (const FrameRange range : comparison.diverged_ranges) add(picture.lanes[0], "diverged", range, "diverged");
        std::int64_t deepest = 1;
        for (const Track& track : tracks) deepest = std::max(deepest, track.summary().longest_rollback);
        for (const Track& track : tracks) picture.lanes.push_back(lane_of(track, deepest));
        const auto flag = [&](std::optional<Frame> frame, std::string_view what, bool diverges) {
            if (frame && view_.contains(*frame))
                picture.flags.push_back({left(*frame), fmt::format("{} {}", what, *frame), diverges});
        };
        flag(comparison.first_diverging_frame, "≠ state", true);
        flag(comparison.first_checksum_mismatch, "checksum differs at", false);
        if (!comparison.first_diverging_frame) flag(comparison.first_event_mismatch, "≠ events of tick", true);
        return picture;
    }

private:
    double frames() const { return static_cast<double>(view_.last - view_.first) + 1; }
    double left(Frame frame) const { return 100 * static_cast<double>(frame - view_.first) / frames(); }

    void add(Lane& lane, std::string_view kind, FrameRange range, std::string_view what, double height = 100) const {
        const FrameRange shown{std::max(range.first, view_.first), std::min(range.last, view_.last)};
        if (shown.first > shown.last) return;
        const double width = std::max(left(shown.last) - left(shown.first) + 100 / frames(), thinnest_bar);
        const double start = std::min(left(shown.first), 100 - width);
        if (!lane.bars.empty() && lane.bars.back().kind == kind &&
            std::abs(start - lane.bars.back().left) < thinnest_bar) {
            Bar& last = lane.bars.back();
            last.width = std::max(last.width, start + width - last.left);
            last.height = std::max(last.height, height);
            return;
        }
        lane.bars.push_back(
            {kind, start, width, height, fmt::format("{}: {}", describe_frames(std::span(&range, 1)), what)});
    }

    Lane lane_of(const Track& track, std::int64_t deepest) const {
        Lane lane{track.name()};
        if (track.summary().frames) add(lane, "held", *track.summary().frames, "final");
        for (const formats::Gap& gap : track.gaps()) add(lane, "gap", gap.frames, describe(gap));
        for (const formats::Rollback& rollback : track.rollbacks(view_)) {
            const double depth = static_cast<double>(rollback.from - rollback.to) / static_cast<double>(deepest);
            add(lane, "rollback", {rollback.to, std::max(rollback.to, rollback.from - 1)}, describe(rollback),
                std::clamp(70 * depth, 12.0, 70.0));
        }
        for (const detail::Note& note : track.notes()) {
            if (note.kind == "network" || note.kind == "stall") continue;
            add(lane, "note", {note.frame, note.frame}, note.text.empty() ? note.kind : note.kind + ", " + note.text);
        }
        return lane;
    }

    /// Round numbers, about eight of them.
    std::vector<Mark> axis() const {
        Frame step = 1;
        for (int i = 0; frames() / static_cast<double>(step) > 10; ++i) step = i % 3 == 1 ? step / 2 * 5 : step * 2;
        std::vector<Mark> marks;
        for (Frame i = view_.first / step; i <= view_.last / step; ++i) {
            if (i * step >= view_.first) marks.push_back({left(i * step), std::to_string(i * step)});
        }
        return marks;
    }

    FrameRange view_;
};

}  // namespace

std::vector<Picture> timeline_pictures(const Tracks& tracks, const Comparison& comparison) {
    std::optional<FrameRange> whole;
    for (const Track& track : tracks) {
        const auto& frames = track.summary().frames;
        if (frames)
            whole = whole ? FrameRange{std::min(whole->first, frames->first), std::max(whole->last, frames->last)}
                          : *frames;
    }
    if (whole && !comparison.compared.empty()) whole->last = std::max(whole->last, comparison.compared.back().last);
    if (!whole || whole->first == whole->last) return {};
    std::vector<Picture> pictures{Painter(*whole).paint("All frames", tracks, comparison)};
    const auto tick = tick_of_interest(comparison);
    if (tick && whole->contains(*tick) && whole->last - whole->first > 5 * close_up_reach) {
        const FrameRange around{std::max(whole->first, *tick - close_up_reach),
                                std::min(whole->last, *tick + close_up_reach)};
        pictures.push_back(Painter(around).paint(fmt::format("Around tick {}", *tick), tracks, comparison));
    }
    return pictures;
}

}  // namespace forkpoint::analysis::report
