#include "inspector/compare/text_frames.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "core/state/extent.hpp"
#include "core/state/outline.hpp"
#include "formats/import/imported.hpp"
#include "formats/text/text_track.hpp"
#include "inspector/compare/judge.hpp"

namespace forkpoint::analysis {
namespace {

/// A frame's lines, and where they stood.
struct FrameLines {
    std::string text;
    formats::text::Places places;
};

std::optional<FrameLines> lines_of_frame(const Track& track, Frame frame) {
    const std::optional<detail::FrameRecord> record = track.read(frame, state_only);
    if (!record || !record->state || record->state->size() < detail::count_bytes) return {};
    return FrameLines{std::string(detail::text_of(*record->state).substr(detail::count_bytes)),
                      formats::text::Places::read(record->unmapped)};
}

/// Only the file's very first line can have lost its start.
bool is_end_of(const FrameLines& part, const FrameLines& whole) {
    if (part.text.size() >= whole.text.size() || !whole.text.ends_with(part.text)) return false;
    const bool is_first_line = !part.places.numbers.empty() && part.places.numbers.front() == 1;
    return is_first_line || whole.text[whole.text.size() - part.text.size() - 1] == '\n';
}

bool is_start_of(const FrameLines& part, const FrameLines& whole, bool has_open_end, bool lacks_more) {
    std::string_view own = part.text;
    std::string_view other = whole.text;
    bool breaks_off = false;
    for (std::size_t index = 0; !own.empty(); ++index) {
        if (other.empty()) return false;
        const std::string_view line = detail::take_line(own);
        const std::string_view full = detail::take_line(other);
        if (line == full) continue;
        const std::vector<std::int64_t>& numbers = part.places.numbers;
        const bool is_last = index < numbers.size() && numbers[index] == numbers.back();
        if (!has_open_end || !is_last || !full.starts_with(line) || std::exchange(breaks_off, true)) return false;
    }
    return breaks_off || (lacks_more && !other.empty());
}

void find_cuts(const Tracks& tracks, std::size_t track, const Track& other, bool has_other_frames, TextPair& found) {
    const Track& own = tracks[track];
    const auto is_cut = [&](Frame frame, const auto& test) {
        const auto hash_on = [&](const Track& side) {
            const std::vector<detail::FrameHead> heads = side.heads({frame, frame});
            return heads.empty() ? std::nullopt : heads.front().hash;
        };
        if (!hash_on(other) || hash_on(own) == hash_on(other)) return false;
        const std::optional<FrameLines> part = lines_of_frame(own, frame);
        const std::optional<FrameLines> whole = lines_of_frame(other, frame);
        return part && whole && test(*part, *whole);
    };
    const Frame first = own.summary().frames->first;
    const Frame last = own.summary().last_recorded;
    if (first > 0 && has_other_frames && has_frames_by_line(own) && is_cut(first, is_end_of))
        found.cuts.push_back({first, track, true});
    const auto is_start = [&](const FrameLines& part, const FrameLines& whole) {
        return is_start_of(
            part, whole, own.info().environment.contains(formats::text::open_end_key),
            other.summary().last_recorded > last || own.info().environment.contains(formats::text::cut_key));
    };
    if (has_other_frames && is_cut(last, is_start)) found.cuts.push_back({last, track, false});
}

/// Counts how often frames that one log lacks are followed by one that both have.
struct Interleaving {
    std::int64_t shared = 0;
    std::int64_t runs = 0;
    /// The same, up to the first shared frame that differs.
    std::int64_t agreeing = 0;
    std::int64_t runs_in_agreement = 0;
    bool lone_on[2]{};

    bool shows_samples() const {
        const bool is_subset = lone_on[0] != lone_on[1];
        return shared == 0 || (runs_in_agreement >= 2 && 3 * runs_in_agreement > agreeing) ||
               (is_subset && runs >= 2 && 4 * runs >= 3 * (shared - 1));
    }
};

Interleaving count_lone_frames(Judge& judge, TrackPair pair, FrameRange range, bool with_states, TextPair& found) {
    Interleaving counts;
    bool after_lone = false;
    bool agree = with_states;
    found.lone_frames = 0;
    const auto visit = [&](Frame frame, Heads heads) {
        const auto has = [&](std::size_t track) { return heads[track] && !judge.stands_in(heads[track]); };
        if (has(pair.a) != has(pair.b)) {
            if (found.lone_frames++ == 0) found.first_lone_frame = frame;
            after_lone = counts.lone_on[has(pair.a) ? 0 : 1] = true;
        } else if (has(pair.a)) {
            agree = agree && !is_divergence(judge.relate(pair, heads));
            const int run = std::exchange(after_lone, false) ? 1 : 0;
            ++counts.shared;
            counts.runs += run;
            counts.agreeing += agree ? 1 : 0;
            counts.runs_in_agreement += agree ? run : 0;
        }
    };
    // Each stretch reaches back to the one before, so that it covers what the first log has no extent for.
    Frame next = range.first;
    for (const FrameRange extent : judge.tracks()[pair.a].extents()) {
        if (extent.last < next || next > range.last) continue;
        judge.for_each_frame({next, std::min(extent.last, range.last)}, visit);
        next = extent.last + 1;
    }
    return counts;
}

}  // namespace

TextPair examine_text_pair(Judge& judge, TrackPair pair) {
    const Tracks& tracks = judge.tracks();
    const Track& a = tracks[pair.a];
    const Track& b = tracks[pair.b];
    TextPair found;
    if (formats::is_dump(a.info()) || formats::is_dump(b.info()) || !a.summary().frames || !b.summary().frames)
        return found;
    const FrameRange shared{std::max(a.summary().frames->first, b.summary().frames->first),
                            std::min(a.summary().frames->last, b.summary().frames->last)};
    if (shared.first > shared.last) return found;
    find_cuts(tracks, pair.a, b, shared.first < shared.last, found);
    find_cuts(tracks, pair.b, a, shared.first < shared.last, found);
    if (a.state_ranges().size() > 1 || b.state_ranges().size() > 1 || a.summary().rollbacks + b.summary().rollbacks > 0)
        count_lone_frames(judge, pair, shared, false, found);
    // A folder has a file even for a frame without lines, so one that is missing was lost.
    if (has_frames_by_line(a) && has_frames_by_line(b))
        found.are_samples =
            found.lone_frames > 0 && count_lone_frames(judge, pair, shared, true, found).shows_samples();
    return found;
}

std::uint64_t hash_of_no_lines() {
    static const std::uint64_t hash = detail::hash_bytes(formats::text::state_of_lines({}));
    return hash;
}

}  // namespace forkpoint::analysis
