#include "inspector/tracer/translator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace forkpoint::blame {
namespace {

constexpr std::size_t longest_block = 64;
constexpr std::size_t longest_instruction = 15;
/// A trap costs as much as copying many blocks, so what a block leads to within its function is copied with it.
constexpr std::size_t blocks_at_a_time = 48;
/// A function may use 128 bytes below the stack pointer, and pushes up to 56 before it makes room for more.
constexpr std::int64_t red_zone = 128;
constexpr std::uint32_t filled_at_a_call = 256;

}  // namespace

Translator::Translator(const LiveMemory& memory, Address region, Address thread_pointer, std::set<Address> ends,
                       std::optional<std::uint8_t> stack_fill)
    : memory_(memory),
      code_(memory),
      region_(region),
      cache_(region + 4096 + table_bytes),
      log_(cache_ + code_bytes),
      thread_pointer_(thread_pointer),
      ends_(std::move(ends)),
      stack_fill_(stack_fill),
      out_(cache_) {
    memory_.write(log_slot(), bytes_of_number(log_, 8));
    // An empty entry of the table leads here.
    out_.bytes({0xCC});
}

Span Translator::log() const {
    return {log_, std::clamp(memory_.word(log_slot()), log_, log_end())};
}

Address Translator::entry_for(Address pc) {
    if (!entries_.contains(pc)) translate_from(pc);
    if (entries_.contains(pc)) return entries_.at(pc);
    throw formats::Error(Code::unsupported, fmt::format("the instruction at {:#x} cannot be followed", pc));
}

std::optional<Address> Translator::wanted_at(Address trap, std::uint64_t rax) const {
    if (trap == cache_) return rax;
    const auto exit = exits_.find(trap);
    return exit == exits_.end() ? std::nullopt : std::optional(exit->second);
}

Address Translator::link(Address trap, Address pc) {
    if (trap == cache_) {
        const Address check = emit_check(pc);
        translate_from(pc);
        return check;
    }
    Assembler jump(trap);
    jump.jump(entry_for(pc));
    memory_.write(trap, jump.code());
    return entry_for(pc);
}

std::optional<Address> Translator::after_system_call(Address place) const {
    const auto found = system_calls_.find(place);
    return found == system_calls_.end() ? std::nullopt : std::optional(found->second);
}

void Translator::translate_from(Address pc) {
    to_copy_ = {pc};
    for (std::size_t next = 0, copied = 0; next < to_copy_.size() && copied < blocks_at_a_time; ++next) {
        const Address start = to_copy_[next];
        if (!entries_.contains(start) && !ends_.contains(start) && emit_block(start)) ++copied;
    }
    for (const Address site : std::exchange(return_sites_, {})) emit_check(site);
    flush();
}

void Translator::flush() {
    if (out_.here() > log_) throw formats::Error(Code::limit, "the tick runs too much code to be followed");
    Bytes code = out_.code();
    for (const Address exit : std::exchange(new_exits_, {})) {
        const auto entry = entries_.find(exits_.at(exit));
        if (entry == entries_.end()) continue;
        Assembler jump(exit);
        jump.jump(entry->second);
        std::ranges::copy(jump.code(), code.begin() + static_cast<std::ptrdiff_t>(exit - out_.start()));
    }
    memory_.write(out_.start(), code);
    out_ = Assembler(out_.here());
}

std::optional<std::uint32_t> Translator::instruction_at(Address pc) {
    if (const auto known = decoded_.find(pc); known != decoded_.end()) return known->second;
    std::array<std::byte, longest_instruction> bytes{};
    std::optional<Instruction> instruction = decode_instruction(pc, ByteView(bytes).first(code_.read(pc, bytes)));
    if (!instruction) return {};
    instructions_.push_back(std::move(*instruction));
    return decoded_[pc] = static_cast<std::uint32_t>(instructions_.size() - 1);
}

