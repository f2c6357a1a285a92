#pragma once

#include <filesystem>
#include <forkpoint/detail/record.hpp>

#include "formats/base/error.hpp"
#include "formats/base/frames.hpp"

namespace forkpoint::formats {

struct Rollback {
    Frame from = 0;  ///< The frame that the game stood at.
    Frame to = 0;    ///< The state that it loaded.
    detail::LoadCause cause = detail::LoadCause::unknown;
    Player player = 0;
    detail::SitePtr site;
};

/// An event's fate follows from the passes: it is confirmed if the tick's final pass emitted it, cancelled if only
/// an earlier pass did, and pending if the tick was never settled.
enum class Fate : std::uint8_t { confirmed, cancelled, pending };

struct EventEntry {
    Frame frame = 0;  ///< The tick that emitted it.
    detail::TickRecord record;
    Fate fate = Fate::confirmed;
};

/// The distinct events of one tick, over all its passes. Identical events are counted, not merged.
std::vector<EventEntry> events_of(const detail::FrameRecord& frame);

/// A player's confirmed input from this frame on. No data means that the player has left.
struct InputChange {
    Frame frame = 0;
    Player player = 0;
    std::optional<Bytes> data;
};

/// Vouches for a stretch of frames, so that equal stretches of two tracks need not be read. It covers the final
/// frames' numbers, hashes and checksums, and the confirmed events, all of which healthy peers share.
struct BlockDigest {
    FrameRange frames;
    std::uint64_t digest = 0;
    bool operator==(const BlockDigest&) const = default;
};

/// Vouches for what lies beside the states of one window. Where two tracks have equal numbers, so is what they cover.
struct TickDigest {
    std::uint64_t inputs = 0;       ///< The confirmed ones.
    std::uint64_t checkpoints = 0;  ///< The names and values in each detailed tick's last pass.
    std::uint64_t unmapped = 0;

    TickDigest& operator+=(const TickDigest& other) {
        inputs += other.inputs;
        checkpoints += other.checkpoints;
        unmapped += other.unmapped;
        return *this;
    }
};

struct TrackSummary {
    /// The first and last final frame. Absent if no frame is final.
    std::optional<FrameRange> frames;
    /// The last frame with anything at all, final or not.
    Frame last_recorded = -1;
    std::int64_t rollbacks = 0;
    std::int64_t longest_rollback = 0;
    /// Whether the recording was finished cleanly.
    bool complete = false;
    /// Whether old states and in-tick records were given up for the file's budget.
    bool thinned = false;
};

/// Which parts of a frame to decode. The head is always read.
struct Parts {
    bool state = true;    ///< `state` and `unmapped`.
    bool steps = true;    ///< `inputs` and `steps`.
    bool records = true;  ///< The records of the passes, and `detailed`.
};

/// One timeline, read lazily from one or more stored copies. Calls throw Error. A damaged block is never returned
/// as data: its frames read as missing, and gaps() states them from then on.
///
/// A Track has caches and is for one thread at a time. A copy has its own caches, so hand each
/// thread a copy. Reading frames in ascending order is fastest.
class Track {
public:
    class Impl;
    explicit Track(std::unique_ptr<Impl> impl);
    Track(const Track& other);
    Track(Track&& other) noexcept;
    Track& operator=(Track other) noexcept;
    ~Track();

    /// The peer's name, made unique among the tracks opened together.
    const std::string& name() const;
    void rename(std::string name);
    /// The file that the user named. For a log, or within an archive, this is not the recording that is read.
    const std::filesystem::path& source() const;
    /// The recording that holds the main copy. It exists for as long as this Track or a copy of it does.
    const std::filesystem::path& recording() const;
    const detail::TrackInfo& info() const;
    const TrackSummary& summary() const;
    /// Whether states and in-tick records were left out by design, so that a replay may fill them in.
    bool is_sparse() const { return info().light || summary().thinned; }
    /// What a user should know about the file: unfinished, journal recovered, last line cut off.
    std::vector<std::string> warnings() const;

    /// Short ascending ranges that cover every recorded frame, for walking a long or sparse track in bounded memory.
    std::vector<FrameRange> extents() const;
    /// The heads of the recorded frames in the range, ascending.
    std::vector<detail::FrameHead> heads(FrameRange range) const;
    /// Absent if the track holds nothing for the frame. A state has been checked against its hash.
    std::optional<detail::FrameRecord> read(Frame frame, Parts parts = {}) const;
    /// The stretches in which states are stored, ascending.
    std::vector<FrameRange> state_ranges() const;
    /// Ascending. Frames that no digest covers must be compared by their heads.
    std::vector<BlockDigest> digests() const;
    /// Of the window that holds the frame, within which each of extents() lies. If absent, read the frames.
    std::optional<TickDigest> tick_digest(Frame frame) const;

    /// Ascending. A gap that is not `states_only` may cover stored frames, which must then not be compared.
    std::vector<Gap> gaps() const;
    /// Those that only tell the time are apart from the others.
    std::vector<detail::Note> notes() const;
    std::vector<detail::Note> clock_notes() const;
    /// The earliest, until they fill 64 MiB.
    std::vector<detail::Conflict> conflicts() const;
    /// Those whose loaded state lies in the range.
    std::vector<Rollback> rollbacks(FrameRange range) const;
    std::vector<EventEntry> events(FrameRange range) const;
    std::vector<InputChange> input_changes(FrameRange range) const;

    /// Lets another copy of this timeline fill in what this one lacks, where their hashes agree.
    void fill_from(Track copy);

private:
    std::unique_ptr<Impl> impl_;
};

using Tracks = std::vector<Track>;

/// The kind of a note that tells how a log was read. It is shown as a warning.
inline constexpr const char* reading_note = "reading";
/// That of the note which a track gets when it is first thinned.
inline constexpr std::string_view thinned_note = "thinned";

/// Where a recording was made from another file, to be read in its place.
struct StandIn {
    std::filesystem::path source;       ///< The file that the user named.
    std::shared_ptr<const void> owner;  ///< Kept alive by the tracks; it may delete the recording.
    std::vector<std::string> warnings;
    /// Set if the recording has no states, and in place of each frame's label the position of its state elsewhere. This
    /// sets the frame's `state` and `unmapped` from there. Any thread may call it.
    std::function<void(std::int64_t position, detail::FrameRecord&)> fetch_state{};
};

/// The tracks of one recording, with copies of one timeline merged. The file is never changed.
Tracks open_recording(const std::filesystem::path& path, const std::optional<StandIn>& stand_in = {});

/// Spares threads that read recordings a lock on each allocation of SQLite's. This is for the tools' main(), before any
/// file is opened: a library leaves a game's SQLite alone.
void prepare_for_many_readers();

/// Folds relayed copies into the timeline that they belong to, and makes the names unique.
Tracks merge_copies(Tracks tracks);

/// Whether an input of a log without a schema is JSON's null, which may stand for one that the peer does not know.
inline bool is_unknown_input(const detail::PlayerInput& input) {
    return input.data == Bytes(1);
}

}  // namespace forkpoint::formats
