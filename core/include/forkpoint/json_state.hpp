#pragma once

// Include this to use nlohmann::json as a state, or as part of one. The order of an object's members does not matter,
// and 1 equals 1.0, though a rollback restores each number as it was. Binary values are saved as arrays of numbers.

#include <cmath>
#include <forkpoint/fields.hpp>
#include <nlohmann/json.hpp>
#include <utility>

namespace forkpoint::detail {

/// All inline: nlohmann::json is another type in each version and configuration, so the game must compile this itself.
template <>
struct Codec<nlohmann::json> {
    using Json = nlohmann::json;

    static Type describe(SchemaBuilder& /*builder*/) { return {.kind = Kind::json}; }

    static void encode(const Json& value, Encoder& out) {
        switch (value.type()) {
            case Json::value_t::null:
            case Json::value_t::discarded: return out.put(JsonTag::null);
            case Json::value_t::boolean: return out.put(value.get<bool>() ? JsonTag::yes : JsonTag::no);
            case Json::value_t::number_integer: return put_whole(value.get<std::int64_t>(), value.type(), out);
            case Json::value_t::number_unsigned: return put_whole(value.get<std::uint64_t>(), value.type(), out);
            case Json::value_t::number_float: return put_real(value.get<double>(), out);
            case Json::value_t::string:
                out.put(JsonTag::text);
                return put_value(value.get_ref<const std::string&>(), out);
            case Json::value_t::binary:
                return encode(Json(static_cast<const std::vector<std::uint8_t>&>(value.get_binary())), out);
            case Json::value_t::array:
                out.put(JsonTag::array);
                out.put_count(value.size());
                for (const Json& element : value) encode(element, out);
                return;
            case Json::value_t::object:
                out.put(JsonTag::object);
                out.put_count(value.size());
                for (const auto& [name, member] : value.get_ref<const Json::object_t&>()) {
                    put_value(name, out);
                    encode(member, out);
                }
                return;
        }
    }

    static void decode(Json& value, Decoder& in) {
        switch (const auto tag = in.get<JsonTag>()) {
            case JsonTag::null: value = nullptr; return;
            case JsonTag::no:
            case JsonTag::yes: value = tag == JsonTag::yes; return;
            case JsonTag::integer: value = get_whole<std::int64_t>(in); return;
            case JsonTag::big_integer: value = get_whole<std::uint64_t>(in); return;
            case JsonTag::real: value = in.get<double>(); return;
            case JsonTag::text: value = text_of(in.get_counted()); return;
            case JsonTag::array:
            case JsonTag::object:
                value = tag == JsonTag::array ? Json::array() : Json::object();
                return in.nested([&] { get_children(value, in); });
        }
        in.fail();
    }

private:
    /// Which of the library's three number types held a whole number. Only the local stream knows.
    using NumberType = Json::value_t;

    template <class Whole>
    static void put_whole(Whole whole, NumberType type, Encoder& out) {
        out.put(std::in_range<std::int64_t>(whole) ? JsonTag::integer : JsonTag::big_integer);
        out.put(whole);
        out.locally([&] { out.put(type); });
    }

    static void put_real(double real, Encoder& out) {
        const bool whole = std::trunc(real) == real && !(real == 0 && std::signbit(real));
        if (whole && real >= -0x1p63 && real < 0)
            return put_whole(static_cast<std::int64_t>(real), NumberType::number_float, out);
        if (whole && real >= 0 && real < 0x1p64)
            return put_whole(static_cast<std::uint64_t>(real), NumberType::number_float, out);
        out.put(JsonTag::real);
        out.put(real);
    }

    template <class Whole>
    static Json get_whole(Decoder& in) {
        const auto whole = in.get<Whole>();
        NumberType type = std::is_signed_v<Whole> ? NumberType::number_integer : NumberType::number_unsigned;
        in.locally([&] { type = in.get<NumberType>(); });
        if (type == NumberType::number_float) return static_cast<double>(whole);
        if (type == NumberType::number_unsigned) return static_cast<std::uint64_t>(whole);
        return static_cast<std::int64_t>(whole);
    }

    static void get_children(Json& container, Decoder& in) {
        const std::size_t count = in.get_count();
        for (std::size_t i = 0; i < count && in.ok(); ++i) {
            decode(container.is_array() ? container.emplace_back() : container[std::string(text_of(in.get_counted()))],
                   in);
        }
    }
};

}  // namespace forkpoint::detail
