#include "inspector/diagnosis/writes.hpp"

#include <fmt/format.h>

#include "inspector/diagnosis/blaming.hpp"
#include "inspector/model/blame_words.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/run/api_names.hpp"
#include "inspector/run/other_platforms.hpp"

namespace forkpoint::analysis {
namespace {

/// The first mode that gives the track's own state, or else the first that could be run.
Trial faithful_replay(const Tracks& tracks, std::size_t track, Frame frame, Lab& lab) {
    GameRun run = lab.plan(track);
    if (run.command.empty()) {
        throw formats::Error(Code::invalid_argument,
                             fmt::format("no game is named for {0}; add --game {0}=COMMAND", tracks[track].name()));
    }
    run.variation.until = frame;
    if (lab.judges_by_hash()) run.detail = FrameRange{frame - 1, frame};
    std::optional<Trial> first;
    for (const ReplayMode mode : {ReplayMode::straight, ReplayMode::as_played, ReplayMode::cold}) {
        run.variation.mode = mode;
        Trial trial = lab.probe(run);
        if (trial.reproduces(frame)) return trial;
        const Code failure = trial.outcome.failure.code();
        if (!first || (!first->replay && trial.replay)) first = std::move(trial);
        if (!first->replay && failure != Code::not_found) break;
    }
    if (!first->replay) throw formats::Error(first->outcome.failure.code(), first->outcome.failure.message());
    return std::move(*first);
}

/// As text, and whether it is a single value.
std::optional<std::pair<std::string, bool>> field_in(const Track& replay, Frame frame, const std::string& path,
                                                     const detail::DiffOptions& rules) {
    const std::optional<detail::FrameRecord> record = replay.read(frame);
    if (!record || !record->state || !replay.info().state_schema) return {};
    const Result<detail::Value> root = detail::Value::open(*replay.info().state_schema, *record->state);
    const detail::Value value = root ? detail::find_path(*root, path, rules) : detail::Value();
    if (!value) return {};
    return {{value.text(), value.number().has_value()}};
}

}  // namespace

FieldWrites find_writes(const Tracks& tracks, std::size_t track, const Games& games, Frame frame,
                        const std::string& path, const CompareOptions& options) {
    const Track& own = tracks.at(track);
    const std::optional<FrameRange> frames = own.summary().frames;
    if (!frames || frame <= frames->first || frame > frames->last) {
        throw formats::Error(Code::invalid_argument,
                             frames ? fmt::format("no tick of {} made state {}; choose one from {} to {}", own.name(),
                                                  frame, frames->first + 1, frames->last)
                                    : fmt::format("{} has no final frame", own.name()));
    }
    for (const detail::FrameHead& head : own.heads({frame, frame})) {
        if (head.adoption == detail::Adoption::none) continue;
        throw formats::Error(Code::invalid_argument, fmt::format("no tick of {} made state {}: it was adopted from "
                                                                 "another peer",
                                                                 own.name(), frame));
    }
    Lab lab(tracks, games, options);
    const Trial trial = faithful_replay(tracks, track, frame, lab);
    lab.rest();
    if (!api_names(trial.replay->info()).is_native)
        throw formats::Error(Code::unsupported, std::string(why_not_traced));
    if (const std::string obstacle = why_out_of_reach(trial.replay->info()); !obstacle.empty())
        throw formats::Error(Code::unsupported, "the game cannot be traced, as " + obstacle);
    const auto after = field_in(*trial.replay, frame, path, options.diff);
    if (!after) {
        throw formats::Error(Code::not_found, fmt::format("state {} has no field {}; `forkpoint show` lists those that "
                                                          "it has",
                                                          frame, path));
    }
    if (!after->second) {
        throw formats::Error(
            Code::invalid_argument,
            fmt::format("{} is {}, not a single number; name a member or an element of it", path, after->first));
    }
    FieldWrites result{.after = after->first, .mode = std::string(mode_name(trial.run.variation.mode))};
    if (const auto before = field_in(*trial.replay, frame - 1, path, options.diff)) result.before = before->first;
    if (!trial.reproduces(frame)) {
        result.warnings.push_back(fmt::format(
            "No replay gives {}'s own state {}. These are the writes of a {} replay, which leaves it at frame {}.",
            own.name(), frame, result.mode, *trial.outcome.miss));
    }
    result.writes = blame::writes_to({.tick = frame - 1,
                                      .good = side_of(tracks, trial, frame - 1, trial.reproduces(frame)),
                                      .schema = trial.replay->info().state_schema,
                                      .rules = options.diff,
                                      .time_limit = games.time_limit,
                                      .progress = options.progress},
                                     path);
    return result;
}

Frame last_resync_before(const Tracks& tracks, Frame frame) {
    Frame last = 0;
    for (const Track& track : tracks) {
        for (const FrameRange extent : track.extents()) {
            if (extent.first >= frame) break;
            for (const detail::FrameHead& head : track.heads({extent.first, std::min(extent.last, frame - 1)})) {
                if (head.adoption == detail::Adoption::resync) last = std::max(last, head.frame);
            }
        }
    }
    return last;
}

std::string describe(const FieldWrites& found, const std::string& track, Frame frame, const std::string& path) {
    constexpr std::size_t longest_value_shown = 60;
    const std::string after = abridged(found.after, longest_value_shown);
    const std::string before = abridged(found.before.value_or(""), longest_value_shown);
    const std::string tick = fmt::format("On {}, tick {}", track, frame - 1);
    const bool same = found.before == found.after;
    const std::string change = !found.before ? fmt::format("{} makes {}, with {}", tick, path, after)
                               : same        ? fmt::format("{} leaves {} at {}", tick, path, after)
                                             : fmt::format("{} takes {} from {} to {}", tick, path, before, after);
    if (found.writes.empty()) return change + (same ? ", and does not write it." : ", but no write to it was seen.");
    const Location& last = found.writes.back().location;
    const std::string advice = advice_on_debug_information(last);
    return fmt::format("{}. It is written {} at {}.{}{}", change,
                       found.writes.size() == 1   ? "once,"
                       : found.writes.size() == 2 ? "twice, last"
                                                  : fmt::format("{} times, last", found.writes.size()),
                       describe_with_function(last), advice.empty() ? "" : " ", advice);
}

}  // namespace forkpoint::analysis
