#include <fmt/format.h>

#include "core/session/rollback_engine.hpp"
#include "core/state/path_list.hpp"

namespace forkpoint::detail {

SessionOptions sync_test_session(SessionOptions options, const SyncTestOptions& test) {
    options.local_players = options.players;
    options.prediction_window = std::max(test.distance, 1);
    options.rollback = true;
    options.guard = true;
    return options;
}

void begin_sync_test(RollbackEngine& engine, const SyncTestOptions& test) {
    engine.begin_sync_test(test);
}

const std::optional<SyncFailure>& sync_failure(const RollbackEngine& engine) {
    return engine.sync_failure();
}

void RollbackEngine::begin_sync_test(const SyncTestOptions& options) {
    if (options.distance < 1) fault_ = {Code::invalid_argument, "SyncTestOptions: distance must be at least 1"};
    sync_test_ = options;
    sync_distances_ = XorShift(options.seed);
}

void RollbackEngine::sync_test_round() {
    Frame distance = sync_test_->distance;
    if (sync_test_->random_distance) distance = 1 + static_cast<Frame>(sync_distances_.below(distance));
    bool agreed = true;
    for (const Frame until = rewind({.frame = std::max(frame_ - distance, final_), .cause = LoadCause::sync_test});
         frame_ < until;) {
        const Slot& tick = slot(frame_);
        const Bytes& state = slot(frame_ + 1).snapshot.shared;
        scratch_log_ = tick.pass;
        sync_first_state_ = state;
        run_tick();
        // Past the first disagreement the passes no longer start from the same state.
        if (!agreed || state == sync_first_state_) continue;
        agreed = false;
        audience_.tell([&](Observer& observer) {
            observer.on_conflict(frame_, scratch_log_.view(), sync_first_state_, tick.pass.view(), state);
        });
        fail_sync_test({frame_, simulation_.differences(sync_first_state_, state)});
    }
    events_.dispatch();
}

void RollbackEngine::fail_sync_test(SyncFailure failure) {
    if (sync_failure_) return;
    const std::string paths = list_paths(failure.fields);
    fault_ = {Code::desync,
              failure.outside_write
                  ? fmt::format("sync test: state {} was changed between ticks, in {}", failure.frame, paths)
                  : fmt::format("sync test: state {} came out differently when tick {} ran again, in {}", failure.frame,
                                failure.frame - 1, paths)};
    note({.frame = failure.frame, .kind = "alarm", .text = fault_.message()});
    sync_failure_ = std::move(failure);
}

}  // namespace forkpoint::detail
