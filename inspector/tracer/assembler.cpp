#include "inspector/tracer/assembler.hpp"

#include <bit>

namespace forkpoint::blame {
namespace {

constexpr int rex_w = 0x48;

constexpr int bits_of(Reg reg) {
    return static_cast<int>(reg);
}

}  // namespace

void Assembler::bytes(std::initializer_list<int> values) {
    for (const int value : values) code_.push_back(static_cast<std::byte>(value));
}

void Assembler::save(Address place, Reg reg) {
    bytes({rex_w, 0x89, bits_of(reg) << 3 | 5});
    distance_to(place);
}

void Assembler::restore(Reg reg, Address place) {
    bytes({rex_w, 0x8B, bits_of(reg) << 3 | 5});
    distance_to(place);
}

void Assembler::set(Reg reg, std::uint64_t value) {
    bytes({rex_w, 0xB8 + bits_of(reg)});
    number(value, 8);
}

void Assembler::operand(Reg reg, Reg base, std::int64_t offset) {
    bytes({0x80 | bits_of(reg) << 3 | bits_of(base)});
    if (base == Reg::rsp) bytes({0x24});
    number(static_cast<std::uint64_t>(offset), 4);
}

void Assembler::add(Reg reg, Reg base, std::int64_t offset) {
    bytes({rex_w, 0x8D});
    operand(reg, base, offset);
}

void Assembler::load(Reg reg, Reg base, std::int64_t offset, std::size_t size) {
    if (size >= 8) bytes({rex_w});
    size >= 4 ? bytes({0x8B}) : bytes({0x0F, size >= 2 ? 0xB7 : 0xB6});
    operand(reg, base, offset);
}

void Assembler::store(Reg base, std::int64_t offset, Reg reg) {
    bytes({rex_w, 0x89});
    operand(reg, base, offset);
}

void Assembler::jump(Address target) {
    bytes({0xE9});
    distance_to(target);
}

void Assembler::address_of(const Access& access, Address thread_pointer) {
    const bool has_base = access.base != no_register;
    const bool has_index = access.index != no_register;
    if (has_base || has_index) {
        const int base = has_base ? access.base : 5;
        const int index = has_index ? access.index : 4;
        bytes({rex_w | (index >> 3) << 1 | base >> 3, 0x8D, has_base ? 0x84 : 0x04,
               std::countr_zero(access.scale) << 6 | (index & 7) << 3 | (base & 7)});
        number(static_cast<std::uint64_t>(access.displacement), 4);
    } else {
        set(Reg::rax, static_cast<std::uint64_t>(access.displacement));
    }
    if (!access.is_thread_local) return;
    set(Reg::rdx, thread_pointer);
    bytes({rex_w, 0x8D, 0x04, 0x10});  // lea rax, [rax + rdx]
}

void Assembler::copy_to_rax(std::uint8_t reg) {
    bytes({rex_w | reg >> 3, 0x8B, 0xC0 | (reg & 7)});
}

}  // namespace forkpoint::blame
