#include "inspector/diagnosis/discarded.hpp"

#include <fmt/format.h>

#include "formats/recording/writer.hpp"
#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {
namespace {

std::uint64_t order_of_pass(const Track& track, Frame tick, std::size_t pass) {
    const detail::FrameRecord record = track.read(tick, steps_only).value_or(detail::FrameRecord());
    for (const detail::Step& step : record.steps) {
        if (step.kind == detail::StepKind::pass && pass-- == 0) return step.order;
    }
    throw formats::Error(Code::not_found, fmt::format("{} has no such pass of tick {}", track.name(), tick));
}

/// Writes the track as if the match had ended with that step, and its guesses had been right. Any build replays that.
/// Returns the last state that is also the track's own.
Frame write_until_step(const Track& track, Frame tick, std::uint64_t order, const std::filesystem::path& file,
                       const Progress& progress) {
    formats::Writer writer(file);
    const formats::Writer::TrackHandle copy = writer.add_track(track.info());
    std::optional<Frame> last_true;
    const Frame first = track.summary().frames.value_or(FrameRange{}).first;
    const Frame furthest = tick + 1 + std::max<Frame>(track.summary().longest_rollback, track.info().prediction_window);
    for (const FrameRange extent : track.extents()) {
        formats::report_progress(progress, "reading the schedule", fraction_of({first, furthest}, extent.first));
        for (const detail::FrameHead& head : track.heads({extent.first, std::min(extent.last, furthest)})) {
            const bool is_loaded = !last_true && (head.adoption != detail::Adoption::none || head.frame == first);
            std::optional<detail::FrameRecord> frame = track.read(head.frame, {is_loaded, true, false});
            if (!frame) continue;
            if (last_true) frame->head = {.frame = head.frame, .final = head.frame <= tick + 1};
            const detail::Step* last = frame->last_pass();
            if (!last_true && last && (last->order > order || head.frame == tick)) last_true = head.frame;
            std::erase_if(frame->steps, [&](const detail::Step& step) { return step.order > order; });
            if (last_true) frame->inputs.reset();
            if (last_true && head.frame <= tick && frame->last_pass()) frame->inputs = frame->last_pass()->inputs;
            writer.append(copy, std::move(*frame));
        }
        if (extent.last >= furthest) break;
    }
    writer.finish();
    return last_true.value_or(tick);
}

}  // namespace

Track replay_to_discarded_pass(const Track& track, const Games& games, Frame tick, std::size_t pass,
                               const Progress& progress) {
    const formats::TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "moment.fprec";
    const Frame last_true = write_until_step(track, tick, order_of_pass(track, tick, pass), file, progress);
    Tracks moment = formats::open_recording(file);
    moment.at(0).rename(track.name());
    const GameRun run{0,
                      games.command_for(track),
                      games.time_limit,
                      {.mode = ReplayMode::as_played},
                      FrameRange{last_true, tick + 1}};
    Track replay = run_game(moment, run, launch_plain, progress);

    const Comparison against = compare({moment[0], replay}, {.fallout_frames = 0, .progress = progress});
    if (against.first_diverging_frame) {
        throw formats::Error(Code::refused,
                             fmt::format("The replay leaves {} at frame {}, so it cannot tell what that pass made.",
                                         track.name(), *against.first_diverging_frame));
    }
    return replay;
}

}  // namespace forkpoint::analysis
