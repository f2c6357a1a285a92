#include "formats/import/repeats.hpp"

#include <algorithm>

#include "formats/recording/track.hpp"

namespace forkpoint::formats {
namespace {

constexpr std::size_t most_recent_lines = 512;
constexpr std::size_t most_recent_bytes = std::size_t{16} << 20;
constexpr int most_log_conflicts = 64;
constexpr std::size_t most_log_loads = 4;

/// A lone input may be the local player's only, and then equal inputs prove nothing.
bool has_all_inputs(const FrameLine& line) {
    return line.record.inputs && line.record.inputs->size() > 1 &&
           std::ranges::none_of(*line.record.inputs, is_unknown_input);
}

}  // namespace

std::optional<detail::Conflict> Repeats::add(Frame frame, const FrameLine& line) {
    std::optional<detail::Conflict> conflict;
    if (!standing_.empty() && frame <= standing_.rbegin()->first) {
        roll_back(frame, line);
    } else {
        conflict = follow_tick(frame, line);
    }
    if (began_changed_) watch_inputs(frame, line);
    Line& kept = standing_[frame] = {line.record.head};
    if (line.record.state && has_all_inputs(line)) {
        kept.pass = line.pass;
        kept.state = *line.record.state;
        standing_bytes_ += kept.state.size();
    }
    while (standing_.size() > most_recent_lines || (standing_bytes_ > most_recent_bytes && standing_.size() > 1)) {
        standing_bytes_ -= standing_.begin()->second.state.size();
        standing_.erase(standing_.begin());
    }
    return conflict;
}

void Repeats::roll_back(Frame frame, const FrameLine& line) {
    const detail::FrameHead& head = line.record.head;
    const Frame from = standing_.rbegin()->first + 1;
    began_changed_ = false;
    replaced_.clear();
    for (auto later = standing_.lower_bound(frame); later != standing_.end();) {
        standing_bytes_ -= later->second.state.size();
        replaced_.insert(standing_.extract(later++));
    }
    same_past_ = true;
    const auto before = replaced_.find(frame);
    if (before == replaced_.end()) return;
    const auto differ = [](const auto& a, const auto& b) { return a && b && a != b; };
    const detail::FrameHead& old = before->second.head;
    began_changed_ = differ(old.hash, head.hash) || differ(old.checksum, head.checksum);
    skips_loaded_frames_ = skips_loaded_frames_ || began_changed_;
    if (!differ(old.hash, head.hash) || !before->second.pass || !line.record.state || loads_.size() == most_log_loads)
        return;
    loads_.push_back({frame,
                      {.kind = detail::StepKind::save},
                      {.kind = detail::StepKind::load, .from = from},
                      before->second.state,
                      *line.record.state});
}

void Repeats::watch_inputs(Frame frame, const FrameLine& line) {
    const auto before = replaced_.find(frame);
    if (before == replaced_.end()) return;
    const std::optional<detail::Step>& pass = before->second.pass;
    if (!pass || !line.pass || pass->inputs != line.pass->inputs) changed_with_inputs_ = true;
}

std::optional<detail::Conflict> Repeats::follow_tick(Frame frame, const FrameLine& line) {
    const auto with_pass = [](const Lines& lines, Frame wanted) -> const Line* {
        const auto found = lines.find(wanted);
        return found != lines.end() && found->second.pass ? &found->second : nullptr;
    };
    const Line* first = with_pass(replaced_, frame - 1);
    const Line* second = with_pass(standing_, frame - 1);
    const Line* result = with_pass(replaced_, frame);
    const bool same_start = first && second && first->head.hash == second->head.hash &&
                            first->pass->inputs == second->pass->inputs && !skips_loaded_frames_;
    same_past_ = same_past_ && same_start;
    // A state may be only a part of the world, and then equal states prove nothing after different pasts.
    if (!same_start || !(state_complete_ || same_past_) || !result || !line.record.state) return {};
    if (result->head.hash == line.record.head.hash || conflicts_ == most_log_conflicts) return {};
    ++conflicts_;
    return detail::Conflict{frame, *first->pass, *second->pass, result->state, *line.record.state};
}

}  // namespace forkpoint::formats
