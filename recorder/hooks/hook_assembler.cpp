#include "recorder/hooks/hook_assembler.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>

namespace forkpoint::detail {

HookAssembler::HookAssembler(TrackFile& file, Fault& fault, const HookOptions& options, StateForm form)
    : Assembler(file, options.recording.source_root),
      fault_(fault),
      form_(std::move(form)),
      first_frame_(options.first_frame),
      state_complete_(options.state_complete) {
    outcomes_[first_frame_].descent = Descent{};
    settle(first_frame_);
}

void HookAssembler::take(Message& message) {
    Assembler::take(message);
    const message::Body& body = message.body;
    if (std::holds_alternative<message::Load>(body)) {
        overtake_after(message.frame);
    } else if (std::holds_alternative<message::Pass>(body)) {
        overtake_after(message.frame);
        follow_pass(message.frame);
    } else if (std::holds_alternative<message::Lost>(body)) {
        outcomes_.clear();
    } else if (std::holds_alternative<message::Settle>(body)) {
        settle(message.frame);
    } else if (const auto* seen = std::get_if<message::Seen>(&body)) {
        take_state(message, seen->has_state);
    } else if (const auto* mark = std::get_if<message::Mark>(&body)) {
        OpenFrame* entry = open(message.frame);
        if (entry && mark->checksum) entry->record.head.checksum = mark->checksum;
        if (entry && !entry->record.head.label && mark->label != message.frame) entry->record.head.label = mark->label;
    }
}

void HookAssembler::overtake_after(Frame frame) {
    for (auto later = open_.upper_bound(frame); later != open_.end(); ++later) {
        FrameRecord& record = later->second.record;
        Outcome& outcome = outcomes_[later->first];
        if (record.state) {
            outcome.earlier_descent = outcome.descent;
            outcome.earlier_state = std::move(*record.state);
        }
        outcome.descent.reset();
        record.head = {.frame = later->first};
        record.state.reset();
        record.unmapped.clear();
        later->second.thinned = later->second.records_dropped;
        later->second.state_refused = false;
    }
}

void HookAssembler::follow_pass(Frame tick) {
    const OpenFrame* start = open(tick);
    if (!start) return;
    const std::optional<Descent>& before = outcomes_[tick].descent;
    std::uint64_t history = before ? before->history : ++unknown_histories_;
    history = hash_bytes({}, history);
    for (const PlayerInput& input : start->record.steps.back().inputs) {
        history = hash_bytes(input.data, history + input.player);
    }
    outcomes_[tick + 1].descent = Descent{history, start->record.head.hash, start->record.steps.size() - 1};
}

void HookAssembler::take_state(Message& message, bool has_state) {
    OpenFrame* entry = open(message.frame);
    if (!entry) return;
    FrameRecord& record = entry->record;
    if (!has_state) {
        entry->thinned |= !record.state;
        return;
    }
    Bytes state = record.state ? std::move(*record.state) : file_.spare_buffer();
    record.state.reset();
    record.head.hash.reset();
    const Status stored = form_.store(message.state, state, record.unmapped);
    entry->state_refused = !stored;
    if (!stored) {
        fault_.set({stored.code(), fmt::format("state {} was not recorded: {}", message.frame, stored.message())});
        return;
    }
    record.head.hash = hash_bytes(state);
    record.state = std::move(state);
    look_for_conflict(record);
}

void HookAssembler::look_for_conflict(const FrameRecord& result) {
    Outcome& outcome = outcomes_[result.head.frame];
    const std::optional<Descent> first = std::exchange(outcome.earlier_descent, {});
    const std::optional<Descent>& second = outcome.descent;
    Bytes first_state = std::exchange(outcome.earlier_state, {});
    const OpenFrame* tick = open(result.head.frame - 1);
    // A state may be only a part of the world, and then equal states prove nothing after different pasts.
    const bool same_start = first && second && first->start_hash && first->start_hash == second->start_hash &&
                            (state_complete_ || first->history == second->history);
    if (same_start && tick && conflicts_ < max_conflicts && first_state != *result.state) {
        const Step& first_pass = tick->record.steps[first->step];
        const Step& second_pass = tick->record.steps[second->step];
        if (first_pass.inputs == second_pass.inputs) {
            ++conflicts_;
            file_.add_conflict({result.head.frame, first_pass, second_pass, first_state, *result.state});
        }
    }
    file_.recycle(std::move(first_state));
}

void HookAssembler::settle(Frame frame) {
    if (!open(frame)) return;
    for (auto& [number, entry] : open_) {
        if (number > frame) break;
        FrameRecord& record = entry.record;
        record.head.final = true;
        if (number == first_frame_ && number != 0) record.head.adoption = Adoption::join;
        if (const Step* pass = record.last_pass(); pass && number < frame) record.inputs = pass->inputs;
    }
    close_before(frame);
    outcomes_.erase(outcomes_.begin(), outcomes_.lower_bound(frame));
}

}  // namespace forkpoint::detail
