#include "inspector/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/builds.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

using formats::Error;

void require_one_match(const Tracks& tracks) {
    const Track* first = nullptr;
    for (const Track& track : tracks) {
        const std::string& id = track.info().setup.match_id;
        if (id.empty()) continue;
        if (!first) first = &track;
        if (id == first->info().setup.match_id) continue;
        throw Error(Code::invalid_argument,
                    fmt::format("{} and {} are from different matches ({} and {}); compare recordings of one match",
                                first->name(), track.name(), detail::quoted_text(first->info().setup.match_id),
                                detail::quoted_text(id)));
    }
}

[[noreturn]] void fail_for_lack_of_frames(const Tracks& tracks, const Scan& scan, Frame from) {
    if (scan.unchecked_frames > 0) {
        throw Error(Code::not_found,
                    "no shared final frame can be compared: with different schemas or with ignore rules the states are "
                    "needed, and they are not stored; record in full mode");
    }
    std::vector<std::string> holdings;
    for (const Track& track : tracks) {
        const auto& frames = track.summary().frames;
        const std::vector<formats::Gap> gaps = track.gaps();
        holdings.push_back(fmt::format("{} has {}{}", track.name(),
                                       frames ? describe_frames(std::span(&*frames, 1)) : "none",
                                       gaps.empty() ? "" : ", of which " + describe(gaps.front())));
        if (is_text(track) && track.summary().rollbacks > 0)
            holdings.back() += " (after rollbacks; if it had none, add --no-rollbacks)";
        if (const std::uint32_t window = track.info().prediction_window; !frames && window > 0) {
            holdings.back() += fmt::format(" (its last {} may be guesses)", counted(window, "frame"));
        }
    }
    throw Error(Code::not_found,
                fmt::format("the tracks share no final frame with a state or a checksum to compare{}: {}",
                            from > 0 ? fmt::format(" from {} on", from) : "", listed(holdings)));
}

/// Compares two or more tracks.
class Comparer {
public:
    Comparer(const Tracks& tracks, const CompareOptions& options, Comparison start, bool distrust_hashes)
        : tracks_(tracks),
          options_(options),
          result_(std::move(start)),
          judge_(tracks, options.diff, distrust_hashes) {}

    /// Absent if hashes turn out to differ over equal fields, as they may for a list that is marked unordered.
    std::optional<Comparison> run() {
        result_.from = first_to_look_at();
        scan_ = scan_tracks(judge_, result_.from, options_.progress);
        result_.compared = scan_.compared;
        result_.took_part = scan_.took_part;
        result_.guessed_until = judge_.guessed_until();
        result_.diverged_ranges = scan_.diverged;
        result_.unchecked_frames = scan_.unchecked_frames + frames_out_of_step();
        if (scan_.checksum) result_.first_checksum_mismatch = scan_.checksum->frame;
        if (scan_.event) result_.first_event_mismatch = scan_.event->frame;
        result_.diverged =
            !scan_.diverged.empty() || scan_.checksum || scan_.event || !setup_mismatches(result_).empty();
        if (scan_.diverged.empty()) {
            examine_agreement();
        } else if (!examine_divergence(scan_.diverged.front().first)) {
            return std::nullopt;
        }
        result_.later_desync = find_later_desync();
        give_verdict(result_, judge_, scan_, pairs_);
        if (!result_.text) look_beside_states(result_, judge_, options_.progress);
        name_build_differences(result_, tracks_);
        if (result_.by_checksum) list_later_fields();
        follow_fallout(result_, tracks_, pairs_, options_);
        if (result_.text) doubt_text_logs(result_, judge_);
        result_.headline = headline_of(result_);
        if (options_.frame && options_.frame != result_.fields_frame) list_wanted_fields(*options_.frame);
        warn_about_scan(result_, judge_, scan_);
        return std::move(result_);
    }

private:
    /// The state before the one that was asked for, if a desync begins between the two.
    Frame first_to_look_at() {
        const Frame from = options_.from;
        const auto begins = [&] {
            return pairs_that(is_divergence, from - 1).empty() && !pairs_that(is_agreement, from - 1).empty() &&
                   !pairs_that(is_divergence, from).empty();
        };
        return from > 0 && begins() ? from - 1 : from;
    }

