#include "formats/codec/schedule.hpp"

#include <forkpoint/detail/hash.hpp>

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::codec {
namespace {

using detail::StepKind;

constexpr std::size_t step_weight = 256;
constexpr std::size_t input_weight = 64;

enum StepTag : std::uint32_t { step_kind_bits = 3, step_outside_write = 4, step_context = 8 };

std::size_t inputs_weight(const detail::Inputs& inputs) {
    std::size_t weight = 0;
    for (const detail::PlayerInput& input : inputs) weight += input_weight + input.data.size();
    return weight;
}

class ScheduleDecoder {
public:
    ScheduleDecoder(ByteView content, const Labels& labels) : in_(content), labels_(labels) {}

    ScheduleEntry entry(Frame frame) {
        ScheduleEntry entry;
        const std::uint64_t header = in_.number();
        for (std::uint64_t i = 0; i < header / 2; ++i) entry.steps.push_back(step(frame));
        if (header & 1) entry.inputs = inputs();
        return entry;
    }

private:
    detail::Step step(Frame frame) {
        in_.weigh(step_weight);
        detail::Step step;
        const std::uint64_t tag = in_.number(2 * step_context - 1);
        step.kind = static_cast<StepKind>(tag & step_kind_bits);
        if (step.kind > StepKind::pass) malformed("a step is of an unknown kind");
        step.order = context_.order + in_.difference();
        context_.order = step.order + 1;
        if (step.kind == StepKind::pass) {
            step.inputs = inputs();
        } else {
            context_.slot_less_frame += in_.difference();
            step.slot = static_cast<std::uint32_t>(context_.slot_less_frame + frame);
        }
        if (step.kind == StepKind::load) {
            step.from = checked_frame(static_cast<Frame>(in_.difference() + frame));
            const std::uint64_t cause = in_.number();
            if (cause <= static_cast<std::uint64_t>(detail::LoadCause::sync_test)) {
                step.cause = static_cast<detail::LoadCause>(cause);
            }
            step.player = in_.number32();
            step.site = labels_.site(in_.number());
        }
        if (tag & step_outside_write) step.outside_write = detail::text_of(in_.string());
        if (tag & step_context) step.context = in_.bytes();
        in_.weigh(step.outside_write.size() + step.context.size());
        return step;
    }

    detail::Inputs inputs() {
        const std::uint64_t header = in_.number(max_block_weight / input_weight);
        if (header != 0) context_.inputs.clear();
        for (std::uint64_t i = 1; i < header; ++i) {
            const Player player = in_.number32();
            context_.inputs.push_back({player, in_.bytes()});
        }
        in_.weigh(inputs_weight(context_.inputs));
        return context_.inputs;
    }

    Reader in_;
    const Labels& labels_;
    ScheduleContext context_;
};

}  // namespace

std::size_t schedule_weight(const detail::FrameRecord& frame) {
    std::size_t weight = frame.inputs ? inputs_weight(*frame.inputs) : 0;
    for (const detail::Step& step : frame.steps) {
        weight += step_weight + step.outside_write.size() + step.context.size() + inputs_weight(step.inputs);
    }
    return weight;
}

// The confirmed inputs come last, where they most often repeat those of the last pass.
void ScheduleEncoder::add(const detail::FrameRecord& frame, LabelNumbers& labels) {
    put_number(out_, frame.steps.size() * 2 + (frame.inputs ? 1 : 0));
    for (const detail::Step& step : frame.steps) add_step(frame.head.frame, step, labels);
    if (frame.inputs) add_inputs(*frame.inputs);
}

void ScheduleEncoder::add_step(Frame frame, const detail::Step& step, LabelNumbers& labels) {
    auto tag = static_cast<std::uint32_t>(step.kind);
    if (!step.outside_write.empty()) tag |= step_outside_write;
    if (!step.context.empty()) tag |= step_context;
    put_number(out_, tag);
    put_difference(out_, step.order - context_.order);
    context_.order = step.order + 1;
    if (step.kind == StepKind::pass) {
        add_inputs(step.inputs);
    } else {
        const std::uint64_t slot_less_frame = std::uint64_t{step.slot} - frame;
        put_difference(out_, slot_less_frame - context_.slot_less_frame);
        context_.slot_less_frame = slot_less_frame;
    }
    if (step.kind == StepKind::load) {
        put_difference(out_, step.from - frame);
        put_number(out_, static_cast<std::uint64_t>(step.cause));
        put_number(out_, step.player);
        put_number(out_, labels.of(step.site));
    }
    if (tag & step_outside_write) put_string(out_, detail::bytes_of(step.outside_write));
    if (tag & step_context) put_string(out_, step.context);
}

void ScheduleEncoder::add_inputs(const detail::Inputs& inputs) {
    if (inputs == context_.inputs) return put_number(out_, 0);
    put_number(out_, inputs.size() + 1);
    for (const detail::PlayerInput& input : inputs) {
        put_number(out_, input.player);
        put_string(out_, input.data);
    }
    context_.inputs = inputs;
}

std::vector<ScheduleEntry> decode_schedule(ByteView content, const std::vector<Frame>& frames, const Labels& labels) {
    ScheduleDecoder decoder(content, labels);
    std::vector<ScheduleEntry> entries;
    entries.reserve(frames.size());
    for (const Frame frame : frames) entries.push_back(decoder.entry(frame));
    return entries;
}

}  // namespace forkpoint::formats::codec
