#include "recorder/hooks/save_slots.hpp"

#include <algorithm>

namespace forkpoint::detail {
namespace {

/// Old saves are remembered for a while, so that a load that goes too far back can be told how far.
constexpr std::size_t slots_before_reuse = 128;

}  // namespace

std::uint32_t SaveSlots::save(std::uint64_t token, Frame frame, Frame oldest_loadable) {
    auto slot = std::ranges::find(slots_, token, &Slot::token);
    if (slot == slots_.end() && slots_.size() >= slots_before_reuse) {
        slot =
            std::ranges::min_element(slots_, {}, [](const Slot& each) { return std::pair(each.current, each.frame); });
        if (slot->current && slot->frame >= oldest_loadable && slots_.size() < max_hook_slots) slot = slots_.end();
    }
    const auto number = static_cast<std::uint32_t>(slot - slots_.begin());
    (slot == slots_.end() ? slots_.emplace_back() : *slot) = {token, number, frame};
    return number;
}

const SaveSlots::Slot* SaveSlots::find(std::uint64_t token) const {
    const auto slot = std::ranges::find(slots_, token, &Slot::token);
    return slot == slots_.end() ? nullptr : &*slot;
}

void SaveSlots::invalidate_after(Frame frame) {
    for (Slot& slot : slots_) slot.current &= slot.frame <= frame;
}

std::optional<Frame> SaveSlots::newest_within(Frame first, Frame last) const {
    Frame newest = first - 1;
    for (const Slot& slot : slots_) {
        if (slot.current && slot.frame <= last) newest = std::max(newest, slot.frame);
    }
    return newest >= first ? std::optional(newest) : std::nullopt;
}

}  // namespace forkpoint::detail
