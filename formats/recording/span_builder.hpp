#pragma once

#include "formats/codec/records.hpp"
#include "formats/codec/schedule.hpp"
#include "formats/codec/states.hpp"
#include "formats/recording/rows.hpp"

namespace forkpoint::formats::recording {

/// A span and its blocks, ready to be stored. The ids are not yet set.
struct PackedSpan {
    Span span;
    PerCodec<codec::Packed> blocks;
    /// The head of the frame whose state begins the states block, and how much of the block's content is that frame's.
    std::optional<detail::FrameHead> keyframe;
    std::size_t keyframe_bytes = 0;
    /// The lowest version that can read it.
    std::uint32_t format = 1;

    std::size_t bytes() const;
};

/// What one frame may weigh in the schedule, and again in the records.
inline constexpr std::size_t max_frame_weight = std::size_t{64} << 20;

/// Encodes the frames of one span as they come.
class SpanBuilder {
public:
    SpanBuilder(Frame first, detail::SchemaPtr state_schema);

    /// False if the frame belongs to a later window, or if this span has grown too costly to hold or to read.
    bool accepts(const detail::FrameRecord& frame) const;
    void add(const detail::FrameRecord& frame, codec::LabelNumbers& labels);
    /// The builder keeps the frames, the count of states and the tick digest. The rest is the caller's.
    Span& span() { return packed_.span; }

    /// The span so far. This compresses only what came since the last call.
    const PackedSpan& draft();
    PackedSpan finish() &&;

private:
    ByteView content(codec::Codec which) const;

    PackedSpan packed_;
    std::vector<codec::StoredHead> heads_;
    codec::ScheduleEncoder schedule_;
    codec::RecordsEncoder records_;
    codec::StatesEncoder states_;
    std::size_t weight_ = 0;
    std::size_t state_bytes_ = 0;
};

/// Adds a frame, with its events and rollbacks, to the span's counts and digest.
void count_frame(Span& span, const detail::FrameHead& head, const std::vector<EventEntry>& events,
                 const std::vector<Rollback>& rollbacks);

/// The blocks of a conflict, as a span of one frame with no heads.
PackedSpan pack_conflict(const detail::Conflict& conflict, const detail::SchemaPtr& schema,
                         codec::LabelNumbers& labels);

}  // namespace forkpoint::formats::recording
