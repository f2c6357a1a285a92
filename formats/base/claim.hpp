#pragma once

#include <filesystem>
#include <optional>

#include "formats/base/platform.hpp"

namespace forkpoint::formats {

/// A new, empty file, and a mark on it that tells every other writer to leave it alone. The mark ends with this
/// object or with its process. It must outlive SQLite's connection, whose locks end when any handle is closed.
class Claim {
public:
    /// Throws Error: Code::already_exists if a file is there, unless `overwrite` is set and nobody is writing it. On
    /// Windows, nobody may be reading it either.
    Claim(const std::filesystem::path& path, bool overwrite);
    ~Claim();
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    /// Where the file is, if it has been moved away from `known` and can be found.
    std::optional<std::filesystem::path> moved_from(const std::filesystem::path& known) const;

private:
    FileHandle handle_{};
};

/// Whether a recorder, in this process or another, has the file open.
bool is_being_written(const std::filesystem::path& path);

}  // namespace forkpoint::formats
