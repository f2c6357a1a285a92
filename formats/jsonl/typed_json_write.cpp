#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <forkpoint/detail/hash.hpp>

#include "core/state/extent.hpp"
#include "formats/jsonl/json_text.hpp"
#include "formats/jsonl/typed_json.hpp"

namespace forkpoint::formats::jsonl {
namespace {

using detail::JsonTag;
using detail::Kind;

/// `budget` stops a schema whose records contain themselves.
void lift_members(const detail::Schema& schema, const detail::Type& type, int depth, std::size_t& budget,
                  std::vector<detail::Field>& members) {
    for (const detail::Field& field : type.fields) {
        if (depth > detail::max_depth || budget-- == 0) fail("the schema has a record that contains itself");
        if (field.name.empty() && type.kind == Kind::record && schema.type(field.type).kind == Kind::record) {
            lift_members(schema, schema.type(field.type), depth + 1, budget, members);
        } else {
            members.push_back({field.name.empty() ? "state" : field.name, field.type});
        }
    }
}

/// A raw struct can hold any byte where a bool should be.
std::string boolean_json(std::uint64_t byte) {
    return byte > 1 ? std::to_string(byte) : byte == 1 ? "true" : "false";
}

std::string real_json(std::uint64_t bits, std::size_t width) {
    const float narrow = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const double real = width == 4 ? static_cast<double>(narrow) : std::bit_cast<double>(bits);
    if (std::isnan(real)) {
        const bool usual = bits == (width == 4 ? 0x7FC00000 : 0x7FF8000000000000);
        return usual ? "\"NaN\"" : fmt::format("\"NaN:{:x}\"", bits);
    }
    if (std::isinf(real)) return real < 0 ? "\"-Infinity\"" : "\"Infinity\"";
    if (real == 0 && std::signbit(real)) return "-0.0";
    // A float is read through a double. This is the one whose shortest digits round wrongly on that way.
    const bool rounds_twice = (bits & 0x7FFFFFFF) == 0x15AE43FD;
    return width == 4 && !rounds_twice ? fmt::format("{}", narrow) : fmt::format("{}", real);
}

/// Walks bytes that check_extent has accepted.
class TypedWriter {
public:
    TypedWriter(const TypedJson& typed, ByteView bytes) : typed_(typed), rest_(bytes) {}

    std::string value(detail::TypeId id) {
        const detail::Type& type = typed_.schema()->type(id);
        switch (type.kind) {
            case Kind::boolean: return boolean_json(take_bits(1));
            case Kind::signed_int:
            case Kind::fixed: return std::to_string(take_signed(type.width));
            case Kind::unsigned_int: return std::to_string(take_bits(type.width));
            case Kind::real: return real_json(take_bits(type.width), type.width);
            case Kind::text: return json_exact_text(take_text());
            case Kind::bytes: return json_hex(take(take_bits(4)));
            case Kind::array: return elements(type.count, [&] { return value(type.element); });
            case Kind::list: return elements(take_bits(4), [&] { return value(type.element); });
            case Kind::map: return map(type);
            case Kind::optional:
                if (take_bits(1) == 0) return "null";
                return typed_.brackets(type) ? '[' + value(type.element) + ']' : value(type.element);
            case Kind::variant: return object({&typed_.members(id)[take_bits(4)], 1});
            case Kind::record: return object(typed_.members(id));
            case Kind::json: break;
        }
        return json_value();
    }

private:
    /// A name and the JSON of its value.
    using Entries = std::vector<std::pair<std::string_view, std::string>>;

    ByteView take(std::size_t size) {
        const ByteView taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    std::uint64_t take_bits(std::size_t width) { return detail::little_endian(take(width)); }

    std::int64_t take_signed(std::size_t width) {
        const std::size_t unused = 64 - 8 * width;
        return static_cast<std::int64_t>(take_bits(width) << unused) >> unused;
    }

    std::string_view take_text() { return detail::text_of(take(take_bits(4))); }

    static std::string elements(std::uint64_t count, const std::function<std::string()>& element) {
        std::string json = "[";
        for (std::uint64_t i = 0; i < count; ++i) {
            if (i > 0) json += ',';
            json += element();
        }
        return json + ']';
    }

    std::string object(std::span<const detail::Field> fields) {
        JsonObject json;
        for (const detail::Field& field : fields) json.raw(field.name, value(field.type));
        return json.json();
    }

    Entries entries(const std::function<std::string()>& element) {
        Entries all(take_bits(4));
        for (auto& [name, json] : all) {
            name = take_text();
            json = element();
        }
        return all;
    }

    /// An object if a reader that sorts the names gets the entries back as they are; otherwise an array of pairs.
    static std::string object_or_pairs(const Entries& all, bool may_be_object) {
        for (std::size_t i = 0; i < all.size() && may_be_object; ++i) {
            may_be_object = (i == 0 || all[i - 1].first < all[i].first) && json_exact_text(all[i].first).front() == '"';
        }
        if (!may_be_object) {
            return json_array(
                all, [](const auto& entry) { return '[' + json_exact_text(entry.first) + ',' + entry.second + ']'; });
        }
        JsonObject json;
        for (const auto& [name, member] : all) json.raw(name, member);
        return json.json();
    }

    std::string map(const detail::Type& type) {
        if (typed_.schema()->type(type.map_key).kind == Kind::text) {
            return object_or_pairs(entries([&] { return value(type.element); }), true);
        }
        return elements(take_bits(4), [&] {
            const std::string key = value(type.map_key);
            return '[' + key + ',' + value(type.element) + ']';
        });
    }

    std::string json_value() {
        switch (static_cast<JsonTag>(take_bits(1))) {
            case JsonTag::null: return "null";
            case JsonTag::no: return "false";
            case JsonTag::yes: return "true";
            case JsonTag::integer: return std::to_string(take_signed(8));
            case JsonTag::big_integer: return std::to_string(take_bits(8));
            case JsonTag::real: {
                const std::string real = real_json(take_bits(8), 8);
                return real.front() == '"' ? JsonObject().raw("$real", real).json() : real;
            }
            case JsonTag::text: return json_exact_text(take_text());
            case JsonTag::array: return elements(take_bits(4), [&] { return json_value(); });
            case JsonTag::object: break;
        }
        const Entries all = entries([&] { return json_value(); });
        const bool looks_like_escape = all.size() == 1 && all.front().first.starts_with('$');
        const std::string json = object_or_pairs(all, !looks_like_escape);
        return json.front() == '[' ? JsonObject().raw("$object", json).json() : json;
    }

    const TypedJson& typed_;
    ByteView rest_;
};

}  // namespace

const std::vector<detail::Field>& TypedJson::members(detail::TypeId type) const {
    if (const auto known = members_.find(type); known != members_.end()) return known->second;
    std::vector<detail::Field> members;
    std::size_t budget = std::size_t{1} << 18;
    lift_members(*schema_, schema_->type(type), 0, budget, members);
    std::map<std::string, int> uses;
    for (detail::Field& member : members) {
        while (const int earlier = uses[member.name]++) member.name += fmt::format("#{}", earlier + 1);
    }
    return members_[type] = std::move(members);
}

bool TypedJson::brackets(const detail::Type& optional) const {
    const Kind element = schema_->type(optional.element).kind;
    return element == Kind::optional || element == Kind::json;
}

std::string TypedJson::write(ByteView bytes) const {
    if (!schema_) return json_hex(bytes);
    if (const Status checked = detail::check_extent(*schema_, bytes); !checked) fail(checked.message());
    return TypedWriter(*this, bytes).value(schema_->root());
}

}  // namespace forkpoint::formats::jsonl
