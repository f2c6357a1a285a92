#include "inspector/gui/data/lane_marks.hpp"

#include <set>

#include "inspector/gui/data/text.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

template <class Mark>
void sort_by_frame(std::vector<Mark>& marks) {
    std::stable_sort(marks.begin(), marks.end(), [](const Mark& a, const Mark& b) { return a.frame < b.frame; });
}

/// Joins and leaves, as the confirmed inputs show them. The network's own notes of them are kept beside these only
/// where they tell of another frame.
void note_roster(const std::vector<formats::InputChange>& changes, std::vector<detail::Note>& notes) {
    std::set<std::tuple<Frame, std::string, std::optional<Player>>> noted;
    for (const detail::Note& note : notes) noted.emplace(note.frame, note.kind, note.player);
    std::set<Player> playing;
    for (const formats::InputChange& change : changes) {
        const bool moved = change.data ? playing.insert(change.player).second : playing.erase(change.player) > 0;
        if (!moved || change.frame == changes.front().frame || change.player == detail::shared_input) continue;
        const std::string kind = change.data ? "join" : "leave";
        if (!noted.contains({change.frame, kind, change.player})) notes.push_back({change.frame, kind, change.player});
    }
}

LaneMarks marks_of(const formats::Track& track, FrameRange extent, std::optional<Frame> checksum_mismatch) {
    LaneMarks marks{.notes = track.notes()};
    for (const auto& rollback : track.rollbacks(extent)) {
        marks.rollbacks.push_back({rollback.from, rollback.from - rollback.to});
    }
    std::vector<formats::InputChange> changes = track.input_changes(extent);
    sort_by_frame(changes);
    for (const auto& change : changes) marks.inputs.push_back({change.frame + 1, change.player});
    note_roster(changes, marks.notes);
    if (checksum_mismatch) marks.notes.push_back({*checksum_mismatch, "checksum", {}, "the game's own first differs"});
    std::map<std::string, QString> names;  // Equal names share their storage.
    for (const auto& event : track.events(extent)) {
        QString& name = names[event.record.name];
        if (name.isEmpty()) name = shown(event.record.name);
        marks.events.push_back({event.frame + 1, event.fate, name});
    }
    sort_by_frame(marks.rollbacks);
    sort_by_frame(marks.inputs);
    sort_by_frame(marks.events);
    sort_by_frame(marks.notes);
    return marks;
}

QString agreement_at(const TrackFacts& track, Frame frame) {
    for (const formats::Gap& gap : track.gaps) {
        if (gap.frames.contains(frame)) return (gap.states_only ? "states lost: " : "gap: ") + shown(gap.reason);
    }
    if (frame > track.summary.last_recorded) return track.ends_early ? "the recording ends early" : "not recorded";
    if (frame < track.comparable().first) return "not recorded";
    if (frame > track.comparable().last) return "a guess that no other track shares, so not compared";
    if (range_at(track.diverged, frame)) return "≠ diverged";
    return range_at(track.compared, frame) ? "agrees" : "no other track has this frame";
}

/// A line for each mark, or only their number where there are many.
template <class Mark, class Describe>
void list_marks(QStringList& lines, std::span<const Mark> marks, std::string_view noun, Describe describe) {
    if (marks.size() > 4) {
        lines << shown(analysis::counted(std::ssize(marks), noun));
        return;
    }
    for (const Mark& mark : marks) lines << QString::number(mark.frame) + ": " + describe(mark);
}

}  // namespace

std::vector<LaneMarks> read_lane_marks(const Document& document, const formats::Progress& progress) {
    std::vector<LaneMarks> lanes;
    for (const formats::Track& track : document.tracks()) {
        formats::report_progress(progress, "reading the timeline", 0);
        lanes.push_back(marks_of(track, document.extent, document.whole_comparison().first_checksum_mismatch));
    }
    return lanes;
}

QString describe_lane(const TrackFacts& track, const LaneMarks& marks, Frame frame, FrameRange near) {
    QStringList lines{track.name + ", frame " + QString::number(frame) + ": " + agreement_at(track, frame)};
    list_marks(lines, marks_in(marks.notes, near), "note", [](const detail::Note& note) {
        return shown(note.kind) + (note.player ? ", " + shown(analysis::describe_player(*note.player)) : "") +
               (note.text.empty() ? "" : ": " + shown(note.text));
    });
    std::vector<RollbackMark> rollbacks;
    for (const RollbackMark& mark :
         marks_in(marks.rollbacks, {near.first, near.last + track.summary.longest_rollback})) {
        if (mark.made_again().first <= near.last) rollbacks.push_back(mark);
    }
    list_marks(lines, std::span<const RollbackMark>(rollbacks), "rollback", [](const RollbackMark& mark) {
        return "rolled back " + shown(analysis::counted(mark.depth, "frame")) + ", to " +
               QString::number(mark.frame - mark.depth);
    });
    list_marks(lines, marks_in(marks.inputs, near), "input change", [](const InputMark& mark) {
        return "the input of " + shown(analysis::describe_player(mark.player)) + " changed";
    });
    list_marks(lines, marks_in(marks.events, near), "event", [](const EventMark& mark) {
        return "event " + mark.name + (mark.fate == formats::Fate::cancelled ? " (cancelled)" : "");
    });
    return lines.join('\n');
}

}  // namespace forkpoint::gui
