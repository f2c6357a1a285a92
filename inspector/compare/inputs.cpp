#include "inspector/compare/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

using detail::Inputs;
using detail::Origin;
using detail::PlayerInput;

/// How many ticks before the guilty one are asked what differing inputs did then.
constexpr Frame input_history = 600;
/// Bytes that have differed this often with no effect may be padding.
constexpr std::int64_t often = 8;
constexpr Frame input_stretch = 4096;

const PlayerInput* input_of(const Inputs& inputs, Player player) {
    const auto found =
        std::find_if(inputs.begin(), inputs.end(), [&](const PlayerInput& each) { return each.player == player; });
    return found == inputs.end() ? nullptr : &*found;
}

std::optional<Inputs> confirmed_inputs(const Judge& judge, std::size_t track, Frame tick) {
    // The inputs of a tick that led into a gap were only taken for confirmed.
    if (!judge.trusts(track, tick + 1)) return {};
    auto record = judge.tracks()[track].read(tick, steps_only);
    // A log need not have inputs at all.
    if (!record || !record->inputs ||
        (record->inputs->empty() && judge.tracks()[track].info().origin == Origin::imported))
        return {};
    return std::move(record->inputs);
}

/// A log may hold the local player's input only, and leave the others out or write null for them.
bool vouches_for(const Track& track, const PlayerInput* input) {
    const detail::SchemaPtr& schema = track.info().input_schema;
    if (track.info().origin != Origin::imported || !schema || schema->type(schema->root()).kind != detail::Kind::json)
        return true;
    return input != nullptr && !formats::is_unknown_input(*input);
}

const detail::SchemaPtr& schema_for(const Track& track, Player player) {
    static const detail::SchemaPtr raw;
    return player == detail::shared_input ? raw : track.info().input_schema;
}

std::set<std::string> differing_parts(const detail::SchemaPtr& schema_a, ByteView a, const detail::SchemaPtr& schema_b,
                                      ByteView b) {
    std::set<std::string> parts;
    if (!schema_a || !schema_b) {
        for (std::size_t at = 0; at < std::max(a.size(), b.size()); ++at) {
            if (at >= a.size() || at >= b.size() || a[at] != b[at]) parts.insert(std::to_string(at));
        }
        return parts;
    }
    const auto first = detail::Value::open(*schema_a, a);
    const auto second = detail::Value::open(*schema_b, b);
    if (!first || !second) return parts;
    for (FieldDiff& field : detail::diff_states(std::array{*first, *second}).fields)
        parts.insert(std::move(field.path));
    return parts;
}

FrameRange ticks_before(const Judge& judge, TrackPair pair, Frame tick) {
    return {std::max({judge.tracks()[pair.a].summary().frames->first, judge.tracks()[pair.b].summary().frames->first,
                      tick - input_history}),
            tick - 1};
}

/// The confirmed inputs, or else the last guess. Empty if the tick did not run.
Inputs inputs_run_on(const Track& track, Frame tick) {
    const auto record = track.read(tick, steps_only);
    if (!record || !record->last_pass()) return {};
    return record->inputs.value_or(record->last_pass()->inputs);
}

/// Logs with one input a frame may each hold their own player's. They are known not to once it has changed alike.
bool may_be_local_only(const Judge& judge, TrackPair pair, Frame tick) {
    if (inputs_run_on(judge.tracks()[pair.a], tick).size() > 1) return false;
    const FrameRange before = ticks_before(judge, pair, tick);
    const Frame first = judge.tracks()[pair.a].summary().frames->first;
    return before.first > before.last ||
           std::ranges::none_of(judge.tracks()[pair.a].input_changes(before),
                                [&](const formats::InputChange& change) { return change.frame > first; });
}

}  // namespace

std::vector<InputMismatch> input_mismatches(const Judge& judge, TrackPair pair, Frame tick) {
    const auto a = confirmed_inputs(judge, pair.a, tick);
    const auto b = confirmed_inputs(judge, pair.b, tick);
    if (!a || !b || !judge.tracks()[pair.a].info().input_schema != !judge.tracks()[pair.b].info().input_schema)
        return {};
    std::set<Player> players;
    for (const Inputs* inputs : {&*a, &*b}) {
        for (const PlayerInput& input : *inputs) players.insert(input.player);
    }
    std::vector<InputMismatch> mismatches;
    for (const Player player : players) {
        const PlayerInput* x = input_of(*a, player);
        const PlayerInput* y = input_of(*b, player);
        const auto schema = [&](std::size_t track) { return schema_for(judge.tracks()[track], player); };
        if (!vouches_for(judge.tracks()[pair.a], x) || !vouches_for(judge.tracks()[pair.b], y)) continue;
        if (x && y && equal_data(schema(pair.a), x->data, schema(pair.b), y->data)) continue;
        mismatches.push_back(
            {player, x && y,
             fmt::format("{}: {} on {}, {} on {}", describe_player(player),
                         x ? describe(judge.tracks()[pair.a].info(), *x) : "absent", judge.tracks()[pair.a].name(),
                         y ? describe(judge.tracks()[pair.b].info(), *y) : "absent", judge.tracks()[pair.b].name())});
        if (x && y) mismatches.back().parts = differing_parts(schema(pair.a), x->data, schema(pair.b), y->data);
    }
    return mismatches;
}

