// What differs while the states agree. None of it is a desync yet, and any of it may be the start of one.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/state/left_out.hpp"
#include "inspector/compare/inputs.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

/// The frames that the pair shares and agrees on, in short ascending ranges.
std::vector<FrameRange> agreed_ranges(const Comparison& comparison, const Judge& judge, TrackPair pair) {
    const std::optional<FrameRange> a = judge.tracks()[pair.a].summary().frames;
    const std::optional<FrameRange> b = judge.tracks()[pair.b].summary().frames;
    if (!a || !b || !comparison.last_equal_frame) return {};
    const std::optional<FrameRange> guesses = judge.shared_guesses(pair);
    const Frame shared = guesses ? guesses->last + 1 : std::min(a->last, b->last);
    const Frame last = std::min({shared, *comparison.last_equal_frame, judge.together_until(pair)});
    std::vector<FrameRange> ranges;
    for (FrameRange range : judge.tracks()[pair.a].extents()) {
        range = {std::max({range.first, b->first, comparison.from}), std::min(range.last, last)};
        if (range.first <= range.last) ranges.push_back(range);
    }
    return ranges;
}

/// The ranges in which the tracks' digests do not vouch for that part being equal.
std::vector<FrameRange> unvouched(const Tracks& tracks, TrackPair pair, std::span<const FrameRange> ranges,
                                  std::uint64_t formats::TickDigest::*part) {
    std::vector<FrameRange> rest;
    std::ranges::copy_if(ranges, std::back_inserter(rest), [&](FrameRange range) {
        const std::optional<formats::TickDigest> a = tracks[pair.a].tick_digest(range.first);
        const std::optional<formats::TickDigest> b = tracks[pair.b].tick_digest(range.first);
        return !a || !b || (*a).*part != (*b).*part;
    });
    return rest;
}

bool share_input_schema(const Track& a, const Track& b) {
    const detail::SchemaPtr& first = a.info().input_schema;
    const detail::SchemaPtr& second = b.info().input_schema;
    return first && second ? first->id() == second->id() : first == second;
}

/// Calls `visit` for each frame of the ranges that both trust, until it returns false.
void walk_shared(const Judge& judge, TrackPair pair, std::span<const FrameRange> ranges, const Progress& progress,
                 const std::function<bool(Frame)>& visit) {
    for (const FrameRange range : ranges) {
        formats::report_progress(progress, "Looking beside the states",
                                 fraction_of({ranges.front().first, ranges.back().last}, range.first));
        for (const detail::FrameHead& head : judge.tracks()[pair.a].heads(range)) {
            if (judge.trusts(pair.a, head.frame) && judge.trusts(pair.b, head.frame) && !visit(head.frame)) return;
        }
    }
}

/// The last pass with nothing but its checkpoints. Absent if they were not kept.
std::optional<detail::Step> checkpoints_of(const Track& track, Frame tick) {
    std::optional<detail::FrameRecord> record = track.read(tick, all_but_state);
    if (!record || !record->detailed || !record->last_pass()) return {};
    detail::Step pass;
    std::ranges::copy_if(record->last_pass()->records, std::back_inserter(pass.records),
                         [](const detail::TickRecord& each) { return each.kind == detail::RecordKind::checkpoint; });
    return pass;
}

std::optional<TickAlignment> differing_checkpoints(const Tracks& tracks, TrackPair pair, Frame tick) {
    const std::optional<detail::Step> a = checkpoints_of(tracks[pair.a], tick);
    const std::optional<detail::Step> b = checkpoints_of(tracks[pair.b], tick);
    const auto same = [](const auto& x, const auto& y) { return x.name == y.name && x.value == y.value; };
    if (!a || !b || std::ranges::equal(a->records, b->records, same)) return {};
    std::vector<const detail::Step*> passes(tracks.size());
    passes[pair.a] = &*a;
    passes[pair.b] = &*b;
    const Kinship kinship = kinship_of(tracks);
    TickAlignment alignment = align_passes(tick, passes, kinship);
    // Another build may simply have other checkpoints.
    const auto row = std::ranges::find_if(alignment.rows, [&](const AlignedRecord& each) {
        return !each.agrees && (kinship.same_build || !is_one_sided(alignment, each));
    });
    if (row == alignment.rows.end()) return {};
    alignment.parting = row - alignment.rows.begin();
    return alignment;
}

/// The aligned words of the state in which two tracks' unmapped bytes differ, each with the first such offset.
std::map<std::size_t, std::size_t> differing_words(ByteView a, ByteView b) {
    const std::optional<detail::LeftOut> first = detail::unpack_left_out(a);
    const std::optional<detail::LeftOut> second = detail::unpack_left_out(b);
    if (first.has_value() != second.has_value()) return {};
    std::vector<detail::ByteRun> runs{{0, static_cast<std::uint32_t>(a.size())}};
    if (first) {
        runs = first->runs;
        a = first->content;
        b = second->content;
    }
    std::map<std::size_t, std::size_t> words;
    std::size_t at = 0;
    for (const detail::ByteRun& run : runs) {
        for (std::size_t offset = run.offset; offset < std::size_t{run.offset} + run.size; ++offset, ++at) {
            if (at >= b.size() || a[at] != b[at]) words.emplace(offset / 4, offset);
        }
    }
    return words;
}