    /// A range that ends at a gap or at a failed resync goes on in the next, so the tracks must be seen to agree.
    std::optional<LaterDesync> find_later_desync() {
        for (std::size_t i = 1; i < scan_.diverged.size(); ++i) {
            const Frame frame = scan_.diverged[i].first;
            const Frame from = scan_.diverged[i - 1].last + 1;
            if (from == frame) continue;
            Scan between;
            for (const FrameRange range : scan_.compared) {
                if (range.last >= from && range.first < frame)
                    between.compared.push_back({std::max(range.first, from), range.last});
            }
            if (last_agreement(judge_, between, pairs_apart_in(frame), frame - 1, true))
                return LaterDesync{between.compared.front().first, frame};
        }
        return {};
    }

    /// A short tail is what sparse saves leave by chance. With most of a track uncompared, nobody may call it
    /// identical.
    std::int64_t frames_out_of_step() const {
        std::int64_t frames = 0;
        for (const OutOfStep& tail : scan_.out_of_step) {
            const FrameRange whole = tracks_[tail.track].summary().frames.value_or(tail.frames);
            if (2 * (tail.frames.last - tail.frames.first) > whole.last - whole.first) frames += tail.uncompared;
        }
        return frames;
    }

    std::vector<detail::Value> all_states(FinalStates& states) const {
        std::vector<detail::Value> values;
        for (std::size_t track = 0; track < tracks_.size(); ++track)
            values.push_back(judge_.trusts(track, states.frame()) ? states.state(track) : detail::Value());
        return values;
    }

    void examine_agreement() {
        if (scan_.compared.empty()) fail_for_lack_of_frames(tracks_, scan_, result_.from);
        result_.last_equal_frame = last_agreement(judge_, scan_, judge_.pairs(), scan_.compared.back().last, true);
        if (!result_.last_equal_frame) fail_for_lack_of_frames(tracks_, scan_, result_.from);
        if (scan_.event) result_.guilty_tick = align_tick(tracks_, scan_.event->frame, judge_.guessed_until());
        if (kinship_of(tracks_).same_schema) return;
        // Lists may be empty at either end of a match, and their elements' fields then go unseen.
        for (const Frame frame : {scan_.compared.front().first, *result_.last_equal_frame}) {
            FinalStates states(tracks_, frame, judge_.guessed_until());
            const std::vector<detail::Value> values = all_states(states);
            auto only = diff_known(values, options_.diff).schema_only;
            if (only.size() > result_.schema_only.size()) result_.schema_only = std::move(only);
            if (!result_.diverged) require_shared_field(values);
        }
    }

    /// States with nothing in common are not identical.
    static void require_shared_field(std::vector<detail::Value> values) {
        std::erase_if(values, [](const detail::Value& value) { return value.shape() != detail::Shape::object; });
        if (values.size() < 2) return;
        const auto children = detail::align_children(values, {});
        const auto is_of_game = [](const detail::AlignedChild& child) { return child.label != "$session"; };
        const auto is_shared = [&](const detail::AlignedChild& child) {
            return is_of_game(child) &&
                   std::count_if(child.sides.begin(), child.sides.end(),
                                 [](const detail::Value& side) { return static_cast<bool>(side); }) > 1;
        };
        if (std::any_of(children.begin(), children.end(), is_of_game) &&
            std::none_of(children.begin(), children.end(), is_shared)) {
            throw Error(Code::invalid_argument,
                        "the tracks' states have no field in common, so they cannot be compared");
        }
    }

