#pragma once

#include <deque>
#include <forkpoint/recorder.hpp>
#include <utility>

#include "formats/queue/frame_sink.hpp"
#include "recorder/pipeline/destination.hpp"
#include "recorder/pipeline/fault.hpp"
#include "recorder/pipeline/folder_budget.hpp"

namespace forkpoint::detail {

/// Decides what of a game's frames goes into the file: all of it, or the light selection and the detail around
/// alarms. A failure to write goes to the Fault, and later calls try again.
class TrackFile final : public FrameSink {
public:
    TrackFile(Destination destination, const RecorderOptions& options, Fault& fault);

    const std::filesystem::path& path() const { return destination_.path; }
    /// Absolute, and where the file is now.
    const std::filesystem::path& present_path() const { return writer_.path(); }

    void start(TrackInfo info);
    void append(FrameRecord&& frame) override;
    /// Gaps that touch and have the same reason become one.
    void add_gap(const formats::Gap& gap) override;
    void add_note(const Note& note) override;
    void add_conflict(const Conflict& conflict) override;
    void refuse(const Status& why) override { fault_.set(why); }
    void add_relayed(TrackInfo info, std::vector<FrameRecord> frames);

    /// Whether a new alarm, conflict or relayed track waits for its commit.
    bool urgent() const { return urgent_; }
    /// `tail` is the frames that are still open, ascending. They are left as they were. Returns whether it worked.
    bool commit(std::span<FrameRecord* const> tail, bool tail_changed);
    std::optional<Frame> last_committed() const { return track_ ? writer_.last_committed(*track_) : std::nullopt; }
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
    std::uint64_t max_folder_bytes_;
    TrackInfo info_;
    std::optional<formats::Writer::TrackHandle> track_;
    std::vector<Note> notes_before_start_;
    std::optional<formats::Gap> open_gap_;
    std::map<std::uint64_t, Copy> relayed_;
    std::optional<FolderBudget> folder_;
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
