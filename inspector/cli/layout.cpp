// The layout command.

#include <fmt/format.h>

#include <ostream>

#include "formats/base/first_bytes.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/cli/json.hpp"
#include "inspector/cli/outputs.hpp"
#include "inspector/layouts/debug_layout.hpp"
#include "inspector/report/text_page.hpp"

namespace forkpoint::cli {
namespace {

using analysis::PlacedMember;

struct LayoutArguments {
    std::string program;
    std::string type;
    std::vector<std::string> referable;
    Output output;
};

Options declare_layout(LayoutArguments& arguments) {
    return joined(
        {{required(text_option("PROGRAM", arguments.program, "", "A program, library or object file built with -g")),
          required(text_option("--type", arguments.type, "NAME", "The struct or class")),
          list_option("--refer", arguments.referable, "NAME", "Pointers to this type are references; may be repeated")},
         output_options(arguments.output, "Write the table for the C API as this header", true)});
}

Json placed_json(const PlacedMember& placed) {
    const LayoutField& field = placed.member->field;
    Json json{{"path", placed.path}};
    if (!field.local) json["kind"] = placed.kind();
    json["offset"] = placed.offset;
    json["size"] = placed.size();
    if (!placed.member->reason.empty()) json["reason"] = placed.member->reason;
    if (placed.is_array) json["count"] = field.count;
    if (field.bits != 0) json.update({{"bits", field.bits}, {"first_bit", field.first_bit}});
    for (const Enumerator& each : std::span(field.enumerators).first(placed.is_array ? 0 : field.enumerators.size()))
        json["enumerators"][each.name] = each.value;
    return json;
}

std::string remark_on(const PlacedMember& placed) {
    const LayoutField& field = placed.member->field;
    if (placed.is_array) return fmt::format("{} elements", field.count);
    if (field.bits != 0)
        return fmt::format("{} bit{} from bit {}", field.bits, field.bits == 1 ? "" : "s", field.first_bit);
    return placed.member->reason;
}

std::string layout_page(const analysis::DebugLayout& layout, const std::vector<PlacedMember>& members, bool with_fields,
                        bool coloured) {
    analysis::report::Table compared{"Compared", {"Field", "Kind", "Offset", "Size", ""}};
    analysis::report::Table left_out{"Left out", {"Member", "Offset", "Size", "It is"}};
    for (const PlacedMember& placed : members) {
        const std::string offset = std::to_string(placed.offset);
        const std::string size = std::to_string(placed.size());
        if (placed.member->field.local) {
            left_out.rows.push_back({{{placed.path}, {offset}, {size}, {placed.member->reason}}});
        } else if (with_fields) {
            compared.rows.push_back(
                {{{placed.path}, {std::string(placed.kind())}, {offset}, {size}, {remark_on(placed)}}});
        }
    }
    analysis::report::TextPage page(coloured, Console::columns());
    page.prose("", fmt::format("{} has {} bytes.", layout.type, layout.size), analysis::report::bold_style);
    for (const analysis::report::Table& table : {compared, left_out}) {
        if (!table.empty()) page.table(table);
    }
    return page.take();
}

Outcome run_layout(const LayoutArguments& arguments, Console& console) {
    const std::filesystem::path program = formats::path_from_text(arguments.program);
    const std::filesystem::path header = formats::path_from_text(arguments.output.file);
    const analysis::DebugLayout layout = analysis::read_debug_layout(program, arguments.type, arguments.referable);
    if (!header.empty()) {
        const bool is_a_table = formats::first_bytes(header, analysis::c_table_mark.size()) == analysis::c_table_mark;
        formats::OutputFile out(header, {program}, arguments.output.force || is_a_table);
        formats::write_whole(out, [&](std::ostream& stream) { stream << analysis::c_table(layout); });
    }
    const std::vector<PlacedMember> members = analysis::placed_members(layout);
    if (!console.wants_json()) {
        return {layout_page(layout, members, header.empty(), console.coloured()) +
                (header.empty() ? "" : '\n' + line("Wrote " + arguments.output.file))};
    }
    Json json{{"type", layout.type},
              {"size", layout.size},
              {"fields", Json::array()},
              {"left_out", Json::array()},
              {"output", header.empty() ? Json() : Json(arguments.output.file)}};
    for (const PlacedMember& placed : members)
        json[placed.member->field.local ? "left_out" : "fields"].push_back(placed_json(placed));
    return {json_line(json)};
}

}  // namespace

Command layout_command() {
    return make_command("layout", "Read the state's type from a program's debug information",
                        "./my-game --type World -o World_layout.h", declare_layout, run_layout);
}

}  // namespace forkpoint::cli
