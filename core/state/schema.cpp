#include <algorithm>
#include <array>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/detail/schema.hpp>
#include <nlohmann/json.hpp>

// A schema's text is one JSON object for each type, nested, with sorted members and no spaces. A type that contains
// itself is {"kind":"ref","up":N}: the enclosing type N levels up.

namespace forkpoint::detail {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_schema_bytes = std::size_t{4} << 20;

/// In the order of Kind.
constexpr std::array<std::string_view, 14> kind_names = {"bool",     "int",     "uint",   "float", "fixed",
                                                         "text",     "bytes",   "array",  "list",  "map",
                                                         "optional", "variant", "record", "json"};

bool has_width(Kind kind) {
    return kind == Kind::signed_int || kind == Kind::unsigned_int || kind == Kind::real || kind == Kind::fixed;
}

bool is_list(Kind kind) {
    return kind == Kind::array || kind == Kind::list;
}

bool has_element(Kind kind) {
    return is_list(kind) || kind == Kind::map || kind == Kind::optional;
}

bool has_fields(Kind kind) {
    return kind == Kind::record || kind == Kind::variant;
}

Json type_to_json(const std::vector<Type>& types, TypeId id, std::vector<TypeId>& enclosing, bool labels) {
    if (const auto found = std::find(enclosing.begin(), enclosing.end(), id); found != enclosing.end()) {
        return {{"kind", "ref"}, {"up", enclosing.end() - found}};
    }
    const Type& type = types[id];
    enclosing.push_back(id);
    Json json = {{"kind", kind_names[static_cast<std::size_t>(type.kind)]}};
    if (has_width(type.kind)) json["width"] = type.width;
    if (type.kind == Kind::fixed) json["fraction_bits"] = type.fraction_bits;
    for (const Enumerator& each : std::span(type.enumerators).first(labels ? type.enumerators.size() : 0))
        json["enumerators"].push_back({{"label", each.name}, {"value", each.value}});
    if (type.kind == Kind::text && type.lines) json["lines"] = true;
    if (type.kind == Kind::array) json["count"] = type.count;
    if (has_element(type.kind)) json["element"] = type_to_json(types, type.element, enclosing, labels);
    if (type.kind == Kind::map) json["map_key"] = type_to_json(types, type.map_key, enclosing, labels);
    if (is_list(type.kind) && !type.key.empty()) json["key"] = type.key;
    if (is_list(type.kind) && type.unordered) json["unordered"] = true;
    if (has_fields(type.kind)) {
        Json& fields = json["fields"] = Json::array();
        for (const Field& field : type.fields) {
            fields.push_back({{"name", field.name}, {"type", type_to_json(types, field.type, enclosing, labels)}});
            if (labels && !field.label.empty()) fields.back()["label"] = field.label;
        }
    }
    enclosing.pop_back();
    return json;
}

/// Works out fixed sizes. Anything above the limit counts as the limit plus one, so that products cannot overflow.
class SizeFinder {
public:
    explicit SizeFinder(const std::vector<Type>& types) : types_(types), seen_(types.size()), sizes_(types.size()) {}

    std::vector<std::optional<std::size_t>> all() && {
        for (TypeId id = 0; id < types_.size(); ++id) find(id);
        return std::move(sizes_);
    }

private:
    std::optional<std::size_t> find(TypeId id) {
        if (seen_[id]) return sizes_[id];
        seen_[id] = true;
        if (const auto size = measure(types_[id])) sizes_[id] = std::min<std::uint64_t>(*size, max_state_bytes + 1);
        return sizes_[id];
    }

    std::optional<std::uint64_t> measure(const Type& type) {
        if (type.kind == Kind::boolean) return 1;
        if (has_width(type.kind)) return type.width;
        if (type.kind == Kind::array) {
            const auto element = find(type.element);
            return element ? std::optional(std::uint64_t{*element} * type.count) : std::nullopt;
        }
        if (type.kind != Kind::record) return {};
        std::uint64_t sum = 0;
        for (const Field& field : type.fields) {
            const auto size = find(field.type);
            if (!size) return {};
            sum += *size;
        }
        return sum;
    }

    const std::vector<Type>& types_;
    std::vector<bool> seen_;
    std::vector<std::optional<std::size_t>> sizes_;
};

class SchemaReader {
public:
    struct Fault {
        Code code;
        std::string message;
    };

    std::vector<Type> types;

