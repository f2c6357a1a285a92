#pragma once

// Reliable messages travel in parts, on two lanes, so that a large state never holds up a change of membership.

#include <forkpoint/transport.hpp>

namespace forkpoint::net {

enum class Lane : std::uint8_t { control, bulk };

/// The part of `message` that begins at `offset`, which is moved past it.
Bytes next_part(ByteView message, Lane lane, std::size_t& offset);

/// The lane of a part. Nothing if it is not a part.
std::optional<Lane> lane_of(ByteView part);

/// Puts the parts of one lane together again.
class Assembly {
public:
    enum class Outcome : std::uint8_t { incomplete, complete, oversized };

    /// A message that grows past `limit` is reported once, and the rest of it is passed over.
    Outcome add(ByteView part, std::size_t limit);
    /// The complete message.
    Bytes take();

private:
    Bytes message_;
    bool skipping_ = false;
};

}  // namespace forkpoint::net
