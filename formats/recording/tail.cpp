#include "formats/recording/tail.hpp"

#include "formats/recording/derived.hpp"

namespace forkpoint::formats::recording {
namespace {

bool fits_a_span(const detail::FrameRecord& frame) {
    return std::max(frame.state ? frame.state->size() : 0, frame.unmapped.size()) <= detail::max_state_bytes &&
           std::max(codec::schedule_weight(frame), codec::records_weight(frame)) <= max_frame_weight &&
           std::abs(frame.head.frame) <= codec::max_frame;
}

}  // namespace

std::vector<Span> pack_tail(std::span<const detail::FrameRecord* const> frames, const detail::SchemaPtr& schema,
                            codec::LabelNumbers& labels) {
    std::vector<Span> spans;
    const auto end = std::find_if_not(frames.begin(), frames.end(), [](auto* frame) { return fits_a_span(*frame); });
    for (auto next = frames.begin(); next != end;) {
        SpanBuilder builder((*next)->head.frame, schema);
        do {
            builder.add(**next, labels);
            count_frame(builder.span(), (*next)->head, events_of(**next), rollbacks_of(**next));
        } while (++next != end && builder.accepts(**next));
        PackedSpan packed = std::move(builder).finish();
        // One row holds all four blocks.
        if (packed.bytes() > codec::max_block_bytes) break;
        packed.span.tail_blocks = std::make_shared<const PerCodec<codec::Packed>>(std::move(packed.blocks));
        spans.push_back(std::move(packed.span));
    }
    return spans;
}

void write_tail(Database& database, std::int64_t moment, std::int64_t track, std::optional<Frame> after,
                const std::vector<Span>& spans) {
    std::int64_t id = 0;
    for (const Span& span : spans) {
        TailSpan placed{moment, span};
        placed.span.id = ++id;
        placed.span.track = track;
        placed.span.previous = after;
        put_row(database, Table::tail, placed.row());
        after = span.frames.last;
    }
}

void salvage_tail_row(Database& rebuilt, const Row& found) {
    if (found.size() != column_count(Table::tail) + 1) return;
    Row row = found;
    if (!verify_row(Table::tail, row) || !std::holds_alternative<std::int64_t>(row[0])) return;
    bool superseded = false;
    rebuilt.run("SELECT 1 FROM tail WHERE id = ? AND moment >= ?", {row[0], row[1]}, [&](Row&) {
        superseded = true;
        return false;
    });
    if (!superseded) put_row(rebuilt, Table::tail, std::move(row));
}

}  // namespace forkpoint::formats::recording
