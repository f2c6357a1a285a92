#include "formats/recording/pack.hpp"

#include <algorithm>

#include "formats/base/folders.hpp"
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

void pack_track(const Track& track, Writer& writer, const KeptDetail& kept, const std::function<void(double)>& done) {
    detail::TrackInfo info = track.info();
    // What told namesakes apart, such as their folders, is gone once they share a file.
    info.setup.peer = track.name();
    if (kept) info.light = true;
    const Writer::TrackHandle handle = writer.add_track(info);

    const std::vector<FrameRange> extents = track.extents();
    bool has_a_state = false;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        done(static_cast<double>(i) / static_cast<double>(extents.size()));
        for (const detail::FrameHead& head : track.heads(extents[i])) {
            std::optional<detail::FrameRecord> frame = read_for_pack(track, head, kept, has_a_state);
            if (!frame) continue;
            has_a_state = has_a_state || frame->state;
            for (detail::Step& step : frame->steps) make_sites_shareable(step);
            writer.append(handle, std::move(*frame));
        }
    }
    for (const detail::Note& note : track.notes()) writer.add_note(handle, note);
    for (detail::Conflict& conflict : track.conflicts()) {
        make_sites_shareable(conflict.first_pass);
        make_sites_shareable(conflict.second_pass);
        writer.add_conflict(handle, conflict);
    }
    // Last, because reading finds damage.
    for (const Gap& gap : track.gaps()) {
        writer.add_gap(handle, {gap.frames, gap.states_only, FolderCutter().cut(gap.reason)});
    }
    if (!track.summary().complete) writer.mark_unfinished(handle);
}

}  // namespace

void pack(const Tracks& tracks, const std::filesystem::path& out, const KeptDetail& detail, const Progress& progress) {
    Writer writer(out);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        pack_track(tracks[i], writer, detail, [&](double done) {
            report_progress(progress, "Packing", (static_cast<double>(i) + done) / static_cast<double>(tracks.size()));
        });
    }
    writer.finish();
}

}  // namespace forkpoint::formats
