#include "inspector/tracer/instruction.hpp"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <bit>

namespace forkpoint::blame {
namespace {

using Operands = std::span<const ZydisDecodedOperand>;

constexpr std::uint8_t stack_pointer = 4;
constexpr std::uint32_t widest_value = 64;
constexpr std::uint64_t all_bytes = ~std::uint64_t{0};

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

std::uint8_t number_of(ZydisRegister reg) {
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    switch (ZydisRegisterGetClass(reg)) {
        case ZYDIS_REGCLASS_GPR8:
        case ZYDIS_REGCLASS_GPR16:
        case ZYDIS_REGCLASS_GPR32:
        case ZYDIS_REGCLASS_GPR64: return static_cast<std::uint8_t>(whole - ZYDIS_REGISTER_RAX);
        case ZYDIS_REGCLASS_XMM:
        case ZYDIS_REGCLASS_YMM:
        case ZYDIS_REGCLASS_ZMM: return static_cast<std::uint8_t>(first_vector_register + ZydisRegisterGetId(reg));
        case ZYDIS_REGCLASS_X87:
        case ZYDIS_REGCLASS_MMX:
        case ZYDIS_REGCLASS_MASK: return other_registers;
        default: return no_register;
    }
}

bool is_high_byte(const ZydisDecodedOperand& operand) {
    return operand.type == ZYDIS_OPERAND_TYPE_REGISTER && operand.reg.value >= ZYDIS_REGISTER_AH &&
           operand.reg.value <= ZYDIS_REGISTER_BH;
}

void add_register(Instruction& result, const ZydisDecodedInstruction& decoded, const ZydisDecodedOperand& operand,
                  std::string_view name) {
    const std::uint8_t reg = number_of(operand.reg.value);
    if (reg == no_register || reg == stack_pointer || operand.reg.value == ZYDIS_REGISTER_K0) return;
    // These work on the upper half of a register.
    const bool is_upper = is_one_of(name, {"movhps", "movhpd", "movhlps", "movlhps"}) || name.starts_with("pinsr") ||
                          name.starts_with("pextr") || name.find("unpck") != std::string_view::npos;
    const std::uint64_t bytes = reg == other_registers                     ? all_bytes
                                : is_high_byte(operand)                    ? 2
                                : is_upper && reg >= first_vector_register ? low_bytes(std::max(operand.size / 8, 16))
                                                                           : low_bytes(operand.size / 8);
    const bool may_keep = (operand.actions & ZYDIS_OPERAND_ACTION_CONDWRITE) != 0 || reg == other_registers ||
                          (is_upper && reg >= first_vector_register && decoded.operand_count_visible == 2);
    const bool writes = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0 || (writes && may_keep))
        result.reads.push_back({reg, bytes});
    const bool clears_the_rest = reg < first_vector_register ? operand.size >= 32
                                                             : decoded.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY ||
                                                                   is_one_of(name, {"movd", "movq"});
    if (writes) result.writes.push_back({reg, clears_the_rest ? all_bytes : bytes});
}

void add_memory(Instruction& result, const ZydisDecodedInstruction& decoded, const ZydisDecodedOperand& operand,
                std::string_view name) {
    Access access{number_of(operand.mem.base),
                  number_of(operand.mem.index),
                  std::max<std::uint8_t>(operand.mem.scale, 1),
                  operand.mem.disp.value,
                  operand.mem.segment == ZYDIS_REGISTER_FS,
                  operand.size / 8U};
    if (operand.mem.base == ZYDIS_REGISTER_RIP) {
        access.displacement += static_cast<std::int64_t>(result.next());
        result.relative_at = decoded.raw.modrm.offset;
    }
    if (operand.mem.type != ZYDIS_MEMOP_TYPE_MEM || decoded.address_width != 64) {
        for (const std::uint8_t reg : {access.base, access.index}) {
            if (reg != no_register && reg != stack_pointer) result.reads.push_back({reg, all_bytes});
        }
        return;
    }
    const bool is_hidden = operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN;
    const bool is_hint = name == "nop" || name.starts_with("prefetch") || name.starts_with("clflush");
    if (is_hint || operand.mem.segment == ZYDIS_REGISTER_GS || (is_hidden && result.flow != Flow::next)) return;
    access.reads = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    access.writes = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    if (is_hidden && access.writes && access.base == stack_pointer) access.displacement = -std::int64_t{access.size};
    const bool has_mask = decoded.avx.mask.reg != ZYDIS_REGISTER_NONE && decoded.avx.mask.reg != ZYDIS_REGISTER_K0;
    const bool is_masked = has_mask || name.find("maskmov") != std::string_view::npos;
    if (has_mask && access.writes) {
        result.masked_bytes = static_cast<std::uint8_t>(operand.element_size / 8);
        result.mask = static_cast<std::uint8_t>(ZydisRegisterGetId(decoded.avx.mask.reg));
    }
    // What a masked store leaves alone stays as it was.
    if (is_masked) access.reads = true;
    access.has_values = !is_masked && !result.repeats && access.size != 0 && access.size <= widest_value;
    access.word = result.words;
    result.words = access.written_word() + (access.writes ? access.value_words() : 0);
    result.accesses.push_back(access);
}

bool set_flow(Instruction& result, const ZydisDecodedInstruction& decoded, Operands operands, std::string_view name) {
    if (name == "syscall") result.flow = Flow::system;
    if (name == "jmp") result.flow = Flow::jump;
    if (name == "call") result.flow = Flow::call;
    if (name == "ret") result.flow = Flow::leave;
    if (decoded.meta.category == ZYDIS_CATEGORY_COND_BR && name != "xend") result.flow = Flow::branch;
    if (decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR || name == "xbegin" || name.starts_with("iret")) return false;
    if (result.flow == Flow::next || result.flow == Flow::system) return true;
    const ZydisDecodedOperand& first = operands.front();
    if (result.flow == Flow::leave) {
        if (first.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) result.operand = static_cast<std::uint16_t>(first.imm.value.u);
    } else if (first.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        result.target = result.next() + first.imm.value.u;
        result.operand = decoded.opcode_map == ZYDIS_OPCODE_MAP_0F ? decoded.opcode - 0x10 : decoded.opcode;
    } else if (first.type == ZYDIS_OPERAND_TYPE_REGISTER) {
        result.through = number_of(first.reg.value);
    }
    return true;
}

Computation computation_of(std::string_view name) {
    if (is_one_of(name, {"mulss", "mulsd", "mulps", "mulpd"})) return Computation::product;
    if (is_one_of(name, {"addss", "addsd", "addps", "addpd", "subss", "subsd", "subps", "subpd"}))
        return Computation::sum;
    for (const std::string_view start : {"fmadd", "fmsub", "fnmadd", "fnmsub"}) {
        if (name.starts_with(start)) return Computation::fused;
    }
    if (name.starts_with("cvttss") || name.starts_with("cvttps")) return Computation::cast_of_floats;
    if (name.starts_with("cvttsd") || name.starts_with("cvttpd")) return Computation::cast_of_doubles;
    return Computation::other;
}

void classify(Instruction& result, const ZydisDecodedInstruction& decoded, Operands operands, std::string_view name) {
    const Operands visible = operands.first(decoded.operand_count_visible);
    result.is_additive = is_one_of(name, {"add", "sub", "lea", "inc", "dec"}) || name.starts_with("cmov");
    result.computes = decoded.meta.category == ZYDIS_CATEGORY_X87_ALU ? Computation::on_x87 : computation_of(name);
    if (!visible.empty() && visible[0].size <= 128 && result.reads.size() + (result.load() ? 1 : 0) == 2) {
        if (is_one_of(name, {"unpcklps", "punpckldq"})) result.interleaves = 4;
        if (is_one_of(name, {"unpcklpd", "punpcklqdq", "movlhps"})) result.interleaves = 8;
    }
    result.is_atomic = (decoded.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0;
    const bool is_same_twice = visible.size() >= 2 && visible.back().type == ZYDIS_OPERAND_TYPE_REGISTER &&
                               visible[visible.size() - 2].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                               visible.back().reg.value == visible[visible.size() - 2].reg.value;
    if (is_same_twice && (name.find("xor") != std::string_view::npos || name == "sub" || name.starts_with("pcmpeq")))
        result.reads.clear();
    if ((name == "sub" || name == "add") && visible[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        visible[0].reg.value == ZYDIS_REGISTER_RSP && visible[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        const std::int64_t down = name == "sub" ? visible[1].imm.value.s : -visible[1].imm.value.s;
        result.frame_bytes = static_cast<std::uint32_t>(std::max<std::int64_t>(down, 0));
    }

    const bool is_move = is_one_of(name, {"mov", "movzx", "movsx", "movsxd", "movd", "movq", "movss", "movsd", "movlps",
                                          "movlpd", "lddqu", "push", "pop", "leave", "movsb", "movsw", "movsq"}) ||
                         name.starts_with("movap") || name.starts_with("movup") || name.starts_with("movdq") ||
                         name.starts_with("movnt");
    if (!is_move || std::ranges::any_of(operands, is_high_byte)) return;
    if (name == "leave") result.reads.clear();
    const Access* load = result.load();
    const Access* store = result.store();
    if (result.reads.size() + (load ? 1 : 0) != 1 || result.writes.size() + (store ? 1 : 0) != 1) return;
    const std::uint32_t from = load ? load->size : static_cast<std::uint32_t>(std::popcount(result.reads[0].bytes));
    result.copies = std::min<std::uint32_t>(from, store ? store->size : visible.empty() ? 8 : visible[0].size / 8);
    result.extends_sign = name.starts_with("movsx");
    // A scalar load clears the rest of its register.
    if (load && !store && (name == "movss" || name == "movsd")) result.writes[0].bytes = low_bytes(16);
}

/// The first of rax, rcx, rdx, rbx, rsi and rdi that no operand is.
std::uint8_t spare_register(Operands operands) {
    for (const int reg : {0, 1, 2, 3, 6}) {
        const auto is_it = [&](const ZydisDecodedOperand& operand) {
            return operand.type == ZYDIS_OPERAND_TYPE_REGISTER && number_of(operand.reg.value) == reg;
        };
        if (std::ranges::none_of(operands, is_it)) return static_cast<std::uint8_t>(reg);
    }
    return 7;
}

}  // namespace

const Access* Instruction::load() const {
    const auto found = std::ranges::find(accesses, true, &Access::reads);
    return found == accesses.end() ? nullptr : &*found;
}

const Access* Instruction::store() const {
    const auto found = std::ranges::find(accesses, true, &Access::writes);
    return found == accesses.end() ? nullptr : &*found;
}

std::optional<Instruction> decode_instruction(Address pc, ByteView bytes) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecodedInstruction decoded;
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> all{};
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes.data(), bytes.size(), &decoded, all.data()))) return {};
    const Operands operands(all.data(), decoded.operand_count);
    std::string_view name = ZydisMnemonicGetString(decoded.mnemonic);
    if (name.starts_with('v')) name.remove_prefix(1);

    Instruction result{pc, {bytes.begin(), bytes.begin() + decoded.length}};
    if (!set_flow(result, decoded, operands, name)) return {};
    const bool is_string = decoded.meta.category == ZYDIS_CATEGORY_STRINGOP;
    const bool has_repeat = (decoded.attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE)) != 0;
    result.repeats = is_string && has_repeat && (name.starts_with("movs") || name.starts_with("stos"));
    for (const ZydisDecodedOperand& operand : operands) {
        if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) add_memory(result, decoded, operand, name);
        // A string instruction's pointers and count are no data.
        if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER && (!is_string || number_of(operand.reg.value) == 0))
            add_register(result, decoded, operand, name);
    }
    if (result.repeats || result.masked_bytes != 0) ++result.words;
    if (const ZydisAccessedFlags* flags = decoded.cpu_flags; flags && !name.starts_with("movs")) {
        const std::uint64_t changed = flags->modified | flags->set_0 | flags->set_1 | flags->undefined;
        if (flags->tested != 0) result.reads.push_back({flags_register, flags->tested});
        if (changed != 0) result.writes.push_back({flags_register, changed});
    }
    if (result.flow == Flow::system) result.writes.push_back({0, all_bytes});
    result.spare = spare_register(operands);
    classify(result, decoded, operands, name);
    const bool needs_target = result.flow == Flow::jump || result.flow == Flow::call;
    if (needs_target && result.target == 0 && result.through == no_register && !result.load()) return {};
    return result;
}

}  // namespace forkpoint::blame
