#include "inspector/workflows/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/states.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

/// How much of the match is kept around the state at which two runs part.
constexpr Frame frames_kept_before = 64;
constexpr Frame frames_kept_after = 120;

/// The runs again, with their states. What goes by chance may not part twice, and the first results then stand.
Tracks results_in_detail(Breach& breach, Stage& stage) {
    const Frame frame = *breach.frame;
    Scene shorter = breach.scene;
    shorter.playbook = shorter.playbook.until(frame + frames_kept_after);
    try {
        Tracks results = perform(shorter, stage,
                                 FrameRange{std::max<Frame>(frame - frames_kept_before, 0),
                                            breach.scene.playbook.last() + frames_kept_after});
        if (stage.compare(results[0], results[1]).diverged) {
            breach.scene = std::move(shorter);
            return results;
        }
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
    }
    return std::move(breach.results);
}

Tracks write_and_open(const std::filesystem::path& kept,
                      const std::function<void(const std::filesystem::path&)>& write) {
    if (kept.empty()) {
        const auto folder = std::make_shared<formats::TemporaryFolder>();
        write(folder->path() / "runs.fprec");
        return formats::open_recording(folder->path() / "runs.fprec", formats::StandIn{"runs.fprec", folder});
    }
    formats::OutputFile out(kept, {}, false);
    out.fill([&] { write(out.temporary()); });
    out.publish();
    return formats::open_recording(kept);
}

void diagnose_breach(Failure& failure, const Tracks& results, const Games& games, const CompareOptions& options) {
    failure.tracks = write_and_open(failure.file, [&](const auto& file) { write_match(failure.scene, results, file); });
    failure.diagnosis = diagnose(failure.tracks, games_of(failure.scene, games), options);
    if (!failure.file.empty()) return;
    // The commands would name a file that is gone.
    Verdict& verdict = failure.diagnosis.verdict;
    for (Experiment& experiment : verdict.experiments) experiment.command.clear();
    verdict.next_step = "Add -o DIR to keep these two runs as a recording, for the inspector and the debugger.";
    verdict.wants_game = false;
}

void tell_of_crash(Failure& failure, const Check& check, const Games& games, Stage& stage) {
    Diagnosis& diagnosis = failure.diagnosis;
    diagnosis.diverged = true;
    diagnosis.headline = check.text;
    diagnosis.verdict.note("game-fails", check.text);
    diagnosis.verdict.next_step = "Add -o DIR to keep that run, with the command that repeats it.";
    if (failure.file.empty()) return;
    const Scene& scene = failure.scene;
    Playbook playbook = scene.playbook;
    if (const std::optional<Frame> joining = scene.bad.joins_at) {
        GameRun veteran = stage.cast(playbook.until(*joining), scene.good);
        veteran.detail = FrameRange{*joining, *joining};
        playbook = playbook.joined_at(*joining, stored_state(stage.result_of(veteran), *joining).value());
    }
    GameRun run{.command = scene.bad.command, .time_limit = games.time_limit, .variation = scene.bad.variation};
    const Tracks script = write_and_open(failure.file, [&](const auto& file) {
        run.variation.mode = write_script(playbook, scene.bad, detail::Origin::own, file);
    });
    diagnosis.verdict.next_step = "This makes that run again: " + replay_command_line(script, run, {});
}

/// The first frame at which the build leaves the track. Throws formats::Error if the two cannot be compared.
std::optional<Frame> first_miss(const Tracks& tracks, std::size_t index, const Games& games, const CheckedMatch& match,
                                const CompareOptions& options) {
    const Track& track = tracks[index];
    const auto miss_of = [&](const Track& replay) -> std::optional<Frame> {
        const Comparison comparison =
            compare({track, replay}, {.diff = options.diff, .fallout_frames = 0, .progress = options.progress});
        if (comparison.first_diverging_frame || comparison.unchecked_frames == 0)
            return comparison.first_diverging_frame;
        throw formats::Error(Code::not_found, fmt::format("{} lacks the states to compare by name", track.name()));
    };
    const auto played = match.as_played.find(track.name());
    const bool by_hash = played != match.as_played.end() && share_schema(track, played->second);
    if (by_hash && !miss_of(played->second)) return {};
    // The checks' runs differ from the match where a guess stood or a state was adopted.
    GameRun run{index, games.command_for(track), games.time_limit, {.mode = ReplayMode::as_played}};
    if (by_hash && played->second.info().light) run.detail = FrameRange{};
    try {
        return miss_of(run_game(tracks, run, launch_plain, options.progress));
    } catch (const formats::Error& error) {
        if (error.code() != Code::not_found) throw;
    }
    run.variation.mode = ReplayMode::guessed;
    return miss_of(run_game(tracks, run, launch_plain, options.progress));
}

