#include <fmt/format.h>

#include <algorithm>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/recording/writer.hpp"
#include "inspector/diagnosis/checkpoints.hpp"
#include "inspector/diagnosis/diagnosis.hpp"

namespace forkpoint::analysis {
namespace {

/// The game drew the id from the library's random numbers, and two replays with one id would be read as one track.
void copy_with_new_id(const Track& replay, const std::filesystem::path& file) {
    detail::TrackInfo info = replay.info();
    info.id = detail::new_track_id();
    formats::Writer writer(file);
    const formats::Writer::TrackHandle copy = writer.add_track(info);
    for (const FrameRange extent : replay.extents()) {
        for (Frame frame = extent.first; frame <= extent.last; ++frame) {
            if (std::optional<detail::FrameRecord> record = replay.read(frame)) writer.append(copy, std::move(*record));
        }
    }
    writer.finish();
}

}  // namespace

ReplayResult replay(const Tracks& tracks, std::size_t track, const Games& games, const Variation& variation,
                    const ReplayOptions& options) {
    const Track& original = tracks.at(track);
    const GameRun run{track, games.command_for(original), games.time_limit, variation};
    if (run.command.empty()) {
        throw formats::Error(Code::invalid_argument,
                             fmt::format("no game is named for {0}; add --game {0}=COMMAND", original.name()));
    }
    std::optional<formats::OutputFile> kept;
    if (!options.out.empty()) {
        std::vector<std::filesystem::path> inputs(tracks.size());
        std::ranges::transform(tracks, inputs.begin(), &Track::source);
        kept.emplace(options.out, inputs, options.overwrite);
    }
    Track result = run_game(tracks, run, variation.break_at ? launch_in_terminal : launch_plain, options.progress,
                            options.out.empty() ? "replay" : options.out);
    if (kept) {
        std::error_code error;
        if (variation.is_preloaded()) {
            kept->fill([&] { copy_with_new_id(result, kept->temporary()); });
        } else {
            std::filesystem::copy_file(result.recording(), kept->temporary(), error);
        }
        if (error) throw formats::Error(Code::io, formats::path_text(options.out) + ": " + error.message());
        kept->publish();
    }
    const Tracks pair{original, result};
    Comparison comparison =
        compare(pair, {.diff = options.diff, .progress = options.progress, .from = variation.from.value_or(0)});
    set_aside_unshared_checkpoints(pair, comparison);
    if (comparison.diverged && comparison.verdict.cause == Cause::undetermined) {
        comparison.verdict.next_step =
            "If the game has not changed since the recording was made, `forkpoint diff` "
            "with the same file and --game runs the experiments that name the cause.";
        comparison.verdict.wants_game = true;
    }
    return {std::move(result), std::move(comparison)};
}

}  // namespace forkpoint::analysis
