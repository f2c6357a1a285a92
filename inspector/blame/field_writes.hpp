#pragma once

// The first rung: who writes the fields that differ.

#include "inspector/blame/state_fields.hpp"

namespace forkpoint::blame {

/// One run of the tick.
struct Pass {
    const Specimen& specimen;
    const Trace& trace;
    /// With which the trace was made.
    Patches patches{};
};

struct FieldWrite {
    /// Of the paths that were asked for.
    std::size_t field = 0;
    Write write;
    /// Absent if the trace does not have it, as when another thread made it.
    std::optional<Moment> moment;
    Address address = 0;
    /// Whether the field had another value before, as far as the state goes.
    bool changes = true;
};

/// The writes to the first few of the fields, by any thread, in order for each field. `other` is the state from which
/// the fields differ. Absent if none of them was found in the game's memory.
std::optional<std::vector<FieldWrite>> watch_writes(const Case& question, const Pass& pass,
                                                    std::span<const std::string> paths, ByteView other,
                                                    const Patience& patience);

/// The line in the innermost function that both the write and the making of its value lie within.
Location maker_of(const Pass& pass, const FieldWrite& write);

/// The earliest write that gives a field another value than the other run does, or that only one of them makes. With
/// `to_maker`, a value that is only passed on to the write is followed to the statement that made it.
std::optional<Location> first_differing_write(const Case& question, const Pass& good, const Pass& bad,
                                              std::span<const std::string> paths, bool to_maker,
                                              const Patience& patience);

}  // namespace forkpoint::blame
