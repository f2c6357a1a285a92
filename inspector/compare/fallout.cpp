// Fallout spreads until everything differs, and by then it says nothing more. So a container in which very much differs
// is named once and left out from then on, and the search ends when such containers are nearly all of a large
// state, which would cost much to read on.

#include <algorithm>
#include <set>

#include "core/state/path.hpp"
#include "inspector/compare/steps.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t most_entries = 100;
/// Of paths that differ in their subscripts only.
constexpr std::size_t most_entries_alike = 3;
/// With more differences than this in one frame, the container that holds a quarter of them is widespread.
constexpr std::size_t crowd = 128;
constexpr std::size_t few_lines = 8;
constexpr std::size_t large_state_bytes = std::size_t{16} << 10;
constexpr std::size_t most_followed_bytes = std::size_t{256} << 20;

/// The innermost container that holds a good part of the fields. Empty if only the root does.
std::string_view crowded_container(const std::vector<FieldDiff>& fields) {
    std::map<std::string_view, std::size_t> counts;
    std::string_view innermost;
    for (const FieldDiff& field : fields) {
        for (const std::string_view container : detail::paths_above(field.path)) {
            if (++counts[container] >= crowd / 4 && container.size() > innermost.size()) innermost = container;
        }
    }
    return innermost;
}

class FalloutFollower {
public:
    FalloutFollower(Comparison& comparison, detail::DiffOptions options)
        : comparison_(comparison), options_(std::move(options)) {
        options_.limit = crowd;
        for (const FieldFinding& field : comparison.fields) is_news(field.diff.path);
    }

    /// False if later frames would add nothing of use.
    bool look_at(Frame frame, std::span<const detail::Value> states) {
        comparison_.fallout_until = frame;
        followed_bytes_ += states[0].bytes().size();
        while (true) {
            const detail::StateDiff diff = detail::diff_states(states, options_);
            for (const FieldDiff& field : diff.fields) {
                if (is_news(field.path) && !add({frame, field.path})) return false;
            }
            // In a text log, this is as far as it can spread.
            if (states[0].is_lines() && diff.fields.size() > few_lines &&
                2 * std::ssize(diff.fields) > std::ranges::count(states[0].lines(), '\n'))
                return false;
            if (!diff.truncated) break;
            const std::string container(crowded_container(diff.fields));
            if (!add({frame, std::string(detail::shown_path(container)), true}) || container.empty()) return false;
            options_.ignore.push_back(container);
            left_out_bytes_ += detail::find_path(states[0], container).bytes().size();
        }
        const std::size_t size = states[0].bytes().size();
        return followed_bytes_ <= most_followed_bytes &&
               (size <= large_state_bytes || 100 * left_out_bytes_ <= 99 * size);
    }

private:
    bool is_news(const std::string& path) {
        if (seen_.contains(path)) return false;
        std::size_t& alike = alike_[detail::general_path(path)];
        if (alike == most_entries_alike) return false;
        ++alike;
        return seen_.insert(path).second;
    }

    /// False once the list is full.
    bool add(Fallout fallout) {
        comparison_.fallout.push_back(std::move(fallout));
        return comparison_.fallout.size() < most_entries;
    }

    Comparison& comparison_;
    detail::DiffOptions options_;
    std::set<std::string> seen_;
    std::map<std::string, std::size_t> alike_;
    std::size_t followed_bytes_ = 0;
    std::size_t left_out_bytes_ = 0;
};

}  // namespace

void follow_fallout(Comparison& comparison, const Tracks& tracks, std::span<const TrackPair> pairs,
                    const CompareOptions& options) {
    if (comparison.fields.empty() || (comparison.text && !comparison.text->has_frames)) return;
    std::set<std::size_t> sides;
    for (const TrackPair pair : pairs) sides.insert({pair.a, pair.b});
    FalloutFollower follower(comparison, options.diff);
    const Frame start = *comparison.fields_frame;
    const auto adopts = [&](FrameRange frames) {
        return std::any_of(sides.begin(), sides.end(), [&](std::size_t side) {
            return std::ranges::any_of(tracks[side].heads(frames), [](const detail::FrameHead& head) {
                return head.adoption != detail::Adoption::none;
            });
        });
    };
    Frame previous = start;
    for (const FrameRange range : comparison.diverged_ranges) {
        for (Frame frame = std::max(range.first, start + 1); frame <= range.last; previous = frame++) {
            // What differs after a resync is no longer a consequence of the first fields.
            if (frame - start > options.fallout_frames || adopts({previous + 1, frame})) return;
            formats::report_progress(options.progress, "Following the fallout",
                                     static_cast<double>(frame - start) / static_cast<double>(options.fallout_frames));
            FinalStates states(tracks, frame, comparison.guessed_until);
            std::vector<detail::Value> values;
            for (const std::size_t side : sides) {
                // A text log may just not write this frame.
                const detail::Value state = states.state(side);
                if (state && !(state.is_lines() && state.lines().empty())) values.push_back(state);
            }
            if (values.size() > 1 && !follower.look_at(frame, values)) return;
        }
    }
}

}  // namespace forkpoint::analysis
