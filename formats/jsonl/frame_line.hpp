#pragma once

#include "formats/jsonl/checksum.hpp"
#include "formats/jsonl/header.hpp"

namespace forkpoint::formats::jsonl {

/// What one line of a log says about its frame, before later lines have decided whether it stands.
struct FrameLine {
    /// `final` is false only if the line itself says so. There are no steps.
    detail::FrameRecord record;
    /// The pass of the frame's tick, with its events.
    std::optional<detail::Step> pass;
};

/// Everything but the frame's number. Throws Error if a member is malformed, or there is neither state nor checksum.
FrameLine read_frame_line(const Json& line, const Header& header, const MemberPath& state_path,
                          ChecksumReading reading);

}  // namespace forkpoint::formats::jsonl
