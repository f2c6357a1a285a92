#include "inspector/analysis/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inspector/analysis/wording.hpp"

namespace forkpoint::analysis {
namespace {

using detail::Inputs;
using detail::Origin;
using detail::PlayerInput;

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
bool vouches_for(const Judge& judge, std::size_t track, const PlayerInput* input) {
    const detail::SchemaPtr& schema = judge.tracks()[track].info().input_schema;
    if (judge.tracks()[track].info().origin != Origin::imported || !schema ||
        schema->type(schema->root()).kind != detail::Kind::json)
        return true;
    return input != nullptr && !formats::is_unknown_input(*input);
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
        const auto schema = [&](std::size_t track) {
            return player == detail::shared_input ? nullptr : judge.tracks()[track].info().input_schema;
        };
        if (!vouches_for(judge, pair.a, x) || !vouches_for(judge, pair.b, y)) continue;
        if (x && y && equal_data(schema(pair.a), x->data, schema(pair.b), y->data)) continue;
        mismatches.push_back(
            {player, x && y,
             fmt::format("{}: {} on {}, {} on {}", describe_player(player),
                         x ? describe(judge.tracks()[pair.a].info(), *x) : "absent", judge.tracks()[pair.a].name(),
                         y ? describe(judge.tracks()[pair.b].info(), *y) : "absent", judge.tracks()[pair.b].name())});
    }
    return mismatches;
}

bool always_differed(const Judge& judge, TrackPair pair, Player player, Frame tick) {
    const Frame first =
        std::max(judge.tracks()[pair.a].summary().frames->first, judge.tracks()[pair.b].summary().frames->first);
    constexpr Frame probes = 16;
    if (tick - first < 2 * probes) return false;
    // The probes stop short of the neutral inputs of the initial delay.
    for (Frame probe = 1; probe <= probes; ++probe) {
        const auto earlier = input_mismatches(judge, pair, tick - 1 - (tick - first) / (probes + 4) * (probe - 1));
        if (std::ranges::count(earlier, player, &InputMismatch::player) == 0) return false;
    }
    return true;
}

}  // namespace forkpoint::analysis