    bool examine_divergence(Frame frame) {
        result_.first_diverging_frame = frame;
        bool checksums_see_it = false;
        judge_.for_each_frame({frame, frame}, [&](Frame, Heads heads) {
            sort_into_groups(heads);
            for (const TrackPair pair : pairs_) {
                const auto& a = heads[pair.a]->checksum;
                const auto& b = heads[pair.b]->checksum;
                checksums_see_it = checksums_see_it || (a && b && a != b);
            }
            set_adopters_aside(heads);
        });
        if (pairs_.empty()) throw Error(Code::io, "a recording changed while it was compared; try again");
        const bool accept_checksums = checksums_see_it && scan_.checksums_count;
        result_.last_equal_frame = last_agreement(judge_, scan_, pairs_, frame - 1, accept_checksums);
        result_.exact = frame == 0 || result_.last_equal_frame == frame - 1;
        if (result_.exact && frame > 0 && !result_.adopter) examine_guilty_tick(frame - 1);
        if (result_.by_checksum) return true;

        // Reading in ascending order is much cheaper, so the agreed state comes first.
        const detail::Value agreed = agreed_state(result_.last_equal_frame, pairs_);
        FinalStates states(tracks_, frame, judge_.guessed_until());
        std::vector<detail::Value> values = all_states(states);
        // A third log may have the frame cut short, or not write it.
        for (std::size_t track = 0; result_.text && track < values.size(); ++track) {
            const auto holds_it = [&](const auto& group) { return std::ranges::count(group, track) > 0; };
            if (std::ranges::none_of(result_.groups, holds_it)) values[track] = {};
        }
        list_fields(result_, frame, values, agreed, options_.diff);
        place_lines(result_, states);
        return !result_.fields.empty() || std::none_of(pairs_.begin(), pairs_.end(), [&](TrackPair pair) {
            return result_.fields_known[pair.a] && result_.fields_known[pair.b];
        });
    }

    void sort_into_groups(Heads heads) {
        std::map<std::pair<std::size_t, std::size_t>, Relation> relations;
        std::vector<bool> compared(tracks_.size());
        result_.by_checksum = true;
        for (const TrackPair pair : judge_.pairs()) {
            Relation relation = judge_.relate(pair, heads);
            if (relation == Relation::other_checksum && !scan_.checksums_count) relation = Relation::unknown;
            relations[{pair.a, pair.b}] = relation;
            if (is_divergence(relation)) pairs_.push_back(pair);
            if (is_divergence(relation) || is_agreement(relation)) compared[pair.a] = compared[pair.b] = true;
            if (relation == Relation::other_state) result_.by_checksum = false;
        }
        auto& groups = result_.groups;
        for (std::size_t track = 0; track < tracks_.size(); ++track) {
            if (!compared[track]) continue;
            auto group = std::find_if(groups.begin(), groups.end(), [&](const std::vector<std::size_t>& members) {
                return std::all_of(members.begin(), members.end(), [&](std::size_t member) {
                    return is_agreement(relations[{member, track}]);
                });
            });
            if (group == groups.end()) group = groups.emplace(groups.end());
            group->push_back(track);
        }
        std::stable_sort(groups.begin(), groups.end(),
                         [](const auto& a, const auto& b) { return a.size() > b.size(); });
    }

    /// An adopted state has no guilty tick, so tracks that ran the tick come first.
    void set_adopters_aside(Heads heads) {
        const auto adopted = [&](std::size_t track) { return heads[track]->adoption != detail::Adoption::none; };
        const auto has_adopter = [&](TrackPair pair) { return adopted(pair.a) || adopted(pair.b); };
        if (!std::all_of(pairs_.begin(), pairs_.end(), has_adopter)) {
            std::erase_if(pairs_, has_adopter);
        } else if (!pairs_.empty()) {
            result_.adopter = adopted(pairs_[0].b) ? pairs_[0].b : pairs_[0].a;
        }
    }

    /// Only tracks that began the tick in the same state can be held against each other.
    void examine_guilty_tick(Frame tick) {
        judge_.for_each_frame({tick, tick}, [&](Frame, Heads heads) {
            std::erase_if(pairs_, [&](TrackPair pair) { return !is_agreement(judge_.relate(pair, heads)); });
        });
        examine_tick(result_, tracks_, pairs_, tick, options_.progress);
    }

    /// The state on which the pairs last agreed, if that is stored.
    detail::Value agreed_state(std::optional<Frame> frame, std::span<const TrackPair> pairs) {
        result_.fields_agreed_frame = frame;
        if (!frame || result_.text) return {};
        agreed_.emplace(tracks_, *frame, judge_.guessed_until());
        for (const TrackPair pair : pairs) {
            bool agrees = false;
            judge_.for_each_frame({*frame, *frame},
                                  [&](Frame, Heads heads) { agrees = is_agreement(judge_.relate(pair, heads)); });
            if (!agrees) continue;
            const detail::Value state = agreed_->state(pair.a);
            return state ? state : agreed_->state(pair.b);
        }
        return {};
    }

