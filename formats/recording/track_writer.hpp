#pragma once

#include "formats/recording/derived.hpp"
#include "formats/recording/thinner.hpp"

namespace forkpoint::formats::recording {

/// Collects one stored track in memory until it is committed.
class TrackWriter {
public:
    TrackWriter(std::int64_t number, detail::TrackInfo info, codec::LabelNumbers& labels, bool may_be_thinned);

    const detail::TrackInfo& info() const { return info_; }

    void append(detail::FrameRecord& frame);
    void add_note(const detail::Note& note);
    void add_conflict(const detail::Conflict& conflict);
    void add_gap(const Gap& gap);
    void set_complete(bool complete);
    /// Spans that begin before the frame get no rows in the tables for queries.
    void list_from(Frame frame) { listed_from_ = frame; }
    std::optional<Frame> last_frame() const { return last_frame_; }

    /// Ends the open span, which frees the encoders' memory. A later frame begins a new span.
    void close_span();
    /// About how much waits for a commit, apart from the open span.
    std::size_t pending_bytes() const { return pending_.bytes; }
    /// The same with the open span.
    std::size_t incoming_bytes();

    /// Begins this track's part in a commit. After it, every label that write() needs has its number.
    void describe(Commit& commit);
    void write(Commit& commit);
    /// The track's last frame in the file, once the commit that the last write() went into has succeeded.
    std::optional<Frame> last_written() const;
    std::optional<Frame> last_stored() const;
    /// The commit that the last write() went into has succeeded. `thinner` may be null if the track is never thinned.
    void committed(Thinner* thinner);
    /// Frees memory by giving up what is not yet committed. It becomes a gap.
    void drop_pending(const std::string& reason);

private:
    /// What the file holds of this track.
    struct Stored {
        bool described = false;
        Span last_span;
        TrackProgress progress;
    };

    struct Pending {
        bool any = true;
        std::size_t bytes = 0;
        std::optional<FrameRange> frames;
        std::vector<PackedSpan> spans;
        std::vector<std::pair<Table, Row>> frame_rows;
        std::vector<PackedSpan> conflicts;
        std::vector<Row> notes;
        std::vector<Row> gaps;
        std::optional<Gap> dropped;
    };

    void check_limits(detail::FrameRecord& frame);
    void summarise(const detail::FrameRecord& frame);
    template <class Entry>
    void add_frame_rows(Table table, const std::vector<Entry>& entries);
    /// Returns the span with its ids.
    Span write_span(Commit& commit, const PackedSpan& packed);
    void write_blocks(Commit& commit, const PackedSpan& packed, Span& span) const;

    std::int64_t number_;
    detail::TrackInfo info_;
    codec::LabelNumbers& labels_;
    bool may_be_thinned_;
    bool complete_ = false;
    std::optional<Frame> last_frame_;
    Frame listed_from_ = INT64_MIN;
    InputWatcher inputs_;
    std::unique_ptr<SpanBuilder> open_;
    Pending pending_;
    Stored stored_;
    Stored written_;
    /// The pending spans as the last write() stored them.
    std::vector<Span> written_spans_;
};

}  // namespace forkpoint::formats::recording
