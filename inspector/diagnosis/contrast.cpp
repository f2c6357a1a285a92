#include "inspector/diagnosis/contrast.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

using TwoPhrases = std::pair<std::string, std::string>;

/// For one of formats::float_modes.
std::string in_float_mode(std::string_view mode) {
    const std::string_view direction = mode.substr(0, mode.find('-'));
    return fmt::format("when rounding {}{}{}",
                       direction == "zero"      ? "toward "
                       : direction == "nearest" ? "to "
                                                : "",
                       direction, direction == mode ? "" : " with denormals flushed");
}

TwoPhrases by_mechanism(Mechanism mechanism, const Variation& bad) {
    switch (mechanism) {
        case Mechanism::uninitialised_memory: return {"with one filling of unset memory", "with another"};
        case Mechanism::address_dependent: return {"with one layout of the heap", "with another"};
        case Mechanism::clock_dependent: return {"with one clock", "with another"};
        case Mechanism::thread_dependent: return {"with one set-up of threads", "with another"};
        case Mechanism::float_mode: return {"in the game's usual mode", in_float_mode(bad.float_mode)};
        case Mechanism::none: break;
    }
    return {"in one run", "in another"};
}

TwoPhrases by_mode(const Proof& proof, const std::string& track) {
    const std::string good = proof.good.variation.mode == ReplayMode::cold ? "with no rollback" : "on a straight run";
    switch (proof.bad->variation.mode) {
        case ReplayMode::guessed: return {"on confirmed inputs", fmt::format("on {}'s guesses", track)};
        case ReplayMode::cold: return {"on a veteran", "on a joiner"};
        default: break;
    }
    if (!proof.rollback) return {good, fmt::format("after {}'s rollbacks", track)};
    return {good, fmt::format("after {}'s rollback from {}", track, proof.rollback->from)};
}

std::string in_seat(const GameRun& run, const Tracks& tracks) {
    if (!run.variation.seat) return fmt::format("in {}'s seat", tracks[run.track].name());
    const auto sitter = std::ranges::find_if(tracks, [&](const Track& track) {
        return track.info().origin != detail::Origin::replay && track.info().local_players == run.variation.seat;
    });
    if (sitter != tracks.end()) return fmt::format("in {}'s seat", sitter->name());
    return run.variation.seat->empty() ? "in no seat"
                                       : fmt::format("in {}'s seat", describe_player(run.variation.seat->front()));
}

TwoPhrases phrases_for(const Proof& proof, const Tracks& tracks) {
    if (!proof.bad) return {"in a replay", ""};
    const Variation& good = proof.good.variation;
    const Variation& bad = proof.bad->variation;
    const std::string& track = tracks[proof.good.track].name();
    if (proof.mechanism != Mechanism::none) return by_mechanism(proof.mechanism, bad);
    if (good.mode != bad.mode) return by_mode(proof, tracks[proof.bad->track].name());
    if (good.seat != bad.seat) return {in_seat(proof.good, tracks), in_seat(*proof.bad, tracks)};
    if (proof.good.command != proof.bad->command) return {fmt::format("in {}'s build", track), "in the other"};
    if (good.options_of != bad.options_of)
        return {fmt::format("with {}'s options", track), fmt::format("with {}'s", bad.options_of)};
    return by_mechanism(Mechanism::none, bad);
}

}  // namespace

Contrast contrast_of(const Proof& proof, const Tracks& tracks) {
    auto [good, bad] = phrases_for(proof, tracks);
    return {proof.tick, std::move(good), std::move(bad)};
}

}  // namespace forkpoint::analysis
