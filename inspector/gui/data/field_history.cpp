#include "inspector/gui/data/field_history.hpp"

#include <algorithm>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <set>

#include "core/state/words.hpp"
#include "inspector/gui/data/frame_states.hpp"
#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {
namespace {

/// One field on every track, at one frame.
class FieldReading {
public:
    FieldReading(const Document& document, const std::string& path, Frame frame) {
        detail::DiffOptions rules = document.sources.rules;
        rules.limit = 1;
        std::vector<detail::Value> finals;
        for (std::size_t i = 0; i < document.facts.size(); ++i) {
            const formats::Track& track = document.tracks()[i];
            auto record = track.read(frame, {.steps = false, .records = false});
            states_.push_back(record ? hold_state(frame, track.info().state_schema, std::move(record->state))
                                     : nullptr);
            values_.push_back(states_.back() ? detail::find_path(states_.back()->root, path, rules) : detail::Value());
            if (states_.back() && document.facts[i].is_compared(record->head)) finals.push_back(values_.back());
        }
        differs_ =
            finals.size() > 1 && document.refusal.isEmpty() && !detail::diff_below(finals, path, rules).fields.empty();
    }

    bool has_state(std::size_t track) const { return states_[track] != nullptr; }
    const std::vector<detail::Value>& values() const { return values_; }
    bool differs() const { return differs_; }

private:
    std::vector<HeldStatePtr> states_;
    std::vector<detail::Value> values_;
    bool differs_ = false;
};

/// The first frame from `frame` on at which some track stores a state.
std::optional<Frame> next_with_state(const Document& document, Frame frame) {
    std::optional<Frame> next;
    for (const TrackFacts& track : document.facts) {
        const auto range = std::partition_point(track.states.begin(), track.states.end(),
                                                [&](const FrameRange& r) { return r.last < frame; });
        if (range == track.states.end()) continue;
        const Frame candidate = std::max(frame, range->first);
        next = std::min(next.value_or(candidate), candidate);
    }
    return next;
}

/// Calls `visit(frame)` for the frames of the range that have a state, `stride` apart, until it returns false.
template <class Visit>
void for_states_in(const Document& document, FrameRange range, Frame stride, Visit visit) {
    for (auto frame = next_with_state(document, range.first); frame && *frame <= range.last && visit(*frame);) {
        frame = next_with_state(document, *frame + stride);
    }
}

double share_of(FrameRange range, Frame frame) {
    return static_cast<double>(frame - range.first) / (static_cast<double>(range.last - range.first) + 1);
}

}  // namespace

FieldHistory read_field_history(const Document& document, const std::string& path, FrameRange range,
                                const formats::Progress& progress) {
    constexpr Frame most_samples = 2000;
    FieldHistory history{.path = path, .range = range, .stride = (range.last - range.first) / most_samples + 1};
    std::map<std::uint64_t, double> ordinals;
    const auto height_of = [&](const detail::Value& value) {
        if (const auto number = value.is_block() ? detail::last_decimal(value.text()) : value.number()) return *number;
        const bool is_list = value.shape() == detail::Shape::list;
        history.heights = is_list ? FieldHistory::Heights::length : FieldHistory::Heights::ordinal;
        if (is_list) return static_cast<double>(value.size());
        return ordinals.try_emplace(detail::hash_bytes(value.bytes()), std::ssize(ordinals) + 1).first->second;
    };
    std::set<Frame> frames;
    for_states_in(document, range, history.stride, [&](Frame frame) {
        frames.insert(frame);
        return true;
    });
    // Even steps would pass over a difference of a few frames, so the first in each step is taken too.
    Frame last_step = -1;
    for (const Frame frame : document.differences) {
        const Frame step = (frame - range.first) / history.stride;
        if (!range.contains(frame) || step == last_step || next_with_state(document, frame) != frame) continue;
        last_step = step;
        frames.insert(frame);
    }
    for (const Frame frame : frames) {
        formats::report_progress(progress, "reading the field", share_of(range, frame));
        const FieldReading reading(document, path, frame);
        HistorySample& sample = history.samples.emplace_back(HistorySample{frame, {}, reading.differs()});
        for (const detail::Value& value : reading.values()) {
            auto& point = sample.tracks.emplace_back();
            if (value) point = HistoryPoint{height_of(value), shown(value.text())};
        }
    }
    return history;
}

