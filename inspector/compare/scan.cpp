#include "inspector/compare/scan.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "formats/import/imported.hpp"

namespace forkpoint::analysis {
namespace {

/// How many frames are read at once where no digest sets the stretch.
constexpr Frame stretch_frames = 1024;
/// Compared frames this close together are one stretch of a sparse track, unless a gap is stated between them.
constexpr Frame sparse_spacing = 600;
constexpr int most_twins_tried = 256;

bool overlap(FrameRange a, FrameRange b) {
    return a.first <= b.last && b.first <= a.last;
}

/// Doubles while stretches turn out empty, so that frame numbers may lie any distance apart.
Frame next_stride(Frame stride, bool found_frames) {
    return found_frames ? stretch_frames : std::min(stride, std::numeric_limits<Frame>::max() / 4) * 2;
}

/// From the second earliest start, or `from` if that is later, to the second latest end.
std::optional<FrameRange> shared_span(const Judge& judge, Frame from) {
    std::vector<Frame> firsts;
    std::vector<Frame> lasts;
    for (std::size_t track = 0; track < judge.tracks().size(); ++track) {
        const std::optional<FrameRange> frames = judge.frames(track);
        if (!frames) continue;
        firsts.push_back(std::max(frames->first, from));
        lasts.push_back(frames->last);
    }
    if (firsts.size() < 2) return std::nullopt;
    std::sort(firsts.begin(), firsts.end());
    std::sort(lasts.rbegin(), lasts.rend());
    return firsts[1] <= lasts[1] ? std::optional(FrameRange{firsts[1], lasts[1]}) : std::nullopt;
}

bool same_event(const detail::TickRecord& a, const detail::TickRecord& b) {
    return a.name == b.name && equal_data(a.schema, a.data, b.schema, b.data);
}

/// Removes the events that both lists have, in whatever order.
void cancel_out(std::vector<detail::TickRecord>& a, std::vector<detail::TickRecord>& b) {
    if (std::equal(a.begin(), a.end(), b.begin(), b.end(), same_event)) {
        a.clear();
        b.clear();
        return;
    }
    // Between builds whose events have other members, fingerprints tell nothing, and the name must do.
    std::map<std::string, std::set<std::uint64_t>> schemas;
    for (const auto* list : {&a, &b}) {
        for (const detail::TickRecord& event : *list) schemas[event.name].insert(event.schema ? event.schema->id() : 0);
    }
    const auto key_of = [&](const detail::TickRecord& event) {
        return std::pair(event.name, schemas[event.name].size() > 1 ? 0 : data_fingerprint(event.schema, event.data));
    };
    std::multimap<std::pair<std::string, std::uint64_t>, std::size_t> waiting;
    for (std::size_t i = 0; i < b.size(); ++i) waiting.emplace(key_of(b[i]), i);
    std::vector<bool> taken(b.size());
    std::erase_if(a, [&](const detail::TickRecord& event) {
        const auto key = key_of(event);
        auto twin = waiting.lower_bound(key);
        for (int tried = 0; twin != waiting.end() && twin->first == key && tried < most_twins_tried; ++twin, ++tried) {
            if (!same_event(event, b[twin->second])) continue;
            taken[twin->second] = true;
            waiting.erase(twin);
            return true;
        }
        return false;
    });
    std::erase_if(b, [&](const detail::TickRecord& event) { return taken[&event - b.data()]; });
}

class RangeCollector {
public:
    void add(Frame frame) {
        if (!open_) ranges.push_back({frame, frame});
        ranges.back().last = frame;
        open_ = true;
    }
    void close() { open_ = false; }

    std::vector<FrameRange> ranges;

private:
    bool open_ = false;
};

/// Notices a track that goes on keeping states while the others do too, but never of the same frames.
class StepWatcher {
public:
    explicit StepWatcher(std::size_t tracks) : tails_(tracks) {}

    void compared(std::size_t track) { tails_[track] = {}; }

