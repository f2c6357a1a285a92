#include "inspector/compare/judge.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "inspector/compare/inputs.hpp"

namespace forkpoint::analysis {
namespace {

std::vector<FrameRange> stated_gaps(const Track& track) {
    std::vector<FrameRange> ranges;
    for (const formats::Gap& gap : track.gaps()) {
        if (gap.states_only) continue;
        if (ranges.empty() || gap.frames.first > ranges.back().last) ranges.push_back(gap.frames);
        ranges.back().last = std::max(ranges.back().last, gap.frames.last);
    }
    return ranges;
}

/// The parts of a split match that a peer has played in, if it joined after the split. Otherwise none.
std::set<std::string> branches_of(const Track& track) {
    std::set<std::string> branches;
    for (const detail::Note& note : track.notes()) {
        if (note.kind == "branch" && (note.player || !branches.empty())) branches.insert(note.text);
    }
    return branches;
}

}  // namespace

Judge::Judge(const Tracks& tracks, const detail::DiffOptions& options, bool distrust_hashes)
    : tracks_(tracks),
      options_(options),
      distrust_hashes_(distrust_hashes),
      together_until_(tracks.size() * tracks.size(), std::numeric_limits<Frame>::max()),
      shared_guesses_(together_until_.size()),
      guessed_until_(tracks.size(), -1),
      text_pairs_(together_until_.size()) {
    options_.limit = 1;
    for (std::size_t a = 0; a < tracks.size(); ++a) {
        gaps_.push_back(stated_gaps(tracks[a]));
        by_line_.push_back(has_frames_by_line(tracks[a]) ? tracks[a].summary().frames : std::nullopt);
        for (std::size_t b = 0; b < tracks.size(); ++b) {
            share_schema_.push_back(share_schema(tracks[a], tracks[b]));
            if (a < b) pairs_.push_back({a, b});
        }
        // A peer that was dropped without a goodbye may have played on, with frames that nobody else agreed to.
        for (const detail::Note& note : tracks[a].notes()) {
            if (note.kind != "split" || !note.player) continue;
            for (std::size_t b = 0; b < tracks.size(); ++b) {
                const std::vector<Player>& seat = tracks[b].info().local_players;
                if (std::find(seat.begin(), seat.end(), *note.player) == seat.end()) continue;
                Frame& until = together_until_[std::min(a, b) * tracks.size() + std::max(a, b)];
                until = std::min(until, note.frame);
            }
        }
    }
    std::vector<std::set<std::string>> branches;
    std::ranges::transform(tracks, std::back_inserter(branches), branches_of);
    for (const auto [a, b] : pairs_) {
        const bool apart = !branches[a].empty() && !branches[b].empty() &&
                           std::ranges::find_first_of(branches[a], branches[b]) == branches[a].end();
        if (apart) together_until_[a * tracks.size() + b] = 0;
    }
    for (const TrackPair pair : pairs_) {
        if (is_text(tracks[pair.a])) {
            text_pairs_[index_of(pair)] = examine_text_pair(*this, pair);
            std::ranges::copy(text_pair(pair).cuts, std::back_inserter(cuts_));
            continue;
        }
        const std::optional<FrameRange> ticks = shared_guesses_[index_of(pair)] = find_shared_guesses(pair);
        for (const std::size_t track : {pair.a, pair.b}) {
            if (!ticks || ticks->last < tracks[track].summary().frames->last) continue;
            guessed_until_[track] = std::max(guessed_until_[track], ticks->last + 1);
        }
    }
    states_.reset();
}

// A game tends to stop soon after a desync, which then lies among the frames that might still have been rolled back.
// Right or wrong, the same guesses must give the same states.
std::optional<FrameRange> Judge::find_shared_guesses(TrackPair pair) {
    const formats::TrackSummary& a = tracks_[pair.a].summary();
    const formats::TrackSummary& b = tracks_[pair.b].summary();
    if (!a.frames || !b.frames) return {};
    const Frame first = std::min(a.frames->last, b.frames->last);
    const Frame end = std::min({a.last_recorded, b.last_recorded, together_until(pair)});
    const auto holds = [&](Frame frame) { return trusts(pair.a, frame) && trusts(pair.b, frame); };
    if (first >= end || !holds(first) || !inputs_are_whole(*this, pair, first)) return {};
    bool apart = false;
    for_each_frame({first, first}, [&](Frame, Heads heads) { apart = is_divergence(relate(pair, heads)); });
    if (apart) return {};
    Frame tick = first;
    while (tick < end && holds(tick + 1) && ran_on_same_inputs(tracks_, pair, tick)) ++tick;
    // A log may put on a frame's line the inputs that made its state, and the next tick's then came too late.
    if (tick > first && has_log(*this, pair) && !ran_on_same_inputs(tracks_, pair, tick) &&
        has_inputs(tracks_, pair, tick))
        --tick;
    return tick > first ? std::optional(FrameRange{first, tick - 1}) : std::nullopt;
}

std::optional<FrameRange> Judge::frames(std::size_t track) const {
    std::optional<FrameRange> range = tracks_[track].summary().frames;
    if (range && guessed_until_[track] >= 0) range->last = guessed_until_[track];
    return range;
}

bool Judge::trusts(std::size_t track, Frame frame) const {
    const std::vector<FrameRange>& gaps = gaps_[track];
    const auto gap = std::partition_point(gaps.begin(), gaps.end(), [&](FrameRange each) { return each.last < frame; });
    return gap == gaps.end() || !gap->contains(frame);
}

bool Judge::is_cut(TrackPair pair, Frame frame) const {
    return std::ranges::any_of(
        cuts_, [&](const CutFrame& cut) { return cut.frame == frame && (cut.track == pair.a || cut.track == pair.b); });
}

Relation Judge::relate(TrackPair pair, Heads heads) {
    const detail::FrameHead* a = heads[pair.a];
    const detail::FrameHead* b = heads[pair.b];
    if (!a || !b || a->frame > together_until(pair)) return Relation::unknown;
    if ((text_pair(pair).are_samples && (stands_in(a) || stands_in(b))) || is_cut(pair, a->frame))
        return Relation::unknown;
    if (!a->final || !b->final) {
        const std::optional<FrameRange> ticks = shared_guesses(pair);
        if (!ticks || !ticks->contains(a->frame - 1)) return Relation::unknown;
    }
    if (!a->hash || !b->hash) {
        if (!a->checksum || !b->checksum) return Relation::unknown;
        return a->checksum == b->checksum ? Relation::same_checksum : Relation::other_checksum;
    }
    if (share_schema_[index_of(pair)]) {
        if (a->hash == b->hash) return Relation::same_state;
        if (!distrust_hashes_) return Relation::other_state;
    }
    return relate_fields(pair, a->frame);
}

Relation Judge::relate_fields(TrackPair pair, Frame frame) {
    if (!states_ || states_->frame() != frame) states_.emplace(tracks_, frame, guessed_until_);
    const detail::Value sides[] = {states_->state(pair.a), states_->state(pair.b)};
    if (!sides[0] || !sides[1]) return Relation::unchecked;
    return detail::diff_states(sides, options_).fields.empty() ? Relation::same_fields : Relation::other_state;
}

void Judge::for_each_frame(FrameRange range, const std::function<void(Frame, Heads)>& visit) const {
    std::vector<std::vector<detail::FrameHead>> stored;
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        std::erase_if(stored.emplace_back(tracks_[i].heads(range)), [&](const detail::FrameHead& head) {
            return (!head.final && head.frame > guessed_until_[i]) || !trusts(i, head.frame) ||
                   (by_line_[i] && !head.hash);
        });
    }
    std::vector<std::size_t> next(tracks_.size());
    std::vector<const detail::FrameHead*> heads(tracks_.size());
    detail::FrameHead no_lines{.final = true, .hash = hash_of_no_lines(), .label = stand_in_label};
    while (true) {
        std::optional<Frame> frame;
        for (std::size_t i = 0; i < heads.size(); ++i) {
            heads[i] = next[i] < stored[i].size() ? &stored[i][next[i]] : nullptr;
            if (heads[i]) frame = std::min(frame.value_or(heads[i]->frame), heads[i]->frame);
        }
        if (!frame) return;
        for (std::size_t i = 0; i < heads.size(); ++i) {
            if (heads[i] && heads[i]->frame != *frame) heads[i] = nullptr;
            if (heads[i]) ++next[i];
            if (!heads[i] && by_line_[i] && by_line_[i]->contains(*frame) && trusts(i, *frame)) heads[i] = &no_lines;
        }
        no_lines.frame = *frame;
        visit(*frame, heads);
    }
}

}  // namespace forkpoint::analysis
