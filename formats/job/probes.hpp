#pragma once

#include <cstdint>

namespace forkpoint::formats {

/// The places in a replay at which a tracer can stop. On Linux x86-64 each is a `nop`, named by an ELF note that
/// survives `strip`: its owner is "Forkpoint", its type is one of these, and it holds the 32-bit distance from itself
/// to the instruction.
enum class Probe : std::uint8_t {
    tick_over = 1,
    /// rdi and rsi are the encoded state and its size. rdx is the checksum, if rcx is not 0.
    state_shown = 2,
};

}  // namespace forkpoint::formats