FieldHistory as_differences(FieldHistory history, bool logarithm) {
    history.heights = logarithm ? FieldHistory::Heights::logarithm : FieldHistory::Heights::number;
    for (HistorySample& sample : history.samples) {
        const std::optional<HistoryPoint> first = std::exchange(sample.tracks.front(), std::nullopt);
        for (std::optional<HistoryPoint>& point : sample.tracks) {
            if (!first) point.reset();
            if (!point) continue;
            const double difference = first->height - point->height;
            point = {logarithm ? std::log10(std::abs(difference)) : difference, QString::number(difference, 'g', 6)};
        }
    }
    history.are_differences = true;
    return history;
}

std::optional<Frame> find_previous_change(const Document& document, const std::string& path, Frame before,
                                          const formats::Progress& progress) {
    // Tracks read fast only forwards, so this goes back in ever longer stretches and reads each one forwards.
    // For each track, `later` keeps the earliest value of the stretches already read, to catch a change at a seam.
    using Seen = std::optional<std::pair<Frame, std::uint64_t>>;
    std::vector<Seen> later(document.facts.size());
    const FrameRange whole{document.extent.first, before};
    for (Frame end = before - 1, length = 64; end >= whole.first;
         end -= length, length = std::min<Frame>(2 * length, 1 << 30)) {
        std::optional<Frame> change;
        std::vector<Seen> earliest(later.size());
        std::vector<Seen> latest(later.size());
        for_states_in(document, {end - length + 1, end}, 1, [&](Frame frame) {
            formats::report_progress(progress, "looking for the previous change", 1 - share_of(whole, end));
            const FieldReading reading(document, path, frame);
            for (std::size_t track = 0; track < later.size(); ++track) {
                if (!reading.has_state(track)) continue;
                const std::uint64_t hash = detail::hash_bytes(reading.values()[track].bytes());
                if (latest[track] && latest[track]->second != hash) change = frame;
                latest[track] = {frame, hash};
                if (!earliest[track]) earliest[track] = latest[track];
            }
            return true;
        });
        for (std::size_t track = 0; track < later.size(); ++track) {
            if (!latest[track]) continue;
            if (later[track] && later[track]->second != latest[track]->second) {
                change = std::max(change.value_or(later[track]->first), later[track]->first);
            }
            later[track] = earliest[track];
        }
        if (change) return change;
    }
    return std::nullopt;
}

std::optional<Frame> find_first_divergence(const Document& document, const std::string& path,
                                           const formats::Progress& progress) {
    if (const auto& conflict = document.comparison().conflict) {
        for (const analysis::FieldFinding& field : document.comparison().fields) {
            if (is_within(field.diff.path, path)) return conflict->frame;
        }
    }
    std::vector<FrameRange> ranges;
    for (const TrackFacts& track : document.facts)
        ranges.insert(ranges.end(), track.diverged.begin(), track.diverged.end());
    std::sort(ranges.begin(), ranges.end(), [](FrameRange a, FrameRange b) { return a.first < b.first; });
    std::optional<Frame> found;
    Frame unread = document.extent.first;
    for (const FrameRange& range : ranges) {
        for_states_in(document, {std::max(range.first, unread), range.last}, 1, [&](Frame frame) {
            formats::report_progress(progress, "looking for the first divergence", share_of(range, frame));
            if (FieldReading(document, path, frame).differs()) found = frame;
            return !found;
        });
        if (found) break;
        unread = std::max(unread, range.last + 1);
    }
    return found;
}

}  // namespace forkpoint::gui
