#include "formats/recording/pack.hpp"

#include <algorithm>
#include <utility>

#include "formats/base/folders.hpp"
#include "formats/codec/heads.hpp"
#include "formats/recording/derived.hpp"
#include "formats/recording/writer.hpp"

namespace forkpoint::formats {
namespace {

using KeptDetail = std::optional<std::vector<FrameRange>>;

/// Reads the frame, with no more detail than is to be kept.
std::optional<detail::FrameRecord> read_for_pack(const Track& track, const detail::FrameHead& head,
                                                 const KeptDetail& kept, bool has_a_state) {
    const auto holds_frame = [&](const FrameRange& range) { return range.contains(head.frame); };
    if (!kept || std::any_of(kept->begin(), kept->end(), holds_frame)) return track.read(head.frame);
    // A replay starts from the first state, or from one that was adopted.
    auto frame = track.read(head.frame, {.state = !has_a_state || head.adoption != detail::Adoption::none});
    if (frame) recording::drop_detail(*frame);
    return frame;
}

void pack_track(const Track& track, Writer& writer, const PackCuts& cuts, const std::function<void(double)>& done) {
    const auto& [kept, brief_before, last] = cuts;
    detail::TrackInfo info = track.info();
    // What told namesakes apart, such as their folders, is gone once they share a file.
    info.setup.peer = track.name();
    if (kept) info.light = true;
    const Writer::TrackHandle handle = writer.add_track(info);
    writer.list_from(handle, brief_before);
    std::optional<Frame> hashed_window;

    const std::vector<FrameRange> extents = track.extents();
    bool has_a_state = false;
    for (std::size_t i = 0; i < extents.size() && extents[i].first - track.summary().longest_rollback <= last; ++i) {
        done(static_cast<double>(i) / static_cast<double>(extents.size()));
        for (const detail::FrameHead& head : track.heads(extents[i])) {
            if (head.frame - track.summary().longest_rollback > last) break;
            std::optional<detail::FrameRecord> frame = read_for_pack(track, head, kept, has_a_state);
            if (!frame) continue;
            if (head.frame == last) frame->inputs.reset();
            if (head.frame > last) frame = detail::FrameRecord{.head = {head.frame}, .steps = std::move(frame->steps)};
            if (head.frame < brief_before && !frame->state && (head.hash || head.checksum) &&
                std::exchange(hashed_window, codec::window_start(head.frame)) == codec::window_start(head.frame)) {
                frame->head.hash = frame->head.checksum = std::nullopt;
            }
            has_a_state = has_a_state || frame->state;
            for (detail::Step& step : frame->steps) make_sites_shareable(step);
            writer.append(handle, std::move(*frame));
        }
    }
    for (const detail::Note& note : track.notes()) {
        if (note.frame <= last) writer.add_note(handle, note);
    }
    for (const detail::Note& note : track.clock_notes()) {
        if (note.frame >= cuts.brief_before && note.frame <= last) writer.add_note(handle, note);
    }
    for (detail::Conflict& conflict : track.conflicts()) {
        if (conflict.frame > last) continue;
        make_sites_shareable(conflict.first_pass);
        make_sites_shareable(conflict.second_pass);
        writer.add_conflict(handle, conflict);
    }
    // Last, because reading finds damage.
    for (const Gap& gap : track.gaps()) {
        if (gap.frames.first > last) break;
        writer.add_gap(
            handle,
            {{gap.frames.first, std::min(gap.frames.last, last)}, gap.states_only, FolderCutter().cut(gap.reason)});
    }
    if (!track.summary().complete) writer.mark_unfinished(handle);
}

}  // namespace

void pack(const Tracks& tracks, const std::filesystem::path& out, const PackCuts& cuts, const Progress& progress) {
    Writer writer(out);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        pack_track(tracks[i], writer, cuts, [&](double done) {
            report_progress(progress, "Packing", (static_cast<double>(i) + done) / static_cast<double>(tracks.size()));
        });
    }
    writer.finish();
}

}  // namespace forkpoint::formats
