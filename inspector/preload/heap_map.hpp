#pragma once

// Where the preloaded allocator puts its blocks. The tracer reads addresses by the same rules.

#include <bit>
#include <cstdint>

namespace forkpoint::preload {

/// Each size of block has a region of its own, cut into equal slots. A placement permutes the regions, and the slots
/// within each run of 256. Placement 0 leaves both in order, and 1 reverses both.
inline constexpr std::uint64_t heap_start = 0x200000000000;
inline constexpr std::uint64_t region_bytes = std::uint64_t{1} << 36;
inline constexpr std::uint64_t region_count = 128;

constexpr bool is_in_heap(std::uint64_t address) {
    return address - heap_start < region_bytes * region_count;
}

/// Steps of 16 bytes up to 1024, then powers of two. Classes beyond the size of a region are not used.
constexpr std::uint64_t slot_bytes(std::uint64_t size_class) {
    return size_class < 64 ? 16 * (size_class + 1) : size_class < 90 ? std::uint64_t{2048} << (size_class - 64) : 0;
}

constexpr std::uint64_t placement_mask(std::uint32_t placement) {
    return placement == 0 ? 0 : (0xFFFF ^ ((placement - 1) * 0x9E37U)) & 0xFFFF;
}

constexpr std::uint64_t slot_mask(std::uint64_t size_class, std::uint32_t placement) {
    return placement_mask(placement) & 0xFF & (std::bit_floor(region_bytes / slot_bytes(size_class)) - 1);
}

constexpr std::uint64_t slot_address(std::uint64_t size_class, std::uint64_t slot, std::uint32_t placement) {
    const std::uint64_t region = size_class ^ ((placement_mask(placement) >> 8) % region_count);
    return heap_start + region * region_bytes + (slot ^ slot_mask(size_class, placement)) * slot_bytes(size_class);
}

struct Slot {
    std::uint64_t size_class = 0;
    std::uint64_t index = 0;
    /// Of the address within the slot.
    std::uint64_t offset = 0;
    /// 0 if the address lies in no slot.
    std::uint64_t bytes = 0;
};

constexpr Slot slot_at(std::uint64_t address, std::uint32_t placement) {
    if (!is_in_heap(address)) return {};
    const std::uint64_t size_class =
        ((address - heap_start) / region_bytes) ^ ((placement_mask(placement) >> 8) % region_count);
    const std::uint64_t bytes = slot_bytes(size_class);
    if (bytes == 0) return {};
    const std::uint64_t within = address % region_bytes;
    return {size_class, (within / bytes) ^ slot_mask(size_class, placement), within % bytes, bytes};
}

/// Where the same byte lies under placement 0. Other numbers stay as they are.
constexpr std::uint64_t unplaced(std::uint64_t address, std::uint32_t placement) {
    const Slot slot = slot_at(address, placement);
    return slot.bytes == 0 ? address : slot_address(slot.size_class, slot.index, 0) + slot.offset;
}

}  // namespace forkpoint::preload
