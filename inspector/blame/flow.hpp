#pragma once

// Where values come from, within one trace.

#include "inspector/blame/needs.hpp"

namespace forkpoint::blame {

/// How one byte came to be in memory.
struct Arrival {
    Moment stored = 0;
    /// The memory from which it was copied, and when it was read; or else the instruction that computed it.
    std::optional<Address> source;
    Moment origin = 0;
};

/// Looks from `since` up to `before`. Absent if the byte was not written in that time.
std::optional<Arrival> arrival_of(const Trace& trace, Address byte, Moment since, Moment before);

/// A call that calls nothing, and writes one large stretch of memory, as memcpy does.
struct BulkWrite {
    Moment first = 0;
    Span target;
};

/// `leave` is the call's return.
std::optional<BulkWrite> bulk_write_ending_at(const Trace& trace, Moment leave);

/// Replaces bytes of memory by those from which they were made in that time, each with its load. `visit` is told of
/// every instruction that has a part in them, the last first.
void follow_back(const Trace& trace, std::map<Address, Moment>& needed, Moment since, Moment before,
                 bool through_addresses, const std::function<void(Moment, const Need&)>& visit = {});

/// The bytes of memory, as the tick left them, from which these bytes of the shown state were made; each with its load.
/// `through_addresses` also follows what chose a place to load from, as a number chooses its digits.
std::map<Address, Moment> sources_of_shown(const Trace& trace, Span bytes, bool through_addresses);

}  // namespace forkpoint::blame
