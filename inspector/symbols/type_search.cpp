// Finds a type in a file's debug information by the name that a user gave.

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "formats/base/path_text.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/symbols/build_id.hpp"
#include "inspector/symbols/member_bytes.hpp"
#include "inspector/symbols/member_reader.hpp"

namespace forkpoint::blame {
namespace {

constexpr Dwfl_Callbacks file_callbacks{.find_elf = dwfl_build_id_find_elf,
                                        .find_debuginfo = dwfl_standard_find_debuginfo,
                                        .section_address = dwfl_offline_section_address};

/// `rules.c:struct game::World[4]`.
struct WantedType {
    explicit WantedType(std::string_view text) {
        if (const std::size_t colon = text.find(':');
            colon != std::string_view::npos && text.substr(colon, 2) != "::") {
            file = text.substr(0, colon);
            text.remove_prefix(colon + 1);
        }
        for (const std::string_view keyword : {"struct ", "class ", "union "}) {
            if (!text.starts_with(keyword)) continue;
            text.remove_prefix(keyword.size());
            is_tag = true;
        }
        if (const std::size_t bracket = text.rfind('['); text.ends_with(']') && bracket != std::string_view::npos) {
            std::from_chars(text.data() + bracket + 1, text.data() + text.size(), count);
            if (count != 0) text = text.substr(0, bracket);
        }
        name = text;
    }

    std::string_view bare() const {
        const std::size_t colons = name.rfind("::", name.find('<'));
        return std::string_view(name).substr(colons == std::string::npos ? 0 : colons + 2);
    }

    std::string file;
    std::string name;
    bool is_tag = false;
    /// Not 0 for an array of them.
    std::uint32_t count = 0;
};

struct FoundType {
    BareType type;
    /// As it may be given to tell it from the others.
    std::string spelling;
};

/// Each unit has its own copy of a definition, and those are given once.
std::vector<FoundType> find_types(const DebugIndex& index, const std::string& text) {
    const WantedType wanted(text);
    std::vector<FoundType> found;
    std::set<std::tuple<std::string, std::string, std::uint32_t, std::uint64_t>> seen;
    for (Dwarf_Die die : index.types_named(wanted.bare())) {
        const std::string name = index.qualified_name(die);
        const std::optional<BareType> type = bare_type(index, die);
        const bool has_name =
            ("::" + name).ends_with(wanted.name.starts_with("::") ? wanted.name : "::" + wanted.name) &&
            (!wanted.name.starts_with("::") || name == wanted.name.substr(2));
        if (!type || !has_name || (wanted.is_tag && dwarf_tag(&die) == DW_TAG_typedef)) continue;
        const Location place = index.declaration_of(type->die).value_or(Location{});
        if (!wanted.file.empty() && !('/' + place.file).ends_with('/' + wanted.file)) continue;
        if (!seen.emplace(index.qualified_name(type->die), place.file, place.line,
                          constant(type->die, DW_AT_byte_size).value_or(0))
                 .second)
            continue;
        found.push_back({*type, fmt::format("{}:{}", place.file.substr(place.file.rfind('/') + 1), name)});
    }
    if (!found.empty()) return found;
    throw formats::Error(
        Code::not_found,
        fmt::format("its debug information has no type {}; check the spelling, and that the program uses "
                    "the type in a file compiled with -g",
                    text));
}

analysis::DebugLayout layout_from(const DebugIndex& index, const std::string& text,
                                  const std::vector<std::string>& referable) {
    std::set<std::string> referable_names;
    for (const std::string& name : referable) {
        for (FoundType& each : find_types(index, name)) referable_names.merge(each.type.names);
    }
    std::map<std::string, analysis::DebugLayout> layouts;
    std::vector<std::string> spellings;
    for (const FoundType& each : find_types(index, text)) {
        analysis::LaidOutMember whole = lay_out(index, each.type.die, referable_names);
        if (const std::uint32_t count = WantedType(text).count; count != 0) whole = array_of(std::move(whole), count);
        const std::size_t size = whole_size(whole);
        if (whole.field.local)
            throw formats::Error(Code::unsupported,
                                 fmt::format("{} has nothing to compare: it is {}", text, whole.reason));
        whole.field.name = "value";
        const bool is_struct = whole.field.kind == LayoutKind::record && whole.field.count == 0;
        analysis::DebugLayout layout{text, size, is_struct ? std::move(whole.members) : std::vector{std::move(whole)}};
        std::string shape = formats::layout_text(analysis::plain_layout(layout));
        if (layouts.try_emplace(std::move(shape), std::move(layout)).second)
            spellings.push_back(fmt::format("{} ({} bytes)", each.spelling, size));
    }
    if (layouts.size() > 1) {
        throw formats::Error(Code::refused, fmt::format("the name {} is ambiguous; give one of {}", text,
                                                        analysis::abridged(analysis::listed(spellings), 400)));
    }
    formats::checked_layout(analysis::plain_layout(layouts.begin()->second));
    return std::move(layouts.begin()->second);
}

}  // namespace
}  // namespace forkpoint::blame

namespace forkpoint::analysis {

DebugLayout read_debug_layout(const std::filesystem::path& program, const std::string& type,
                              const std::vector<std::string>& referable) {
    try {
        std::error_code error;
        if (!std::filesystem::is_regular_file(program, error))
            throw formats::Error(Code::invalid_argument, error ? error.message() : "this is no file");
        const std::unique_ptr<Dwfl, void (*)(Dwfl*)> dwfl(dwfl_begin(&blame::file_callbacks), dwfl_end);
        Dwfl_Module* module = dwfl_report_offline(dwfl.get(), "", program.c_str(), -1);
        if (!module) {
            throw formats::Error(Code::invalid_argument,
                                 fmt::format("this is no ELF program, library or object file ({})", dwfl_errmsg(-1)));
        }
        dwfl_report_end(dwfl.get(), nullptr, nullptr);
        Dwarf_Addr bias = 0;
        Dwarf* dwarf = dwfl_module_getdwarf(module, &bias);
        if (!dwarf) {
            throw formats::Error(Code::not_found,
                                 "it has no debug information; it is stripped, or was compiled without -g. Name the "
                                 "unstripped program or its debug file");
        }
        return blame::layout_from(blame::DebugIndex(dwarf), type, referable);
    } catch (const formats::Error& error) {
        throw formats::Error(error.code(), fmt::format("{}: {}", formats::path_text(program), error.what()));
    }
}

std::string linker_id_of(const std::filesystem::path& file) {
    return blame::build_id_of(file, blame::DebugFiles::count);
}

}  // namespace forkpoint::analysis
