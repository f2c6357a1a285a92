#pragma once

// What the parts of the preloaded library share. They may run before any constructor and inside malloc, so all their
// data is initialised by the loader, and they use nothing of the C++ library that is not in a header.

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <ctime>

#include "inspector/preload/knobs.hpp"

/// Marks a function that stands in for the C library's.
#define FORKPOINT_INTERPOSE extern "C" __attribute__((visibility("default")))

/// The function that ours stands in for.
#define FORKPOINT_NEXT(function)                                             \
    ([] {                                                                    \
        static std::atomic<void*> found;                                     \
        return ::forkpoint::preload::next_of(&::function, found, #function); \
    }())

namespace forkpoint::preload {

void* find_next(const char* name);

template <class Function>
Function* next_of(Function* /*ours*/, std::atomic<void*>& found, const char* name) {
    if (!found.load(std::memory_order_relaxed)) found.store(find_next(name), std::memory_order_relaxed);
    return reinterpret_cast<Function*>(found.load(std::memory_order_relaxed));
}

/// Whether this process is the game. In any other, such as a shell that starts it, every call is passed on.
bool in_effect();
/// Those that are in force now.
const Knobs& knobs();
/// Puts in force the knobs that waited for it. False if the run has no mark.
bool pass_mark();
/// The process is about to open this file.
void note_opening(const char* path);

class SpinLock {
public:
    void lock() {
        while (held_.exchange(true, std::memory_order_acquire)) FORKPOINT_NEXT(syscall)(SYS_sched_yield);
    }
    void unlock() { held_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> held_;
};

/// SplitMix64's output function.
constexpr std::uint64_t scrambled(std::uint64_t number) {
    number = (number + 1) * 0x9E3779B97F4A7C15;
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9;
    number = (number ^ number >> 27) * 0x94D049BB133111EB;
    return number ^ number >> 31;
}

// heap.cpp
/// False if the heap's addresses cannot be had.
bool open_heap();
bool owns_block(const void* block);
void keep_heap_across_forks();
void fill_freed_blocks();

// entropy.cpp
void draw_bytes(void* bytes, std::size_t count);

// clocks.cpp
using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds millisecond = 1'000'000;
inline constexpr Nanoseconds second = 1000 * millisecond;
inline constexpr Nanoseconds forever = INT64_MAX;

Nanoseconds length_of(const timespec& time);
/// How far off a deadline is, on whichever of the virtual clocks it was read from.
Nanoseconds time_until(const timespec& deadline);
/// The virtual time since the start, which a wait that times out moves on.
Nanoseconds time_passed();
void pass_time_until(Nanoseconds passed);

}  // namespace forkpoint::preload
