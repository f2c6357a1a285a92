#pragma once

#include "formats/recording/copy_reader.hpp"

namespace forkpoint::formats::recording {

inline constexpr FrameRange every_frame{INT64_MIN, INT64_MAX};

/// The stored copies of one timeline, read as one. Where they disagree, the earlier copy counts. The members are
/// those of Track.
class Timeline {
public:
    explicit Timeline(CopyReader main);
    /// Ignores a copy whose states have another schema.
    void add(const Timeline& other);

    const CopyReader& main() const { return copies_.front(); }
    const detail::TrackInfo& info() const { return info_; }
    const TrackSummary& summary();
    std::vector<std::string> warnings() const;

    std::vector<FrameRange> extents(FrameRange range) const;
    std::vector<detail::FrameHead> heads(FrameRange range);
    std::optional<detail::FrameRecord> read(Frame frame, Parts parts);
    std::vector<FrameRange> state_ranges();
    std::vector<BlockDigest> digests() const;
    std::optional<TickDigest> tick_digest(Frame frame) const;

    std::vector<Gap> gaps();
    std::vector<detail::Note> notes(bool of_the_clock) const;
    std::vector<detail::Conflict> conflicts() const;
    std::vector<Rollback> rollbacks(FrameRange range);
    std::vector<EventEntry> events(FrameRange range);
    std::vector<InputChange> input_changes(FrameRange range);

private:
    /// Finds the last guess that can be trusted. A relayed copy may be of a later moment than the own one, and the
    /// guesses after its first word on them need not follow from what it says.
    void find_stale_guesses(const std::vector<CopyReader>& added);
    bool is_stale(const detail::FrameHead& head) const { return !head.final && head.frame > last_fresh_guess_; }
    /// The only copy with frames in the range, or null.
    const CopyReader* sole_holder(FrameRange range) const;
    /// From the table where one copy holds a window and its rows are sound. Otherwise `derive` makes them.
    template <class Entry, class Derive>
    std::vector<Entry> entries(Table table, FrameRange range, const Derive& derive);
    template <class Visit>
    void each_frame(FrameRange range, Parts parts, const Visit& visit);

    std::vector<CopyReader> copies_;
    detail::TrackInfo info_;
    std::optional<TrackSummary> summary_;
    Frame last_fresh_guess_ = INT64_MAX;
};

}  // namespace forkpoint::formats::recording
