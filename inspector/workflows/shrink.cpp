#include "inspector/workflows/shrink.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/recording/pack.hpp"
#include "inspector/model/signature.hpp"
#include "inspector/workflows/cuts.hpp"
#include "inspector/workflows/verify.hpp"

namespace forkpoint::analysis {
namespace {

/// A result has every state for so many frames before its end.
constexpr Frame frames_with_states = 600;
/// Past the divergence. A match that is cut there keeps its signature.
constexpr Frame frames_a_diagnosis_reads = 250;
/// Where only a diagnosis tells a good cut from a bad one, each kind of cut gets so many in a round.
constexpr int diagnoses_of_a_careful_cut = 12;

/// Two runs of a scene are cheap and a diagnosis is dear. So a kind of cut goes on for as long as the runs part, and
/// only what is left is diagnosed. If that has drifted to another bug, the cut is made again with a diagnosis at each
/// step.
class Shrinker {
public:
    Shrinker(const Games& games, const ShrinkOptions& options, Shrunk& result)
        : games_(games),
          options_(options),
          rules_{.diff = options.compare.diff, .progress = options.compare.progress},
          result_(result) {}

    /// False if not even the whole scene has the signature.
    bool run(Scene scene) {
        scene.bad.detours = detours_of(scene.bad, scene.playbook);
        scene.bad.schedule.reset();
        scene.bad.deepest_rollback = 0;
        const std::optional<Frame> frame = parting_in(scene);
        if (!frame) return false;
        Specimen best{std::move(scene), *frame};
        if (!cut(best, &Cutter::cut_the_end) && !confirm(best.scene)) return false;
        constexpr std::array kinds{&Cutter::cut_rollbacks, &Cutter::cut_the_end, &Cutter::cut_ticks,
                                   &Cutter::cut_the_start, &Cutter::cut_input_changes};
        // Until each kind has had a turn since the last cut.
        for (std::size_t turn = 0, idle = 0; idle < kinds.size(); ++turn)
            idle = cut(best, kinds[turn % kinds.size()]) ? 0 : idle + 1;
        return true;
    }

private:
    /// A game may well crash on a match that was never played.
    template <class Job>
    auto unless_it_fails(const Job& job) -> decltype(job()) {
        try {
            return job();
        } catch (const formats::Error& error) {
            if (error.code() == Code::cancelled) throw;
        }
        return {};
    }

    Tracks results_of(const Scene& scene, Stage& stage, FrameRange detail) {
        if (example_) stage.learn_from(*example_);
        Tracks results = perform(scene, stage, detail);
        if (example_) return results;
        example_ = results.front();
        return results_of(scene, stage, detail);
    }

    std::optional<Frame> parting_in(const Scene& scene) {
        return unless_it_fails([&]() -> std::optional<Frame> {
            Stage stage(games_, rules_);
            const Tracks results = results_of(scene, stage, {scene.playbook.first, scene.playbook.first});
            const Comparison comparison = stage.compare(results[0], results[1]);
            return comparison.diverged ? std::optional(parting_frame(comparison)) : std::nullopt;
        });
    }

    std::optional<StoredState> state_at(const Scene& scene, Frame frame) {
        return unless_it_fails([&]() -> std::optional<StoredState> {
            Stage stage(games_, rules_);
            GameRun run = stage.cast(scene.playbook.until(frame), scene.good);
            run.detail = FrameRange{frame, frame};
            const Track result = stage.result_of(run);
            return result.info().loadable ? stored_state(result, frame) : std::nullopt;
        });
    }

    /// Records the scene and diagnoses that recording. If it has the signature, it is the new result.
    bool confirm(const Scene& scene) {
        const formats::TemporaryFolder folder;
        const std::filesystem::path file = folder.path() / "shrunk.fprec";
        Tracks tracks;
        const std::string headline = unless_it_fails([&] {
            Stage stage(games_, rules_);
            const Frame last = scene.playbook.last();
            const Frame first = std::max(last - frames_with_states, scene.playbook.first);
            write_match(scene, results_of(scene, stage, {first, last}), file);
            tracks = formats::open_recording(file);
            const Diagnosis diagnosis = diagnose(tracks, games_of(scene, games_), rules_);
            return signature_of(diagnosis) == result_.signature ? diagnosis.headline : "";
        });
        if (headline.empty()) return false;
        options_.keep(file);
        result_.headline = headline;
        result_.after = size_of(tracks);
        return true;
    }

