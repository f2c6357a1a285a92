#pragma once

#include "inspector/blame/specimen.hpp"

namespace forkpoint::blame {

/// How to read two traces against each other.
struct Likeness {
    /// Whether two addresses that are not equal stand for the same object. Null if none do.
    std::function<bool(Address good, Address bad)> same_object;
    /// That is only a guess, as the heaps have nothing to do with each other.
    bool is_guess = false;
    /// The preloaded library, if what its allocator writes or returns is where the runs differ.
    Span allocator;
    /// Whether a wide copy is passed over for the narrower read that follows it, as unset bytes travel in many.
    bool sees_through_copies = false;
};

/// A difference between the runs that the tick did not make, and on which the state depends.
struct Spring {
    /// In the bad trace.
    Moment moment = 0;
    /// For a read: the first instruction that computes with it.
    Moment consumer = never;
    /// The good run's bytes, at the bad run's addresses, if they lay in memory before the tick.
    Patches patches;
    /// It is only the place of an object that differs, and the instruction computes with that.
    bool is_address = false;
};

/// Walks back from bytes that differ in the two shown states, each given by its offset in both, along the values that
/// differ and the branches that went apart. Earliest first.
std::vector<Spring> springs_of(const Trace& good, const Trace& bad,
                               std::span<const std::pair<std::size_t, std::size_t>> offsets, const Likeness& likeness,
                               const Patience& patience);

}  // namespace forkpoint::blame