    /// Call it before compared(), for each frame that is read.
    void add(const Judge& judge, Frame frame, Heads heads) {
        const auto tells = [&](std::size_t track) {
            return heads[track] && (heads[track]->hash || heads[track]->checksum);
        };
        for (const TrackPair pair : judge.pairs()) {
            if (frame > judge.together_until(pair)) continue;
            if (tells(pair.a)) ++tails_[pair.b].others;
            if (tells(pair.b)) ++tails_[pair.a].others;
        }
        for (std::size_t track = 0; track < tails_.size(); ++track) {
            if (!tells(track)) continue;
            Tail& tail = tails_[track];
            tail.frames = {tail.own++ == 0 ? frame : tail.frames.first, frame};
        }
    }

    std::vector<OutOfStep> findings() const {
        constexpr std::int64_t more_than_chance = 16;
        std::vector<OutOfStep> found;
        for (std::size_t track = 0; track < tails_.size(); ++track) {
            const Tail& tail = tails_[track];
            if (std::min(tail.own, tail.others) >= more_than_chance) found.push_back({track, tail.frames, tail.own});
        }
        return found;
    }

private:
    struct Tail {
        FrameRange frames;
        std::int64_t own = 0;
        std::int64_t others = 0;
    };
    std::vector<Tail> tails_;
};

class Scanner {
public:
    Scanner(Judge& judge, const Progress& progress)
        : judge_(judge), tracks_(judge.tracks()), progress_(progress), steps_(tracks_.size()) {
        result_.took_part.resize(tracks_.size());
        for (const Track& track : tracks_) {
            digests_.push_back({track.digests(), 0});
            one_schema_ = one_schema_ && share_schema(track, tracks_[0]);
        }
    }

    Scan run(Frame from) {
        const std::optional<FrameRange> span = shared_span(judge_, from);
        Frame stride = stretch_frames;
        for (Frame frame = span ? span->first : 0; span;) {
            const FrameRange stretch = stretch_from(frame, span->last, stride);
            if (vouched_for(stretch)) {
                note_compared(stretch);
                close_ranges();
            } else {
                formats::report_progress(progress_, "Comparing frames", fraction_of(*span, frame));
                stride = next_stride(stride, read(stretch));
            }
            if (stretch.last == span->last) break;
            frame = stretch.last + 1;
        }
        result_.diverged = std::move(result_.checksums_count ? by_any_.ranges : by_state_.ranges);
        result_.out_of_step = steps_.findings();
        return std::move(result_);
    }

private:
    struct Digests {
        std::vector<formats::BlockDigest> blocks;
        std::size_t next = 0;
    };

    /// Ends where any digest begins or ends.
    FrameRange stretch_from(Frame first, Frame limit, Frame stride) {
        Frame last = limit - first < stride ? limit : first + stride - 1;
        for (Digests& digests : digests_) {
            while (digests.next < digests.blocks.size() && digests.blocks[digests.next].frames.last < first)
                ++digests.next;
            if (digests.next == digests.blocks.size()) continue;
            const FrameRange block = digests.blocks[digests.next].frames;
            last = std::min(last, block.first > first ? block.first - 1 : block.last);
        }
        return {first, last};
    }

    /// Whether all tracks that reach into the stretch have the same digest for it.
    bool vouched_for(FrameRange stretch) {
        if (!one_schema_) return false;
        const formats::BlockDigest* common = nullptr;
        holders_.clear();
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            const std::optional<FrameRange> frames = judge_.frames(i);
            if (!frames || !overlap(*frames, stretch)) continue;
            // Digests say nothing of guessed frames, or of the events that lead to them.
            if (judge_.guessed_until()[i] >= 0 && stretch.last >= tracks_[i].summary().frames->last) return false;
            if (digests_[i].next == digests_[i].blocks.size()) return false;
            const formats::BlockDigest& own = digests_[i].blocks[digests_[i].next];
            if (!own.frames.contains(stretch.first) || (common && *common != own)) return false;
            common = &own;
            holders_.push_back(i);
        }
        if (holders_.size() < 2) return false;
        // Whether a stretch with a gap in it was compared is for its frames to say.
        for (const std::size_t i : holders_) {
            if (has_gap(i, stretch)) return false;
        }
        for (const std::size_t i : holders_) take_part(i);
        return true;
    }

    void take_part(std::size_t track) {
        result_.took_part[track] = true;
        steps_.compared(track);
    }

