#pragma once

#include <array>
#include <forkpoint/types.hpp>

namespace forkpoint::net {

using SipKey = std::array<std::uint64_t, 2>;

/// SipHash-2-4 (Aumasson and Bernstein, 2012): a code that nobody can make without the key. The hash of our states
/// can be run backwards, and a library of ciphers would be one more that every game on the mesh has to link.
std::uint64_t siphash(const SipKey& key, ByteView message);

}  // namespace forkpoint::net
