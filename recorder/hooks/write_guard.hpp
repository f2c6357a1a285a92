#pragma once

#include <forkpoint/hook_options.hpp>

#include "formats/queue/state_form.hpp"
#include "recorder/pipeline/pipeline.hpp"

namespace forkpoint::detail {

/// The live state, as a game hands it to its guard call. A described state is encoded only if that is needed.
struct LiveState {
    /// The state's hash. Absent if it is not of the form that was declared.
    std::function<std::optional<std::uint64_t>()> hash;
    std::function<ByteView()> bytes;
    bool needs_encoding = false;
};

/// On the game thread: watches for writes to the world between two ticks of a game with its own netcode. It goes by
/// hashes, and by the copy that showing a state has left in the queue, so it copies a state only once it has changed.
///
/// A write can fall before the state is shown or after it. The game's guard calls reveal both. Without them, the
/// second is seen if the game shows a variable that can be read again, and the first is taken to be impossible if the
/// game is seen to show each state straight after its tick. A note says from which tick on both are covered, and
/// another takes that back.
class WriteGuard {
public:
    enum class TickEnd : std::uint8_t { guard, shown, unmarked, closed };

    WriteGuard(Pipeline& pipeline, StateForm& form) : pipeline_(pipeline), form_(form), slots_(max_hook_slots) {}

    void tick_ended(TickEnd end) { ends_[static_cast<std::size_t>(end)] = true; }
    /// The game's call that has just ended a tick.
    void after_tick(Frame frame, const LiveState& state);
    /// Its call at any other time.
    void between_ticks(Frame frame, const LiveState& state);
    /// If not, shown() may be given none.
    bool needs_the_bytes() const { return hashes_shown_ && !had(TickEnd::guard); }
    void shown(ByteView state, std::optional<ByteQueue::Place> copy);
    void saved(std::uint32_t slot) { slots_[slot] = expected_; }
    void loaded(std::uint32_t slot);
    void before_tick(Frame tick);
    /// Makes the note that is due, if any.
    void tell(Frame frame);

private:
    /// What the world was when it was last seen.
    struct Sight {
        std::optional<ByteQueue::Place> copy;
        std::optional<std::uint64_t> hash;
    };
    /// Whether the memory that the game shows is its live world.
    enum class Trust : std::uint8_t { untested, proven, refused };

    /// Absent if that cannot be told.
    std::optional<bool> differs(const LiveState& state, const Sight& sight) const;
    LiveState shown_variable();
    bool look_again(Frame tick);
    bool had(TickEnd end) const { return ends_[static_cast<std::size_t>(end)]; }

    Pipeline& pipeline_;
    StateForm& form_;
    Sight expected_;
    std::vector<Sight> slots_;
    bool just_loaded_ = false;
    bool has_loaded_ = false;
    /// Whether a guard call since the last tick or load has found out all that it should.
    bool looked_ = false;
    std::array<bool, 4> ends_{};

    ByteView world_;
    Trust trust_ = Trust::untested;
    /// Set once bytes have changed between ticks. They may be cosmetic ones, which the state's hash leaves out.
    bool hashes_shown_ = false;

    /// The tick of the first of an unbroken run of passes that were watched.
    std::optional<Frame> watched_since_;
    bool promised_ = false;
    bool lapsed_ = false;
    bool told_of_lapse_ = false;
};

}  // namespace forkpoint::detail
