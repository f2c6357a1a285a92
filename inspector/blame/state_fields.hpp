#pragma once

// Where a field of the state lies: in the encoding that the game shows, and in the game's own memory.

#include "inspector/blame/specimen.hpp"

namespace forkpoint::blame {

/// One number in an encoded state.
struct ShownValue {
    std::size_t offset = 0;
    /// Its `width` is the number's.
    detail::Type type;
};

/// The number that stands best for a field that differs from the `other` state's: the field itself, the first byte of
/// its text that differs, the first number in it that does, or else the length of the list that lacks it.
std::optional<ShownValue> shown_value(const Case& question, const std::string& path, ByteView state, ByteView other);

/// The offsets in both states of some bytes that differ, for the first of these fields.
std::vector<std::pair<std::size_t, std::size_t>> differing_bytes(const Case& question,
                                                                 std::span<const std::string> paths, ByteView good,
                                                                 ByteView bad);

/// A number in the game's world.
struct LiveValue {
    Address address = 0;
    detail::Type type;

    std::string text(ByteView bytes) const;
};

/// Follows a shown number back to the world from which it was taken, and on through copies of that world. `patches`
/// are those with which the trace was made.
std::optional<LiveValue> live_value(const Specimen& specimen, const Trace& trace, const Patches& patches,
                                    const ShownValue& shown, const Patience& patience);

}  // namespace forkpoint::blame
