#pragma once

// A message as it lies in the queue: its envelope, and then its payload.

#include <functional>

#include "formats/queue/message.hpp"

namespace forkpoint::detail {

struct Envelope {
    /// The game thread has no time for it, so the writer thread fills it in.
    std::uint64_t sum = 0;
    std::uint64_t position = 0;
    Frame frame = 0;
    std::uint32_t kind = 0;
    /// The body's flags, and which of its optional members it has.
    std::uint32_t flags = 0;
    std::uint32_t inputs = 0;
    std::uint32_t records = 0;
    std::uint32_t arena = 0;
    std::uint32_t state = 0;
    /// The body's numbers.
    std::array<std::uint64_t, 7> words{};

    /// With the payload.
    std::uint64_t size() const {
        return sizeof *this + std::uint64_t{inputs} * sizeof(RawInput) + std::uint64_t{records} * sizeof(RawRecord) +
               arena + state;
    }
};
static_assert(sizeof(Envelope) == 104 && sizeof(RawInput) == 12 && (sizeof(void*) != 8 || sizeof(RawRecord) == 64),
              "queue files are read by later releases");

Envelope make_envelope(std::uint64_t position, Frame frame, const message::Body& body, const Payload& payload);

/// Fills `message` from the envelope and from the payload, which `read` gives piece by piece. Returns the sum that the
/// envelope should have, and nothing for an unknown kind.
std::optional<std::uint64_t> open_envelope(const Envelope& envelope,
                                           const std::function<void(std::span<std::byte>)>& read, Message& message);

}  // namespace forkpoint::detail
