// The causes that recordings alone can show. A wrong verdict costs more than none, so each needs direct evidence.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/base/hex_word.hpp"
#include "formats/import/imported.hpp"
#include "inspector/compare/guard.hpp"
#include "inspector/compare/inputs.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/compare/votes.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

using detail::Origin;

constexpr Frame unseen_ticks = 3600;

class VerdictBuilder {
public:
    VerdictBuilder(Comparison& comparison, const Judge& judge, const Scan& scan, std::span<const TrackPair> pairs)
        : comparison_(comparison),
          verdict_(comparison.verdict),
          judge_(judge),
          tracks_(judge.tracks()),
          scan_(scan),
          pairs_(pairs) {}

    void run() {
        check_setup();
        if (comparison_.first_diverging_frame && comparison_.text) {
            explain_lines(comparison_, tracks_);
            state_symptom(comparison_);
            find_outliers(*comparison_.first_diverging_frame);
        } else if (comparison_.first_diverging_frame) {
            explain_divergence(*comparison_.first_diverging_frame);
        } else if (scan_.checksum) {
            explain_checksums(*scan_.checksum);
        }
        if (scan_.event &&
            (!comparison_.first_diverging_frame || scan_.event->frame < *comparison_.first_diverging_frame - 1)) {
            explain_events(*scan_.event);
        }
        if (!comparison_.first_diverging_frame) state_symptom(comparison_);
        const bool fields_wanted = comparison_.first_diverging_frame && comparison_.fields.empty();
        if (verdict_.cause != Cause::undetermined && !fields_wanted) advise({});
    }

private:
    const std::string& name(std::size_t track) const { return tracks_[track].name(); }
    const detail::TrackInfo& info(std::size_t track) const { return tracks_[track].info(); }

    void conclude(Cause cause) {
        if (verdict_.cause == Cause::undetermined) verdict_.cause = cause;
    }

    void advise(std::string next_step, bool wants_game = false) {
        verdict_.next_step = std::move(next_step);
        verdict_.wants_game = wants_game;
    }

    void suspect(std::size_t track) {
        auto& suspects = verdict_.suspects;
        if (info(track).origin == Origin::replay || std::count(suspects.begin(), suspects.end(), name(track)) > 0)
            return;
        suspects.push_back(name(track));
    }

