#include "formats/recording/track_writer.hpp"

#include <fmt/format.h>

namespace forkpoint::formats::recording {
namespace {

/// So many notes, and so many gaps, outlast a disk that stays full.
constexpr std::size_t remarks_kept = 256;

std::size_t row_bytes(const Row& row) {
    std::size_t bytes = sizeof(Row) + row.size() * sizeof(Cell);
    for (const Cell& value : row) {
        if (const auto* text = std::get_if<std::string>(&value)) bytes += text->size();
        if (const auto* blob = std::get_if<Bytes>(&value)) bytes += blob->size();
    }
    return bytes;
}

void require_frame(Frame frame) {
    if (frame != codec::nearest_frame(frame)) {
        throw Error(Code::limit, fmt::format("frame {} cannot be recorded; the limit is 2^60", frame));
    }
}

void extend_to(std::optional<FrameRange>& range, const FrameRange& later) {
    range = FrameRange{range.value_or(later).first, later.last};
}

}  // namespace

TrackWriter::TrackWriter(std::int64_t number, detail::TrackInfo info, codec::LabelNumbers& labels, bool may_be_thinned)
    : number_(number), info_(std::move(info)), labels_(labels), may_be_thinned_(may_be_thinned) {
    stored_.progress.track = number;
}

void TrackWriter::append(detail::FrameRecord& frame) {
    const Frame number = frame.head.frame;
    if (last_frame_ && number <= *last_frame_) {
        throw Error(Code::out_of_order, fmt::format("frame {} came after frame {}", number, *last_frame_));
    }
    check_limits(frame);
    // Thinning can keep only a span's first state.
    const bool begins_a_span = may_be_thinned_ && frame.head.adoption != detail::Adoption::none;
    if (open_ && (begins_a_span || !open_->accepts(frame))) close_span();
    last_frame_ = number;
    pending_.any = true;
    extend_to(pending_.frames, {number, number});
    try {
        if (!open_) {
            open_ = std::make_unique<SpanBuilder>(number, info_.state_schema);
            open_->span().listed = number >= listed_from_;
        }
        open_->add(frame, labels_);
        summarise(frame);
        // No frame can join it now, and a commit would only store a draft that the next one replaces.
        if (codec::window_start(number + 1) == number + 1) close_span();
    } catch (const std::bad_alloc&) {
        // The encoders hold half a frame.
        drop_pending("there was not enough memory to record them");
        throw Error(Code::limit, fmt::format("there is not enough memory to record frame {}", number));
    }
}

void TrackWriter::check_limits(detail::FrameRecord& frame) {
    const Frame number = frame.head.frame;
    require_frame(number);
    for (const detail::Step& step : frame.steps) require_frame(step.from);
    if (std::max(frame.state ? frame.state->size() : 0, frame.unmapped.size()) > detail::max_state_bytes) {
        throw Error(Code::limit, fmt::format("the state of frame {} is larger than the limit of {} MiB", number,
                                             detail::max_state_bytes >> 20));
    }
    const bool too_detailed = codec::records_weight(frame) > max_frame_weight;
    if (too_detailed) drop_detail(frame);
    if (codec::schedule_weight(frame) > max_frame_weight ||
        (too_detailed && codec::records_weight(frame) > max_frame_weight)) {
        throw Error(Code::limit, fmt::format("the inputs or events of frame {} are larger than the limit of {} MiB",
                                             number, max_frame_weight >> 20));
    }
    if (too_detailed) add_gap({{number, number}, true, "the tick made more records than a frame can hold"});
}

void TrackWriter::summarise(const detail::FrameRecord& frame) {
    const std::vector<EventEntry> events = events_of(frame);
    const std::vector<Rollback> rollbacks = rollbacks_of(frame);
    count_frame(open_->span(), frame.head, events, rollbacks);
    add_frame_rows(Table::inputs, inputs_.changes(frame));
    add_frame_rows(Table::events, events);
    add_frame_rows(Table::rollbacks, rollbacks);
}

template <class Entry>
void TrackWriter::add_frame_rows(Table table, const std::vector<Entry>& entries) {
    if (!open_->span().listed) return;
    std::int64_t n = 0;
    for (const Entry& entry : entries) {
        Row row = frame_row(entry, labels_);
        row[0] = number_;
        row[2] = n++;
        open_->span().sum(table) += row_checksum(table, row);
        pending_.bytes += row_bytes(row);
        pending_.frame_rows.emplace_back(table, std::move(row));
    }
}

void TrackWriter::add_note(const detail::Note& note) {
    detail::Note kept = note;
    kept.frame = codec::nearest_frame(note.frame);
    pending_.bytes += row_bytes(pending_.notes.emplace_back(note_row(number_, kept)));
    pending_.any = true;
}

void TrackWriter::add_conflict(const detail::Conflict& conflict) {
    require_frame(conflict.frame);
    pending_.bytes += pending_.conflicts.emplace_back(pack_conflict(conflict, info_.state_schema, labels_)).bytes();
    pending_.any = true;
}

void TrackWriter::add_gap(const Gap& gap) {
    if (gap.frames.first > gap.frames.last) return;
    const Gap kept{
        {codec::nearest_frame(gap.frames.first), codec::nearest_frame(gap.frames.last)}, gap.states_only, gap.reason};
    pending_.bytes += row_bytes(pending_.gaps.emplace_back(gap_row(number_, kept)));
    pending_.any = true;
}

void TrackWriter::set_complete(bool complete) {
    complete_ = complete;
    pending_.any = true;
}

void TrackWriter::close_span() {
    if (!open_) return;
    pending_.bytes += pending_.spans.emplace_back(std::move(*open_).finish()).bytes();
    pending_.any = true;
    open_.reset();
}

std::size_t TrackWriter::incoming_bytes() {
    return pending_.bytes + (open_ && pending_.frames ? open_->draft().bytes() : 0);
}

void TrackWriter::describe(Commit& commit) {
    written_ = stored_;
    if (written_.described) return;
    const std::vector<Row> settings = setting_rows(number_, info_);
    commit.add(Table::tracks, track_row(info_, settings.size(), labels_));
    for (const Row& row : settings) commit.add(Table::settings, row);
    written_.described = true;
}

void TrackWriter::write(Commit& commit) {
    written_spans_.clear();
    if (!pending_.any) return;
    for (const PackedSpan& packed : pending_.spans) written_spans_.push_back(write_span(commit, packed));
    if (open_ && pending_.frames) write_span(commit, open_->draft());
    for (const auto& [table, row] : pending_.frame_rows) put_row(commit.database, table, row);
    for (const PackedSpan& packed : pending_.conflicts) {
        Span place = packed.span;
        write_blocks(commit, packed, place);
        commit.add(Table::conflicts, conflict_row(number_, place));
    }
    for (const Row& row : pending_.notes) commit.add(Table::notes, row);
    for (const Row& row : pending_.gaps) commit.add(Table::gaps, row);
    if (pending_.dropped) commit.add(Table::gaps, gap_row(number_, *pending_.dropped));
    written_.progress.complete = complete_;
    put_row(commit.database, Table::progress, written_.progress.row());
}

Span TrackWriter::write_span(Commit& commit, const PackedSpan& packed) {
    Span span = packed.span;
    const Span& last = written_.last_span;
    span.track = number_;
    if (last.id != 0 && last.frames.first == span.frames.first) {
        span.id = last.id;
        span.previous = last.previous;
        span.blocks = last.blocks;
    } else {
        span.id = ++commit.manifest[Table::spans];
        if (last.id != 0) span.previous = last.frames.last;
    }
    write_blocks(commit, packed, span);
    put_row(commit.database, Table::spans, span.row());
    put_row(commit.database, Table::tick_digests, tick_digest_row(span));
    extend_to(written_.progress.frames, span.frames);
    commit.manifest.format = std::max(commit.manifest.format, span.listed ? packed.format : 2);
    return written_.last_span = span;
}

void TrackWriter::write_blocks(Commit& commit, const PackedSpan& packed, Span& span) const {
    for (const codec::Codec which : all_codecs) {
        if (packed.blocks[which].size == 0) continue;
        std::int64_t& id = span.blocks[which];
        if (id == 0) id = ++commit.manifest[Table::blocks];
        Block block{id, number_, info_.id, span.id, span.frames, static_cast<int>(which), packed.blocks[which]};
        put_row(commit.database, Table::blocks, std::move(block).row());
    }
}

std::optional<Frame> TrackWriter::last_written() const {
    return written_.progress.frames ? std::optional(written_.progress.frames->last) : std::nullopt;
}

std::optional<Frame> TrackWriter::last_stored() const {
    return stored_.progress.frames ? std::optional(stored_.progress.frames->last) : std::nullopt;
}

void TrackWriter::committed(Thinner* thinner) {
    for (std::size_t i = 0; may_be_thinned_ && i < written_spans_.size(); ++i) {
        pending_.spans[i].span = written_spans_[i];
        thinner->add(pending_.spans[i], info_.id);
    }
    stored_ = written_;
    pending_ = {.any = false};
}

void TrackWriter::drop_pending(const std::string& reason) {
    Pending kept{.notes = std::move(pending_.notes), .gaps = std::move(pending_.gaps), .dropped = pending_.dropped};
    if (pending_.frames) {
        const Frame first = kept.dropped ? kept.dropped->frames.first : pending_.frames->first;
        kept.dropped = Gap{{first, pending_.frames->last}, false, reason};
    }
    for (std::vector<Row>* rows : {&kept.notes, &kept.gaps}) {
        if (rows->size() > remarks_kept) rows->resize(remarks_kept);
    }
    // The first one is what a sync test is run for.
    if (!pending_.conflicts.empty()) kept.conflicts.push_back(std::move(pending_.conflicts.front()));
    pending_ = std::move(kept);
    open_.reset();
    inputs_ = {};
}

}  // namespace forkpoint::formats::recording
