#include "recorder/pipeline/track_file.hpp"

#include <algorithm>

namespace forkpoint::detail {
namespace {

constexpr Frame keyframe_seconds = 30;
constexpr Frame assumed_tick_rate = 60;
constexpr std::size_t bytes_before_alarm = std::size_t{64} << 20;
constexpr std::size_t max_notes_before_start = 1000;

std::size_t weight_of(const FrameRecord& frame) {
    std::size_t bytes = (frame.state ? frame.state->size() : 0) + frame.unmapped.size();
    for (const Step& step : frame.steps) bytes += step.records.size() * sizeof(TickRecord);
    return bytes;
}

/// The frame without its state, and with no records but the events.
FrameRecord outline_of(FrameRecord& frame) {
    FrameRecord outline{.head = frame.head, .inputs = frame.inputs};
    outline.steps.reserve(frame.steps.size());
    for (Step& step : frame.steps) {
        std::vector<TickRecord> records = std::exchange(step.records, {});
        std::ranges::copy_if(records, std::back_inserter(outline.steps.emplace_back(step).records),
                             [](const TickRecord& record) { return record.kind == RecordKind::event; });
        step.records = std::move(records);
    }
    return outline;
}

}  // namespace

TrackFile::TrackFile(Destination destination, const RecorderOptions& options, Fault& fault)
    : fault_(fault),
      destination_(std::move(destination)),
      writer_(*destination_.writer),
      light_(options.mode == RecordMode::light),
      max_folder_bytes_(destination_.in_folder ? options.max_folder_bytes : 0) {
    if (!destination_.displaced) fault_.set(destination_.displaced, Harm::none);
}

template <class Work>
void TrackFile::write(Work&& work) {
    dirty_ = true;
    fault_.guard(work);
}

void TrackFile::start(TrackInfo info) {
    info_ = std::move(info);
    info_.light = light_;
    write([&] { track_ = writer_.add_track(info_); });
    if (max_folder_bytes_ != 0) folder_.emplace(present_path(), info_.setup.game, max_folder_bytes_);
    for (const Note& note : std::exchange(notes_before_start_, {})) add_note(note);
}

void TrackFile::append(FrameRecord&& frame) {
    if (!track_) return;
    // The writer may commit unasked, and a gap must not lag behind the frames that follow it.
    if (open_gap_ && open_gap_->frames.last < frame.head.frame) write_gap();
    played_ = played_ || frame.last_pass();
    if (light_) return append_light(std::move(frame));
    append_to_track(frame);
    recycle_state(frame);
}

void TrackFile::append_to_track(FrameRecord& frame) {
    const Frame number = frame.head.frame;
    dirty_ = true;
    if (!fault_.guard([&] { writer_.append(*track_, std::move(frame)); })) {
        add_gap({{number, number}, false, "the frame could not be written"});
    }
}

void TrackFile::append_to(Copy& copy, const TrackInfo& info, FrameRecord&& frame) {
    write([&] {
        // A stored track only ascends, so going back takes another.
        if (!copy.handle || frame.head.frame <= copy.last) copy.handle = writer_.add_track(info);
        copy.last = frame.head.frame;
        writer_.append(*copy.handle, std::move(frame));
    });
    recycle_state(frame);
}

void TrackFile::append_light(FrameRecord&& frame) {
    FrameRecord outline = outline_of(frame);
    if (is_keyframe(frame)) {
        outline.state = frame.state;
        outline.unmapped = frame.unmapped;
    }
    append_to_track(outline);

    if (wants_detail(frame.head.frame)) return append_to(detail_, info_, std::move(frame));
    recent_bytes_ += weight_of(frame);
    recent_.push_back(std::move(frame));
    while (std::ssize(recent_) > formats::frames_before_alarm ||
           (recent_bytes_ > bytes_before_alarm && recent_.size() > 1)) {
        recent_bytes_ -= weight_of(recent_.front());
        recycle_state(recent_.front());
        recent_.pop_front();
    }
}

bool TrackFile::is_keyframe(const FrameRecord& frame) {
    if (!frame.state) return false;
    if (next_keyframe_ && frame.head.frame < *next_keyframe_ && frame.head.adoption == Adoption::none) return false;
    // Multiples of the period, so that peers keep the same frames.
    const Frame period = keyframe_seconds * (info_.tick_rate ? info_.tick_rate : assumed_tick_rate);
    next_keyframe_ = (frame.head.frame / period + 1) * period;
    return true;
}

void TrackFile::keep_detail_around(Frame alarm) {
    urgent_ = true;
    if (!light_) return;
    detail_until_ = std::max(alarm + formats::frames_after_alarm, detail_until_.value_or(alarm));
    for (FrameRecord& frame : recent_) append_to(detail_, info_, std::move(frame));
    recent_.clear();
    recent_bytes_ = 0;
}

void TrackFile::add_note(const Note& note) {
    if (!track_) {
        if (notes_before_start_.size() < max_notes_before_start) notes_before_start_.push_back(note);
        return;
    }
    if (note.kind == "alarm") keep_detail_around(note.frame);
    write([&] { writer_.add_note(*track_, note); });
}

void TrackFile::add_gap(const formats::Gap& gap) {
    if (open_gap_ && open_gap_->reason == gap.reason && gap.frames.first <= open_gap_->frames.last + 1) {
        open_gap_->frames.last = std::max(open_gap_->frames.last, gap.frames.last);
        return;
    }
    write_gap();
    open_gap_ = gap;
    dirty_ = true;
}

void TrackFile::write_gap() {
    if (open_gap_ && track_) write([&] { writer_.add_gap(*track_, *open_gap_); });
    open_gap_.reset();
}

void TrackFile::add_conflict(const Conflict& conflict) {
    if (track_) write([&] { writer_.add_conflict(*track_, conflict); });
    // A library's sync test may be about to end the process.
    urgent_ = true;
}

void TrackFile::add_relayed(TrackInfo info, std::vector<FrameRecord> frames) {
    info.origin = Origin::relayed;
    for (FrameRecord& frame : frames) append_to(relayed_[info.id], info, std::move(frame));
    urgent_ = true;
}

void TrackFile::recycle_state(FrameRecord& frame) {
    if (frame.state) recycle(std::move(*frame.state));
}

bool TrackFile::commit(std::span<FrameRecord* const> tail, bool tail_changed) {
    urgent_ = false;
    write_gap();
    if (!dirty_ && (tail.empty() || !tail_changed)) return true;
    dirty_ = !fault_.guard(
        [&] {
            if (!track_) return writer_.commit();
            std::deque<FrameRecord> outlines;
            std::vector<const FrameRecord*> kept;
            kept.reserve(tail.size());
            for (FrameRecord* frame : tail) {
                const bool first_state = frame->state && !next_keyframe_ && kept.empty();
                const bool whole =
                    !light_ || first_state || frame->head.adoption != Adoption::none || wants_detail(frame->head.frame);
                kept.push_back(whole ? frame : &outlines.emplace_back(outline_of(*frame)));
            }
            writer_.commit(*track_, kept);
        },
        Harm::delay);
    if (folder_) folder_->enforce();
    return !dirty_;
}

void TrackFile::finish() {
    write_gap();
    fault_.guard([&] { writer_.finish(); }, Harm::end);
    // Anew, as other copies of the game may have recorded meanwhile.
    if (folder_) FolderBudget(present_path(), info_.setup.game, max_folder_bytes_).enforce();
    // A game that gives up when it hears that its file exists should leave nothing behind.
    if (!destination_.displaced && !played_) writer_.discard();
}

}  // namespace forkpoint::detail
