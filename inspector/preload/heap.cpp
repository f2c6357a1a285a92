// An allocator whose addresses follow from the calls and the placement alone, and whose blocks hold nothing of its own.

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "inspector/preload/heap_map.hpp"
#include "inspector/preload/library.hpp"
#include "inspector/preload/scheduler.hpp"

namespace forkpoint::preload {
namespace {

constexpr std::uint64_t class_count = 90;
constexpr std::uint64_t granule = 16;
constexpr std::uint64_t megabyte = 1 << 20;
/// Larger slots are mapped one by one, and never held back.
constexpr std::uint64_t small_slot_bytes = 1 << 16;
/// A game may reserve far more than it touches. Beyond this a block is zeros, and is given back when it is freed.
constexpr std::uint64_t most_filled_bytes = 32 * megabyte;

/// A growing array that does not live on the heap.
class Words {
public:
    std::uint64_t& operator[](std::uint64_t index) { return data_[index]; }
    std::uint64_t size() const { return size_; }
    std::uint64_t pop() { return data_[--size_]; }

    bool push(std::uint64_t word) {
        if (size_ * sizeof word == bytes_ && !grow()) return false;
        data_[size_++] = word;
        return true;
    }

    void drop_front(std::uint64_t count) {
        size_ -= count;
        std::memmove(data_, data_ + count, size_ * sizeof *data_);
    }

private:
    bool grow() {
        const std::uint64_t bytes = std::max<std::uint64_t>(2 * bytes_, 1 << 16);
        void* data = data_ ? mremap(data_, bytes_, bytes, MREMAP_MAYMOVE)
                           : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (data == MAP_FAILED) return false;
        data_ = static_cast<std::uint64_t*>(data);
        bytes_ = bytes;
        return true;
    }