bool Translator::emit_block(Address pc) {
    if (!instruction_at(pc)) return false;
    entries_[pc] = out_.here();
    out_.save(slot(Reg::rcx), Reg::rcx);
    out_.restore(Reg::rcx, log_slot());
    out_.bytes({0x48, 0xC7, 0x01});  // mov qword [rcx], number
    out_.number(blocks_.size(), 4);
    out_.add(Reg::rcx, Reg::rcx, 8);
    out_.save(log_slot(), Reg::rcx);
    out_.restore(Reg::rcx, slot(Reg::rcx));

    std::vector<std::uint32_t>& block = blocks_.emplace_back();
    while (block.size() < longest_block && !ends_.contains(pc)) {
        const std::optional<std::uint32_t> index = instruction_at(pc);
        if (!index) break;
        block.push_back(*index);
        const Instruction& instruction = instructions_[*index];
        emit_log(instruction, true);
        if (instruction.flow != Flow::next) {
            emit_flow(instruction);
            return true;
        }
        emit_plain(instruction);
        emit_log(instruction, false);
        if (instruction.frame_bytes != 0) emit_fill(-red_zone, instruction.frame_bytes);
        pc = instruction.next();
    }
    to_copy_.push_back(pc);
    emit_exit(pc);
    return true;
}

void Translator::emit_plain(const Instruction& instruction) {
    if (instruction.relative_at == 0) return out_.bytes(instruction.code);
    // The cache may lie too far away, so a spare register stands in for the instruction pointer.
    const auto spare = static_cast<Reg>(instruction.spare);
    Bytes code = instruction.code;
    std::byte& operand = code[instruction.relative_at];
    operand = (operand & std::byte{0x38}) | std::byte{0x80} | std::byte{instruction.spare};
    out_.save(slot(spare), spare);
    out_.set(spare, instruction.next());
    out_.bytes(code);
    out_.restore(spare, slot(spare));
}

void Translator::save_scratch() {
    for (const Reg reg : {Reg::rax, Reg::rcx, Reg::rdx}) out_.save(slot(reg), reg);
}

void Translator::restore_scratch() {
    for (const Reg reg : {Reg::rax, Reg::rcx, Reg::rdx}) out_.restore(reg, slot(reg));
}

void Translator::emit_log(const Instruction& instruction, bool before) {
    const Access* store = instruction.store();
    const bool logs_after = store && store->has_values;
    if (instruction.words == 0 || (!before && !logs_after)) return;
    const auto log_value = [this](const Access& access, std::uint32_t first_word) {
        for (std::uint32_t word = 0; word < access.value_words(); ++word) {
            out_.load(Reg::rdx, Reg::rax, 8 * word, access.size - 8 * word);
            out_.store(Reg::rcx, 8 * (first_word + word), Reg::rdx);
        }
    };
    save_scratch();
    for (const Access& access : instruction.accesses) {
        if (before) {
            if (access.word != 0) restore_scratch();
            out_.address_of(access, thread_pointer_);
            out_.restore(Reg::rcx, log_slot());
            out_.store(Reg::rcx, 8 * access.word, Reg::rax);
            if (access.reads) log_value(access, access.word + 1);
        } else if (access.writes) {
            out_.restore(Reg::rcx, log_slot());
            out_.load(Reg::rax, Reg::rcx, 8 * access.word);
            log_value(access, access.written_word());
        }
    }
    if (instruction.repeats) out_.restore(Reg::rdx, slot(Reg::rcx));
    if (instruction.masked_bytes != 0) out_.bytes({0xC4, 0xE1, 0xFB, 0x93, 0xD0 | instruction.mask});  // kmovq rdx, k
    if (instruction.repeats || instruction.masked_bytes != 0)
        out_.store(Reg::rcx, 8 * (instruction.words - 1), Reg::rdx);
    if (!before || !logs_after) {
        out_.add(Reg::rcx, Reg::rcx, 8 * instruction.words);
        out_.save(log_slot(), Reg::rcx);
    }
    restore_scratch();
}

