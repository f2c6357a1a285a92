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

bool is_library_file(std::string_view path) {
    return is_system_path(path) || is_forkpoint_header(path);
}

/// The function at an address, after those that are inlined into it there.
std::vector<Location> frames_at(const Module& module, Address pc) {
    std::vector<Location> frames = module.index() ? module.index()->lines_at(pc - module.bias) : decltype(frames)();
    if (frames.empty()) frames.emplace_back();
    const std::string_view symbol = module.symbol_at(pc);
    const bool is_library = is_library_symbol(symbol);
    // Bare line tables have no namespaces, so only the symbol tells a library's function from the game's.
    Location& outermost = frames.back();
    const bool lost_namespace =
        is_library && symbol.starts_with("_Z") && outermost.function.find("::") == std::string::npos;
    if (outermost.function.empty() || lost_namespace) outermost.function = demangled(symbol);
    // The game's code is inlined into a library's headers, but not into the library's own sources.
    const bool is_all_library = lost_namespace && !outermost.file.empty() && !is_library_file(outermost.file);
    for (Location& frame : frames) {
        frame.module = std::filesystem::path(module.path).filename();
        frame.offset = pc - module.bias;
        frame.foreign = !module.is_own || is_all_library || is_forkpoint_name(frame.function) ||
                        is_standard_name(frame.function) ||
                        (frame.file.empty() ? is_library : is_library_file(frame.file));
    }
    return frames;
}

}  // namespace

std::optional<Location> own_location(std::vector<Location> frames, analysis::How how) {
    for (Location& frame : frames) frame.how = how;
    const auto innermost = std::ranges::find(frames, false, &Location::foreign);
    if (innermost == frames.end()) return {};
    // A line in the game's source tells more than an offset into a library that it links. Beyond the call from
    // Forkpoint there is only the code that started the replay.
    const auto caller = std::ranges::find_if(innermost, frames.end(), is_forkpoint_name, &Location::function);
    const auto with_line =
        std::find_if(innermost, caller, [](const Location& frame) { return !frame.foreign && frame.line != 0; });
    Location location = with_line == caller ? *innermost : *with_line;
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
        std::ranges::move(frames_at(*module, pc), std::back_inserter(frames));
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
