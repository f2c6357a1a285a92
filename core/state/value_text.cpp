#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <forkpoint/detail/hash.hpp>

#include "core/state/children.hpp"
#include "core/state/json_string.hpp"
#include "core/state/outline.hpp"

namespace forkpoint::detail {
namespace {

/// A container's text is cut after the child that takes it past this many characters.
constexpr std::size_t abridged_length = 72;
constexpr std::size_t shown_text_bytes = 120;
constexpr std::size_t shown_raw_bytes = 24;

std::string raw_integer_text(const Value& value) {
    if (value.negative()) return fmt::format("{}", static_cast<std::int64_t>(value.extended_bits()));
    return fmt::format("{}", value.bits());
}

std::string integer_text(const Value& value) {
    const std::vector<Enumerator>& names = value.type().enumerators;
    const auto named = std::ranges::find(names, static_cast<std::int64_t>(value.extended_bits()), &Enumerator::value);
    return named == names.end() ? raw_integer_text(value)
                                : fmt::format("{} ({})", named->name, raw_integer_text(value));
}

std::string with_point(std::string number) {
    if (number.find_first_of(".e") == std::string::npos) number += ".0";
    return number;
}

std::string real_text(const Value& value) {
    const double number = *value.number();
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
    return with_point(value.width() == sizeof(float) ? fmt::format("{}", static_cast<float>(number))
                                                     : fmt::format("{}", number));
}

/// Floats compare by their bits, so two NaNs that differ must not read alike.
std::string exact_real_text(const Value& value) {
    const bool plain_nan = value.bits() == (value.width() == sizeof(float) ? 0x7FC00000U : 0x7FF8000000000000U);
    return std::isnan(*value.number()) && !plain_nan ? fmt::format("NaN({:#x})", value.bits()) : real_text(value);
}

std::string fixed_text(const Value& value) {
    const std::uint64_t magnitude = value.negative() ? 0 - value.extended_bits() : value.bits();
    const std::string scaled = with_point(fmt::format("{}", *value.number()));
    const bool fits_double = magnitude >> std::numeric_limits<double>::digits == 0;
    return fits_double ? scaled : fmt::format("{} (raw {})", scaled, raw_integer_text(value));
}

std::string abridged_hex(ByteView bytes) {
    if (bytes.size() <= shown_raw_bytes) return bytes.empty() ? "(no bytes)" : "0x" + hex_text(bytes);
    return fmt::format("0x{}... ({} bytes)", hex_text(bytes.first(shown_raw_bytes)), bytes.size());
}

std::string abridged_string(std::string_view text) {
    if (text.size() <= shown_text_bytes) return quoted_text(text);
    std::size_t end = shown_text_bytes;
    while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a UTF-8 sequence.
    return fmt::format("{}... ({} bytes)", quoted_text(text.substr(0, end)), text.size());
}

void append_abridged(std::string& out, const Value& value) {
    const bool object = value.shape() == Shape::object;
    if (!object && value.shape() != Shape::list) {
        out += value.text();
        return;
    }
    out += object ? '{' : '[';
    Child child;
    std::size_t shown = 0;
    for (ChildCursor cursor(value); cursor.next(child); ++shown) {
        if (shown > 0) out += ", ";
        if (out.size() > abridged_length) {
            out += fmt::format("... {} more", value.size() - shown);
            break;
        }
        if (object) {
            const std::string_view name = child.label ? *child.label : child.raw_name;
            out += child.key() ? child.key().text() : std::string(name.substr(0, shown_text_bytes));
            out += ": ";
        }
        append_abridged(out, child.value);
    }
    out += object ? '}' : ']';
}

/// JSON can spell half of a surrogate pair, which is stored in the pattern of UTF-8 but is no character. 0 if the
/// text does not begin with one.
unsigned surrogate_at(std::string_view text) {
    if (text.size() < 3 || text[0] != '\xED' || (text[1] & 0xE0) != 0xA0 || (text[2] & 0xC0) != 0x80) return 0;
    return 0xD000U | static_cast<unsigned>((text[1] & 0x3F) << 6 | (text[2] & 0x3F));
}

void append_lines(std::string& out, std::string_view lines) {
    out += '[';
    for (const char* separator = ""; !lines.empty(); separator = ",") out += separator + json_string(take_line(lines));
    out += ']';
}

void append_json(std::string& out, const Value& value) {
    if (value.is_lines() && value.shape() == Shape::object) return append_lines(out, value.lines());
    switch (value.shape()) {
        case Shape::absent:
        case Shape::null: out += "null"; return;
        case Shape::boolean: out += value.bits() != 0 ? "true" : "false"; return;
        case Shape::integer:
        case Shape::fixed: out += raw_integer_text(value); return;
        case Shape::real:
            out += std::isfinite(*value.number()) ? real_text(value) : quoted_text(real_text(value));
            return;
        case Shape::text: out += json_string(text_of(value.content())); return;
        case Shape::bytes: out += quoted_text(hex_text(value.content())); return;
        case Shape::list:
        case Shape::object: break;
    }
    const bool object = value.shape() == Shape::object;
    out += object ? '{' : '[';
    Child child;
    const char* separator = "";
    for (ChildCursor cursor(value); cursor.next(child); separator = ",") {
        out += separator;
        if (object) out += json_string(child.name()) + ':';
        append_json(out, child.value);
    }
    out += object ? '}' : ']';
}

}  // namespace

std::string hex_text(ByteView bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string out;
    out.reserve(2 * bytes.size());
    for (const std::byte byte : bytes) {
        out += digits[std::to_integer<std::size_t>(byte) >> 4];
        out += digits[std::to_integer<std::size_t>(byte) & 15];
    }
    return out;
}

std::string quoted_text(std::string_view text) {
    std::string out = "\"";
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (const unsigned surrogate = surrogate_at(text.substr(at))) {
            out += fmt::format("\\u{:04x}", surrogate);
            at += 2;
        } else if (c == '"' || c == '\\') {
            out += {'\\', c};
        } else if (c == '\n') {
            out += "\\n";
        } else if (static_cast<unsigned char>(c) < ' ') {
            out += fmt::format("\\u{:04x}", static_cast<int>(c));
        } else {
            out += c;
        }
    }
    return out + '"';
}

std::string Value::text() const {
    if (is_block()) return std::string(own_line(lines()));
    if (is_lines()) return fmt::format("({} lines)", std::ranges::count(lines(), '\n'));
    switch (shape()) {
        case Shape::absent: return "(absent)";
        case Shape::null: return wrapping_ == 0 ? "null" : fmt::format("null (at depth {})", wrapping_);
        case Shape::boolean: return bits() > 1 ? fmt::format("true ({})", bits()) : json();
        case Shape::integer: return integer_text(*this);
        case Shape::real: return exact_real_text(*this);
        case Shape::fixed: return fixed_text(*this);
        case Shape::text: return abridged_string(text_of(content()));
        case Shape::bytes: return abridged_hex(content());
        case Shape::list:
        case Shape::object: break;
    }
    std::string out;
    append_abridged(out, *this);
    return out;
}

std::string Value::json() const {
    std::string out;
    append_json(out, *this);
    return out;
}

std::string describe(const SchemaPtr& schema, ByteView bytes) {
    if (schema) {
        if (const Result<Value> value = Value::open(*schema, bytes)) return value->text();
    }
    return abridged_hex(bytes);
}

}  // namespace forkpoint::detail
