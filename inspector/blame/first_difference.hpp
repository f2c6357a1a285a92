#pragma once

// The third rung: the first instruction at which two runs differ in something that matters to the fields.

#include "inspector/blame/transplant.hpp"

namespace forkpoint::blame {

/// Sets `read_at` to each graft's first read that matters, and puts the one that is read first in front.
void find_reads_that_matter(const Case& question, const Specimen& bad, std::vector<Graft>& grafts,
                            const Patience& patience);

struct Difference {
    Location location;
    /// Where what it reads has a name, and the good run's value makes the tick right.
    std::vector<analysis::Variable> variables;
    /// The library whose own data it is, if any.
    std::string library;
};

/// For two runs with one layout that no variable explains.
std::optional<Difference> first_difference(const Case& question, const Specimen& good, const Specimen& bad,
                                           const Patience& patience);

struct DeadStack {
    /// Where the unset bytes are read, if that was found.
    std::optional<Location> location;
    std::array<std::uint8_t, 2> fills{};
};

/// Whether one of these fields depends on what the stack held before the tick's functions were called.
std::optional<DeadStack> try_dead_stack(const Case& question, const Specimen& specimen,
                                        std::span<const std::string> fields, const Patience& patience);

}  // namespace forkpoint::blame
