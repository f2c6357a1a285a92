#include "inspector/symbols/storage.hpp"

#include <dwarf.h>
#include <link.h>

#include <cstddef>

#include "inspector/symbols/ownership.hpp"

namespace forkpoint::blame {
namespace {

constexpr int most_modules = 4096;

std::span<Dwarf_Op> expression_at(Dwarf_Attribute* attribute, Address pc) {
    Dwarf_Op* ops = nullptr;
    std::size_t count = 0;
    if (!attribute || dwarf_getlocation_addr(attribute, pc, &ops, &count, 1) != 1) return {};
    return {ops, count};
}

/// The operand of an operation that pushes an address or a constant, which may stand in a table.
std::uint64_t operand_of(Dwarf_Attribute& attribute, Dwarf_Op& op) {
    Dwarf_Attribute entry;
    Dwarf_Word value = op.number;
    if (op.atom == DW_OP_addr || dwarf_getlocation_attr(&attribute, &op, &entry) != 0) return value;
    if (dwarf_formaddr(&entry, &value) != 0) dwarf_formudata(&entry, &value);
    return value;
}

/// The modules that have thread-locals are numbered from 1, in the order of the loader's list.
std::map<const Module*, Address> thread_local_blocks(const Modules& modules, Address thread, const Memory& memory) {
    std::vector<const Module*> loaded;
    for (const Module& module : modules.all()) {
        if (!loaded.empty() || module.path.find("/ld-") == std::string::npos) continue;
        for (const auto& [name, debug] : module.symbols("_r_debug")) {
            Address link = loaded.empty() ? memory.word(debug + offsetof(r_debug, r_map)) : 0;
            for (int hop = 0; link != 0 && hop < most_modules; ++hop) {
                loaded.push_back(modules.at(memory.word(link + offsetof(link_map, l_ld))));
                link = memory.word(link + offsetof(link_map, l_next));
            }
        }
    }
    if (loaded.empty()) loaded.push_back(&modules.all().front());
    // The thread's table has 16 bytes for each, and its length just before it.
    const Address table = memory.word(thread + 8);
    std::map<const Module*, Address> blocks;
    std::uint64_t number = 0;
    for (const Module* module : loaded) {
        if (!module || !module->has_thread_locals() || ++number > memory.word(table - 16)) continue;
        if (const Address block = memory.word(table + 16 * number); memory.number(block, 1)) blocks[module] = block;
    }
    return blocks;
}

struct Storage {
    std::uint64_t number = 0;
    /// If not, the number is the value itself.
    bool is_address = false;
};

/// Optimised code can describe a value in many more ways, but none of them is an object that outlasts a tick.
std::optional<Storage> evaluate(std::span<const Dwarf_Op> ops, const Registers& registers, Address frame_base) {
    if (ops.empty() || ops.size() > 2) return {};
    const Dwarf_Op& op = ops.front();
    const bool is_value = ops.back().atom == DW_OP_stack_value;
    if (ops.size() == 2 && !is_value && ops.back().atom != DW_OP_piece) return {};
    if (op.atom >= DW_OP_reg0 && op.atom <= DW_OP_reg15) return Storage{registers.general.at(op.atom - DW_OP_reg0)};
    if (ops.size() == 2 && !is_value) return {};
    if (op.atom == DW_OP_fbreg) return Storage{frame_base + op.number, !is_value};
    if (op.atom >= DW_OP_breg0 && op.atom <= DW_OP_breg15)
        return Storage{registers.general.at(op.atom - DW_OP_breg0) + op.number, !is_value};
    return {};
}

Address frame_base_of(Dwarf_Die function, Address pc, const Registers& registers, Address callers_sp) {
    Dwarf_Attribute attribute;
    const std::span<Dwarf_Op> ops = expression_at(dwarf_attr(&function, DW_AT_frame_base, &attribute), pc);
    if (ops.size() == 1 && ops.front().atom == DW_OP_call_frame_cfa) return callers_sp;
    return evaluate(ops, registers, 0).value_or(Storage{}).number;
}

void add_locals(const Module& module, TypeReader& types, const StackFrame& frame, Address callers_sp,
                std::vector<Root>& roots) {
    const DebugIndex& index = *module.index();
    const Address pc = frame.pc - module.bias;
    std::vector<Dwarf_Die> scopes = index.scopes_at(pc);
    if (scopes.empty()) return;
    const Address base = frame_base_of(scopes.front(), pc, frame.registers, callers_sp);
    bool is_own = false;
    for (Dwarf_Die scope : scopes) {
        if (dwarf_tag(&scope) != DW_TAG_lexical_block) {
            const std::string function = index.qualified_name(scope, true);
            is_own = !is_forkpoint_name(function) && !is_standard_name(function);
        }
        for (Dwarf_Die child : is_own ? children_of(scope) : std::vector<Dwarf_Die>()) {
            if (dwarf_tag(&child) != DW_TAG_variable && dwarf_tag(&child) != DW_TAG_formal_parameter) continue;
            Dwarf_Attribute attribute;
            const std::optional<Storage> storage =
                evaluate(expression_at(dwarf_attr(&child, DW_AT_location, &attribute), pc), frame.registers, base);
            const DataType* type = storage ? types.type_of(index, child) : nullptr;
            if (!type || (!storage->is_address && !type->points())) continue;
            roots.push_back({std::string(bare_name(child)), index.declaration_of(child), type,
                             storage->is_address ? storage->number : 0, storage->is_address ? 0 : storage->number});
        }
    }
}

}  // namespace

std::vector<Root> fixed_variables(const Modules& modules, TypeReader& types, const Registers& registers,
                                  const Memory& memory) {
    const std::map<const Module*, Address> blocks = thread_local_blocks(modules, registers.thread_pointer, memory);
    std::vector<Root> roots;
    for (const Module& module : modules.all()) {
        if (!module.index()) continue;
        const DebugIndex& index = *module.index();
        const std::multimap<std::string, Address> guards = module.symbols("_ZGV");
        for (Dwarf_Die variable : index.variables()) {
            Root root{index.qualified_name(variable)};
            if (is_forkpoint_name(root.name) || is_standard_name(root.name)) continue;
            Dwarf_Attribute attribute;
            const std::span<Dwarf_Op> ops = expression_at(dwarf_attr(&variable, DW_AT_location, &attribute), 0);
            if (ops.empty() || dwarf_hasattr_integrate(&variable, DW_AT_artificial)) continue;
            const std::uint64_t operand = operand_of(attribute, ops.front());
            const bool is_thread_local = ops.size() > 1;
            if (is_thread_local ? !blocks.contains(&module) : operand == 0) continue;
            root.address = operand + (is_thread_local ? blocks.at(&module) : module.bias);
            root.declared = index.declaration_of(variable);
            root.type = types.type_of(index, variable);
            const bool may_have_guard = !guards.empty() && !is_thread_local && root.declared &&
                                        !root.declared->function.empty() && !is_system_path(root.declared->file);
            if (const std::string_view symbol = may_have_guard ? module.symbol_at(root.address) : "";
                symbol.starts_with("_Z")) {
                if (const auto guard = guards.find("_ZGV" + std::string(symbol.substr(2))); guard != guards.end())
                    root.guard = guard->second;
            }
            roots.push_back(std::move(root));
        }
    }
    return roots;
}

std::vector<Root> stack_variables(const Modules& modules, TypeReader& types, const Registers& registers,
                                  const Memory& memory) {
    const std::vector<StackFrame> frames = modules.unwind(registers, memory);
    std::vector<Root> roots;
    for (std::size_t caller = frames.size(); caller-- > 1;) {
        const StackFrame& frame = frames[caller - 1];
        const Module* module = modules.at(frame.pc);
        if (module && module->index())
            add_locals(*module, types, frame, frames[caller].registers.general[Registers::sp], roots);
    }
    return roots;
}

}  // namespace forkpoint::blame
