// The causes that recordings alone can show. A wrong verdict costs more than none, so each needs direct evidence.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inspector/analysis/findings.hpp"
#include "inspector/analysis/inputs.hpp"
#include "inspector/analysis/wording.hpp"

namespace forkpoint::analysis {
namespace {

using detail::Origin;

/// How far back, and at how many ticks, an earlier difference between inputs is looked for.
constexpr Frame input_lookback = 600;
constexpr std::size_t input_probes = 16;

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
        if (comparison_.first_diverging_frame) {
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
        if (verdict_.cause != Cause::undetermined && !fields_wanted) verdict_.next_step.clear();
    }

private:
    const std::string& name(std::size_t track) const { return tracks_[track].name(); }
    const detail::TrackInfo& info(std::size_t track) const { return tracks_[track].info(); }

    void conclude(Cause cause) {
        if (verdict_.cause == Cause::undetermined) verdict_.cause = cause;
    }

    void suspect(std::size_t track) {
        auto& suspects = verdict_.suspects;
        if (info(track).origin == Origin::replay || std::count(suspects.begin(), suspects.end(), name(track)) > 0)
            return;
        suspects.push_back(name(track));
    }

    void say(std::string sentence) {
        if (std::count(verdict_.evidence.begin(), verdict_.evidence.end(), sentence) == 0) {
            verdict_.evidence.push_back(std::move(sentence));
        }
    }

    void say_row(const SetupRow& row) {
        std::vector<std::string> values;
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            values.push_back(
                fmt::format("{} on {}", row.values[i] ? detail::quoted_text(*row.values[i]) : "missing", name(i)));
        }
        say(fmt::format("The setup differs in {}: {}.", row.name, listed(values)));
    }

    void check_setup() {
        for (const SetupRow& row : comparison_.setup) {
            if (row.part != SetupPart::must_match || !row.differs) continue;
            conclude(Cause::setup_differs);
            say_row(row);
        }
    }

    void explain_divergence(Frame frame) {
        verdict_.next_step = replay_advice();
        if (comparison_.adopter) {
            say(fmt::format("{} adopted state {} from another peer, so no tick of its own made it.",
                            name(*comparison_.adopter), frame));
            verdict_.next_step =
                "Add the recording of the peer that sent the state. If that agrees with the others, the "
                "state was changed by sending or loading it.";
        } else if (frame == 0) {
            explain_start();
        } else if (comparison_.exact) {
            check_inputs(frame - 1);
            check_guard(frame - 1);
        } else {
            say(comparison_.last_equal_frame
                    ? fmt::format("No state between frames {} and {} could be compared, so any tick in between may "
                                  "have done it.",
                                  *comparison_.last_equal_frame, frame)
                    : fmt::format("Frame {} is the first that could be compared, so any earlier tick may have done it.",
                                  frame));
            verdict_.next_step = "Record every frame on both peers, from the start. " + verdict_.next_step;
        }
        state_symptom(comparison_);
        if (verdict_.cause == Cause::undetermined && frame > 0) look_for_earlier_input_mismatch(frame - 1);
        find_outliers(frame);
        if (comparison_.by_checksum) {
            say(fmt::format(
                "Frame {} has no state on some track. The game's checksums show the difference; what they do not "
                "cover may have differed earlier.",
                frame));
        } else if (scan_.checksum && scan_.checksum->frame < frame) {
            say(fmt::format(
                "The game's checksums already differ at frame {}, while the recorded states agree. They may cover "
                "something that the state lacks.",
                scan_.checksum->frame));
        }
        if (comparison_.fields.empty()) verdict_.next_step = advice_for_fields(frame);
        if (verdict_.cause == Cause::undetermined && !kinship_of(tracks_).same_build) {
            say("The tracks come from different builds.");
        }
    }

    bool replayable() const {
        return std::any_of(tracks_.begin(), tracks_.end(),
                           [](const Track& track) { return track.info().origin != Origin::imported; });
    }

    std::string replay_advice() const {
        if (replayable()) return "Add --game COMMAND, so that replays in the game's own program can name the cause.";
        return "Look at the code that writes the first field. A log cannot be replayed; with a recording made through "
               "the C or C++ API, --game COMMAND names the cause.";
    }

    std::string advice_for_fields(Frame frame) const {
        if (comparison_.by_checksum)
            return fmt::format("To see the fields, record the state as well around frame {}.", frame);
        std::string advice = fmt::format(
            "State {} is known by its hash only. To see the fields, add --game COMMAND, which "
            "replays the states that were left out, or record in full mode.",
            frame);
        if (const auto stored = next_stored_frame(tracks_, pairs_.front(), comparison_.diverged_ranges)) {
            advice += fmt::format(" --frame {} shows the nearest stored states.", *stored);
        }
        return advice;
    }

    void explain_start() {
        const auto is_dump = [](const Track& track) {
            const auto source = track.info().environment.find("source");
            return source != track.info().environment.end() && source->second == "state dump";
        };
        if (std::any_of(tracks_.begin(), tracks_.end(), is_dump)) {
            verdict_.next_step = "Two dumps show what differs, not since when. Log every frame to find the first.";
            return;
        }
        if (comparison_.by_checksum) return;
        conclude(Cause::setup_differs);
        say("State 0 differs, before any tick has run.");
        for (const SetupRow& row : comparison_.setup) {
            if (row.part == SetupPart::option && row.differs && row.name != "local players") say_row(row);
        }
    }

    bool owns(std::size_t track, Player player) const {
        return std::count(info(track).local_players.begin(), info(track).local_players.end(), player) > 0;
    }

