#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/json_state.hpp>
#include <nlohmann/json.hpp>

#include "core/state/extent.hpp"
#include "formats/jsonl/typed_json.hpp"

namespace forkpoint::formats::jsonl {
namespace {

/// A fault whose path grows as it leaves each container, so that a sound value pays nothing for paths.
struct Misfit {
    std::string path;
    std::string cause;
};

template <class Label, class Read>
void below(Label label, Read read) {
    try {
        read();
    } catch (Misfit& misfit) {
        misfit.path.insert(0, label());
        throw;
    } catch (const Error& error) {
        throw Misfit{label(), error.what()};
    }
}

Bytes within_limits(const detail::Schema& schema, Bytes bytes, std::string_view what) {
    const Status checked = detail::check_extent(schema, bytes);
    if (!checked) throw Error(checked.code(), fmt::format("{}: {}", what, checked.message()));
    return bytes;
}

std::uint64_t integer_bits(const Json& value, std::size_t width, bool is_signed) {
    const std::uint64_t most = UINT64_MAX >> (64 - 8 * width + (is_signed ? 1 : 0));
    const std::optional<Whole> whole = whole_of(value);
    if (!whole || (whole->negative ? !is_signed || ~whole->bits > most : whole->bits > most)) {
        fail(fmt::format("{} is not {} integer of {} bits", quote(value), is_signed ? "a signed" : "an unsigned",
                         8 * width));
    }
    return whole->bits;
}

std::uint64_t real_bits(const Json& value, std::size_t width) {
    const auto bits_of = [&](double real) -> std::uint64_t {
        return width == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(real)) : std::bit_cast<std::uint64_t>(real);
    };
    constexpr double beyond_float = 0x1.ffffffp127;
    if (const auto real = real_of(value)) {
        if (width == 8 || !std::isfinite(*real) || std::abs(*real) < beyond_float) return bits_of(*real);
    }
    const std::string_view text = value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : "";
    if (text == "Infinity" || text == "-Infinity") return bits_of(text == "Infinity" ? HUGE_VAL : -HUGE_VAL);
    if (text == "NaN") return width == 4 ? 0x7FC00000 : 0x7FF8000000000000;
    const auto bits =
        text.starts_with("NaN:") && text.size() == 4 + 2 * width ? parse_word(text.substr(4)) : std::nullopt;
    if (!bits) fail(fmt::format("{} is not a float of {} bits", quote(value), 8 * width));
    return *bits;
}

const std::vector<Json>& read_tuple(const Json& value, std::size_t size) {
    const std::vector<Json>& elements = read_array(value, "this");
    if (elements.size() != size) fail(fmt::format("there must be {} elements, not {}", size, elements.size()));
    return elements;
}

/// Undoes the escapes for what a JSON state can hold and JSON text cannot.
Json unescaped(const Json& value) {
    if (!value.is_structured()) return value;
    Json result(value.type());
    if (value.is_array()) {
        for (const Json& element : value) result.push_back(unescaped(element));
    } else if (value.size() == 1 && value.contains("$text")) {
        result = read_text(value, "\"$text\"");
    } else if (value.size() == 1 && value.contains("$real")) {
        result = std::bit_cast<double>(real_bits(value.front(), 8));
    } else if (value.size() == 1 && value.contains("$object")) {
        for (const Json& entry : read_array(value.front(), "\"$object\"")) {
            const std::vector<Json>& pair = read_tuple(entry, 2);
            result[read_text(pair[0], "a name")] = unescaped(pair[1]);
        }
    } else {
        for (const auto& [name, member] : value.get_ref<const Json::object_t&>()) result[name] = unescaped(member);
    }
    return result;
}

class TypedReader {
public:
    explicit TypedReader(const TypedJson& typed) : typed_(typed) {}

    Bytes bytes;

