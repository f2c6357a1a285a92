#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace forkpoint::formats {

struct Glance {
    std::string game;
    std::string peer;
    bool has_alarm = false;
};

/// Reads two rows of a recording, however long it is. Absent unless a game wrote the file, and it can be read.
std::optional<Glance> glance_at(const std::filesystem::path& path);

}  // namespace forkpoint::formats