    std::vector<TrackPair> pairs_that(bool (*stand_so)(Relation), Frame frame) {
        std::vector<TrackPair> found;
        judge_.for_each_frame({frame, frame}, [&](Frame, Heads heads) {
            std::ranges::copy_if(judge_.pairs(), std::back_inserter(found),
                                 [&](TrackPair pair) { return stand_so(judge_.relate(pair, heads)); });
        });
        return found;
    }

    /// The pairs that differ in the frame; all of them if none does.
    std::vector<TrackPair> pairs_apart_in(Frame frame) {
        const std::vector<TrackPair> apart = pairs_that(is_divergence, frame);
        return apart.empty() ? judge_.pairs() : apart;
    }

    /// A log with a checksum on every frame may have a state now and then.
    void list_later_fields() {
        const auto frame = next_stored_frame(tracks_, pairs_.front(), result_.diverged_ranges);
        if (!frame) return;
        FinalStates states(tracks_, *frame, judge_.guessed_until());
        list_fields(result_, *frame, all_states(states), agreed_state(result_.last_equal_frame, pairs_), options_.diff);
    }

    void list_wanted_fields(Frame frame) {
        const std::vector<TrackPair> apart = pairs_apart_in(frame);
        const detail::Value agreed = agreed_state(last_agreement(judge_, scan_, apart, frame - 1, false), apart);
        FinalStates states(tracks_, frame, judge_.guessed_until());
        std::size_t holders = 0;
        for (std::size_t track = 0; track < tracks_.size(); ++track)
            holders += judge_.trusts(track, frame) && states.head(track) ? 1 : 0;
        if (holders < 2) {
            throw Error(Code::not_found, fmt::format("frame {} is not final on two tracks; they share {}", frame,
                                                     describe_frames(result_.compared)));
        }
        list_fields(result_, frame, all_states(states), agreed, options_.diff);
        place_lines(result_, states);
        if (result_.text) result_.text->leading_field = 0;
        if (std::count(result_.fields_known.begin(), result_.fields_known.end(), true) < 2) {
            result_.warnings.push_back(
                fmt::format("The states of frame {} are not stored, so its fields cannot be listed.", frame));
        }
    }

    const Tracks& tracks_;
    const CompareOptions& options_;
    Comparison result_;
    Judge judge_;
    Scan scan_;
    /// The pairs that differ in the first diverging frame.
    std::vector<TrackPair> pairs_;
    std::optional<FinalStates> agreed_;
};

}  // namespace

std::optional<Frame> next_stored_frame(const Tracks& tracks, TrackPair pair, std::span<const FrameRange> ranges) {
    const std::vector<FrameRange> a = tracks[pair.a].state_ranges();
    const std::vector<FrameRange> b = tracks[pair.b].state_ranges();
    std::span<const FrameRange> lists[] = {ranges, a, b};
    while (std::none_of(std::begin(lists), std::end(lists), [](auto list) { return list.empty(); })) {
        const Frame frame = std::max({lists[0][0].first, lists[1][0].first, lists[2][0].first});
        const auto behind =
            std::find_if(std::begin(lists), std::end(lists), [&](auto list) { return list[0].last < frame; });
        if (behind == std::end(lists)) return frame;
        *behind = behind->subspan(1);
    }
    return std::nullopt;
}

Comparison compare(const Tracks& tracks, const CompareOptions& options) {
    if (tracks.empty()) throw Error(Code::not_found, "there is no track to compare");
    require_one_match(tracks);
    Comparison comparison;
    for (const Track& track : tracks) comparison.sides.push_back(track.name());
    comparison.text = text_facts_of(tracks);
    comparison.setup = setup_rows(tracks);
    comparison.rules = options.diff;
    comparison.has_rules = !options.diff.ignore.empty() || !options.diff.unordered.empty();
    if (tracks.size() == 1) {
        compare_passes(comparison, tracks[0], options);
        comparison.headline = headline_of(comparison);
    } else {
        std::optional<Comparison> result = Comparer(tracks, options, comparison, comparison.has_rules).run();
        if (!result) result = Comparer(tracks, options, comparison, true).run();
        if (!result) throw Error(Code::io, "a recording changed while it was compared; try again");
        comparison = std::move(*result);
    }
    suspect_what_is_left_out(comparison, tracks);
    warn_about_rules(comparison, tracks);
    warn_about_tracks(comparison, tracks);
    if (comparison.text) advise_on_text_logs(comparison, tracks);
    return comparison;
}

}  // namespace forkpoint::analysis
