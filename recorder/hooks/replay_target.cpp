#include "recorder/hooks/replay_target.hpp"

#include "recorder/hooks/track_info.hpp"

#include <fmt/format.h>

#include <utility>

namespace forkpoint::detail {

ReplayTarget::ReplayTarget(int argc, const char* const* argv) {
    if (const auto job = replay_job_argument(argc, argv)) plan_.emplace(*job);
}

ReplayTarget::~ReplayTarget() {
    // A game may leave as soon as it sees a failure, and the tools must still learn the reason.
    if (plan_ && !plan_->status()) (void)plan_->finish();
}

Status ReplayTarget::begin(const HookOptions& options, StateForm form, SchemaPtr input_schema) {
    if (form_) return stop({Code::out_of_order, "the game began the replay twice"});
    if (plan_) {
        form.name_bytes(plan_->layout());
        plan_->begin(track_info_of(options, form_.emplace(std::move(form)), std::move(input_schema)),
                     options.recording);
    }
    return status();
}

bool ReplayTarget::next(HookStep& step, std::span<const ByteView>& inputs) {
    if (!form_) {
        (void)stop({Code::out_of_order, "the game asked for a step before it began the replay"});
        return false;
    }
    finish_step();
    const ReplayStep* planned = plan_->next();
    if (!planned) return false;
    if (Status started = start_step(*planned, step); !started) return stop(std::move(started)).ok();
    running_ = planned->action;
    inputs = inputs_;
    return true;
}

Status ReplayTarget::start_step(const ReplayStep& planned, HookStep& step) {
    if (planned.slot >= max_hook_slots) return {Code::limit, fmt::format("the recording uses slot {}", planned.slot)};
    step = {.frame = planned.frame, .slot = planned.slot, .context = planned.context};
    frame_ = planned.frame;
    inputs_.clear();
    has_state_ = false;
    checksum_.reset();
    switch (planned.action) {
        case ReplayAction::save: step.action = HookAction::save; break;
        case ReplayAction::load: step.action = HookAction::load; break;
        case ReplayAction::report: step.action = HookAction::observe; break;
        case ReplayAction::adopt: {
            Result<Bytes> state = form_->restore(planned.state, planned.unmapped);
            if (!state) return state.status();
            // JSON text can then be read as a C string.
            given_ = std::move(*state);
            given_.push_back(std::byte{0});
            step.action = HookAction::adopt;
            step.state = ByteView(given_).first(given_.size() - 1);
            break;
        }
        case ReplayAction::pass:
            for (const PlayerInput& input : planned.inputs) {
                if (input.player == shared_input) {
                    step.shared = input.data;
                } else if (input.player == inputs_.size()) {
                    inputs_.emplace_back(input.data);
                } else {
                    return {Code::unsupported, "the recording's players are not numbered from 0 without holes"};
                }
            }
            step.action = HookAction::advance;
            enter_tick();
            break;
    }
    return {};
}

void ReplayTarget::finish_step() {
    leave_tick();
    const std::optional<ReplayAction> done = std::exchange(running_, {});
    if (done == ReplayAction::pass) plan_->take_pass(log_.view());
    if (done != ReplayAction::report) return;
    if (has_state_) return plan_->take_state(state_, checksum_, unmapped_);
    if (checksum_) return plan_->take_state({}, checksum_);
    plan_->fail({Code::out_of_order, "the game answered an observe step with neither a state nor a checksum"});
}

Status ReplayTarget::save(std::uint64_t /*token*/, std::optional<ByteView> state) {
    leave_tick();
    return state ? observe(*state) : Status();
}

Status ReplayTarget::load(std::uint64_t /*token*/) {
    leave_tick();
    return {};
}

Status ReplayTarget::observe(ByteView state) {
    leave_tick();
    if (running_ != ReplayAction::report) return {};
    Status stored = form_->check(state);
    if (stored) {
        state = form_->gather(state);
        given_.assign(state.begin(), state.end());
        stored = form_->store(given_, state_, unmapped_);
    }
    has_state_ = stored.ok();
    return stored ? stored : stop({stored.code(), fmt::format("state {}: {}", frame_, stored.message())});
}

Status ReplayTarget::advance(std::span<const ByteView> /*inputs*/, ByteView /*shared*/, ByteView /*context*/) {
    if (running_ == ReplayAction::pass || !plan_) return {};
    return stop({Code::out_of_order, "the game ran a tick that the replay did not ask for"});
}

Status ReplayTarget::checksum(std::uint64_t value) {
    checksum_ = value;
    return {};
}

Status ReplayTarget::status() const {
    return plan_ ? plan_->status() : Status(Code::out_of_order, "the program was not started for a replay");
}

Status ReplayTarget::close() {
    if (!plan_) return status();
    finish_step();
    return plan_->finish();
}

Status ReplayTarget::stop(Status reason) {
    if (plan_) plan_->fail(reason);
    return reason;
}

}  // namespace forkpoint::detail
