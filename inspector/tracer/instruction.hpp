#pragma once

#include "inspector/symbols/memory.hpp"

namespace forkpoint::blame {

/// 16 general registers in the order of their encodings, 32 vector ones, the flags, and one for all the rest.
inline constexpr std::uint8_t first_vector_register = 16;
inline constexpr std::uint8_t flags_register = 48;
inline constexpr std::uint8_t other_registers = 49;
inline constexpr std::uint8_t register_count = 50;
inline constexpr std::uint8_t no_register = 0xFF;

/// Some bytes of a register, or some of the flags, with one bit for each.
struct Part {
    std::uint8_t reg = 0;
    std::uint64_t bytes = 0;
};

/// One bit for each of the first so many bytes.
constexpr std::uint64_t low_bytes(std::uint64_t count) {
    return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// An operand in memory.
struct Access {
    std::uint8_t base = no_register;
    std::uint8_t index = no_register;
    std::uint8_t scale = 1;
    /// With neither register, this is the address.
    std::int64_t displacement = 0;
    bool is_thread_local = false;
    std::uint32_t size = 0;
    bool reads = false;
    bool writes = false;
    /// If not, the trace has its address alone: it is masked, very wide, or repeated.
    bool has_values = false;
    /// Where it stands among the instruction's words in a trace: the address, then what was read, then what was
    /// written.
    std::uint32_t word = 0;

    std::uint32_t value_words() const { return has_values ? (size + 7) / 8 : 0; }
    std::uint32_t written_word() const { return word + 1 + (reads ? value_words() : 0); }
};

enum class Flow : std::uint8_t { next, jump, branch, call, leave, system };

/// The operations on floats that matter to how builds differ. A cast is one to integers, toward zero.
enum class Computation : std::uint8_t { other, product, sum, fused, on_x87, cast_of_floats, cast_of_doubles };

/// What an x86-64 instruction does, as far as its data and its successors go.
struct Instruction {
    Address pc = 0;
    Bytes code;
    Flow flow = Flow::next;
    /// For a jump, a branch or a call. If 0, it is in `through`, or else in the first access.
    Address target = 0;
    std::uint8_t through = no_register;
    /// For a branch, its opcode in the short form; for a return, how many more bytes it pops.
    std::uint16_t operand = 0;
    /// Where the ModRM byte is, if the operand is relative to the instruction's own address; and a register that it
    /// does not use.
    std::uint8_t relative_at = 0;
    std::uint8_t spare = 0;
    /// By how much it moves the stack pointer down to make room for locals.
    std::uint32_t frame_bytes = 0;

    /// Without the stack pointer, and without the registers of addresses.
    std::vector<Part> reads;
    std::vector<Part> writes;
    std::vector<Access> accesses;
    /// Not 0 if it only copies so many bytes. Its source is then its one read, of a register or of memory.
    std::uint32_t copies = 0;
    bool extends_sign = false;
    /// Not 0 if it packs elements of this size from the low ends of its two sources, by turns. The second may be
    /// memory.
    std::uint8_t interleaves = 0;
    /// It adds or subtracts, so an address stays an address.
    bool is_additive = false;
    bool is_atomic = false;
    Computation computes = Computation::other;
    /// Its accesses are repeated as often as its last word in a trace says.
    bool repeats = false;
    /// Not 0 if it stores only the elements of this size that a mask register picks. Its last word is then the mask.
    std::uint8_t masked_bytes = 0;
    std::uint8_t mask = 0;
    std::uint32_t words = 0;

    Address next() const { return pc + code.size(); }
    /// For one that interleaves: the source, 0 or 1, and the place in it of a byte of the result.
    std::pair<std::size_t, std::uint64_t> origin_of(std::uint64_t byte) const {
        return {byte / interleaves % 2, byte / interleaves / 2 * interleaves + byte % interleaves};
    }
    const Access* load() const;
    const Access* store() const;
};

/// Absent if the bytes are no instruction, or one that cannot be followed.
std::optional<Instruction> decode_instruction(Address pc, ByteView bytes);

}  // namespace forkpoint::blame
