#include "inspector/diagnosis/fill_in.hpp"

#include <algorithm>

#include "formats/base/output_file.hpp"
#include "formats/recording/writer.hpp"

namespace forkpoint::analysis {
namespace {

bool lacks_detail(const Track& track, FrameRange wanted) {
    const auto overlaps = [&](const formats::Gap& gap) {
        return gap.states_only && gap.frames.first <= wanted.last && gap.frames.last >= wanted.first;
    };
    if (!track.is_sparse() && std::ranges::none_of(track.gaps(), overlaps)) return false;
    return std::ranges::none_of(track.state_ranges(), [&](const FrameRange& stored) {
        return stored.contains(wanted.first) && stored.contains(wanted.last);
    });
}

/// A replay also covers the track's gaps and the time before it, where nothing vouches for it. So the track is given
/// a copy of just the frames that it can check.
std::optional<FrameRange> take_matching_frames(Track& track, const Track& replay, FrameRange wanted) {
    const auto matches = [&](Frame frame) {
        const std::vector<detail::FrameHead> ours = track.heads({frame, frame});
        const std::vector<detail::FrameHead> theirs = replay.heads({frame, frame});
        return !ours.empty() && !theirs.empty() && ours[0].hash && ours[0].hash == theirs[0].hash;
    };
    const auto folder = std::make_shared<formats::TemporaryFolder>();
    const std::filesystem::path file = folder->path() / "matching.fprec";
    std::optional<FrameRange> taken;
    formats::Writer writer(file);
    const formats::Writer::TrackHandle copy = writer.add_track(replay.info());
    for (Frame frame = wanted.first; frame <= wanted.last; ++frame) {
        std::optional<detail::FrameRecord> record = matches(frame) ? replay.read(frame) : std::nullopt;
        if (!record) continue;
        // A tick's records are vouched for by the state after it, and a schedule is lent only where there is one.
        const auto own = track.read(frame, {.state = false, .steps = true, .records = false});
        if (!own) continue;
        // The replay must not settle what the track only guessed.
        record->head.final = own->head.final;
        if (!own->inputs) record->inputs.reset();
        if (!matches(frame + 1) || !own->last_pass()) {
            record = {.head = record->head, .state = std::move(record->state), .unmapped = std::move(record->unmapped)};
        }
        writer.append(copy, std::move(*record));
        taken = FrameRange{taken ? taken->first : frame, frame};
    }
    writer.finish();
    if (taken) track.fill_from(formats::open_recording(file, formats::StandIn{track.source(), folder}).at(0));
    return taken;
}

/// The runs that may give what the track lacks, the likeliest first. As-played is true to more faults than guessed,
/// but needs the whole schedule.
std::vector<GameRun> plan_filling(const Tracks& tracks, std::size_t index, std::optional<FrameRange> frames,
                                  const Lab& lab) {
    const Track& track = tracks[index];
    GameRun run = lab.plan(index);
    if (run.command.empty() || !track.summary().frames || track.info().origin == detail::Origin::replay) return {};
    const FrameRange held{track.summary().frames->first, track.summary().last_recorded};
    const FrameRange wanted{std::max(held.first, frames.value_or(held).first),
                            std::min(held.last, frames.value_or(held).last)};
    if (wanted.first > wanted.last || !lacks_detail(track, wanted)) return {};
    run.detail = wanted;
    run.variation.until = std::min(wanted.last + 1, held.last);
    run.variation.mode = ReplayMode::as_played;
    std::vector<GameRun> runs;
    if (const std::optional<GameRun> shorter = with_recent_schedule(run, wanted.first)) runs.push_back(*shorter);
    runs.push_back(run);
    runs.emplace_back(run).variation.mode = ReplayMode::guessed;
    return runs;
}

}  // namespace

void expect_filling(const Tracks& tracks, std::size_t index, std::optional<FrameRange> frames, Lab& lab) {
    const std::vector<GameRun> runs = plan_filling(tracks, index, frames, lab);
    if (!runs.empty()) lab.expect(runs.front());
}

std::optional<FrameRange> fill_in(Tracks& tracks, std::size_t index, std::optional<FrameRange> frames, Lab& lab) {
    for (const GameRun& run : plan_filling(tracks, index, frames, lab)) {
        const bool is_shortened = run.variation.schedule_from.has_value();
        const Trial trial = is_shortened ? lab.probe(run) : lab.attempt(run);
        if (is_shortened && !trial.reproduces(run.detail->last)) continue;
        if (trial.replay) return take_matching_frames(tracks[index], *trial.replay, *run.detail);
        if (trial.outcome.failure.code() != Code::not_found) break;
    }
    return {};
}

}  // namespace forkpoint::analysis
