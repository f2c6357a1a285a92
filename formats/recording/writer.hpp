#pragma once

#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// The detail that is kept around an alarm. A game's own checksum may notice a desync long after it began.
inline constexpr Frame frames_before_alarm = 600;
inline constexpr Frame frames_after_alarm = 300;

/// Writes a new recording. For one thread at a time. Calls throw Error. After a failed commit the file holds what
/// the last good commit held; the writer stays usable, and whatever it had to drop becomes a gap.
class Writer {
public:
    using TrackHandle = std::size_t;

    /// Refuses to replace an existing file unless `overwrite` is set, and always one that is being written. A game's
    /// recording has `max_bytes`: old states are thinned so that the file stays within that, unless it is 0.
    explicit Writer(const std::filesystem::path& path, bool overwrite = false,
                    std::optional<std::uint64_t> max_bytes = {});
    /// Commits nothing: a writer that was not finished leaves an unfinished recording.
    ~Writer();

    /// Absolute. It follows the file if that is moved.
    const std::filesystem::path& path() const;

    /// A second track with the same `info.id` is another copy of that timeline, and may overlap it.
    TrackHandle add_track(const detail::TrackInfo& info);

    /// Frames come in ascending order, and may be sparse. The rows for events, rollbacks and input changes are
    /// derived from them. The writer may take the record's buffers, and leave others in their place for reuse.
    void append(TrackHandle track, detail::FrameRecord&& frame);
    void add_note(TrackHandle track, const detail::Note& note);
    void add_conflict(TrackHandle track, const detail::Conflict& conflict);
    void add_gap(TrackHandle track, const Gap& gap);

    /// The tables for queries leave out the track's frames before about this one, which saves space.
    void list_from(TrackHandle track, Frame frame);
    /// The track's last frame that has been committed.
    std::optional<Frame> last_committed(TrackHandle track) const;

    /// The track is a copy of an unfinished one, and finish() leaves it so.
    void mark_unfinished(TrackHandle track);

    /// Makes everything so far durable, partly filled blocks included.
    void commit();
    /// Also stores the track's `tail`: the frames after those appended, ascending, which may still change. They last
    /// until the next commit, which the writer may make unasked.
    void commit(TrackHandle track, std::span<const detail::FrameRecord* const> tail);
    /// Marks the tracks as complete, and commits. `complete` is false for a copy of an unfinished track.
    void finish(bool complete = true);
    /// Removes the file. Nothing more may be written.
    void discard();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace forkpoint::formats
