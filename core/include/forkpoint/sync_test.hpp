#pragma once

#include <forkpoint/session.hpp>

namespace forkpoint {

/// Later versions add members at the end.
struct SyncTestOptions {
    /// How many frames to roll back after every tick.
    int distance = 7;
    /// Roll back a distance from 1 to `distance`, drawn from `seed`.
    bool random_distance = false;
    std::uint64_t seed = 1;
};

/// Later versions add members at the end.
struct SyncFailure {
    /// The state that came out differently when its tick ran again, or that was written to between ticks.
    Frame frame = 0;
    /// Each has two values: the first pass's and the later one's, or before and after the write.
    std::vector<FieldDiff> fields;
    bool outside_write = false;
};

namespace detail {
SessionOptions sync_test_session(SessionOptions options, const SyncTestOptions& test);
void begin_sync_test(RollbackEngine& engine, const SyncTestOptions& test);
const std::optional<SyncFailure>& sync_failure(const RollbackEngine& engine);
}  // namespace detail

/// A session with no network that rolls back after every tick and compares the passes. All players are local, and the
/// guard is on. From the first fault on, advance() gives Code::desync with a sentence that names frame and fields.
/// A Recorder on it leaves both passes for the tools.
template <class World, class Input>
class SyncTest : public Session<World, Input> {
public:
    SyncTest(World& world, std::function<void(World&, Tick<Input>&)> tick, const SessionOptions& options,
             const SyncTestOptions& test = {}, const Input& neutral = {})
        : Session<World, Input>(world, std::move(tick), detail::sync_test_session(options, test), neutral) {
        detail::begin_sync_test(this->engine(), test);
    }

    const std::optional<SyncFailure>& failure() const { return detail::sync_failure(this->engine()); }
};

}  // namespace forkpoint