    void check_inputs(Frame tick) {
        std::set<Player> told;
        for (const TrackPair pair : pairs_) {
            for (const InputMismatch& mismatch : input_mismatches(judge_, pair, tick)) {
                if (always_differed(judge_, pair, mismatch.player, tick)) {
                    say(
                        fmt::format("The confirmed inputs differ for {}. They did so all along while the states "
                                    "agreed, which suggests padding or a part that no tick has read.",
                                    mismatch.text));
                    continue;
                }
                conclude(Cause::input_differs);
                if (told.insert(mismatch.player).second)
                    say(fmt::format("The confirmed inputs of tick {} differ for {}.", tick, mismatch.text));
                // Only the peer at which a player sits knows what that player pressed.
                const bool a_owns = owns(pair.a, mismatch.player);
                if (verdict_.cause != Cause::input_differs || !mismatch.on_both ||
                    a_owns == owns(pair.b, mismatch.player))
                    continue;
                say(fmt::format("{} is where {} sits, so {} has the wrong input.", name(a_owns ? pair.a : pair.b),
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
            const detail::Step* pass = record && record->inputs ? record->last_pass() : nullptr;
            if (!pass) continue;
            if (contexts.insert(pass->context).second && contexts.size() == 2) {
                say(
                    fmt::format("The final passes of tick {} were given different contexts. Nothing that changes the "
                                "state may read the context.",
                                tick));
            }
            if (!info(track).rollback && pass->inputs != *record->inputs) {
                say(fmt::format("Rollback is switched off on {}, and its tick {} ran on a wrong guess.", name(track),
                                tick));
            }
            if (pass->outside_write.empty()) continue;
            conclude(Cause::write_outside_tick);
            say(fmt::format("On {} the guard found {} changed just before the final pass of tick {}.", name(track),
                            pass->outside_write, tick));
            if (verdict_.cause == Cause::write_outside_tick) suspect(track);
        }
    }

    /// Inputs can begin to differ only where one of them changes.
    void look_for_earlier_input_mismatch(Frame last_tick) {
        const TrackPair pair = pairs_.front();
        const FrameRange range{std::max<Frame>(0, last_tick - input_lookback), last_tick};
        std::map<std::tuple<Frame, Player, std::optional<Bytes>>, int> changes;
        for (const std::size_t track : {pair.a, pair.b}) {
            for (formats::InputChange& change : tracks_[track].input_changes(range)) {
                ++changes[{change.frame, change.player, std::move(change.data)}];
            }
        }
        std::size_t probes = 0;
        for (const auto& [change, tracks] : changes) {
            if (tracks > 1 || ++probes > input_probes) continue;
            const Frame tick = std::get<Frame>(change);
            const auto mismatches = input_mismatches(judge_, pair, tick);
            if (mismatches.empty()) continue;
            const bool harmless = comparison_.last_equal_frame && tick < *comparison_.last_equal_frame;
            say(fmt::format("The confirmed inputs of tick {} differ for {}. {}", tick, mismatches.front().text,
                            harmless ? "The states still agreed after it." : "That may be the cause."));
            return;
        }
    }

    void find_outliers(Frame frame) {
        const auto votes = [&](std::size_t track) {
            const auto is_same_peer = [&](const Track& other) { return is_repeat(other, tracks_[track]); };
            // A peer whose track came in two files has one vote.
            return (info(track).origin == Origin::own || info(track).origin == Origin::imported) &&
                   std::ranges::none_of(std::span(tracks_).first(track), is_same_peer);
        };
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
        say(fmt::format(
            "{} agree on state {}, against {}. A majority proves nothing: peers that roll back together can be "
            "wrong together.",
            listed(majority), frame, listed(verdict_.outliers)));
    }

    void explain_checksums(const Mismatch& mismatch) {
        const auto checksum = [&](std::size_t track) {
            const auto heads = tracks_[track].heads({mismatch.frame, mismatch.frame});
            return heads.empty() ? std::string("unreadable") : hex_digits(heads[0].checksum.value_or(0));
        };
        const auto [a, b] = mismatch.pair;
        say(fmt::format("The game's checksum of frame {} is {} on {} and {} on {}, while every compared state agrees.",
                        mismatch.frame, checksum(a), name(a), checksum(b), name(b)));
        if (info(a).state_complete && info(b).state_complete && scan_.checksum_over_equal_state &&
            scan_.unchecked_frames == 0 && !scan_.excused_checksum) {
            conclude(Cause::checksum_fault);
            say("The state is declared complete, so the checksum covers padding, pointers or something that is not "
                "saved.");
        } else {
            verdict_.next_step =
                "Either the checksum is at fault, or it sees something that the recorded state leaves out. "
                "Record all that the checksum covers, and declare the state complete.";
        }
    }

    void explain_events(const Mismatch& mismatch) {
        const auto events = unmatched_events(tracks_, mismatch.pair, mismatch.frame);
        if (!comparison_.first_diverging_frame && !events.empty() && events[0].second.site)
            verdict_.location = *events[0].second.site;
        for (const auto& [track, event] : std::span(events).first(std::min<std::size_t>(events.size(), 2))) {
            say(fmt::format("In tick {}, while the states agree, {} has {} and {} does not.", mismatch.frame,
                            name(track), describe(event),
                            name(track == mismatch.pair.a ? mismatch.pair.b : mismatch.pair.a)));
        }
        if (!verdict_.next_step.empty()) return;
        verdict_.next_step = "Look at what decides that event: it is neither in the state nor in the inputs.";
        if (replayable()) verdict_.next_step += ' ' + replay_advice();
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
