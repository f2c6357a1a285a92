#pragma once

// What the rows of each table mean. A `from` or `..._from` function throws Code::damaged for a row that makes no sense.

#include "formats/codec/block.hpp"
#include "formats/codec/labels.hpp"
#include "formats/recording/tables.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::formats::recording {

/// One value for each codec.
template <class T>
struct PerCodec {
    std::array<T, 4> values{};
    T& operator[](codec::Codec which) { return values.at(static_cast<std::size_t>(which) - 1); }
    const T& operator[](codec::Codec which) const { return values.at(static_cast<std::size_t>(which) - 1); }
};
inline constexpr std::array all_codecs{codec::Codec::heads, codec::Codec::schedule, codec::Codec::records,
                                       codec::Codec::states};

/// The frames of one track that share their blocks: a window, or part of one.
struct Span {
    std::int64_t id = 0;
    std::int64_t track = 0;
    FrameRange frames;
    /// The last frame of the track's span before this one, so that a lost span shows.
    std::optional<Frame> previous;
    /// Ids. A block with no entries is not stored, and is 0.
    PerCodec<std::int64_t> blocks;
    std::int64_t state_count = 0;
    std::int64_t final_count = 0;
    std::optional<FrameRange> finals;
    std::uint64_t digest = 0;
    std::int64_t rollback_count = 0;
    std::int64_t longest_rollback = 0;
    /// The sums of the checksums of its rows in inputs, events and rollbacks.
    std::array<std::uint64_t, all_tables - numbered_tables> sums{};
    /// Whether it has those rows at all. If not, they are worked out from the blocks.
    bool listed = true;
    /// From a table of its own, which a file may lack.
    std::optional<TickDigest> ticks;
    /// Only for a span of the tail, which has no rows in other tables. The writer replaces it, so it is held here.
    std::shared_ptr<const PerCodec<codec::Packed>> tail_blocks;

    std::uint64_t& sum(Table table) { return sums.at(static_cast<std::size_t>(table) - numbered_tables); }
    std::uint64_t sum(Table table) const { return sums.at(static_cast<std::size_t>(table) - numbered_tables); }
    Row row() const;
    static Span from(Row& row);
};

/// A block says where it belongs, so that it can be trusted and salvaged on its own.
struct Block {
    std::int64_t id = 0;
    std::int64_t track = 0;
    std::uint64_t timeline = 0;
    std::int64_t span = 0;  ///< 0 for the blocks of a conflict.
    FrameRange frames;
    std::int64_t codec = 0;
    codec::Packed packed;

    bool is_thinned() const { return codec > static_cast<int>(codec::Codec::states); }
    bool holds(codec::Codec which) const {
        const auto whole = static_cast<int>(which);
        return codec == whole || (codec::can_be_thinned(which) && codec == whole + codec::thinned_codec);
    }
    Row row() &&;
    static Block from(Row& row);
};

/// Throws Code::damaged, with the bare cause, if the block is lost or its checksum is wrong.
Block read_block(Database& database, std::int64_t id);

/// A span of the frames that were still open at the last commit, with its blocks in its own row.
struct TailSpan {
    /// Tells one writing of the tail from the next, and rises.
    std::int64_t moment = 0;
    Span span;

    Row row() const;
    static TailSpan from(Row& row);
};

/// The span's row in `tick_digests`.
Row tick_digest_row(const Span& span);
/// Sets `span.ticks` from the row with its id, if that row is of the same frames.
void read_tick_digest(Row& row, Span& span);

/// How far a track has come, so that a lost first or last span shows.
struct TrackProgress {
    std::int64_t track = 0;
    std::optional<FrameRange> frames;
    bool complete = false;

    Row row() const;
    static TrackProgress from(Row& row);
};

/// The rows below are made with a NULL id, which the writer fills in.
std::vector<Row> setting_rows(std::int64_t track, const detail::TrackInfo& info);
Row track_row(const detail::TrackInfo& info, std::size_t settings, codec::LabelNumbers& labels);
/// Throws if one of the track's settings or schemas is missing.
detail::TrackInfo track_from(Row& row, std::vector<Row> settings, const codec::Labels& labels);

Row note_row(std::int64_t track, const detail::Note& note);
detail::Note note_from(Row& row);
Row gap_row(std::int64_t track, const Gap& gap);
Gap gap_from(Row& row);
/// `place` has the conflict's frame and the ids of its blocks.
Row conflict_row(std::int64_t track, const Span& place);
Span conflict_from(Row& row);

/// These are made with a NULL track and n, which the writer fills in.
Row frame_row(const InputChange& change, codec::LabelNumbers& labels);
Row frame_row(const EventEntry& event, codec::LabelNumbers& labels);
Row frame_row(const Rollback& rollback, codec::LabelNumbers& labels);
void read_frame_row(Row& row, const codec::Labels& labels, InputChange& change);
void read_frame_row(Row& row, const codec::Labels& labels, EventEntry& event);
void read_frame_row(Row& row, const codec::Labels& labels, Rollback& rollback);

}  // namespace forkpoint::formats::recording
