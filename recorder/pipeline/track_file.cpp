#include "recorder/pipeline/track_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/path_text.hpp"

namespace forkpoint::detail {
namespace {

constexpr Frame keyframe_seconds = 30;
constexpr Frame assumed_tick_rate = 60;
/// A game's own checksum may notice a desync long after it began, so the window reaches far back.
constexpr std::size_t frames_before_alarm = 600;
constexpr std::size_t bytes_before_alarm = std::size_t{64} << 20;
constexpr Frame frames_after_alarm = 300;
constexpr std::size_t max_spare_buffers = 4;
constexpr std::size_t max_notes_before_start = 1000;

const std::filesystem::path& prepared(const std::filesystem::path& path, bool overwrite) {
    std::error_code error;
    if (!overwrite && std::filesystem::exists(path, error)) {
        throw formats::Error(Code::already_exists,
                             formats::path_text(path) + ": the file exists; choose another name, or set `overwrite`");
    }
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
    if (error) {
        throw formats::Error(Code::io, fmt::format("{}: cannot make its folder: {}; choose another place",
                                                   formats::path_text(path), error.message()));
    }
    return path;
}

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

TrackFile::TrackFile(const std::filesystem::path& path, const RecorderOptions& options, Fault& fault)
    : fault_(fault),
      writer_(prepared(path, options.overwrite), options.overwrite),
      light_(options.mode == RecordMode::light) {}

template <class Work>
void TrackFile::write(Work&& work) {
    dirty_ = true;
    fault_.guard(work);
}

void TrackFile::start(TrackInfo info) {
    info_ = std::move(info);
    info_.light = light_;
    write([&] { track_ = writer_.add_track(info_); });
    for (const Note& note : std::exchange(notes_before_start_, {})) add_note(note);
}

void TrackFile::append(FrameRecord&& frame) {
    if (!track_) return;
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

void TrackFile::append_early(const FrameRecord& frame) {
    if (!track_ || (early_.handle && early_.last >= frame.head.frame)) return;
    FrameRecord copy{.head = frame.head};
    if (!light_ || (detail_until_ && frame.head.frame <= *detail_until_)) {
        copy.state = frame.state;
        copy.unmapped = frame.unmapped;
    }
    append_to(early_, info_, std::move(copy));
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

    if (detail_until_ && frame.head.frame <= *detail_until_) return append_to(detail_, info_, std::move(frame));
    recent_bytes_ += weight_of(frame);
    recent_.push_back(std::move(frame));
    while (recent_.size() > frames_before_alarm || (recent_bytes_ > bytes_before_alarm && recent_.size() > 1)) {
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
    detail_until_ = std::max(alarm + frames_after_alarm, detail_until_.value_or(alarm));
    for (FrameRecord& frame : recent_) append_to(detail_, info_, std::move(frame));
    recent_.clear();
    recent_bytes_ = 0;
}

void TrackFile::add_note(const Note& note) {
    if (!track_) {
        if (notes_before_start_.size() < max_notes_before_start) notes_before_start_.push_back(note);
        return;
    }
    if (note.kind == "alarm") {
        // Some libraries raise their alarm again on every frame of a desync. That must not turn `light` into `full`.
        auto run = std::ranges::find(alarms_, note.player, &AlarmRun::player);
        if (run == alarms_.end()) {
            alarms_.push_back({{note.frame, note.frame}, note.player});
        } else if (run->frames.first <= note.frame && note.frame <= run->frames.last + frames_after_alarm / 2) {
            run->frames.last = std::max(run->frames.last, note.frame);
            // The network's alarms carry their own findings, and come once for each desync.
            if (!note.player) return;
        } else {
            run->frames = {note.frame, note.frame};
        }
        keep_detail_around(note.frame);
    }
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

void TrackFile::recycle(Bytes buffer) {
    if (buffer.capacity() > 0 && spare_.size() < max_spare_buffers) spare_.push_back(std::move(buffer));
}

Bytes TrackFile::spare_buffer() {
    if (spare_.empty()) return {};
    Bytes buffer = std::move(spare_.back());
    spare_.pop_back();
    return buffer;
}

void TrackFile::commit() {
    urgent_ = false;
    write_gap();
    if (dirty_) dirty_ = !fault_.guard([&] { writer_.commit(); });
}

void TrackFile::finish() {
    write_gap();
    fault_.guard([&] { writer_.finish(); });
}

}  // namespace forkpoint::detail