    bool has_gap(std::size_t track, FrameRange range) {
        if (gaps_.empty()) {
            for (const Track& each : tracks_) gaps_.push_back(each.gaps());
        }
        return std::any_of(gaps_[track].begin(), gaps_[track].end(),
                           [&](const formats::Gap& gap) { return !gap.states_only && overlap(gap.frames, range); });
    }

    /// Returns whether the stretch has any frames.
    bool read(FrameRange stretch) {
        bool any = false;
        gaps_.clear();  // Damage comes to light as blocks are read.
        judge_.for_each_frame(stretch, [&](Frame frame, Heads heads) {
            any = true;
            judge_frame(frame, heads);
        });
        if (any && !result_.event && !is_text(tracks_[0])) compare_events(stretch);
        return any;
    }

    void close_ranges() {
        by_any_.close();
        by_state_.close();
    }

    void note_compared(FrameRange frames) {
        std::vector<FrameRange>& compared = result_.compared;
        bool continues = !compared.empty() && frames.first - compared.back().last <= sparse_spacing;
        if (continues && frames.first > compared.back().last + 1) {
            for (std::size_t i = 0; i < tracks_.size() && continues; ++i) {
                continues = !has_gap(i, {compared.back().last + 1, frames.first - 1});
            }
        }
        if (continues) {
            compared.back().last = frames.last;
        } else {
            compared.push_back(frames);
            close_ranges();
        }
    }

    void judge_frame(Frame frame, Heads heads) {
        unsigned seen = 0;
        const auto saw = [&](Relation relation) { return (seen >> static_cast<unsigned>(relation) & 1) != 0; };
        bool checksums_differ = false;
        steps_.add(judge_, frame, heads);
        for (const TrackPair pair : judge_.pairs()) {
            const Relation relation = judge_.relate(pair, heads);
            seen |= 1U << static_cast<unsigned>(relation);
            if (relation == Relation::unchecked) {
                steps_.compared(pair.a);
                steps_.compared(pair.b);
            }
            if (relation == Relation::unknown || relation == Relation::unchecked) continue;
            take_part(pair.a);
            take_part(pair.b);
            const auto& a = heads[pair.a]->checksum;
            const auto& b = heads[pair.b]->checksum;
            if (!a || !b || a == b) continue;
            checksums_differ = true;
            note_checksum_mismatch({frame, pair}, relation);
        }
        if (saw(Relation::unchecked) && !saw(Relation::other_state)) {
            ++result_.unchecked_frames;
            return;
        }
        if (seen == 1U << static_cast<unsigned>(Relation::unknown)) return;
        note_compared({frame, frame});
        const auto resynced = [](const detail::FrameHead* head) {
            return head && head->adoption == detail::Adoption::resync;
        };
        if (std::any_of(heads.begin(), heads.end(), resynced)) close_ranges();

        if (saw(Relation::other_state)) {
            by_state_.add(frame);
            by_any_.add(frame);
            checksums_blind_ = !checksums_differ;
            return;
        }
        const bool states_agree = saw(Relation::same_state) || saw(Relation::same_fields);
        if (states_agree) by_state_.close();
        if (saw(Relation::other_checksum)) {
            by_any_.add(frame);
        } else if (states_agree || !checksums_blind_) {
            by_any_.close();
        }
    }

    void note_checksum_mismatch(const Mismatch& mismatch, Relation relation) {
        const bool states_agree = relation == Relation::same_state || relation == Relation::same_fields;
        if (states_agree && by_state_.ranges.empty()) result_.checksums_count = false;
        if (relation == Relation::same_fields) {
            if (!result_.excused_checksum) result_.excused_checksum = mismatch.frame;
            // Earlier frames without states differed in their checksums for the same reason.
            if (by_state_.ranges.empty() && !result_.checksum_over_equal_state) result_.checksum.reset();
            return;
        }
        if (relation == Relation::other_checksum && result_.excused_checksum && by_state_.ranges.empty()) return;
        if (!result_.checksum) result_.checksum = mismatch;
        if (relation == Relation::same_state && by_state_.ranges.empty()) result_.checksum_over_equal_state = true;
    }

