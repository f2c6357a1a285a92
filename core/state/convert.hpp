#pragma once

// Carries a value over to a build whose type has gained, lost or reordered members.

#include <forkpoint/detail/schema.hpp>

namespace forkpoint::detail {

struct Converted {
    Bytes bytes;
    /// The path of the first member that only the new type has, and of the first that only the old one has.
    std::string gained;
    std::string lost;
};

/// Members are matched by name, and numbers keep their values. A new member is as in `start`, a value of `to` that may
/// be empty; where that has no counterpart, as in a list, it is zero. Fails, with the path, if a value does not fit.
Result<Converted> convert(const Schema& from, ByteView value, const Schema& to, ByteView start = {});

}  // namespace forkpoint::detail
