#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "inspector/layouts/debug_layout.hpp"

namespace forkpoint::analysis {
namespace {

bool fits_identifier(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// `struct World` gives World, `game::World` game_World, and `rules.c:World` World.
std::string identifier_for(std::string type) {
    for (const std::string_view keyword : {"struct ", "class ", "union "}) {
        if (const std::size_t at = type.find(keyword); at != std::string::npos) type.erase(at, keyword.size());
    }
    if (const std::size_t colon = type.find(':'); colon != std::string::npos && type.compare(colon, 2, "::") != 0)
        type.erase(0, colon + 1);
    std::string name;
    for (const char c : type) {
        if (fits_identifier(c) || (!name.empty() && name.back() != '_')) name += fits_identifier(c) ? c : '_';
    }
    return name.ends_with('_') && !type.ends_with('_') ? name.substr(0, name.size() - 1) : name;
}

std::string c_string(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        const bool is_plain = fits_identifier(c) || std::string_view(":[]<>, ").find(c) != std::string_view::npos;
        literal += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
    return literal + '"';
}

std::string_view c_kind(const LayoutField& field) {
    constexpr std::string_view kinds[] = {"",      "BOOL",   "INT",   "UINT",  "FLOAT",   "FIXED",    "STRING",
                                          "BYTES", "STRUCT", "UNION", "LOCAL", "PADDING", "REFERENCE"};
    return field.local && field.kind != LayoutKind::padding ? "LOCAL" : kinds[static_cast<std::size_t>(field.kind)];
}

class TableWriter {
public:
    explicit TableWriter(std::string prefix) : prefix_(std::move(prefix)) {}

    std::string rows_of(const std::vector<LaidOutMember>& members) {
        std::string rows;
        for (const LaidOutMember& member : members) {
            const LayoutField& field = member.field;
            rows += fmt::format("    {{.name = {}, .kind = FORKPOINT_{}, .offset = {}, .size = {}",
                                c_string(field.name), c_kind(field), field.offset, field.size);
            // C++ wants them in the order of the struct.
            if (field.count != 0) rows += fmt::format(", .count = {}", field.count);
            if (!member.members.empty()) rows += ", .fields = " + table("forkpoint_field", rows_of(member.members));
            if (!field.selector.empty()) rows += ", .selector = " + c_string(field.selector);
            if (field.when != 0) rows += fmt::format(", .when = {}", field.when);
            if (field.bits != 0) rows += fmt::format(", .bits = {}, .first_bit = {}", field.bits, field.first_bit);
            if (!field.enumerators.empty())
                rows += ", .enumerators = " + table("forkpoint_enumerator", names_of(field));
            rows += "},\n";
        }
        return rows;
    }

    static std::string definition(std::string_view type, const std::string& name, const std::string& rows) {
        return fmt::format("static const {} {}[] = {{\n{}    {{0}},\n}};\n", type, name, rows);
    }

    std::string inner_tables;

private:
    static std::string names_of(const LayoutField& field) {
        std::string rows;
        for (const Enumerator& each : field.enumerators) {
            rows += fmt::format("    {{{}, {}}},\n", c_string(each.name),
                                each.value == INT64_MIN ? "INT64_MIN" : std::to_string(each.value));
        }
        return rows;
    }

    std::string table(std::string_view type, const std::string& rows) {
        const auto [known, is_new] = names_.try_emplace(rows, fmt::format("{}_part_{}", prefix_, names_.size() + 1));
        if (is_new) inner_tables += definition(type, known->second, rows);
        return known->second;
    }

    std::string prefix_;
    std::map<std::string, std::string> names_;
};

}  // namespace

std::string c_table(const DebugLayout& layout) {
    const std::string name = identifier_for(layout.type);
    TableWriter writer(name);
    const std::string rows = writer.rows_of(layout.members);
    return fmt::format(R"({mark}. It holds for one platform, and until the type changes. */
#ifndef FORKPOINT_LAYOUT_OF_{name}
#define FORKPOINT_LAYOUT_OF_{name}

{include}

#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

enum {{ {name}_size = {size} }};
{inner}{table}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#endif
)",
                       fmt::arg("mark", c_table_mark), fmt::arg("include", "#include <forkpoint/forkpoint.h>"),
                       fmt::arg("name", name), fmt::arg("size", layout.size), fmt::arg("inner", writer.inner_tables),
                       fmt::arg("table", TableWriter::definition("forkpoint_field", name + "_fields", rows)));
}

}  // namespace forkpoint::analysis
