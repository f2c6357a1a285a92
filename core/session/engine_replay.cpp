#include <fmt/format.h>

#include <utility>

#include "core/session/rollback_engine.hpp"

namespace forkpoint::detail {

void RollbackEngine::replay_save(std::uint32_t slot) {
    start();
    simulation_.save(frame_, replay_slots_[slot]);
    audience_.tell([&](Observer& observer) { observer.on_save(frame_, slot); });
}

Status RollbackEngine::replay_load(std::uint32_t slot) {
    const auto saved = replay_slots_.find(slot);
    if (saved == replay_slots_.end()) return {Code::not_found, fmt::format("nothing was saved in slot {}", slot)};
    simulation_.load(saved->second);
    const Frame from = std::exchange(frame_, saved->second.frame);
    audience_.tell([&](Observer& observer) { observer.on_load({.frame = frame_, .slot = slot, .from = from}); });
    return {};
}

Status RollbackEngine::replay_adopt(Frame frame, ByteView state) {
    if (!started_) return adopt(frame, state);
    if (Status fits = simulation_.check(state); !fits) return fits;
    simulation_.load_foreign(state);
    const LoadView load{.frame = frame, .from = std::exchange(frame_, frame), .cause = LoadCause::adoption};
    audience_.tell([&](Observer& observer) { observer.on_load(load); });
    return {};
}

Status RollbackEngine::log_replayed_inputs(const Inputs& inputs, PassLog& log) const {
    log.reset(frame_);
    for (const PlayerInput& input : inputs) {
        const bool ascending = log.inputs.empty() || log.inputs.back().player < input.player;
        if (!ascending || !valid_input(input.data)) {
            return {Code::damaged,
                    fmt::format("player {}'s input in frame {} does not fit this game", input.player, frame_)};
        }
        log.add_input(input.player, input.data);
    }
    return {};
}

Status RollbackEngine::replay_pass(const Inputs& inputs) {
    start();
    Slot& now = ring_.front();
    if (Status fits = log_replayed_inputs(inputs, now.pass); !fits) return fits;
    simulation_.run(now.pass, now.queries);
    audience_.tell([&](Observer& observer) { observer.on_pass(now.pass.view()); });
    ++frame_;
    return {};
}

Result<bool> RollbackEngine::replay_guess(const Inputs& guess, const Inputs& confirmed) {
    start();
    Slot& now = ring_.front();
    simulation_.save(frame_, now.snapshot);
    if (Status fits = log_replayed_inputs(confirmed, scratch_log_); !fits) return fits;
    if (Status ran = replay_pass(guess); !ran) return ran;
    now.checked = now.pass;
    if (!first_changed_answer(now, scratch_log_)) return true;
    simulation_.load(now.snapshot);
    --frame_;
    return false;
}

FrameHead RollbackEngine::replay_state(Bytes& state) {
    start();
    Snapshot& now = ring_.front().snapshot;
    simulation_.save(frame_, now);
    state = now.shared;
    return {.frame = frame_, .final = true, .hash = hash_bytes(state), .checksum = now.checksum};
}

}  // namespace forkpoint::detail
