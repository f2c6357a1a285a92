#pragma once

#include "inspector/tracer/instruction.hpp"
#include "inspector/tracer/probes.hpp"

namespace forkpoint::blame {

/// A place in a trace: the number of instructions that ran before.
using Moment = std::uint32_t;
inline constexpr Moment never = ~Moment{0};

/// Every instruction that the ticking thread ran, up to the showing of the state, with what it read and wrote.
struct Trace {
    struct Event {
        std::uint32_t instruction = 0;
        std::uint32_t word = 0;
        std::uint32_t call = 0;
    };
    /// One run of a function.
    struct Call {
        Address returns_to = 0;
        std::uint32_t caller = 0;
        std::uint32_t depth = 0;
    };

    std::vector<Instruction> instructions;
    std::vector<std::uint64_t> words;
    std::vector<Event> events;
    std::vector<Call> calls;
    /// What follows only shows the state.
    Moment tick_over = 0;
    Shown shown;

    Moment size() const { return static_cast<Moment>(events.size()); }
    const Instruction& at(Moment moment) const { return instructions[events[moment].instruction]; }
    std::uint32_t depth(Moment moment) const { return calls[events[moment].call].depth; }
    /// Of one of the instruction's accesses.
    Span span(Moment moment, const Access& access) const;
    /// Empty if the access has no values.
    ByteView loaded(Moment moment, const Access& access) const;
    ByteView stored(Moment moment, const Access& access) const;
    /// As Program::stack_of() gives it.
    std::vector<Address> stack(Moment moment) const;
};

/// Runs a stopped game until it shows its state. `stack` is where it stands. Other threads run as they are, unseen.
/// Throws formats::Error, with Code::limit if the trace would be too long.
Trace record_trace(Tracee& game, const Probes& probes, std::span<const Address> stack, const Patience& patience,
                   std::optional<std::uint8_t> stack_fill = {});

}  // namespace forkpoint::blame