    void compare_events(FrameRange stretch) {
        std::map<Frame, std::vector<std::vector<detail::TickRecord>>> by_tick;
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            for (formats::EventEntry& event : tracks_[i].events(stretch)) {
                const bool guess_counts =
                    event.fate == formats::Fate::pending && event.frame < judge_.guessed_until()[i];
                if (event.fate != formats::Fate::confirmed && !guess_counts) continue;
                by_tick.try_emplace(event.frame, tracks_.size()).first->second[i].push_back(std::move(event.record));
            }
        }
        for (const auto& [tick, events] : by_tick) {
            for (const TrackPair pair : judge_.pairs()) {
                const auto& a = events[pair.a];
                const auto& b = events[pair.b];
                if (tick >= judge_.together_until(pair) ||
                    std::equal(a.begin(), a.end(), b.begin(), b.end(), same_event))
                    continue;
                const auto settled = [&](std::size_t i) {
                    return judge_.trusts(i, tick) && judge_.trusts(i, tick + 1);
                };
                if (!settled(pair.a) || !settled(pair.b) || unmatched_events(judge_, pair, tick).empty()) continue;
                result_.event = {tick, pair};
                return;
            }
        }
    }

    Judge& judge_;
    const Tracks& tracks_;
    const Progress& progress_;
    StepWatcher steps_;
    std::vector<Digests> digests_;
    std::vector<std::vector<formats::Gap>> gaps_;
    std::vector<std::size_t> holders_;
    bool one_schema_ = true;
    /// Whether the checksums missed the latest difference between states, so that their agreeing heals nothing.
    bool checksums_blind_ = false;
    RangeCollector by_state_;
    RangeCollector by_any_;
    Scan result_;
};

}  // namespace

Scan scan_tracks(Judge& judge, Frame from, const Progress& progress) {
    return Scanner(judge, progress).run(from);
}

std::optional<Frame> last_agreement(Judge& judge, const Scan& scan, std::span<const TrackPair> pairs, Frame from,
                                    bool accept_checksums) {
    for (auto range = scan.compared.rbegin(); range != scan.compared.rend(); ++range) {
        // The frame just before is the answer nearly always, so the search starts small.
        Frame stride = 1;
        for (Frame last = std::min(from, range->last); last >= range->first;
             stride = std::min(2 * stride, stretch_frames)) {
            const Frame first = std::max(range->first, last - stride + 1);
            std::optional<Frame> found;
            judge.for_each_frame({first, last}, [&](Frame frame, Heads heads) {
                for (const TrackPair pair : pairs) {
                    const Relation relation = judge.relate(pair, heads);
                    if (is_agreement(relation) && (accept_checksums || relation != Relation::same_checksum))
                        found = frame;
                }
            });
            if (found) return found;
            last = first - 1;
        }
    }
    return std::nullopt;
}

std::vector<std::pair<std::size_t, detail::TickRecord>> unmatched_events(const Judge& judge, TrackPair pair,
                                                                         Frame tick) {
    const Tracks& tracks = judge.tracks();
    const bool guessed_alike = judge.shared_guesses(pair) && judge.shared_guesses(pair)->contains(tick);
    std::vector<detail::TickRecord> events[2];
    const std::size_t sides[] = {pair.a, pair.b};
    for (std::size_t i = 0; i < 2; ++i) {
        const auto record = tracks[sides[i]].read(tick, all_but_state);
        // A guess that a rollback overtook has lost its hash, and the pass beside it is stale.
        const auto has_hash = [](const detail::FrameHead& head) { return head.hash || head.checksum; };
        if (guessed_alike && std::ranges::count_if(tracks[sides[i]].heads({tick, tick + 1}), has_hash) < 2) return {};
        if (!record || !record->last_pass() || (!guessed_alike && (!record->head.final || !record->inputs))) return {};
        // The recorder keeps the events where it drops the other records. A log may have none at all.
        if (!record->detailed && !formats::keeps_all_events(tracks[sides[i]].info())) return {};
        for (const detail::TickRecord& each : record->last_pass()->records) {
            if (each.kind == detail::RecordKind::event) events[i].push_back(each);
        }
    }
    cancel_out(events[0], events[1]);
    std::vector<std::pair<std::size_t, detail::TickRecord>> unmatched;
    for (std::size_t i = 0; i < 2; ++i) {
        for (detail::TickRecord& event : events[i]) unmatched.emplace_back(sides[i], std::move(event));
    }
    return unmatched;
}

}  // namespace forkpoint::analysis
