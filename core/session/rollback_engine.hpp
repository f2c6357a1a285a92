#pragma once

#include <forkpoint/detail/engine.hpp>
#include <forkpoint/sync_test.hpp>

#include "core/session/audience.hpp"
#include "core/session/event_bus.hpp"
#include "core/session/hint_store.hpp"
#include "core/session/roster.hpp"
#include "core/session/simulation.hpp"

namespace forkpoint::detail {

/// Decides what runs when. The schedule is in rollback_engine.cpp; inputs and the roster are in engine_inputs.cpp,
/// replays in engine_replay.cpp, and the sync test in sync_test.cpp.
class RollbackEngine final : public Engine {
public:
    RollbackEngine(std::unique_ptr<Game> game, const SessionOptions& options);
    ~RollbackEngine() override;

    /// Runs any rollback that is due, and with `tick` the next tick too.
    Status step(bool tick);

    Status queue_input(Player player, ByteView input);
    Status join(Player player, Frame frame, bool local);
    Status leave(Player player, Frame frame);
    Status set_input_delay(Player player, int frames);

    Frame frame() const { return frame_; }
    Frame final_frame() const { return final_; }
    /// Null unless the frame is from final_frame() to frame().
    const Snapshot* snapshot(Frame frame) const;
    Game& game() { return simulation_.game(); }
    const Roster& roster() const { return roster_; }
    const SessionStats& stats() const { return stats_; }
    Events& events() { return events_; }
    const HintStore& hints() const { return hints_; }

    void begin_sync_test(const SyncTestOptions& options);
    const std::optional<SyncFailure>& sync_failure() const { return sync_failure_; }

    std::function<void(Player, Frame, ByteView)> on_local_input;
    std::function<void(Frame, std::uint64_t)> on_final;
    std::function<void(Frame, const std::vector<FieldDiff>&)> on_outside_write;

    TrackInfo& info() override { return info_; }
    bool started() const override { return started_; }
    void start() override;
    void attach(Observer& observer) override;
    void detach(Observer& observer) override { audience_.remove(observer); }
    void note(const Note& note) override;
    void evidence(const TrackInfo& info, const std::vector<FrameRecord>& frames) override;
    std::optional<FinalView> kept_state(Frame frame) const override;

    bool valid_input(ByteView input) const override { return simulation_.game().valid_input(input); }
    Status confirm_input(Player player, Frame frame, ByteView input) override;
    Frame next_missing_input(Player player) const override;
    void hold_final(std::optional<Frame> last) override { hold_ = last.value_or(never); }
    Status adopt(Frame frame, ByteView state) override;

    void replay_save(std::uint32_t slot) override;
    Status replay_load(std::uint32_t slot) override;
    Status replay_adopt(Frame frame, ByteView state) override;
    Status replay_pass(const Inputs& inputs) override;
    Result<bool> replay_guess(const Inputs& guess, const Inputs& confirmed) override;
    FrameHead replay_state(Bytes& state) override;

private:
    /// State N and the latest pass of tick N.
    struct Slot {
        Snapshot snapshot;
        PassLog pass;
        std::vector<StoredQuery> queries;
        /// The latest inputs that the pass is known to be right for.
        PassLog checked;
    };
    struct Resync {
        Frame frame = 0;
        Bytes state;
    };

    std::uint32_t slot_number(Frame frame) const { return static_cast<std::uint32_t>(frame % std::ssize(ring_)); }
    Slot& slot(Frame frame) { return ring_[slot_number(frame)]; }

    void begin_at(Frame first, Adoption adoption);
    void catch_up();
    Status next_tick();
    bool may_tick() const;
    /// Whether the tick's pass still stands under the inputs known now. If not, says why.
    std::optional<LoadView> recheck(Frame tick, bool& corrected);
    const StoredQuery* first_changed_answer(const Slot& ran, const PassLog& inputs);
    /// Loads `load.frame`, and returns the frame that the world stood at.
    Frame rewind(LoadView load);
    void run_tick(std::string_view outside_write = {});
    void save();
    void finalise();
    void announce_final(Adoption adoption);
    void resync();
    /// The guard: names the fields that have changed since the last save, if it is on.
    std::string watch();
    void mark_dirty(Frame tick) { dirty_ = tick < frame_ ? std::min(dirty_, tick) : dirty_; }
    Status unsettled(Frame tick, std::string_view what) const;
    Status log_replayed_inputs(const Inputs& inputs, PassLog& log) const;
    void sync_test_round();
    void fail_sync_test(SyncFailure failure);

    /// Once set, every step gives it.
    Status fault_;
    Frame window_;
    Frame default_delay_;
    Simulation simulation_;
    TrackInfo info_;
    Roster roster_;
    std::vector<Slot> ring_;
    EventBus events_;
    HintStore hints_;
    Audience audience_;
    SessionStats stats_;

    bool started_ = false;
    bool stepping_ = false;
    Frame frame_ = 0;
    Frame final_ = 0;
    /// The first tick that has run and whose inputs or roster have changed since.
    Frame dirty_ = never;
    Frame hold_ = never;
    std::optional<Resync> resync_;

    PassLog scratch_log_;
    Encoder answer_encoder_;
    Bytes answer_;

    std::optional<SyncTestOptions> sync_test_;
    XorShift sync_distances_;
    Bytes sync_first_state_;
    std::optional<SyncFailure> sync_failure_;

    std::map<std::uint32_t, Snapshot> replay_slots_;
};

}  // namespace forkpoint::detail
