#pragma once

#include "inspector/tracer/trace.hpp"

namespace forkpoint::blame {

/// Some bytes of a value on which a later one depends, for a walk backwards through a trace.
struct Need {
    std::uint64_t bytes = 0;
    /// The load that took them from memory, and its width, if they have only been copied since.
    Moment reader = never;
    std::uint32_t width = 0;
    /// The first instruction that does more with them than copying and adding.
    Moment user = never;
    /// The first that does anything but copy them.
    Moment consumer = never;
    explicit operator bool() const { return bytes != 0; }
};

/// What is needed of each register at some moment.
class RegisterNeeds {
public:
    /// What is needed of the registers that the instruction writes. They are needed no more.
    Need take(const Instruction& instruction);
    Need take(Part part);
    /// Turns a need of the instruction's result into needs of its inputs. Returns that of the memory that it reads.
    Need pass_back(const Instruction& instruction, Need result, Moment moment);
    /// The same for one that interleaves, where only the elements that are needed count.
    Need pass_back_by_element(const Instruction& instruction, Need result);
    void need_address(const Instruction& instruction, const Access& access);

private:
    void add(Part part, Need need);

    std::array<Need, register_count> needs_{};
};

}  // namespace forkpoint::blame