    void value(detail::TypeId id, const Json& json) {
        using detail::Kind;
        const detail::Type& type = typed_.schema()->type(id);
        switch (type.kind) {
            case Kind::boolean: return put(json.is_boolean() ? json.get<bool>() : integer_bits(json, 1, false), 1);
            case Kind::signed_int:
            case Kind::fixed: return put(integer_bits(json, type.width, true), type.width);
            case Kind::unsigned_int: return put(integer_bits(json, type.width, false), type.width);
            case Kind::real: return put(real_bits(json, type.width), type.width);
            case Kind::text: return put_counted(detail::bytes_of(read_text(json, "this")));
            case Kind::bytes: return put_counted(read_hex(json, "this"));
            case Kind::array: return elements(type.element, read_tuple(json, type.count));
            case Kind::list: put(json.size(), 4); return elements(type.element, read_array(json, "this"));
            case Kind::map: return map(type, json);
            case Kind::optional:
                put(json.is_null() ? 0 : 1, 1);
                if (!json.is_null()) value(type.element, typed_.brackets(type) ? read_tuple(json, 1).front() : json);
                return;
            case Kind::variant: return variant(typed_.members(id), json);
            case Kind::record: return record(typed_.members(id), json);
            case Kind::json: return append(encode(unescaped(json)));
        }
    }

private:
    void put(std::uint64_t bits, std::size_t width) {
        for (std::size_t i = 0; i < width; ++i) bytes.push_back(static_cast<std::byte>(bits >> (8 * i)));
    }

    void append(ByteView more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

    void put_counted(ByteView content) {
        put(content.size(), 4);
        append(content);
    }

    void member(const std::string& name, detail::TypeId type, const Json& json) {
        below([&] { return '.' + name; }, [&] { value(type, json); });
    }

    void elements(detail::TypeId type, const std::vector<Json>& all) {
        for (std::size_t i = 0; i < all.size(); ++i) {
            below([&] { return fmt::format("[{}]", i); }, [&] { value(type, all[i]); });
        }
    }

    void map(const detail::Type& type, const Json& json) {
        put(json.size(), 4);
        if (json.is_object() && typed_.schema()->type(type.map_key).kind == detail::Kind::text) {
            for (const auto& [name, element] : json.get_ref<const Json::object_t&>()) {
                put_counted(detail::bytes_of(name));
                member(name, type.element, element);
            }
            return;
        }
        for (const Json& entry : read_array(json, "this")) {
            const std::vector<Json>& pair = read_tuple(entry, 2);
            value(type.map_key, pair[0]);
            value(type.element, pair[1]);
        }
    }

    void variant(const std::vector<detail::Field>& alternatives, const Json& json) {
        for (std::size_t i = 0; i < alternatives.size() && json.size() == 1; ++i) {
            if (!json.contains(alternatives[i].name)) continue;
            put(i, 4);
            return member(alternatives[i].name, alternatives[i].type, json.front());
        }
        fail("this must be an object with one member, named for an alternative of the variant");
    }

    void record(const std::vector<detail::Field>& fields, const Json& json) {
        if (!json.is_object()) fail("this must be an object, not " + quote(json));
        for (const detail::Field& field : fields) {
            const auto found = json.find(field.name);
            if (found == json.end()) fail(fmt::format("the member \"{}\" is missing", field.name));
            member(field.name, field.type, *found);
        }
        if (json.size() != fields.size()) fail("there is a member that the schema does not have");
    }

    const TypedJson& typed_;
};

}  // namespace

Bytes encode_plain(const Json& value, std::string_view what) {
    return within_limits(*json_schema(), encode(value), what);
}

Bytes TypedJson::read(const Json& value, std::string_view what) const {
    if (!schema_) return read_hex(value, what);
    TypedReader reader(*this);
    try {
        below([&] { return std::string(what); }, [&] { reader.value(schema_->root(), value); });
    } catch (const Misfit& misfit) {
        fail(fmt::format("{} does not fit the header's schema: {}", misfit.path, misfit.cause));
    }
    return within_limits(*schema_, std::move(reader.bytes), what);
}

}  // namespace forkpoint::formats::jsonl
