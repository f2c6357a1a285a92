#pragma once

// The tail: the frames of an unfinished track that a rollback may still change. Unlike all other frames they are
// replaced, so they have a table of their own, which is always written and read whole.

#include "formats/recording/span_builder.hpp"

namespace forkpoint::formats::recording {

/// Makes ascending frames into spans that hold their blocks. It ends before a frame that is beyond the format's limits.
class TailPacker {
public:
    TailPacker(detail::SchemaPtr schema, codec::LabelNumbers& labels) : schema_(std::move(schema)), labels_(labels) {}

    void add(const detail::FrameRecord& frame);
    std::vector<Span> finish() &&;

private:
    void close_span();

    detail::SchemaPtr schema_;
    codec::LabelNumbers& labels_;
    std::unique_ptr<SpanBuilder> open_;
    std::vector<Span> spans_;
    bool ended_ = false;
};

/// The span, holding its blocks itself.
Span with_its_blocks(PackedSpan packed);

/// Stores the spans as what follows frame `after` of the track.
void write_tail(Database& database, std::int64_t moment, std::int64_t track, std::optional<Frame> after,
                const std::vector<Span>& spans);

/// For a salvage: if a row that a scan found is one of a tail, puts it into `rebuilt`, unless a later one is there.
void salvage_tail_row(Database& rebuilt, const Row& found);

}  // namespace forkpoint::formats::recording