void check_reproduction(Verification& result, const Tracks& tracks, const Games& games, const CheckedMatch& match,
                        const CompareOptions& options) {
    result.reproduces = true;
    result.reproduction = "The build gives the recorded states.";
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        const Track& track = tracks[index];
        if (!is_played(track) || track.info().origin == detail::Origin::relayed || games.command_for(track).empty())
            continue;
        try {
            const std::optional<Frame> miss = first_miss(tracks, index, games, match, options);
            if (!miss) continue;
            result.reproduces = false;
            result.reproduction =
                fmt::format("The build leaves {}'s recorded states at frame {}.", track.name(), *miss);
            return;
        } catch (const formats::Error& error) {
            if (error.code() == Code::cancelled) throw;
            result.reproduces.reset();
            result.reproduction =
                fmt::format("Whether the build gives the recorded states is not known: {}.", error.what());
        }
    }
}

/// A pass says nothing of a fault that no replay runs into.
std::string doubt_about_a_pass(const Tracks& tracks, const CheckedMatch& match, const CompareOptions& options) {
    Comparison recorded;
    try {
        recorded = compare(tracks, {.diff = options.diff, .fallout_frames = 0, .progress = options.progress});
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
    }
    if (!recorded.diverged) return {};
    const std::string desync = fmt::format("The recordings desync at frame {}", parting_frame(recorded));
    if (recorded.verdict.cause != Cause::undetermined) {
        return fmt::format("{} because {}. A replay may never run that code, so only new matches can prove such a fix.",
                           desync, meaning_of(recorded.verdict));
    }
    const auto is_this_build = [&](const Track& track) {
        const detail::TrackInfo& info = track.info();
        return !info.setup.build_id.empty() && info.setup.build_id == match.build.setup.build_id &&
               std::ranges::all_of(match.build.environment, [&](const auto& entry) {
                   const auto recorded_entry = info.environment.find(entry.first);
                   return !entry.first.starts_with("build_id.") || recorded_entry == info.environment.end() ||
                          recorded_entry->second == entry.second;
               });
    };
    if (std::ranges::none_of(tracks, is_this_build)) return {};
    return desync +
           ", and this very program made them. Unless its data or its options have changed, no check runs into that "
           "fault, and the pass proves no fix.";
}

}  // namespace

CheckOutcome Verification::outcome() const {
    for (const CheckOutcome worst : {CheckOutcome::failed, CheckOutcome::trouble, CheckOutcome::passed}) {
        if (std::ranges::count(checks, worst, &Check::outcome) != 0) return worst;
    }
    return CheckOutcome::trouble;
}

std::string Verification::sentence() const {
    std::vector<std::string> names;
    for (const Check& check : checks) {
        if (check.outcome == outcome()) names.emplace_back(check.name);
    }
    if (outcome() == CheckOutcome::failed) return fmt::format("The build disagrees with itself, in {}.", listed(names));
    if (outcome() == CheckOutcome::trouble) {
        return names.empty() ? "No check was run."
                             : fmt::format("No check failed, but {} could not be run.", listed(names));
    }
    return fmt::format("The build agrees with itself in {}, over {}.", counted(std::ssize(names), "check"),
                       describe_frames(std::span(&frames, 1)));
}

Verification verify(const Tracks& tracks, const Games& games, const VerifyOptions& options) {
    Stage stage(games, options.compare);
    CheckedMatch match = run_checks(tracks, games, stage, options.skipped);
    Verification result{.checks = match.checks, .frames = match.frames, .warnings = match.warnings};
    check_reproduction(result, tracks, games, match, options.compare);
    if (!match.breach) {
        if (std::string doubt = doubt_about_a_pass(tracks, match, options.compare); !doubt.empty())
            result.warnings.push_back(std::move(doubt));
        return result;
    }
    Breach& breach = *match.breach;
    const Tracks results = breach.frame ? results_in_detail(breach, stage) : Tracks();
    Failure& failure = result.failure.emplace(Failure{breach.check, std::move(breach.scene)});
    if (options.place_for) failure.file = options.place_for(failure.check);
    if (results.empty()) {
        tell_of_crash(failure, *std::ranges::find(result.checks, failure.check, &Check::name), games, stage);
    } else {
        diagnose_breach(failure, results, games, {.diff = options.compare.diff, .progress = options.compare.progress});
    }
    return result;
}

}  // namespace forkpoint::analysis
