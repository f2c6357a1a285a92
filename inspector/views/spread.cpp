#include "inspector/views/spread.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t most_spread_fields = 200'000;

/// Ascending and apart.
std::vector<FrameRange> stored_within(const Tracks& tracks, FrameRange range) {
    std::vector<FrameRange> all;
    for (const Track& track : tracks) std::ranges::copy(track.state_ranges(), std::back_inserter(all));
    std::ranges::sort(all, {}, &FrameRange::first);
    std::vector<FrameRange> stored;
    for (FrameRange each : all) {
        each = {std::max(each.first, stored.empty() ? range.first : stored.back().last + 1),
                std::min(each.last, range.last)};
        if (each.first <= each.last) stored.push_back(each);
    }
    return stored;
}

std::size_t samples_that_fit(const Tracks& tracks, FrameRange range) {
    constexpr std::size_t bytes_to_read = 12'000'000;
    std::size_t largest = 1;
    for (const Frame frame : sample_frames(tracks, range, 2)) {
        FinalStates states(tracks, frame);
        for (std::size_t i = 0; i < tracks.size(); ++i) largest = std::max(largest, states.state(i).bytes().size());
    }
    return std::clamp<std::size_t>(bytes_to_read / largest, 24, 1200);
}

}  // namespace

double size_of(const FieldDiff& diff) {
    return diff.difference.value_or(std::numeric_limits<double>::infinity());
}

std::vector<Frame> sample_frames(const Tracks& tracks, FrameRange range, std::size_t most) {
    const std::vector<FrameRange> stored = stored_within(tracks, range);
    Frame count = 0;
    for (const FrameRange each : stored) count += each.last - each.first + 1;
    const Frame wanted = std::min(count, static_cast<Frame>(most));
    const Frame in_a_row = wanted / 2;

    std::vector<Frame> frames;
    auto current = stored.begin();
    for (Frame i = 0, passed = 0; i < wanted; ++i) {
        const Frame place =
            i < in_a_row ? i : in_a_row - 1 + (count - in_a_row) * (i - in_a_row + 1) / (wanted - in_a_row);
        for (; place - passed > current->last - current->first; ++current) passed += current->last - current->first + 1;
        frames.push_back(current->first + place - passed);
    }
    return frames;
}

std::string_view entity_of(std::string_view path) {
    const std::size_t end = path.find(']');
    return end == std::string_view::npos ? path : path.substr(0, end + 1);
}

Spread read_spread(const Tracks& tracks, const Comparison& comparison, FrameRange range, const Progress& progress) {
    Spread spread{.range = range, .exact_until = range.first - 1};
    detail::DiffOptions rules = comparison.rules;
    rules.limit = most_spread_fields;
    std::map<std::string, std::size_t, std::less<>> rows;
    const std::vector<Frame> frames = sample_frames(tracks, range, samples_that_fit(tracks, range));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        formats::report_progress(progress, "following the divergence",
                                 static_cast<double>(i) / static_cast<double>(frames.size()));
        FinalStates states(tracks, frames[i], comparison.guessed_until);
        std::vector<detail::Value> roots;
        for (std::size_t track = 0; track < tracks.size(); ++track) roots.push_back(states.state(track));
        if (std::ranges::count_if(roots, [](const detail::Value& root) { return !!root; }) < 2) continue;

        const detail::StateDiff diff = diff_known(roots, rules);
        spread.truncated |= diff.truncated;
        if (frames[i] == spread.exact_until + 1 && !spread.truncated) spread.exact_until = frames[i];
        spread.frames.push_back(frames[i]);
        std::vector<float>& sizes = spread.sizes.emplace_back();
        for (const FieldDiff& field : diff.fields) {
            spread.first_seen.try_emplace(field.path, frames[i]);
            auto row = rows.find(entity_of(field.path));
            if (row == rows.end())
                row = rows.emplace(spread.entities.emplace_back(entity_of(field.path)), rows.size()).first;
            sizes.resize(rows.size());
            // Zero stands for agreement, and -0 differs from 0 by nothing.
            const double size = std::max<double>(size_of(field), std::numeric_limits<float>::min());
            sizes[row->second] = std::max(sizes[row->second], size < 1e38 ? static_cast<float>(size) : HUGE_VALF);
        }
    }
    return spread;
}

}  // namespace forkpoint::analysis
