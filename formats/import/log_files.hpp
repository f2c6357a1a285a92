#pragma once

#include <filesystem>
#include <forkpoint/types.hpp>
#include <optional>
#include <vector>

namespace forkpoint::formats {

/// A frame number as it is written, before it is known whether the log counts in hex.
struct FrameNumber {
    /// Four bits for each digit, so that it sorts as the frame does in either base.
    std::uint64_t digits = 0;
    /// Whether it has a hex letter or "0x".
    bool is_hex = false;

    /// Absent unless the text is a number of at most 15 digits, leading zeros aside.
    static std::optional<FrameNumber> read(std::string_view text);
    Frame value(bool as_hex) const;
};

struct LogFile {
    std::filesystem::path path;
    /// What the user calls it, as in `both.zip/A.log`.
    std::filesystem::path shown;
    /// In a folder of frames: the number in its name.
    FrameNumber number{};
    std::string spelling{};
};

/// One peer's log: a file, or a file for each frame in ascending order.
struct LogFiles {
    /// What the user calls it, and what its track is called unless the log says.
    std::filesystem::path shown;
    std::string name;
    std::vector<LogFile> files;
    bool has_file_per_frame = false;
    /// For its tracks to tell.
    std::vector<std::string> warnings{};
};

}  // namespace forkpoint::formats
