#pragma once

#include "inspector/blame/specimen.hpp"

namespace forkpoint::blame {

/// What the tick does to compute the fields, of the things that builds may do differently: calls of the C library's
/// functions, a product that is added to, a cast that is out of range, a signed byte. The first of each kind. Values
/// are followed, and branches are not. Absent if the tick was too long to trace, or the C library is linked in.
std::optional<analysis::TracedTick> operations_behind(const Case& question, const Specimen& specimen,
                                                      std::span<const std::string> fields, const Patience& patience);

}  // namespace forkpoint::blame
