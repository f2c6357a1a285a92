#include "formats/import/frame_assembler.hpp"

#include <algorithm>

namespace forkpoint::formats {
namespace {

/// Bounds the memory for a log that goes back to its start.
constexpr std::size_t most_waiting = 4096;

}  // namespace

void FrameAssembler::add(std::int64_t position, FrameLine line) {
    detail::FrameRecord& record = line.record;
    if (!survey_.header->exported) {
        if (splits_.completes(record.head.frame, record.state.has_value(), record.head.checksum.has_value())) {
            merge_lines(*held_, std::move(line));
            return;
        }
        // The same checksum again vouches for the state that came with it.
        if (held_ && !record.state && record.head.checksum && record.head.frame == held_->record.head.frame &&
            record.head.checksum == held_->record.head.checksum) {
            record.state = held_->record.state;
            record.head.hash = held_->record.head.hash;
        }
    }
    place_held();
    held_ = std::move(line);
    held_position_ = position;
}

void FrameAssembler::finish() {
    place_held();
    write_before(survey_.last_frame + 1);
    for (const detail::Conflict& conflict : repeats_.changed_by_loads()) writer_.add_conflict(track_, conflict);
}

void FrameAssembler::place_held() {
    if (!held_) return;
    FrameLine line = std::move(*held_);
    held_.reset();
    const Frame frame = line.record.head.frame;
    if (!survey_.header->exported && !survey_.returns.empty()) {
        if (const auto conflict = repeats_.add(frame, line)) writer_.add_conflict(track_, *conflict);
    }
    if (frame <= head_) {
        if (repeats_.skips_loaded_frames()) unsettle_line_before(frame);
        // A line with inputs is written as its tick begins, and one without them as its state is saved.
        const bool is_of_a_tick = line.record.inputs && !repeats_.skips_loaded_frames();
        add_step(is_of_a_tick || frame <= first_ ? frame : frame - 1,
                 {.kind = detail::StepKind::load, .from = is_of_a_tick ? head_ + 1 : head_});
    }
    first_ = std::min(first_, frame);
    head_ = frame;
    const bool stands = survey_.stands(held_position_, frame);
    if (stands) write_before(frame);
    if (line.pass && (stands || waiting_.size() < most_waiting)) add_step(frame, std::move(*line.pass));
    if (!stands) return;
    // One from before the frame's last line is that of an earlier pass.
    if (const auto late = late_.find(frame); late != late_.end() && late->second.position > held_position_) {
        line.record.head.checksum = late->second.value;
    }
    Waiting& waiting = waiting_[frame];
    line.record.steps = std::move(waiting.record.steps);
    waiting = {settled(std::move(line.record)), true};
}

void FrameAssembler::unsettle_line_before(Frame frame) {
    const auto before = std::find_if(std::reverse_iterator(waiting_.lower_bound(frame)), waiting_.rend(),
                                     [](const auto& entry) { return entry.second.stands; });
    if (before != waiting_.rend()) before->second.record.inputs.reset();
}

void FrameAssembler::add_step(Frame frame, detail::Step step) {
    step.order = next_order_++;
    waiting_[frame].record.steps.push_back(std::move(step));
}

detail::FrameRecord FrameAssembler::settled(detail::FrameRecord record) const {
    const Frame frame = record.head.frame;
    record.head.final = record.head.final && frame <= survey_.last_final;
    if (survey_.header->exported) {
        if (!record.head.final) record.inputs.reset();
        return record;
    }
    record.detailed = survey_.has_records;
    // The tick of the last final frame still runs on guesses, unless the game never guesses.
    if (frame >= survey_.last_final && survey_.window > 0) {
        record.inputs.reset();
    } else if (!record.inputs && survey_.has_records) {
        record.inputs.emplace();  // Events count only once their tick is settled.
    }
    return record;
}

void FrameAssembler::write_before(Frame end) {
    while (!waiting_.empty() && waiting_.begin()->first < end) {
        auto& [frame, waiting] = *waiting_.begin();
        if (!waiting.stands) {
            // A sparse log has no line for this frame. It is kept only for the rollbacks that loaded it.
            std::erase_if(waiting.record.steps, [](const auto& step) { return step.kind != detail::StepKind::load; });
            waiting.record.head = {.frame = frame, .final = frame <= survey_.last_final};
        }
        if (waiting.stands || !waiting.record.steps.empty()) writer_.append(track_, std::move(waiting.record));
        waiting_.erase(waiting_.begin());
    }
}

}  // namespace forkpoint::formats
