#pragma once

#include <filesystem>
#include <thread>

#include "formats/base/platform.hpp"

namespace forkpoint::formats {

/// Renames `from` to `to`, in place of any file there. Windows refuses that while anyone has either file open, as a
/// reader or a virus scanner may for a moment, so there it keeps trying for two seconds.
inline std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
    for (int tries_left = on_windows ? 200 : 0;; --tries_left) {
        std::error_code error;
        std::filesystem::rename(from, to, error);
        std::error_code ignored;
        if (!error || tries_left == 0 || !std::filesystem::exists(from, ignored)) return error;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

}  // namespace forkpoint::formats
