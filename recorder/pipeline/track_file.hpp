#pragma once

#include <deque>
#include <forkpoint/recorder.hpp>
#include <utility>

#include "recorder/pipeline/destination.hpp"
#include "recorder/pipeline/fault.hpp"

namespace forkpoint::detail {

/// A faulty game has a conflict on every frame, and each holds two states. The first few tell the story.
inline constexpr std::size_t max_conflicts = 16;

/// Decides what of a game's frames goes into the file: all of it, or the light selection and the detail around
/// alarms. A failure to write goes to the Fault, and later calls try again.
class TrackFile {
public:
    TrackFile(Destination destination, RecordMode mode, Fault& fault);

    const std::filesystem::path& path() const { return destination_.path; }

    void start(TrackInfo info);
    /// Frames come in ascending order.
    void append(FrameRecord&& frame);
    /// Gaps that touch and have the same reason become one.
    void add_gap(const formats::Gap& gap);
    void add_note(const Note& note);
    void add_conflict(const Conflict& conflict);
    void add_relayed(TrackInfo info, std::vector<FrameRecord> frames);

    /// A buffer that held an earlier state, if there is one.
    Bytes spare_buffer();
    void recycle(Bytes buffer);
    /// Whether a new alarm, conflict or relayed track waits for its commit.
    bool urgent() const { return urgent_; }
    /// `tail` is the frames that are still open, ascending. They are left as they were.
    void commit(std::span<FrameRecord* const> tail, bool tail_changed);
    void finish();

private:
    /// One more stored copy of a timeline.
    struct Copy {
        std::optional<formats::Writer::TrackHandle> handle;
        Frame last = 0;
    };

    template <class Work>
    void write(Work&& work);
    void append_to(Copy& copy, const TrackInfo& info, FrameRecord&& frame);
    void append_to_track(FrameRecord& frame);
    void append_light(FrameRecord&& frame);
    bool is_keyframe(const FrameRecord& frame);
    bool wants_detail(Frame frame) const { return detail_until_ && frame <= *detail_until_; }
    void keep_detail_around(Frame alarm);
    void write_gap();
    void recycle_state(FrameRecord& frame);

    Fault& fault_;
    Destination destination_;
    formats::Writer& writer_;
    bool light_;
    TrackInfo info_;
    std::optional<formats::Writer::TrackHandle> track_;
    std::vector<Note> notes_before_start_;
    std::optional<formats::Gap> open_gap_;
    std::map<std::uint64_t, Copy> relayed_;
    std::vector<Bytes> spare_;
    bool dirty_ = false;
    bool urgent_ = false;
    bool played_ = false;

    std::optional<Frame> next_keyframe_;
    /// Light mode: the latest frames in full, in case an alarm comes.
    std::deque<FrameRecord> recent_;
    std::size_t recent_bytes_ = 0;
    Copy detail_;
    std::optional<Frame> detail_until_;
};

}  // namespace forkpoint::detail
