#include "core/net/wire/framing.hpp"

#include <algorithm>
#include <utility>

namespace forkpoint::net {
namespace {

// The first byte of a part.
constexpr std::byte part_tag{0x20};
constexpr std::byte bulk_flag{0x02};
constexpr std::byte last_flag{0x01};

}  // namespace

Bytes next_part(ByteView message, Lane lane, std::size_t& offset) {
    const ByteView body = message.subspan(offset, std::min(message.size() - offset, Transport::max_message_bytes - 1));
    offset += body.size();
    Bytes part(1 + body.size(), part_tag);
    if (lane == Lane::bulk) part[0] |= bulk_flag;
    if (offset == message.size()) part[0] |= last_flag;
    std::copy(body.begin(), body.end(), part.begin() + 1);
    return part;
}

std::optional<Lane> lane_of(ByteView part) {
    if (part.empty() || (part[0] & ~(bulk_flag | last_flag)) != part_tag) return std::nullopt;
    return (part[0] & bulk_flag) == bulk_flag ? Lane::bulk : Lane::control;
}

Assembly::Outcome Assembly::add(ByteView part, std::size_t limit) {
    const bool last = (part[0] & last_flag) == last_flag;
    if (skipping_ || message_.size() + part.size() - 1 > limit) {
        message_ = Bytes();
        return std::exchange(skipping_, !last) ? Outcome::incomplete : Outcome::oversized;
    }
    message_.insert(message_.end(), part.begin() + 1, part.end());
    return last ? Outcome::complete : Outcome::incomplete;
}

Bytes Assembly::take() {
    return std::exchange(message_, {});
}

}  // namespace forkpoint::net
