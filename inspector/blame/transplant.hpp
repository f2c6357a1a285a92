#pragma once

#include "inspector/blame/pairing.hpp"

namespace forkpoint::blame {

/// A variable whose good value the bad run needs.
struct Graft {
    /// Its `read_at` and `written_at` are still to be found.
    analysis::Variable variable;
    Patches patches;
    /// Where a read or a write of it shows. Empty if what differs lies behind a pointer, where we cannot see.
    std::vector<Watch> watches;
    /// It only points into another graft's library object, and is no cause of its own.
    bool is_handle = false;
};

/// The second rung: the fewest variables whose values from the good run make the bad run's tick come out right. Empty
/// if there are none. The two must have one layout.
std::vector<Graft> find_grafts(const Case& question, const Specimen& good, Specimen& bad, const Patience& patience);

Patches patches_of(std::span<const Graft> grafts);

}  // namespace forkpoint::blame
