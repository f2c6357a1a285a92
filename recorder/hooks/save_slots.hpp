#pragma once

#include <forkpoint/hook_options.hpp>

namespace forkpoint::detail {

/// Turns the game's save tokens into small slot numbers, and remembers which frame each holds. Some games make a
/// new buffer for every save, so slots that can no longer be loaded are given to new tokens. It never allocates
/// after its construction.
class SaveSlots {
public:
    struct Slot {
        std::uint64_t token = 0;
        std::uint32_t number = 0;
        Frame frame = 0;
        /// False once the game has gone back before the frame.
        bool current = true;
    };

    SaveSlots() { slots_.reserve(max_hook_slots); }

    /// Returns the slot's number. Saves of frames before `oldest_loadable` may be forgotten.
    std::uint32_t save(std::uint64_t token, Frame frame, Frame oldest_loadable);
    const Slot* find(std::uint64_t token) const;
    void invalidate_after(Frame frame);
    /// The latest frame from `first` to `last` that a current save holds.
    std::optional<Frame> newest_within(Frame first, Frame last) const;

private:
    std::vector<Slot> slots_;
};

}  // namespace forkpoint::detail
