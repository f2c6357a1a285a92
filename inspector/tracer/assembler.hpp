#pragma once

#include "inspector/tracer/instruction.hpp"

namespace forkpoint::blame {

enum class Reg : std::uint8_t { rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi };

/// Writes the few x86-64 instructions that logging needs. None of them changes the flags.
class Assembler {
public:
    explicit Assembler(Address start) : start_(start) {}

    Address here() const { return start_ + code_.size(); }
    Address start() const { return start_; }
    const Bytes& code() const { return code_; }

    void bytes(std::initializer_list<int> values);
    void bytes(ByteView values) { code_.insert(code_.end(), values.begin(), values.end()); }
    void number(std::uint64_t value, std::size_t size) { bytes(bytes_of_number(value, size)); }
    /// The 32-bit distance from the end of these four bytes.
    void distance_to(Address target) { number(target - (here() + 4), 4); }

    /// To and from a place within 2 GB.
    void save(Address place, Reg reg);
    void restore(Reg reg, Address place);
    void set(Reg reg, std::uint64_t value);
    /// `reg = base + offset`, `reg = [base + offset]` with zeros above `size`, and `[base + offset] = reg`.
    void add(Reg reg, Reg base, std::int64_t offset);
    void load(Reg reg, Reg base, std::int64_t offset, std::size_t size = 8);
    void store(Reg base, std::int64_t offset, Reg reg);
    void jump(Address target);
    /// Puts the access's address into rax, and may change rdx.
    void address_of(const Access& access, Address thread_pointer);
    void copy_to_rax(std::uint8_t reg);

private:
    void operand(Reg reg, Reg base, std::int64_t offset);

    Address start_;
    Bytes code_;
};

}  // namespace forkpoint::blame
