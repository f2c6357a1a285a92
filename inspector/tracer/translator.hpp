#pragma once

#include <set>

#include "inspector/tracer/assembler.hpp"
#include "inspector/tracer/tracee.hpp"

namespace forkpoint::blame {

/// Copies the game's code, a block at a time, into a cache in the game's own process. The copy does what the code does,
/// and logs each block that it enters and each access to memory. A single step under ptrace takes tens of microseconds,
/// and an instruction in the cache a few nanoseconds.
class Translator {
public:
    static constexpr std::uint64_t table_bytes = 4 << 16;
    static constexpr std::uint64_t code_bytes = 64 << 20;
    static constexpr std::uint64_t log_bytes = 192 << 20;
    /// A page for saved registers, the table of indirect targets, the code, and the log.
    static constexpr std::uint64_t region_bytes = 4096 + table_bytes + code_bytes + log_bytes;

    /// `region` is mapped and empty. No block runs into one of the `ends`. With a fill, each call and each new stack
    /// frame finds that byte in the stack below it.
    Translator(const LiveMemory& memory, Address region, Address thread_pointer, std::set<Address> ends,
               std::optional<std::uint8_t> stack_fill);

    /// Where in the cache to go on for an address of the game's. Throws formats::Error if that code cannot be copied.
    Address entry_for(Address pc);
    /// For a trap in the cache: the address that the game wants to go on at. Absent if the trap is the game's own.
    std::optional<Address> wanted_at(Address trap, std::uint64_t rax) const;
    /// Mends the trap, so that it is not met again. Returns where to go on.
    Address link(Address trap, Address pc);
    /// For a thread that a system call in the cache has started: where that call returns to in the game's code.
    std::optional<Address> after_system_call(Address place) const;

    /// The log so far: a block's number, then the words of its instructions.
    Span log() const;
    Address log_end() const { return log_ + log_bytes; }
    /// Each block's instructions, by their places among all.
    const std::vector<std::vector<std::uint32_t>>& blocks() const { return blocks_; }
    std::vector<Instruction> take_instructions() { return std::move(instructions_); }

private:
    void translate_from(Address pc);
    bool emit_block(Address pc);
    void emit_plain(const Instruction& instruction);
    void emit_log(const Instruction& instruction, bool before);
    void emit_flow(const Instruction& instruction);
    void emit_exit(Address pc);
    void emit_fill(std::int64_t offset, std::uint32_t size);
    Address emit_check(Address pc);
    void flush();
    std::optional<std::uint32_t> instruction_at(Address pc);
    void save_scratch();
    void restore_scratch();
    Address slot(Reg reg) const { return region_ + 8 * static_cast<Address>(reg); }
    Address log_slot() const { return region_ + 64; }

    const LiveMemory& memory_;
    CachedMemory code_;
    Address region_;
    Address cache_;
    Address log_;
    Address thread_pointer_;
    std::set<Address> ends_;
    std::optional<std::uint8_t> stack_fill_;
    Assembler out_;

    std::vector<Instruction> instructions_;
    std::unordered_map<Address, std::uint32_t> decoded_;
    std::vector<std::vector<std::uint32_t>> blocks_;
    std::unordered_map<Address, Address> entries_;
    /// The traps that stand for jumps to code that was not copied yet.
    std::unordered_map<Address, Address> exits_;
    std::unordered_map<Address, Address> system_calls_;
    /// By the low 16 bits of an indirect target, the latest check. Each leads on to the one before.
    std::unordered_map<std::uint16_t, Address> checks_;
    std::vector<Address> to_copy_;
    std::vector<Address> return_sites_;
    std::vector<Address> new_exits_;
};

}  // namespace forkpoint::blame
