#include "formats/recording/span_builder.hpp"

#include "formats/recording/derived.hpp"

namespace forkpoint::formats::recording {
namespace {

using codec::Codec;

// A span ends early at any of these, which bound the memory of writer and reader and the time to reach a frame.
constexpr std::size_t span_weight = codec::max_block_weight - max_frame_weight;
constexpr std::size_t span_delta_bytes = std::size_t{8} << 20;
/// With so many numbers in columns, a span ends at the next multiple of `short_span_frames`, where peers' spans end
/// too.
constexpr std::size_t span_column_numbers = 500'000;
constexpr Frame short_span_frames = 64;

/// A finished block up to this size is compressed anew in one piece, which is smaller than its drafts.
constexpr std::size_t recompressed_bytes = std::size_t{1} << 20;

constexpr std::array growing_codecs{Codec::schedule, Codec::records, Codec::states};

std::size_t state_size(const detail::FrameRecord& frame) {
    return (frame.state ? frame.state->size() : 0) + frame.unmapped.size();
}

}  // namespace

std::size_t PackedSpan::bytes() const {
    std::size_t total = sizeof *this;
    for (const codec::Packed& block : blocks.values) total += block.data.size();
    return total;
}

SpanBuilder::SpanBuilder(Frame first, detail::SchemaPtr state_schema) : states_(std::move(state_schema)) {
    packed_.span.frames = {first, first};
    packed_.span.ticks = TickDigest{};
}

bool SpanBuilder::accepts(const detail::FrameRecord& frame) const {
    const std::size_t held = states_.content().size();
    const std::size_t most_added = codec::DeltaEncoder::largest_delta(state_size(frame)) + 64;
    if (states_.column_numbers() >= span_column_numbers &&
        frame.head.frame / short_span_frames != packed_.span.frames.last / short_span_frames) {
        return false;
    }
    return codec::window_start(frame.head.frame) == codec::window_start(packed_.span.frames.first) &&
           weight_ <= span_weight && held - packed_.keyframe_bytes <= span_delta_bytes &&
           state_bytes_ <= codec::max_chained_bytes && held + most_added <= codec::max_block_bytes;
}

void SpanBuilder::add(const detail::FrameRecord& frame, codec::LabelNumbers& labels) {
    const std::size_t records_weight = codec::records_weight(frame);
    const codec::StoredHead head{.head = frame.head,
                                 .state = frame.state.has_value(),
                                 .unmapped = !frame.unmapped.empty(),
                                 .schedule = frame.inputs || !frame.steps.empty(),
                                 .records = records_weight != 0,
                                 .detailed = frame.detailed};
    if (head.schedule) schedule_.add(frame, labels);
    if (head.records) records_.add(frame, labels);
    if (head.state) states_.add_state(*frame.state);
    if (head.unmapped) states_.add_unmapped(frame.unmapped);
    heads_.push_back(head);

    if (packed_.keyframe_bytes == 0) {
        packed_.keyframe_bytes = states_.content().size();
        if (head.state) packed_.keyframe = frame.head;
    }
    if (states_.column_numbers() != 0) packed_.format = 2;
    weight_ += codec::schedule_weight(frame) + records_weight;
    state_bytes_ += state_size(frame);
    packed_.span.frames.last = frame.head.frame;
    *packed_.span.ticks += tick_digest_of(frame);
    packed_.span.state_count += head.state ? 1 : 0;
}

ByteView SpanBuilder::content(Codec which) const {
    if (which == Codec::schedule) return schedule_.content();
    return which == Codec::records ? records_.content() : states_.content();
}

const PackedSpan& SpanBuilder::draft() {
    packed_.blocks[Codec::heads] = codec::compress(codec::encode_heads(heads_));
    for (const Codec which : growing_codecs) packed_.blocks[which].extend(content(which));
    return packed_;
}

PackedSpan SpanBuilder::finish() && {
    states_.finish();
    for (const Codec which : growing_codecs) {
        if (content(which).size() <= recompressed_bytes) packed_.blocks[which] = {};
    }
    draft();
    return std::move(packed_);
}

void count_frame(Span& span, const detail::FrameHead& head, const std::vector<EventEntry>& events,
                 const std::vector<Rollback>& rollbacks) {
    if (head.final) {
        ++span.final_count;
        span.finals = FrameRange{span.finals ? span.finals->first : head.frame, head.frame};
        span.digest += frame_digest(head, events);
    }
    for (const Rollback& rollback : rollbacks) {
        ++span.rollback_count;
        span.longest_rollback = std::max(span.longest_rollback, rollback.from - rollback.to);
    }
}

PackedSpan pack_conflict(const detail::Conflict& conflict, const detail::SchemaPtr& schema,
                         codec::LabelNumbers& labels) {
    const detail::FrameRecord tick{.head = {.frame = conflict.frame},
                                   .steps = {conflict.first_pass, conflict.second_pass}};
    if (std::max(codec::schedule_weight(tick), codec::records_weight(tick)) > codec::max_block_weight ||
        std::max(conflict.first_state.size(), conflict.second_state.size()) > detail::max_state_bytes) {
        throw Error(Code::limit, "two passes that disagree are too large to record");
    }
    codec::ScheduleEncoder schedule;
    codec::RecordsEncoder records;
    codec::StatesEncoder states(schema);
    schedule.add(tick, labels);
    records.add(tick, labels);
    states.add_state(conflict.first_state);
    states.add_state(conflict.second_state);

    PackedSpan packed;
    packed.span.frames = {conflict.frame, conflict.frame};
    packed.blocks[Codec::schedule].extend(schedule.content());
    packed.blocks[Codec::records].extend(records.content());
    packed.blocks[Codec::states].extend(states.content());
    return packed;
}

}  // namespace forkpoint::formats::recording
