#include "formats/json/layout_text.hpp"

#include <nlohmann/json.hpp>

#include "formats/base/error.hpp"

namespace forkpoint::formats {
namespace {

nlohmann::json fields_json(const std::vector<LayoutField>& fields) {
    nlohmann::json rows = nlohmann::json::array();
    for (const LayoutField& field : fields) {
        nlohmann::json names = nlohmann::json::array();
        for (const Enumerator& each : field.enumerators) names.push_back({each.name, each.value});
        rows.push_back({field.name, field.kind, field.offset, field.size, field.count, field.local, field.bits,
                        field.first_bit, field.selector, field.when, names, fields_json(field.fields), field.stride,
                        field.live_count, field.fraction_bits, field.key});
    }
    return rows;
}

template <class Number>
Number whole_number(const nlohmann::json& json) {
    if (!json.is_number_integer()) throw Error(Code::damaged, "the layout has something else where a number belongs");
    return json.get<Number>();
}

std::vector<LayoutField> read_fields(const nlohmann::json& rows, int depth) {
    if (depth > detail::max_depth) throw Error(Code::limit, "the layout is nested too deeply");
    std::vector<LayoutField> fields;
    for (const nlohmann::json& row : rows.get_ref<const nlohmann::json::array_t&>()) {
        LayoutField& field = fields.emplace_back(LayoutField{.name = row.at(0),
                                                             .kind = LayoutKind{whole_number<std::uint8_t>(row.at(1))},
                                                             .offset = whole_number<std::size_t>(row.at(2)),
                                                             .size = whole_number<std::size_t>(row.at(3)),
                                                             .count = whole_number<std::size_t>(row.at(4)),
                                                             .stride = whole_number<std::size_t>(row.at(12)),
                                                             .live_count = row.at(13),
                                                             .fields = read_fields(row.at(11), depth + 1),
                                                             .selector = row.at(8),
                                                             .when = whole_number<std::int64_t>(row.at(9)),
                                                             .fraction_bits = whole_number<std::uint32_t>(row.at(14)),
                                                             .key = row.at(15),
                                                             .local = row.at(5),
                                                             .bits = whole_number<std::uint32_t>(row.at(6)),
                                                             .first_bit = whole_number<std::uint32_t>(row.at(7))});
        for (const nlohmann::json& each : row.at(10))
            field.enumerators.push_back({each.at(0), whole_number<std::int64_t>(each.at(1))});
        // The text may come from a stranger's file, and must not make the game follow its bytes as pointers.
        if (field.kind > LayoutKind::padding && !field.local)
            throw Error(Code::damaged, "the layout leads out of its struct");
    }
    return fields;
}

}  // namespace

std::string layout_text(const TypeLayout& layout) {
    const nlohmann::json json{{"type", layout.type},

                              {"size", layout.size},
                              {"fields", fields_json(layout.fields)}};
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

TypeLayout read_layout_text(std::string_view text) {
    try {
        const nlohmann::json json = nlohmann::json::parse(text);
        return {json.at("type"), whole_number<std::size_t>(json.at("size")), read_fields(json.at("fields"), 0)};
    } catch (const nlohmann::json::exception&) {
        throw Error(Code::damaged, "the layout is malformed");
    }
}

Layout checked_layout(const TypeLayout& layout) {
    Result<Layout> made = Layout::make(layout.size, layout.fields);
    if (!made) throw Error(made.status().code(), layout.type + ": " + made.status().message());
    return *made;
}

}  // namespace forkpoint::formats
