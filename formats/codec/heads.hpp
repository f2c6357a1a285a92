#pragma once

#include <forkpoint/detail/record.hpp>

namespace forkpoint::formats::codec {

/// Blocks never cross a multiple of this, so that the blocks of different peers line up.
inline constexpr Frame window_frames = 256;

inline Frame window_start(Frame frame) {
    return frame & ~(window_frames - 1);
}

/// A frame's head, and which of the other blocks have an entry for the frame.
struct StoredHead {
    detail::FrameHead head;
    bool state = false;
    bool unmapped = false;
    bool schedule = false;
    bool records = false;
    bool detailed = false;
};

/// The heads ascend and lie in one window. The first one's frame is stored outside the block.
Bytes encode_heads(const std::vector<StoredHead>& heads);
std::vector<StoredHead> decode_heads(ByteView content, Frame first);

}  // namespace forkpoint::formats::codec