    bool cut(Specimen& best, bool (Cutter::*kind)(Specimen&) const) {
        Cutter cutter{[this](const Scene& scene) { return parting_in(scene); },
                      [this](const Scene& scene, Frame frame) { return state_at(scene, frame); }};
        Specimen smaller = best;
        if (!(cutter.*kind)(smaller)) return false;
        if (confirm(smaller.scene)) {
            best = std::move(smaller);
            return true;
        }
        int diagnoses = 0;
        cutter.shows_the_bug = [&](const Scene& scene) {
            const std::optional<Frame> frame =
                diagnoses < diagnoses_of_a_careful_cut ? parting_in(scene) : std::nullopt;
            diagnoses += frame ? 1 : 0;
            return frame && confirm(scene) ? frame : std::nullopt;
        };
        return (cutter.*kind)(best);
    }

    const Games& games_;
    const ShrinkOptions& options_;
    CompareOptions rules_;
    Shrunk& result_;
    /// Any result of this game.
    std::optional<Track> example_;
};

/// The recordings themselves, up to so many frames after the divergence.
void keep_the_beginning(const Tracks& tracks, const Comparison& comparison, Frame margin, const Games& games,
                        const ShrinkOptions& options, Shrunk& result) {
    const Frame frame = std::max(parting_frame(comparison), comparison.fields_frame.value_or(0));
    std::vector<FrameRange> detail{{std::max<Frame>(frame - frames_with_states, 0), frame + margin}};
    if (comparison.from > 0) detail.push_back({comparison.from, comparison.from});
    const formats::TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "beginning.fprec";
    formats::pack(tracks, file, {.detail = detail, .last = frame + margin}, options.compare.progress);
    Tracks kept = formats::open_recording(file);
    if (margin < frames_a_diagnosis_reads && signature_of(diagnose(kept, games, options.compare)) != result.signature)
        return;
    options.keep(file);
    result.headline = comparison.headline;
    result.after = size_of(kept);
}

void search(const Tracks& tracks, const Games& games, const ShrinkOptions& options, Shrunk& result) {
    Tracks diagnosed = tracks;
    const Diagnosis diagnosis = diagnose(diagnosed, games, options.compare);
    const std::optional<Proof>& proof = diagnosis.proof;
    const bool has_runs = diagnosis.diverged && proof && proof->bad;
    if (diagnosis.diverged) {
        result.signature = signature_of(diagnosis);
        keep_the_beginning(tracks, diagnosis, frames_a_diagnosis_reads, games, options, result);
    }
    if (has_runs && Shrinker(games, options, result).run(scene_of(*proof, diagnosed))) return;
    // The match may be healthy, or this build may not be the one that went wrong in it.
    Verification verification;
    if (!has_runs && diagnosis.verdict.cause == Cause::undetermined)
        verification = verify(tracks, games, {options.compare});
    if (!verification.failure || verification.failure->tracks.empty()) {
        if (!diagnosis.diverged) {
            throw formats::Error(
                Code::not_found,
                verification.failure
                    ? "the game crashes in a check, and only a desync can be shrunk; see `forkpoint verify`"
                    : "there is nothing to shrink: the match has no desync, and the build passes every check");
        }
        result.warnings.emplace_back(
            "No two runs of this build part as the peers did, so only the frames after the desync were cut, and "
            "`forkpoint verify` may pass the result.");
        return keep_the_beginning(tracks, diagnosis, 0, games, options, result);
    }
    Failure& failure = *verification.failure;
    const formats::TemporaryFolder folder;
    formats::pack(failure.tracks, folder.path() / "failure.fprec");
    options.keep(folder.path() / "failure.fprec");
    result.signature = signature_of(failure.diagnosis);
    result.headline = failure.diagnosis.headline;
    result.after = size_of(failure.tracks);
    result.warnings.push_back(
        fmt::format("{}, so this is what the build's failure of the check {} shrinks to.",
                    diagnosis.diverged ? "This build does not give the recorded desync" : "The match has no desync",
                    failure.check));
    Shrinker(games, options, result).run(std::move(failure.scene));
}

}  // namespace

MatchSize size_of(const Tracks& tracks) {
    MatchSize size;
    for (const Track& track : tracks) {
        const std::optional<FrameRange>& frames = track.summary().frames;
        if (!is_played(track) || !frames) continue;
        size.rollbacks += track.summary().rollbacks;
        if (frames->last - frames->first <= size.frames) continue;
        size.frames = frames->last - frames->first;
        size.input_changes = std::ssize(track.input_changes({frames->first + 1, frames->last - 1}));
    }
    return size;
}

Shrunk shrink(const Tracks& tracks, const Games& games, const ShrinkOptions& options) {
    Shrunk result{.before = size_of(tracks)};
    try {
        search(tracks, games, options, result);
    } catch (const formats::Error& error) {
        if (error.code() != Code::cancelled || result.headline.empty()) throw;
        result.stopped = true;
    }
    return result;
}

}  // namespace forkpoint::analysis
