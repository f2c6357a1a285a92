#pragma once

#include <forkpoint/types.hpp>
#include <string>

namespace forkpoint::formats {

/// Inclusive.
struct FrameRange {
    Frame first = 0;
    Frame last = 0;
    bool contains(Frame frame) const { return first <= frame && frame <= last; }
    bool operator==(const FrameRange&) const = default;
};

/// Frames that should be there and are not.
struct Gap {
    FrameRange frames;
    /// True if the hashes, inputs and schedule are there, and only states or in-tick records were lost.
    bool states_only = false;
    std::string reason;
};

}  // namespace forkpoint::formats
