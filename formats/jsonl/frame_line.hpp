#pragma once

#include "formats/import/line_parser.hpp"
#include "formats/jsonl/checksum.hpp"
#include "formats/jsonl/header.hpp"

namespace forkpoint::formats::jsonl {

bool has_checkpoints(const Json& line);
/// What to say of a line that has neither state nor checksum.
std::string lacks_state(const MemberPath& state_path);

/// Everything but the frame's number. Throws Error if a member is malformed, or there is neither state nor checksum.
FrameLine read_frame_line(const Json& line, const Header& header, const MemberPath& state_path,
                          ChecksumReading reading);

}  // namespace forkpoint::formats::jsonl
