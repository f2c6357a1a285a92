#include "recorder/replay/disturbance.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>

#if defined(_WIN32)
extern "C" __declspec(dllimport) int __stdcall IsDebuggerPresent();
#endif

namespace forkpoint::detail {
namespace {

/// Allocators keep a free list for each size, in steps of 8 or 16 bytes at first and coarser ones later.
constexpr std::size_t finely_stepped_bytes = 1024;
constexpr std::size_t largest_block_bytes = 32768;
constexpr int blocks_of_each_size = 16;

#if !defined(_WIN32)
volatile std::sig_atomic_t trap_reached_program = 0;
#endif

}  // namespace

void HeapShuffler::shuffle() {
    if (seed_ == 0) return;
    for (std::size_t size = 8; size <= largest_block_bytes; size += size < finely_stepped_bytes ? 8 : size / 4) {
        for (int i = 0; i < blocks_of_each_size; ++i) held_.emplace_back().reserve(size);
    }
    std::shuffle(held_.begin(), held_.end(), random_);
    // Those that stay keep the freed ones from merging back into one orderly stretch.
    held_.resize(held_.size() / 3);
}

bool stop_in_debugger_before(Frame tick) {
#if defined(_WIN32)
    if (!IsDebuggerPresent()) return false;
    std::fprintf(stderr, "forkpoint: tick %lld is next\n", static_cast<long long>(tick));
    __debugbreak();
    return true;
#else
    std::fprintf(stderr, "forkpoint: tick %lld is next; set a breakpoint in the tick, then continue\n",
                 static_cast<long long>(tick));
    // A debugger keeps the signal to itself, so the handler runs only if there is none.
    trap_reached_program = 0;
    const auto previous = std::signal(SIGTRAP, [](int) { trap_reached_program = 1; });
    std::raise(SIGTRAP);
    std::signal(SIGTRAP, previous);
    return trap_reached_program == 0;
#endif
}

}  // namespace forkpoint::detail
