#include "recorder/hooks/write_guard.hpp"

#include <utility>

#include "recorder/platform/modules.hpp"

namespace forkpoint::detail {

std::optional<bool> WriteGuard::differs(const LiveState& state, const Sight& sight) const {
    const auto has_hash = [&] { return sight.hash && state.hash() == sight.hash; };
    if (state.needs_encoding && has_hash()) return false;
    const std::optional<bool> is_copy = sight.copy ? pipeline_.still_holds(*sight.copy, state.bytes()) : std::nullopt;
    if (is_copy == true || (!state.needs_encoding && has_hash())) return false;
    return is_copy.has_value() || sight.hash ? std::optional(true) : std::nullopt;
}

LiveState WriteGuard::shown_variable() {
    return {[this] { return form_.hash(world_); }, [this] { return world_; }};
}

void WriteGuard::after_tick(Frame frame, const LiveState& state) {
    expected_.hash = state.hash();
    if (expected_.hash) pipeline_.tell(frame, message::Made{*expected_.hash});
}

void WriteGuard::between_ticks(Frame frame, const LiveState& state) {
    const std::optional<bool> changed = differs(state, expected_);
    const bool is_start = ends_ == decltype(ends_){} && !has_loaded_;
    if (is_start) {
        // Until its first tick, a game may still be building its start.
        looked_ = changed != true;
        return;
    }
    // After a load, the load itself may be what changed it.
    looked_ = changed == false || (changed == true && !just_loaded_ && pipeline_.changed(frame, state.bytes()));
    if (changed == true && !expected_.hash) hashes_shown_ = true;
}

void WriteGuard::shown(ByteView state, std::optional<ByteQueue::Place> copy) {
    if (world_.data() && (world_.data() != state.data() || world_.size() != state.size())) trust_ = Trust::refused;
    world_ = state;
    just_loaded_ = false;
    expected_.copy = copy;
    if (needs_the_bytes()) expected_.hash = form_.hash(state);
}

// A game may show a temporary, its save buffer, or a buffer that it packs its world into. Only a static variable is
// sure to be there still, and only the live world goes back with a load.
void WriteGuard::loaded(std::uint32_t slot) {
    const Sight before = std::exchange(expected_, slots_[slot]);
    has_loaded_ = just_loaded_ = true;
    looked_ = false;
    if (trust_ == Trust::untested && !lies_in_executable(world_)) trust_ = Trust::refused;
    if (trust_ == Trust::refused) return;
    const std::optional<bool> is_off = differs(shown_variable(), expected_);
    if (is_off == true && trust_ == Trust::untested && !expected_.hash) {
        // The load may only have kept or rebuilt some local members.
        hashes_shown_ = true;
    } else if (is_off == true) {
        trust_ = Trust::refused;
    } else if (is_off == false && trust_ == Trust::untested && differs(shown_variable(), before) == true) {
        trust_ = Trust::proven;
    }
}

bool WriteGuard::look_again(Frame tick) {
    if (trust_ != Trust::proven) return false;
    // The load has been checked.
    just_loaded_ = false;
    between_ticks(tick, shown_variable());
    return looked_;
}

void WriteGuard::before_tick(Frame tick) {
    if (looked_ || look_again(tick)) {
        watched_since_ = watched_since_.value_or(tick);
    } else {
        watched_since_.reset();
    }
    expected_ = {};
    looked_ = just_loaded_ = false;
    tell(tick);
}

void WriteGuard::tell(Frame frame) {
    // A game that saves at the start of a frame draws before it saves. It gives itself away when it loads or closes
    // with the last tick's state not yet shown.
    const bool ends_by_calls = had(TickEnd::guard) && !had(TickEnd::shown);
    const bool ends_by_saves = had(TickEnd::shown) && !had(TickEnd::guard) && has_loaded_ && !had(TickEnd::closed);
    const bool watched = watched_since_ && !had(TickEnd::unmarked) && (ends_by_calls || ends_by_saves);
    lapsed_ = lapsed_ || (promised_ && !watched);
    if (watched && !promised_) {
        promised_ = pipeline_.vital_note(*watched_since_, ends_by_calls ? guard_note : guard_from_save_note);
    } else if (lapsed_ && !told_of_lapse_) {
        told_of_lapse_ = pipeline_.vital_note(frame, guard_lapse_note);
    }
}

}  // namespace forkpoint::detail
