#include "core/state/type_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/container_codecs.hpp>

namespace forkpoint::detail {
namespace {

/// Deeper parts are left out of a type's text, which also ends a type that contains itself.
constexpr int shown_type_depth = 4;

std::string type_text(const Schema& schema, TypeId id, int depth) {
    if (depth > shown_type_depth) return "...";
    const Type& type = schema.type(id);
    const auto part = [&](TypeId inner) { return type_text(schema, inner, depth + 1); };
    const std::uint32_t bits = 8 * type.width;
    switch (type.kind) {
        case Kind::boolean: return "bool";
        case Kind::signed_int: return fmt::format("int{}", bits);
        case Kind::unsigned_int: return fmt::format("uint{}", bits);
        case Kind::real: return type.width == sizeof(float) ? "float" : "double";
        case Kind::fixed: return fmt::format("fixed {}.{}", bits - type.fraction_bits, type.fraction_bits);
        case Kind::text: return "string";
        case Kind::bytes: return "bytes";
        case Kind::json: return "JSON";
        case Kind::array: return fmt::format("array of {} {}", type.count, part(type.element));
        case Kind::list: return (type.unordered ? "set of " : "list of ") + part(type.element);
        case Kind::map: return fmt::format("map from {} to {}", part(type.map_key), part(type.element));
        case Kind::optional: return "optional " + part(type.element);
        case Kind::variant:
        case Kind::record: break;
    }
    std::string members;
    for (const Field& field : type.fields) {
        if (!members.empty()) members += ", ";
        if (type.kind == Kind::record && !field.name.empty()) members += field.name + ": ";
        members += part(field.type);
    }
    if (depth == 0 && members.empty()) return "no data";
    return fmt::format("{}{{{}}}", type.kind == Kind::variant ? "one of " : "", members);
}

/// The type in a signature_with(), without its namespaces and template arguments.
std::string bare_type_name(std::string_view signature) {
    // GCC ends with "[with T = game::Box<int>]", Clang with "[T = game::Box<int>]", and MSVC with
    // "signature_with<struct game::Box<int> >(void)".
    const std::size_t equals = signature.find("T = ");
    const std::size_t start = equals != std::string_view::npos ? equals + 4 : signature.find('<') + 1;
    std::string name;
    int depth = 0;
    for (const char c : signature.substr(start, signature.find_last_of("]>") - start)) {
        if (c == '<' || c == '[' || c == '(') ++depth;
        if (depth == 0 && c == ':') name.clear();
        if (depth == 0 && c != ':') name += c == ' ' ? '_' : c;
        if (c == '>' || c == ']' || c == ')') --depth;
    }
    while (name.ends_with('_')) name.pop_back();
    for (const std::string_view prefix : {"const_", "struct_", "class_", "enum_", "basic_"}) {
        if (name.starts_with(prefix)) name.erase(0, prefix.size());
    }
    return name;
}

}  // namespace

std::string type_text(const Schema& schema) {
    return type_text(schema, schema.root(), 0);
}

void label_alternatives(Type& variant, std::initializer_list<const char*> signatures) {
    std::vector<std::string> names;
    for (const char* signature : signatures) names.push_back(bare_type_name(signature));
    for (std::size_t i = 0; i < names.size(); ++i) {
        const bool repeated = std::ranges::count(names, names[i]) > 1;
        variant.fields[i].label = repeated ? fmt::format("{}_{}", names[i], i) : names[i];
    }
}

}  // namespace forkpoint::detail
