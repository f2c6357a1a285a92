#pragma once

#include "formats/codec/labels.hpp"

namespace forkpoint::formats::codec {

/// A frame's confirmed inputs and its steps, without the passes' records.
struct ScheduleEntry {
    std::optional<detail::Inputs> inputs;
    std::vector<detail::Step> steps;
};

/// What the next entry is expected to hold. The encoder and the decoder keep it alike.
struct ScheduleContext {
    std::uint64_t order = 0;
    std::uint64_t slot_less_frame = 0;
    detail::Inputs inputs;
};

/// What the frame's entry counts towards max_block_weight.
std::size_t schedule_weight(const detail::FrameRecord& frame);

class ScheduleEncoder {
public:
    void add(const detail::FrameRecord& frame, LabelNumbers& labels);
    ByteView content() const { return out_; }

private:
    void add_step(Frame frame, const detail::Step& step, LabelNumbers& labels);
    void add_inputs(const detail::Inputs& inputs);

    Bytes out_;
    ScheduleContext context_;
};

/// The block's first entries, one for each of `frames`.
std::vector<ScheduleEntry> decode_schedule(ByteView content, const std::vector<Frame>& frames, const Labels& labels);

}  // namespace forkpoint::formats::codec
