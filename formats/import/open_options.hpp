#pragma once

#include <string>

#include "formats/base/error.hpp"

namespace forkpoint::formats {

struct OpenOptions {
    /// Where a log's line has its frame number and its state: member names joined by dots, or "." for the whole line.
    std::string frame_path = "frame";
    std::string state_path = "state";
    Progress progress;
};

}  // namespace forkpoint::formats