    void say_row(const SetupRow& row) {
        std::vector<std::string> values;
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            values.push_back(
                fmt::format("{} on {}", row.values[i] ? detail::quoted_text(*row.values[i]) : "missing", name(i)));
        }
        verdict_.note("setup-row-differs", fmt::format("The setup differs in {}: {}.", row.name, listed(values)));
    }

    void check_setup() {
        for (const SetupRow& row : comparison_.setup) {
            if (row.part != SetupPart::must_match || !row.differs) continue;
            conclude(Cause::setup_differs);
            say_row(row);
        }
    }

    void explain_divergence(Frame frame) {
        advise(replay_advice(), can_replay(tracks_));
        if (comparison_.adopter) {
            verdict_.note("state-adopted",
                          fmt::format("{} adopted state {} from another peer, so no tick of its own made it.",
                                      name(*comparison_.adopter), frame));
            advise(
                "Add the recording of the peer that sent the state. If that agrees with the others, the "
                "state was changed by sending or loading it.");
        } else if (explain_by_changed_states(comparison_, tracks_, pairs_)) {
            comparison_.guilty_tick.reset();
            comparison_.stray_tick.reset();
        } else if (began_before_from(comparison_)) {
            verdict_.note("began-earlier",
                          fmt::format("The desync began before state {}, in frames that were not looked at.", frame));
            advise("Give --from a frame at which the states agree, such as that of a resync, or leave it out.");
        } else if (frame == 0) {
            explain_start();
        } else if (comparison_.exact) {
            check_inputs(frame - 1);
            check_guard(frame - 1);
            check_stray_draw();
        } else {
            verdict_.note(
                "frames-missing",
                comparison_.last_equal_frame
                    ? fmt::format("No state between frames {} and {} could be compared, so any tick in between may "
                                  "have done it.",
                                  *comparison_.last_equal_frame, frame)
                    : fmt::format("Frame {} is the first that could be compared, so any earlier tick may have done it.",
                                  frame));
            verdict_.next_step = "Record every frame on both peers, from the start. " + verdict_.next_step;
        }
        state_symptom(comparison_);
        if (verdict_.cause == Cause::undetermined && frame > 0) look_for_unseen_input_mismatch(frame - 1);
        if (verdict_.cause == Cause::undetermined) check_float_modes(frame);
        if (const auto guesses = judge_.shared_guesses(pairs_.front()); guesses && frame > guesses->first) {
            verdict_.note(
                "frame-guessed",
                fmt::format("State {} was not final yet when the recordings ended. The tracks ran ticks {} on the same "
                            "inputs, so it should agree all the same.",
                            frame, describe(FrameRange{guesses->first, frame - 1})));
        }
        find_outliers(frame);
        if (comparison_.by_checksum) {
            verdict_.note(
                "checksum-only",
                fmt::format(
                    "Frame {} has no state on some track. The game's checksums show the difference; what they do not "
                    "cover may have differed earlier.",
                    frame));
        } else if (scan_.checksum && scan_.checksum->frame < frame) {
            verdict_.note(
                "checksum-earlier",
                fmt::format(
                    "The game's checksums already differ at frame {}, while the recorded states agree. They may cover "
                    "something that the state lacks.",
                    scan_.checksum->frame));
        }
        if (comparison_.fields.empty() && !began_before_from(comparison_))
            advise(advice_for_fields(frame), can_replay(tracks_) && !comparison_.by_checksum);
        if (verdict_.cause == Cause::undetermined && !kinship_of(tracks_).same_build) {
            verdict_.note("builds-differ", "The tracks come from different builds.");
        }
    }

    std::string replay_advice() const {
        // A game that knows nothing of steps would start a match, and might write over these logs.
        if (can_replay(tracks_) && std::ranges::all_of(tracks_, is_log)) {
            return "Have the game take a replay's steps, as the manual's log-replay.md shows. Then add --game COMMAND, "
                   "and replays can name the cause.";
        }
        if (can_replay(tracks_))
            return "Add --game COMMAND, so that replays in the game's own program can name the cause.";
        return "Look at the code that writes the first field, and log what it reads as part of the state.";
    }

    std::string advice_for_fields(Frame frame) const {
        if (comparison_.by_checksum || !can_replay(tracks_))
            return fmt::format("To see the fields, record the state as well around frame {}.", frame);
        std::string advice = fmt::format(
            "State {} is known by its hash only. To see the fields, add --game COMMAND, which "
            "replays the states that were left out, or record {}.",
            frame,
            std::ranges::any_of(tracks_, [](const Track& track) { return track.summary().thinned; })
                ? "with a larger max_bytes"
                : "in full mode");
        if (const auto stored = next_stored_frame(tracks_, pairs_.front(), comparison_.diverged_ranges)) {
            advice += fmt::format(" --frame {} shows the nearest stored states.", *stored);
        }
        return advice;
    }

    void explain_start() {
        if (std::ranges::any_of(tracks_, formats::is_dump, &Track::info)) {
            advise(std::string(dumps_advice));
            return;
        }
        if (comparison_.by_checksum) return;
        verdict_.note("start-differs", "State 0 differs, before any tick has run.");
        if (comparison_.fields_are_raw) {
            advise(std::string(raw_bytes_advice));
        } else {
            conclude(Cause::setup_differs);
        }
        for (const SetupRow& row : comparison_.setup) {
            if (row.part == SetupPart::option && row.differs && !row.per_peer) say_row(row);
        }
    }

    bool owns(std::size_t track, Player player) const {
        return std::count(info(track).local_players.begin(), info(track).local_players.end(), player) > 0;
    }

    void check_inputs(Frame tick) {
        std::set<Player> told;
        for (const TrackPair pair : pairs_) {
            for (const InputMismatch& mismatch : input_mismatches(judge_, pair, tick)) {
                if (const std::string doubt = doubt_about(judge_, pair, mismatch, tick); !doubt.empty()) {
                    verdict_.note(
                        "inputs-inconclusive",
                        fmt::format("The confirmed inputs of tick {} differ for {}. {}", tick, mismatch.text, doubt));
                    continue;
                }
                conclude(Cause::input_differs);
                if (told.insert(mismatch.player).second)
                    verdict_.note("inputs-differ",
                                  fmt::format("The confirmed inputs of tick {} differ for {}.", tick, mismatch.text));
                // Only the peer at which a player sits knows what that player pressed.
                const bool a_owns = owns(pair.a, mismatch.player);
                if (verdict_.cause != Cause::input_differs || !mismatch.on_both ||
                    a_owns == owns(pair.b, mismatch.player))
                    continue;
                verdict_.note(
                    "input-owner",
                    fmt::format("{} is where {} sits, so {} has the wrong input.", name(a_owns ? pair.a : pair.b),
                                describe_player(mismatch.player), name(a_owns ? pair.b : pair.a)));
                suspect(a_owns ? pair.b : pair.a);
            }
        }
    }

    void check_guard(Frame tick) {
        std::set<std::size_t> sides;
        std::set<Bytes> contexts;
        for (const TrackPair pair : pairs_) sides.insert({pair.a, pair.b});
        for (const std::size_t track : sides) {
            const auto record = tracks_[track].read(tick, steps_only);
            const detail::Step* pass = record ? record->last_pass() : nullptr;
            if (!pass) continue;
            if (contexts.insert(pass->context).second && contexts.size() == 2) {
                verdict_.note(
                    "contexts-differ",
                    fmt::format("The final passes of tick {} were given different contexts. Nothing that changes the "
                                "state may read the context.",
                                tick));
            }
            if (!info(track).rollback && record->inputs && pass->inputs != *record->inputs) {
                verdict_.note("rollback-off",
                              fmt::format("Rollback is switched off on {}, and its tick {} ran on a wrong guess.",
                                          name(track), tick));
            }
            if (pass->outside_write.empty()) continue;
            if (!write_stands_out(tracks_[track], tick, *pass, Precedent::final_passes)) {
                verdict_.note("guard-write-usual",
                              fmt::format("On {} the guard found {} changed just before the final pass of tick {}. "
                                          "Such writes did no harm before earlier ticks.",
                                          name(track), pass->outside_write, tick));
                continue;
            }
            conclude(Cause::write_outside_tick);
            verdict_.note("guard-write",
                          fmt::format("On {} the guard found {} changed just before the final pass of tick {}.",
                                      name(track), pass->outside_write, tick));
            if (verdict_.cause == Cause::write_outside_tick) suspect(track);
        }
    }

    void check_stray_draw() {
        const TickAlignment* tick = telling_tick(comparison_);
        if (!parts_between_ticks(tick)) return;
        conclude(Cause::write_outside_tick);
        for (std::size_t track = 0; track < tracks_.size() && verdict_.cause == Cause::write_outside_tick; ++track) {
            if (tick->rows[*tick->parting].sides[track]) suspect(track);
        }
    }

    /// The floating-point mode in which the track ran the tick before this frame.
    std::string float_mode(std::size_t track, Frame frame) const {
        const auto at_start = info(track).environment.find("floating_point");
        std::string mode = at_start == info(track).environment.end() ? "" : at_start->second;
        for (const detail::Note& note : tracks_[track].notes()) {
            if (note.kind == "float-mode" && note.frame <= frame) mode = note.text;
        }
        return mode;
    }

    void check_float_modes(Frame frame) {
        for (const TrackPair pair : pairs_) {
            const std::string a = float_mode(pair.a, frame);
            const std::string b = float_mode(pair.b, frame);
            if (a.empty() || b.empty() || a == b) continue;
            return verdict_.note(
                "float-modes-differ",
                fmt::format("The floating-point modes differ: {} on {}, {} on {}.", detail::quoted_text(a),
                            name(pair.a), detail::quoted_text(b), name(pair.b)));
        }
    }

    /// For the ticks between two states that could be compared.
    void look_for_unseen_input_mismatch(Frame last_tick) {
        if (comparison_.exact || began_before_from(comparison_)) return;
        const TrackPair pair = pairs_.front();
        const Frame first = std::max(comparison_.last_equal_frame.value_or(0), last_tick - unseen_ticks);
        if (const auto tick = first_input_mismatch(judge_, pair, {first, last_tick}, {})) {
            verdict_.note("inputs-unseen",
                          fmt::format("The confirmed inputs of tick {} differ for {}. That may be the cause.", *tick,
                                      input_mismatches(judge_, pair, *tick).front().text));
        }
    }

    void find_outliers(Frame frame) {
        const auto votes = [&](std::size_t track) { return has_vote(tracks_, track); };
        std::vector<std::ptrdiff_t> counts;
        for (const auto& group : comparison_.groups) counts.push_back(std::count_if(group.begin(), group.end(), votes));
        const auto most = std::max_element(counts.begin(), counts.end());
        if (most == counts.end() || *most < 2 || std::count(counts.begin(), counts.end(), *most) > 1) return;
        std::vector<std::string> majority;
        for (std::ptrdiff_t group = 0; group < std::ssize(counts); ++group) {
            for (const std::size_t track : comparison_.groups[group]) {
                if (votes(track))
                    (group == most - counts.begin() ? majority : verdict_.outliers).push_back(name(track));
            }
        }
        if (verdict_.outliers.empty()) return;
        verdict_.note(
            "majority",
            fmt::format(
                "{} agree on state {}, against {}. A majority proves nothing: peers that roll back together can be "
                "wrong together.",
                listed(majority), frame, listed(verdict_.outliers)));
        for (const TrackPair pair : judge_.pairs()) {
            if (!votes(pair.a) || !votes(pair.b) || !are_equal_logs(tracks_[pair.a], tracks_[pair.b])) continue;
            return verdict_.note(
                "logs-equal",
                fmt::format("{} and {} are the same byte for byte and name no peer, so one may be a copy.",
                            name(pair.a), name(pair.b)));
        }
    }

    void explain_checksums(const Mismatch& mismatch) {
        const auto checksum = [&](std::size_t track) {
            const auto heads = tracks_[track].heads({mismatch.frame, mismatch.frame});
            return heads.empty() ? std::string("unreadable") : formats::hex_word(heads[0].checksum.value_or(0));
        };
        const auto [a, b] = mismatch.pair;
        verdict_.note(
            "checksums-differ",
            fmt::format("The game's checksum of frame {} is {} on {} and {} on {}, while every compared state agrees.",
                        mismatch.frame, checksum(a), name(a), checksum(b), name(b)));
        if (info(a).state_complete && info(b).state_complete && scan_.checksum_over_equal_state &&
            scan_.unchecked_frames == 0 && !scan_.excused_checksum) {
            conclude(Cause::checksum_fault);
            verdict_.note(
                "state-complete",
                "The state is declared complete, so the checksum covers padding, pointers or something that is not "
                "saved.");
        } else {
            advise(
                "Either the checksum is at fault, or it sees something that the recorded state leaves out. "
                "Record all that the checksum covers, and declare the state complete.");
        }
    }

    void explain_events(const Mismatch& mismatch) {
        const auto events = unmatched_events(judge_, mismatch.pair, mismatch.frame);
        if (!comparison_.first_diverging_frame && !events.empty() && events[0].second.site)
            verdict_.location = location_of(*events[0].second.site);
        for (const auto& [track, event] : std::span(events).first(std::min<std::size_t>(events.size(), 2))) {
            verdict_.note("event-unmatched",
                          fmt::format("In tick {}, while the states agree, {} has {} and {} does not.", mismatch.frame,
                                      name(track), describe(event),
                                      name(track == mismatch.pair.a ? mismatch.pair.b : mismatch.pair.a)));
        }
        if (!verdict_.next_step.empty()) return;
        verdict_.next_step = "Look at what decides that event: it is neither in the state nor in the inputs.";
        if (can_replay(tracks_)) advise(verdict_.next_step + ' ' + replay_advice(), true);
    }

    Comparison& comparison_;
    Verdict& verdict_;
    const Judge& judge_;
    const Tracks& tracks_;
    const Scan& scan_;
    std::span<const TrackPair> pairs_;
};

}  // namespace

void give_verdict(Comparison& comparison, const Judge& judge, const Scan& scan, std::span<const TrackPair> pairs) {
    VerdictBuilder(comparison, judge, scan, pairs).run();
}

}  // namespace forkpoint::analysis
