#pragma once

#include <string>
#include <system_error>

namespace forkpoint::formats {

/// Words for what a file's reader or writer met: an `errno`, or on Windows what GetLastError() gives.
inline std::string system_cause(int number) {
    const std::error_code error(number, std::system_category());
    if (error == std::errc::no_lock_available)
        return "its file system gives no locks, as some network drives do; use a local disk";
    if (error == std::errc::file_too_large)
        return "it has reached the largest size that this process (`ulimit -f`) or its disk allows";
    return error.message();
}

}  // namespace forkpoint::formats
