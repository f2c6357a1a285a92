#pragma once

#include <forkpoint/detail/streams.hpp>

namespace forkpoint::detail {

struct Snapshot {
    Frame frame = -1;
    Bytes shared;
    Bytes local;
    std::optional<std::uint64_t> checksum;

    Decoder decoder() const { return Decoder(shared, local); }
};

}  // namespace forkpoint::detail
