#pragma once

#include <forkpoint/types.hpp>
#include <random>

namespace forkpoint::detail {

/// Gives the heap a seeded past. Two plain runs of a program get their addresses in the same order, so code that
/// depends on that order looks deterministic until the allocator's free lists are stirred.
class HeapShuffler {
public:
    /// With seed 0 it does nothing.
    explicit HeapShuffler(std::uint32_t seed) : seed_(seed), random_(seed) {}
    void shuffle();

private:
    std::uint32_t seed_;
    std::mt19937 random_;
    std::vector<Bytes> held_;
};

/// Stops in the attached debugger. Returns false, and does no harm, if there is none.
bool stop_in_debugger_before(Frame tick);

}  // namespace forkpoint::detail
