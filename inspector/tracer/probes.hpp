#pragma once

#include "formats/job/probes.hpp"
#include "inspector/symbols/modules.hpp"
#include "inspector/tracer/tracee.hpp"

namespace forkpoint::blame {

/// The state that a game showed after a tick.
struct Shown {
    /// Encoded. Empty for a game that has only a checksum.
    Bytes state;
    Address address = 0;
    std::optional<std::uint64_t> checksum;
};

/// Where a replay says that a tick is over, and shows the state.
struct Probes {
    std::map<Address, formats::Probe> places;
    /// They are the starts of the two functions that have the probes in a library with notes.
    bool are_entries = false;

    /// Throws formats::Error if there are none.
    static Probes find(const Modules& modules);
    bool is(Address address, formats::Probe kind) const {
        const auto found = places.find(address);
        return found != places.end() && found->second == kind;
    }
    /// For a game that stands at a probe that shows the state.
    Shown read(const Tracee& game) const;
};

/// Told which watches a thread has hit. The thread stands after the instruction. Returns whether to go on.
using OnHit = std::function<bool(pid_t task, unsigned hits)>;

/// Runs a stopped game up to the next probe of a kind. Returns false if `on_hit` ended the run before that.
bool run_to(Tracee& game, const Probes& probes, formats::Probe kind, const Patience& patience,
            const OnHit& on_hit = {});

/// The stack of a thread that has hit a watch, starting within the instruction that did it.
Registers registers_at_hit(pid_t task);

}  // namespace forkpoint::blame
