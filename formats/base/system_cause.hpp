#pragma once

#include <cerrno>
#include <string>
#include <system_error>

namespace forkpoint::formats {

/// Words for an `errno` that a file's reader or writer met.
inline std::string system_cause(int error) {
    if (error == ENOLCK) return "its file system gives no locks, as some network drives do; use a local disk";
    if (error == EFBIG) return "it has reached the largest size that this process (`ulimit -f`) or its disk allows";
    return std::generic_category().message(error);
}

}  // namespace forkpoint::formats
