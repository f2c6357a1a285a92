#include "formats/recording/tail.hpp"

#include <utility>

#include "formats/recording/derived.hpp"

namespace forkpoint::formats::recording {
namespace {

bool fits_a_span(const detail::FrameRecord& frame) {
    return std::max(frame.state ? frame.state->size() : 0, frame.unmapped.size()) <= detail::max_state_bytes &&
           std::max(codec::schedule_weight(frame), codec::records_weight(frame)) <= max_frame_weight &&
           std::abs(frame.head.frame) <= codec::max_frame;
}

}  // namespace

void TailPacker::add(const detail::FrameRecord& frame) {
    if (open_ && !open_->accepts(frame)) close_span();
    ended_ = ended_ || !fits_a_span(frame);
    if (ended_) return;
    if (!open_) open_ = std::make_unique<SpanBuilder>(frame.head.frame, schema_);
    open_->add(frame, labels_);
    count_frame(open_->span(), frame.head, events_of(frame), rollbacks_of(frame));
}

void TailPacker::close_span() {
    PackedSpan packed = std::move(*std::exchange(open_, {})).finish();
    // One row holds all four blocks.
    if (packed.bytes() > codec::max_block_bytes) {
        ended_ = true;
    } else {
        spans_.push_back(with_its_blocks(std::move(packed)));
    }
}

std::vector<Span> TailPacker::finish() && {
    if (open_) close_span();
    return std::move(spans_);
}

Span with_its_blocks(PackedSpan packed) {
    packed.span.listed = false;
    packed.span.tail_blocks = std::make_shared<const PerCodec<codec::Packed>>(std::move(packed.blocks));
    return std::move(packed.span);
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