    std::uint64_t* data_ = nullptr;
    std::uint64_t size_ = 0;
    std::uint64_t bytes_ = 0;
};

struct SizeClass {
    /// For each slot that has been handed out: the usable bytes of its block, with `freed_bit` once it is freed.
    Words blocks;
    Words free_slots;
    std::uint64_t mapped_bytes = 0;
};

constexpr std::uint64_t freed_bit = 1;

SpinLock heap_lock;
std::array<SizeClass, class_count> size_classes;
/// The addresses of freed blocks that may not be used again yet, oldest first from `first_held` on.
Words held;
std::uint64_t first_held = 0;
std::uint64_t held_bytes = 0;

char* pointer_to(std::uint64_t address) {
    return reinterpret_cast<char*>(address);  // NOLINT(performance-no-int-to-ptr): the map is made of numbers.
}

Slot slot_of(const void* block) {
    return slot_at(reinterpret_cast<std::uint64_t>(block), knobs().placement);
}

std::uint64_t usable_for(std::uint64_t bytes) {
    return std::max(granule, (bytes + granule - 1) / granule * granule);
}

std::uint64_t class_for(std::uint64_t usable) {
    return usable <= 1024 ? usable / granule - 1 : 64 + std::countr_zero(std::bit_ceil(usable) / 2048);
}

bool map_at(std::uint64_t address, std::uint64_t bytes) {
    return mmap(pointer_to(address), bytes, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) == pointer_to(address);
}

bool map_slot(std::uint64_t size_class, std::uint64_t slot) {
    const std::uint64_t bytes = slot_bytes(size_class);
    if (slot >= region_bytes / bytes) return false;
    const std::uint64_t address = slot_address(size_class, slot, knobs().placement);
    if (bytes > small_slot_bytes) return map_at(address, bytes);
    // The whole run of slots, so that every placement maps at the same calls.
    std::uint64_t& mapped = size_classes[size_class].mapped_bytes;
    const std::uint64_t needed = (((slot | 0xFF) + 1) * bytes + megabyte - 1) / megabyte * megabyte;
    if (needed > mapped && !map_at(address - address % region_bytes + mapped, needed - mapped)) return false;
    mapped = std::max(mapped, needed);
    return true;
}

void fill_between(char* block, std::uint64_t from, std::uint64_t to, std::uint32_t fill) {
    to = std::min(to, most_filled_bytes);
    if (from < to) std::memset(block + from, static_cast<int>(fill), to - from);
}

/// With no fill a freed block keeps what it held, as a game that reads it would hope.
void fill_freed(char* block, std::uint64_t usable) {
    if (knobs().fill != 0) fill_between(block, 0, usable, knobs().fill);
}

void* allocate(std::uint64_t bytes, std::uint64_t alignment, std::uint32_t fill) {
    count_step(Step::plain);
    char* block = nullptr;
    const std::uint64_t usable = usable_for(bytes);
    bool is_new = false;
    if (bytes <= region_bytes && alignment <= region_bytes) {
        // A slot whose size is a power of two is aligned to it.
        const std::uint64_t number =
            class_for(alignment > granule ? std::bit_ceil(std::max(usable, alignment)) : usable);
        SizeClass& size_class = size_classes[number];
        heap_lock.lock();
        is_new = size_class.free_slots.size() == 0;
        const std::uint64_t slot = is_new ? size_class.blocks.size() : size_class.free_slots.pop();
        if (!is_new || (map_slot(number, slot) && size_class.blocks.push(0))) {
            size_class.blocks[slot] = usable;
            block = pointer_to(slot_address(number, slot, knobs().placement));
        }
        heap_lock.unlock();
    }
    if (!block) {
        errno = ENOMEM;
    } else if (!is_new || fill != 0 || usable <= small_slot_bytes) {
        fill_between(block, 0, usable, fill);
    }
    return block;
}

/// 0 if it is no block that is in use.
std::uint64_t usable_in(const Slot& slot) {
    if (slot.bytes == 0 || slot.offset != 0) return 0;
    Words& blocks = size_classes[slot.size_class].blocks;
    return slot.index >= blocks.size() || (blocks[slot.index] & freed_bit) != 0 ? 0 : blocks[slot.index];
}

void hold_back(const void* block, std::uint64_t bytes) {
    if (held.push(reinterpret_cast<std::uint64_t>(block))) held_bytes += bytes;
    while (held_bytes > knobs().hold_freed_mb * megabyte) {
        const Slot oldest = slot_of(pointer_to(held[first_held++]));
        held_bytes -= oldest.bytes;
        size_classes[oldest.size_class].free_slots.push(oldest.index);
    }
    if (2 * first_held <= held.size()) return;
    held.drop_front(first_held);
    first_held = 0;
}

bool is_held_back(const Slot& slot) {
    return knobs().hold_freed_mb != 0 && slot.bytes <= small_slot_bytes;
}

void release(void* block) {
    const Slot slot = slot_of(block);
    heap_lock.lock();
    if (const std::uint64_t usable = usable_in(slot)) {
        SizeClass& size_class = size_classes[slot.size_class];
        size_class.blocks[slot.index] |= freed_bit;
        if (slot.bytes > most_filled_bytes) madvise(block, slot.bytes, MADV_DONTNEED);
        fill_freed(static_cast<char*>(block), usable);
        if (is_held_back(slot)) {
            hold_back(block, slot.bytes);
        } else {
            size_class.free_slots.push(slot.index);
        }
    }
    heap_lock.unlock();
}

void* resize(void* block, std::uint64_t bytes) {
    const Slot slot = slot_of(block);
    const std::uint64_t usable = usable_for(bytes);
    heap_lock.lock();
    const std::uint64_t before = usable_in(slot);
    const bool stays = before != 0 && bytes <= slot.bytes && (usable <= before || !is_held_back(slot));
    if (stays) size_classes[slot.size_class].blocks[slot.index] = usable;
    heap_lock.unlock();
    if (stays) {
        fill_between(static_cast<char*>(block), before, usable, knobs().fill);
        return block;
    }
    void* moved = allocate(bytes, granule, knobs().fill);
    if (!moved) return nullptr;
    std::memcpy(moved, block, before);
    release(block);
    return moved;
}

}  // namespace

bool open_heap() {
    return map_slot(0, 0);
}

bool owns_block(const void* block) {
    return is_in_heap(reinterpret_cast<std::uint64_t>(block)) && in_effect();
}

void keep_heap_across_forks() {
    const auto unlock = [] { heap_lock.unlock(); };
    pthread_atfork([] { heap_lock.lock(); }, unlock, unlock);
}

void fill_freed_blocks() {
    heap_lock.lock();
    for (std::uint64_t number = 0; number < class_count; ++number) {
        Words& blocks = size_classes[number].blocks;
        for (std::uint64_t slot = 0; slot < blocks.size(); ++slot) {
            if ((blocks[slot] & freed_bit) == 0) continue;
            fill_freed(pointer_to(slot_address(number, slot, knobs().placement)), blocks[slot] - freed_bit);
        }
    }
    heap_lock.unlock();
}

FORKPOINT_INTERPOSE void* malloc(std::size_t bytes) {
    return in_effect() ? allocate(bytes, granule, knobs().fill) : FORKPOINT_NEXT(malloc)(bytes);
}

FORKPOINT_INTERPOSE void* calloc(std::size_t count, std::size_t size) {
    if (in_effect()) {
        std::size_t bytes = 0;
        return allocate(__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes, granule, 0);
    }
    // Older loaders call this while they look it up, and can do without.
    static thread_local bool looking_up = false;
    if (looking_up) return nullptr;
    looking_up = true;
    const auto next = FORKPOINT_NEXT(calloc);
    looking_up = false;
    return next(count, size);
}

FORKPOINT_INTERPOSE void free(void* block) {
    if (owns_block(block)) return release(block);
    if (block) FORKPOINT_NEXT(free)(block);
}

FORKPOINT_INTERPOSE void* realloc(void* block, std::size_t bytes) {
    if (!block && in_effect()) return allocate(bytes, granule, knobs().fill);
    if (!owns_block(block)) return FORKPOINT_NEXT(realloc)(block, bytes);
    if (bytes != 0) return resize(block, bytes);
    release(block);
    return nullptr;
}

FORKPOINT_INTERPOSE void* memalign(std::size_t alignment, std::size_t bytes) {
    return in_effect() ? allocate(bytes, alignment, knobs().fill) : FORKPOINT_NEXT(memalign)(alignment, bytes);
}

FORKPOINT_INTERPOSE void* aligned_alloc(std::size_t alignment, std::size_t bytes) {
    return in_effect() ? allocate(bytes, alignment, knobs().fill) : FORKPOINT_NEXT(aligned_alloc)(alignment, bytes);
}

FORKPOINT_INTERPOSE int posix_memalign(void** result, std::size_t alignment, std::size_t bytes) {
    if (!in_effect()) return FORKPOINT_NEXT(posix_memalign)(result, alignment, bytes);
    if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
    void* block = allocate(bytes, alignment, knobs().fill);
    if (block) *result = block;
    return block ? 0 : ENOMEM;
}

FORKPOINT_INTERPOSE std::size_t malloc_usable_size(void* block) {
    if (!owns_block(block)) return FORKPOINT_NEXT(malloc_usable_size)(block);
    heap_lock.lock();
    const std::uint64_t usable = usable_in(slot_of(block));
    heap_lock.unlock();
    return usable;
}

}  // namespace forkpoint::preload
