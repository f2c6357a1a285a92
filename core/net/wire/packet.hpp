#pragma once

// The one unreliable message. It goes to every peer in every frame, so it is packed by hand.

#include <forkpoint/types.hpp>
#include <optional>

namespace forkpoint::net {

/// No frame on the wire is larger, so that sums of frames cannot overflow.
inline constexpr Frame max_wire_frame = Frame{1} << 48;

/// The inputs of all of one peer's players for one frame: for each, a length and its bytes.
using Bundle = Bytes;

void append_input(Bundle& bundle, ByteView input);
/// Replaces `inputs` with views into the bundle. False if it is malformed.
bool split_bundle(ByteView bundle, std::vector<ByteView>& inputs);

/// Consecutive frames with the same inputs.
struct Run {
    Frame frames = 0;
    ByteView bundle;
};

/// What only some packets carry.
struct Vitals {
    /// The sender's last final frame, or -1, and its running sum of state hashes up to there.
    Frame final = -1;
    std::uint32_t chain = 0;
    /// The frame that the sender's world is at.
    Frame frame = 0;
    /// How far the sender finds itself ahead of our packets, in eighths of a frame.
    std::int64_t advantage = 0;
    /// Our newest packet that the sender has, or 0, and how long it has had it.
    std::uint64_t echo = 0;
    std::uint64_t echo_held_ms = 0;
};

struct Packet {
    /// Counts from 1 on each link.
    std::uint64_t sequence = 0;
    /// The sender's first player.
    Player owner = 0;
    /// The frame of the first run: the first that we have not acknowledged.
    Frame first = 0;
    /// The first frame for which the sender lacks our inputs.
    Frame acknowledged = 0;
    std::optional<Vitals> vitals;
    std::vector<Run> runs;
};

/// Whether the first byte says that this is a packet, and not part of a reliable message.
bool is_packet(ByteView message);
/// Replaces the content of `out`.
void write_packet(const Packet& packet, Bytes& out);
/// The runs point into `message`. False if it is malformed.
bool read_packet(ByteView message, Packet& packet);

}  // namespace forkpoint::net
