#include "inspector/symbols/program.hpp"

#include <cxxabi.h>
#include <dwarf.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "inspector/symbols/ownership.hpp"
#include "inspector/symbols/storage.hpp"

namespace forkpoint::blame {
namespace {

std::string demangled(std::string_view symbol) {
    std::string name(symbol.substr(0, symbol.find('@')));
    if (!name.starts_with("_Z")) return name;
    const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                           std::free);
    if (text) name = text.get();
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(unnamed)) != std::string::npos;) name.erase(at, unnamed.size());
    return name;
}

bool is_own_frame(const Module& module, const Location& frame) {
    if (!module.is_own || is_forkpoint_name(frame.function) || is_standard_name(frame.function)) return false;
    return frame.file.empty() ? !is_library_symbol(module.symbol_at(module.bias + frame.offset))
                              : !is_system_path(frame.file);
}

}  // namespace

std::optional<Location> own_location(std::vector<Location> frames, analysis::How how) {
    for (Location& frame : frames) frame.how = how;
    // A line in the game's source tells more than an offset into a library that it links.
    auto own = std::ranges::find_if(frames, [](const Location& frame) { return !frame.foreign && frame.line != 0; });
    if (own == frames.end()) own = std::ranges::find(frames, false, &Location::foreign);
    if (own == frames.end()) return {};
    Location location = *own;
    location.stack = std::move(frames);
    return location;
}

Program::Program(int process)
    : modules_(process), types_([this](const std::string& name) -> std::optional<TypeReader::Definition> {
          for (const Module& module : modules_.all()) {
              const DebugIndex* index = module.index();
              if (const auto die = index ? index->class_named(name) : std::nullopt) return {{index, *die}};
          }
          return {};
      }) {}

bool Program::has_debug_information() const {
    return std::ranges::any_of(modules_.all(), [](const Module& module) { return module.index() != nullptr; });
}

std::vector<Address> Program::stack_of(const Registers& registers, const Memory& memory) const {
    std::vector<Address> stack;
    for (const StackFrame& frame : modules_.unwind(registers, memory)) stack.push_back(frame.pc);
    return stack;
}

std::vector<Location> Program::frames_of(std::span<const Address> stack) const {
    std::vector<Location> frames;
    for (const Address pc : stack) {
        const Module* module = modules_.at(pc);
        if (!module) continue;
        std::vector<Location> lines =
            module->index() ? module->index()->lines_at(pc - module->bias) : decltype(lines)();
        if (lines.empty()) lines.push_back({.function = demangled(module->symbol_at(pc))});
        for (Location& line : lines) {
            line.module = std::filesystem::path(module->path).filename();
            line.offset = pc - module->bias;
            line.foreign = !is_own_frame(*module, line);
            frames.push_back(std::move(line));
        }
        if (frames.back().function == "main") break;
    }
    return frames;
}

std::size_t Program::inlined_on_numbers(Address pc) {
    const Module* module = modules_.at(pc);
    if (!module || !module->index()) return 0;
    std::vector<Dwarf_Die> scopes = module->index()->scopes_at(pc - module->bias);
    std::size_t count = 0;
    for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
        if (dwarf_tag(&*scope) != DW_TAG_inlined_subroutine) continue;
        std::vector<Dwarf_Die> parameters = children_of(referred(*scope, DW_AT_abstract_origin).value_or(*scope));
        std::erase_if(parameters, [](Dwarf_Die child) { return dwarf_tag(&child) != DW_TAG_formal_parameter; });
        const auto is_plain = [&](Dwarf_Die parameter) {
            const DataType* type = types_.type_of(*module->index(), parameter);
            return type && type->is_plain;
        };
        if (parameters.empty() || !std::ranges::all_of(parameters, is_plain)) break;
        ++count;
    }
    return count;
}

std::vector<Root> Program::roots(const Registers& registers, const Memory& memory) {
    std::vector<Root> found = fixed_variables(modules_, types_, registers, memory);
    const std::vector<Root> locals = stack_variables(modules_, types_, registers, memory);
    found.insert(found.end(), locals.begin(), locals.end());
    std::erase_if(found, [](const Root& root) {
        return !root.type || root.type->kind == DataType::Kind::foreign || root.name.empty() ||
               is_forkpoint_name(root.name) || is_standard_name(root.name) ||
               (root.declared && (is_system_path(root.declared->file) || is_forkpoint_name(root.declared->function)));
    });
    return found;
}

const DataType* Program::class_of_table(Address table) {
    const auto [known, is_new] = classes_by_table_.try_emplace(table);
    const Module* module = is_new ? modules_.at(table) : nullptr;
    if (!module) return known->second;
    constexpr std::string_view prefix = "vtable for ";
    const std::string name = demangled(module->symbol_at(table));
    return known->second = name.starts_with(prefix) ? types_.class_named(name.substr(prefix.size())) : nullptr;
}

std::string Program::own_symbol_at(Address address) const {
    const Module* module = modules_.at(address);
    const std::string_view symbol = module && module->is_own ? module->symbol_at(address) : "";
    // GCC numbers the statics of C functions.
    return is_library_symbol(symbol) ? "" : demangled(symbol.substr(0, symbol.find('.')));
}

}  // namespace forkpoint::blame