// Inputs can begin to differ only where one of them changes.
std::optional<Frame> first_input_mismatch(const Judge& judge, TrackPair pair, FrameRange ticks,
                                          const Progress& progress) {
    if (ticks.first > ticks.last) return {};
    if (!input_mismatches(judge, pair, ticks.first).empty()) return ticks.first;
    const auto key_of = [](const formats::InputChange& change) {
        return std::tie(change.frame, change.player, change.data);
    };
    for (Frame first = ticks.first; first <= ticks.last; first += input_stretch) {
        formats::report_progress(progress, "Comparing inputs", fraction_of(ticks, first));
        const FrameRange stretch{first, std::min(ticks.last, first + input_stretch - 1)};
        std::vector<formats::InputChange> lone;
        std::ranges::set_symmetric_difference(judge.tracks()[pair.a].input_changes(stretch),
                                              judge.tracks()[pair.b].input_changes(stretch), std::back_inserter(lone),
                                              {}, key_of, key_of);
        for (const formats::InputChange& change : lone) {
            if (!input_mismatches(judge, pair, change.frame).empty()) return change.frame;
        }
    }
    return {};
}

std::string doubt_about(const Judge& judge, TrackPair pair, const InputMismatch& mismatch, Frame tick) {
    const FrameRange before = ticks_before(judge, pair, tick);
    std::int64_t harmless = 0;
    std::set<std::string> new_parts = mismatch.parts;
    for (Frame earlier = before.first; earlier <= before.last; ++earlier) {
        for (const InputMismatch& other : input_mismatches(judge, pair, earlier)) {
            if (other.player != mismatch.player && !has_log(judge, pair)) continue;
            ++harmless;
            for (const std::string& part : other.parts) new_parts.erase(part);
        }
    }
    if (has_log(judge, pair)) {
        if (harmless > 0) {
            return "They differed before too, while the states agreed, so each log may hold its own player's input "
                   "only.";
        }
        return may_be_local_only(judge, pair, tick)
                   ? "Each log has one input a frame, which may be its own player's only."
                   : "";
    }
    // A fault in the netcode may well do no harm for some ticks, and must not be excused by that.
    const std::int64_t half = std::max<std::int64_t>((before.last - before.first + 1) / 2, 1);
    const bool raw = !schema_for(judge.tracks()[pair.a], mismatch.player);
    if (!new_parts.empty() || harmless < (raw ? std::min(half, often) : std::max(half, often))) return {};
    return fmt::format(
        "They did so {} before while the states agreed, which suggests padding or a part that no tick has read.",
        counted(harmless, "time"));
}

bool has_log(const Judge& judge, TrackPair pair) {
    return is_log(judge.tracks()[pair.a]) || is_log(judge.tracks()[pair.b]);
}

bool has_inputs(const Tracks& tracks, TrackPair pair, Frame tick) {
    return !inputs_run_on(tracks[pair.a], tick).empty() || !inputs_run_on(tracks[pair.b], tick).empty();
}

bool ran_on_same_inputs(const Tracks& tracks, TrackPair pair, Frame tick) {
    const Inputs first = inputs_run_on(tracks[pair.a], tick);
    const Inputs second = inputs_run_on(tracks[pair.b], tick);
    return !first.empty() && std::ranges::equal(first, second, [&](const PlayerInput& x, const PlayerInput& y) {
        return x.player == y.player && vouches_for(tracks[pair.a], &x) &&
               equal_data(schema_for(tracks[pair.a], x.player), x.data, schema_for(tracks[pair.b], y.player), y.data);
    });
}

bool inputs_are_whole(const Judge& judge, TrackPair pair, Frame tick) {
    return !has_log(judge, pair) || (inputs_run_on(judge.tracks()[pair.a], tick).size() > 1 &&
                                     !first_input_mismatch(judge, pair, ticks_before(judge, pair, tick), {}));
}

}  // namespace forkpoint::analysis