    TypeId read(const Json& json) {
        const auto kind = json.at("kind").get<std::string>();
        if (kind == "ref") {
            const std::uint32_t up = number(json, "up");
            if (up == 0 || up > enclosing_.size()) throw Fault{Code::damaged, "refers to a type that is not there"};
            return enclosing_[enclosing_.size() - up];
        }
        const auto* known = std::find(kind_names.begin(), kind_names.end(), kind);
        if (known == kind_names.end())
            throw Fault{Code::unsupported, "has a kind of type that this build does not know"};
        if (std::ssize(enclosing_) >= max_depth) {
            throw Fault{Code::limit, "is nested more than " + std::to_string(max_depth) + " levels deep"};
        }
        const auto id = static_cast<TypeId>(types.size());
        types.emplace_back();
        enclosing_.push_back(id);
        Type type = read_type(static_cast<Kind>(known - kind_names.begin()), json);
        enclosing_.pop_back();
        types[id] = std::move(type);
        return id;
    }

private:
    static std::uint32_t number(const Json& json, const char* name) {
        const Json& value = json.at(name);
        if (!value.is_number_unsigned() || value.get<std::uint64_t>() > UINT32_MAX) {
            throw Fault{Code::damaged, std::string("has a bad \"") + name + "\""};
        }
        return value.get<std::uint32_t>();
    }

    Type read_type(Kind kind, const Json& json) {
        Type type{.kind = kind};
        if (has_width(kind)) {
            type.width = number(json, "width");
            const bool narrow = kind != Kind::real && (type.width == 1 || type.width == 2);
            if (!narrow && type.width != 4 && type.width != 8) throw Fault{Code::damaged, "has a bad \"width\""};
        }
        if (kind == Kind::fixed) {
            type.fraction_bits = number(json, "fraction_bits");
            if (type.fraction_bits >= 8 * type.width) throw Fault{Code::damaged, "has a bad \"fraction_bits\""};
        }
        if (const auto named = json.find("enumerators"); named != json.end()) {
            for (const Json& each : named->get_ref<const Json::array_t&>()) {
                if (!each.at("value").is_number_integer()) throw Fault{Code::damaged, "has a bad enumerator"};
                type.enumerators.push_back({each.at("label").get<std::string>(), each.at("value").get<std::int64_t>()});
            }
        }
        if (kind == Kind::text) type.lines = json.value("lines", false);
        if (kind == Kind::array) type.count = number(json, "count");
        if (has_element(kind)) type.element = read(json.at("element"));
        if (kind == Kind::map) type.map_key = read(json.at("map_key"));
        if (is_list(kind)) {
            type.key = json.value("key", "");
            type.unordered = json.value("unordered", false);
        }
        if (has_fields(kind)) {
            for (const Json& field : json.at("fields").get_ref<const Json::array_t&>()) {
                type.fields.push_back(
                    {field.at("name").get<std::string>(), read(field.at("type")), field.value("label", "")});
            }
        }
        return type;
    }

    std::vector<TypeId> enclosing_;
};

}  // namespace

Schema::Schema(std::vector<Type> types, TypeId root)
    : types_(std::move(types)), root_(root), fixed_sizes_(SizeFinder(types_).all()) {
    const auto write = [&](bool labels) {
        std::vector<TypeId> enclosing;
        return type_to_json(types_, root_, enclosing, labels).dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    text_ = write(true);
    text_hash_ = hash_bytes(bytes_of(text_));
    id_ = text_.find(R"("label":)") == std::string::npos ? text_hash_ : hash_bytes(bytes_of(write(false)));
}

Result<SchemaPtr> Schema::parse(std::string_view text) {
    if (text.size() > max_schema_bytes) return Status{Code::limit, "the schema is longer than 4 MiB"};
    try {
        SchemaReader reader;
        const TypeId root = reader.read(Json::parse(text));
        SchemaPtr schema = std::make_shared<const Schema>(std::move(reader.types), root);
        for (TypeId id = 0; id < schema->type_count(); ++id) {
            if (schema->fixed_size(id) > max_state_bytes) {
                return Status{Code::limit, "the schema describes a value larger than 128 MiB"};
            }
        }
        return schema;
    } catch (const SchemaReader::Fault& fault) {
        return Status{fault.code, "the schema " + fault.message};
    } catch (const Json::exception&) {
        return Status{Code::damaged, "the schema is malformed"};
    }
}

}  // namespace forkpoint::detail