/// Bytes that differ from the start are most likely pointers, so those that begin to differ later come first.
std::optional<OtherBytes> find_other_bytes(const Judge& judge, TrackPair pair, std::span<const FrameRange> ranges,
                                           const Progress& progress) {
    const Tracks& tracks = judge.tracks();
    std::optional<OtherBytes> found;
    std::optional<std::map<std::size_t, std::size_t>> at_start;
    // The first range says which bytes differ from the start, even if none does.
    std::vector<FrameRange> suspect = unvouched(tracks, pair, ranges.subspan(1), &formats::TickDigest::unmapped);
    suspect.insert(suspect.begin(), ranges.front());
    walk_shared(judge, pair, suspect, progress, [&](Frame frame) {
        const auto a = tracks[pair.a].read(frame, state_only);
        const auto b = tracks[pair.b].read(frame, state_only);
        if (!a || !b || !a->state || !b->state) return true;
        if (a->unmapped.empty() && b->unmapped.empty()) return false;
        const auto words = a->unmapped == b->unmapped ? std::map<std::size_t, std::size_t>()
                                                      : differing_words(a->unmapped, b->unmapped);
        const bool is_start = !at_start;
        if (is_start) at_start = words;
        const auto word =
            std::ranges::find_if(words, [&](const auto& each) { return is_start || !at_start->contains(each.first); });
        if (word == words.end()) return true;
        found = {frame, detail::unpack_left_out(a->unmapped) ? std::optional(word->second) : std::nullopt};
        return is_start;
    });
    return found;
}

bool has_unnamed_bytes(const Track& track) {
    const auto count = track.info().environment.find("bytes_outside_layout");
    return count != track.info().environment.end() && !count->second.starts_with("0 ");
}

void tell_of_inputs(Comparison& comparison, const Judge& judge, TrackPair pair, Frame tick) {
    const std::string text =
        fmt::format("The confirmed inputs of tick {} differ for {}. The states still agreed after it.", tick,
                    input_mismatches(judge, pair, tick).front().text);
    comparison.diverged ? comparison.verdict.note("inputs-earlier", text) : comparison.warnings.push_back(text);
}

}  // namespace

std::string describe(const OtherBytes& bytes) {
    return fmt::format("bytes outside the layout differ from state {}{}", bytes.frame,
                       bytes.offset ? fmt::format(", at offset {}", *bytes.offset) : "");
}

void look_beside_states(Comparison& comparison, Judge& judge, const Progress& progress) {
    const Tracks& tracks = judge.tracks();
    comparison.partial_layout = std::ranges::any_of(
        tracks, [](const Track& track) { return has_unnamed_bytes(track) && !track.info().state_complete; });
    std::optional<Mismatch> input;
    for (const TrackPair pair : judge.pairs()) {
        // A replay is judged by its states, and many times over.
        if (tracks[pair.a].info().origin == detail::Origin::replay ||
            tracks[pair.b].info().origin == detail::Origin::replay)
            continue;
        std::vector<FrameRange> ranges = agreed_ranges(comparison, judge, pair);
        if (ranges.empty()) continue;
        if (share_schema(tracks[pair.a], tracks[pair.b]) &&
            tracks[pair.a].info().environment.contains("bytes_outside_layout")) {
            const std::optional<OtherBytes> bytes = find_other_bytes(judge, pair, ranges, progress);
            if (bytes && (!comparison.other_bytes || bytes->frame < comparison.other_bytes->frame))
                comparison.other_bytes = bytes;
        }
        // From here on the ranges are of ticks. The last frame's is among them only for the checkpoints of a log, in
        // which it may be the last line.
        const std::vector<FrameRange> with_last = ranges;
        const auto is_settled = [&](std::size_t track) {
            const auto record =
                is_log(tracks[track]) ? tracks[track].read(ranges.back().last, steps_only) : std::nullopt;
            return record && record->inputs;
        };
        const bool last_counts = !comparison.guilty_tick && is_settled(pair.a) && is_settled(pair.b);
        if (--ranges.back().last < ranges.back().first) ranges.pop_back();
        const bool same_form = share_input_schema(tracks[pair.a], tracks[pair.b]);
        for (const FrameRange range :
             same_form ? unvouched(tracks, pair, ranges, &formats::TickDigest::inputs) : ranges) {
            if (input && input->frame <= range.first) break;
            const std::optional<Frame> tick = first_input_mismatch(judge, pair, range, progress);
            if (tick && (!input || *tick < input->frame)) input = {*tick, pair};
        }
        std::optional<TickAlignment>& first = comparison.checkpoint_mismatch;
        const std::vector<FrameRange> traced =
            unvouched(tracks, pair, last_counts ? with_last : ranges, &formats::TickDigest::checkpoints);
        walk_shared(judge, pair, traced, progress, [&](Frame tick) {
            if (first && first->tick <= tick) return false;
            if (auto found = differing_checkpoints(tracks, pair, tick)) first = std::move(found);
            return true;
        });
    }
    if (input) tell_of_inputs(comparison, judge, input->pair, input->frame);
    if (!comparison.diverged) return;
    if (const auto& tick = comparison.checkpoint_mismatch) {
        comparison.verdict.note("checkpoint-earlier", fmt::format("While the states still agree, {}.",
                                                                  describe_checkpoint(*tick, comparison.sides)));
    }
    if (comparison.other_bytes) {
        comparison.verdict.note(
            "other-bytes",
            fmt::format("While the layout's fields still agree, {}. If the tick reads them, the desync began there.",
                        describe(*comparison.other_bytes)));
    }
}

}  // namespace forkpoint::analysis
