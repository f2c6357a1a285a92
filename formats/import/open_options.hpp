#pragma once

#include <string>
#include <vector>

#include "formats/base/error.hpp"

namespace forkpoint::formats {

struct OpenOptions {
    /// Where a log's line has its frame number and its state: member names joined by dots, or "." for the whole line.
    /// The first also names the column of a CSV file.
    std::string frame_path = "frame";
    std::string state_path = "state";
    Progress progress{};
    /// If set, only lines that hold this text count, and JSON follows it.
    std::string line_prefix{};

    // For text logs. docs/text-logs.md explains them.
    std::string frame_regex{};
    std::vector<std::string> strip_regexes{};
    bool no_rollbacks = false;

    /// All that decides how a file is read, as one text.
    std::string stamp() const {
        std::string text = frame_path + '\n' + state_path + '\n' + line_prefix + '\n' + frame_regex;
        for (const std::string& pattern : strip_regexes) text += '\n' + pattern;
        return text + (no_rollbacks ? "\n1" : "\n0");
    }
};

}  // namespace forkpoint::formats
