#pragma once

// Watches a proven variable: where the tick first reads it, and where it was last written before.

#include "inspector/blame/transplant.hpp"

namespace forkpoint::blame {

/// By any thread.
std::optional<Location> first_read(const Specimen& bad, const Graft& graft, const Patience& patience);

/// Fills in `written_at` for the first few, which takes a replay.
void find_last_writes(const Case& question, const Specimen& bad, std::span<Graft> grafts, const Patience& patience);

}  // namespace forkpoint::blame
