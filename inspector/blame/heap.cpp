#include "inspector/blame/heap.hpp"

#include <algorithm>

#include "inspector/preload/heap_map.hpp"

namespace forkpoint::blame {
namespace {

/// A chunk starts with the end of the one before, then has its size. The size's lowest bit says that the one before is
/// in use.
constexpr Address chunk_size_at = 8;
constexpr Address chunk_data_at = 16;
constexpr std::uint64_t chunk_flags = 0xF;

}  // namespace

Heap::Heap(const Specimen& specimen, const Memory& memory)
    : memory_(memory), span_(specimen.heap()), placement_(specimen.side().placement) {
    if (placement_) return;
    for (Address chunk = span_.begin; chunk <= span_.end;) {
        chunks_.push_back(chunk);
        const std::uint64_t size = chunk == span_.end ? 0 : memory.word(chunk + chunk_size_at) & ~chunk_flags;
        if (size == 0 || size > span_.size()) break;
        chunk += size;
    }
}

bool Heap::contains(Address address) const {
    return placement_ ? preload::is_in_heap(address) : span_.contains(address);
}

std::optional<Span> Heap::block_at(Address address) const {
    if (placement_) {
        const preload::Slot slot = preload::slot_at(address, *placement_);
        if (slot.bytes == 0) return {};
        return Span{address - slot.offset, address - slot.offset + slot.bytes};
    }
    const auto after = std::ranges::upper_bound(chunks_, address - chunk_data_at);
    if (after == chunks_.begin() || after == chunks_.end()) return {};
    return Span{after[-1] + chunk_data_at, *after + chunk_size_at};
}

Patch Heap::image() const {
    Patch image{span_.begin, memory_.bytes(span_.begin, span_.size())};
    for (const Address chunk : chunks_) {
        if (const Address at = chunk + chunk_size_at - span_.begin; at < image.bytes.size())
            image.bytes[at] |= std::byte{1};
    }
    return image;
}

bool points_to_heap(const Specimen& specimen, std::uint64_t number) {
    // The tick may move the break.
    constexpr std::uint64_t growth = 256 << 20;
    if (specimen.side().placement) return preload::is_in_heap(number);
    return Span{specimen.heap().begin, specimen.heap().end + growth}.contains(number);
}

}  // namespace forkpoint::blame
