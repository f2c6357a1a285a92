#include "inspector/gui/data/preview.hpp"

#include <algorithm>

#include "core/state/outline.hpp"
#include "formats/export/walk.hpp"
#include "formats/import/imported.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

constexpr qsizetype previewed_frames = 30;
constexpr qsizetype previewed_lines = 3;

QStringList frame_row(const formats::Track& track, Frame frame) {
    const std::optional<detail::FrameRecord> record = track.read(frame, {.steps = false, .records = false});
    const detail::Value state = record ? formats::state_of(track, *record) : detail::Value();
    if (!state.is_lines()) return {QString::number(frame), {}, state ? shown(state.text()) : "no state"};
    QStringList lines;
    for (std::string_view rest = state.lines(); !rest.empty() && lines.size() < previewed_lines;)
        lines << shown(detail::own_line(detail::take_line(rest)));
    return {QString::number(frame), shown(analysis::counted(std::ranges::count(state.lines(), '\n'), "line")),
            lines.join("  ¶ ")};
}

TrackPreview preview_track(const formats::Track& track) {
    TrackPreview preview;
    std::int64_t count = 0;
    FrameRange all{0, track.summary().last_recorded};
    for (const FrameRange extent : track.extents()) {
        for (const detail::FrameHead& head : track.heads(extent)) {
            if (!head.hash && !head.checksum) continue;
            if (count++ == 0) all.first = head.frame;
            if (count <= previewed_frames) preview.frames << frame_row(track, head.frame);
        }
    }
    std::string range = analysis::describe_frames(std::span(&all, 1));
    if (const std::int64_t rollbacks = track.summary().rollbacks; rollbacks > 0)
        range += ", with " + analysis::counted(rollbacks, "rollback");
    const bool is_dump = formats::is_dump(track.info());
    preview.summary = {shown(track.name()), is_dump ? "one state" : shown(analysis::counted(count, "frame")),
                       is_dump ? "no frame numbers" : shown(range)};
    return preview;
}

}  // namespace

Preview preview_of(const Sources& sources, const formats::Progress& progress) {
    Preview preview;
    try {
        const DocumentPtr document = open_document(sources, progress);
        for (const formats::Track& track : document->tracks()) preview.tracks.push_back(preview_track(track));
        const analysis::Comparison& comparison = document->comparison();
        preview.result = document->refusal.isEmpty() ? shown(comparison.headline) : document->refusal;
        if (!document->matches.empty())
            preview.result +=
                QString(" This is match %1 of %2.").arg(*document->sources.match + 1).arg(document->matches.size());
        for (const std::string& warning : comparison.warnings) preview.warnings << shown(warning);
        if (comparison.text) preview.suggestions = comparison.text->suggestions;
        preview.can_open = true;
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
        preview.result = shown(error.what());
    }
    return preview;
}

}  // namespace forkpoint::gui
