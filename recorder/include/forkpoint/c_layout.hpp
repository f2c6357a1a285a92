#pragma once

#include <forkpoint/forkpoint.h>

#include <forkpoint/layout.hpp>

namespace forkpoint {

/// The layout that a table of the C API describes, such as one that `forkpoint layout` wrote. It needs no Forkpoint::c.
Result<Layout> make_layout(std::size_t size, const forkpoint_field* fields,
                           std::size_t field_size = sizeof(forkpoint_field));

}  // namespace forkpoint