void Translator::emit_flow(const Instruction& instruction) {
    if (instruction.flow == Flow::system) {
        out_.bytes(instruction.code);
        system_calls_[out_.here()] = instruction.next();
        to_copy_.push_back(instruction.next());
        return emit_exit(instruction.next());
    }
    if (instruction.flow == Flow::branch) {
        out_.bytes({instruction.operand, 5});
        to_copy_.insert(to_copy_.end(), {instruction.next(), instruction.target});
        emit_exit(instruction.next());
        return emit_exit(instruction.target);
    }
    if (instruction.flow == Flow::call) emit_fill(-8 - std::int64_t{filled_at_a_call}, filled_at_a_call);
    if (instruction.target == 0) save_scratch();
    if (instruction.flow == Flow::leave) {
        out_.load(Reg::rax, Reg::rsp, 0);
        out_.add(Reg::rsp, Reg::rsp, 8 + instruction.operand);
    } else if (instruction.through != no_register) {
        out_.copy_to_rax(instruction.through);
    } else if (instruction.target == 0) {
        out_.address_of(*instruction.load(), thread_pointer_);
        out_.load(Reg::rax, Reg::rax, 0);
    }
    if (instruction.flow == Flow::call) {
        // The game's own address is pushed, since unwinders and the game itself may read it.
        out_.bytes({0x68});
        out_.number(instruction.next(), 4);
        out_.bytes({0xC7, 0x44, 0x24, 0x04});
        out_.number(instruction.next() >> 32, 4);
        to_copy_.push_back(instruction.next());
        return_sites_.push_back(instruction.next());
    }
    if (instruction.target != 0) {
        if (instruction.flow == Flow::jump) to_copy_.push_back(instruction.target);
        return emit_exit(instruction.target);
    }
    out_.bytes({0x0F, 0xB7, 0xC8, 0x48, 0x8D, 0x15});  // movzx ecx, ax; lea rdx, [cache]
    out_.distance_to(cache_);
    out_.bytes({0x8B, 0x8C, 0x8A});  // mov ecx, [rdx + 4 * rcx - table_bytes]
    out_.number(-table_bytes, 4);
    out_.bytes({0x48, 0x8D, 0x0C, 0x0A, 0xFF, 0xE1});  // lea rcx, [rdx + rcx]; jmp rcx
}

void Translator::emit_exit(Address pc) {
    exits_[out_.here()] = pc;
    new_exits_.push_back(out_.here());
    out_.bytes({0xCC, 0x90, 0x90, 0x90, 0x90});
}

void Translator::emit_fill(std::int64_t offset, std::uint32_t size) {
    if (!stack_fill_) return;
    for (const Reg reg : {Reg::rax, Reg::rcx, Reg::rdi}) out_.save(slot(reg), reg);
    out_.add(Reg::rdi, Reg::rsp, offset);
    out_.set(Reg::rcx, size);
    out_.set(Reg::rax, *stack_fill_);
    out_.bytes({0xF3, 0xAA});  // rep stosb
    for (const Reg reg : {Reg::rax, Reg::rcx, Reg::rdi}) out_.restore(reg, slot(reg));
}

Address Translator::emit_check(Address pc) {
    const Address check = out_.here();
    const auto key = static_cast<std::uint16_t>(pc);
    out_.set(Reg::rcx, -pc);
    out_.bytes({0x48, 0x8D, 0x0C, 0x01, 0xE3, 5});  // lea rcx, [rcx + rax]; jrcxz past the jump
    out_.jump(checks_.contains(key) ? checks_.at(key) : cache_);
    restore_scratch();
    emit_exit(pc);
    checks_[key] = check;
    memory_.write(cache_ - table_bytes + 4 * Address{key}, bytes_of_number(check - cache_, 4));
    return check;
}

}  // namespace forkpoint::blame
