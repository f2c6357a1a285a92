#include "formats/jsonl/syntax.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <limits>
#include <nlohmann/json.hpp>

#include "formats/json/number.hpp"
#include "formats/json/print.hpp"

namespace forkpoint::formats::jsonl {
namespace {

[[noreturn]] void must_be(std::string_view what, std::string_view kind, const Json& value) {
    fail(fmt::format("{} must be {}, not {}", what, kind, quote(value)));
}

}  // namespace

void fail(const std::string& message) {
    throw Error(Code::damaged, message);
}

std::string quote(const Json& value) {
    constexpr std::size_t most = 40;
    if (value.is_structured()) return value.is_array() ? "an array" : "an object";
    std::string text = json::to_text(value);
    if (text.size() <= most) return text;
    std::size_t end = most;
    while ((text[end] & 0xC0) == 0x80) --end;  // Not inside a UTF-8 sequence.
    return text.substr(0, end) + "...";
}

const Json* find_member(const Json& object, const char* name) {
    const auto found = object.find(name);
    return found == object.end() ? nullptr : &*found;
}

const Json* given(const Json& object, const char* name) {
    const Json* member = find_member(object, name);
    return member != nullptr && !member->is_null() ? member : nullptr;
}

MemberPath::MemberPath(std::string text) : text_(std::move(text)) {
    for (std::size_t start = 0; start < text_.size();) {
        const std::size_t end = std::min(text_.find('.', start), text_.size());
        if (end > start) names_.push_back(text_.substr(start, end - start));
        start = end + 1;
    }
}

const Json* MemberPath::find(const Json& root) const {
    const Json* value = &root;
    for (const std::string& name : names_) {
        if (value != nullptr) value = find_member(*value, name.c_str());
    }
    return value;
}

std::optional<Whole> whole_of(const Json& value) {
    const auto from_signed = [](std::int64_t number) { return Whole{static_cast<std::uint64_t>(number), number < 0}; };
    if (value.is_number_unsigned()) return Whole{value.get<std::uint64_t>(), false};
    if (value.is_number_integer()) return from_signed(value.get<std::int64_t>());
    if (!value.is_number_float()) return {};
    const double real = value.get<double>();
    if (std::trunc(real) != real || real < -0x1p63 || real >= 0x1p64) return {};
    return real < 0 ? from_signed(static_cast<std::int64_t>(real)) : Whole{static_cast<std::uint64_t>(real), false};
}

std::optional<double> real_of(const Json& value) {
    if (value.is_number()) return value.get<double>();
    if (!value.is_string()) return {};
    const auto& digits = value.get_ref<const std::string&>();
    if (digits.size() <= std::numeric_limits<double>::max_digits10) return {};
    const std::optional<json::Number> number = json::read_number(digits);
    double real = 0;
    if (!number || !std::holds_alternative<std::string>(*number) ||
        std::from_chars(digits.data(), digits.data() + digits.size(), real).ec != std::errc()) {
        return {};
    }
    return real;
}

std::optional<std::uint64_t> parse_word(std::string_view digits) {
    std::uint64_t word = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), word, 16);
    if (digits.size() > 16 || error != std::errc() || end != digits.data() + digits.size()) return {};
    return word;
}

std::uint64_t read_count(const Json& value, std::string_view what, std::uint64_t most) {
    const std::optional<Whole> whole = whole_of(value);
    if (!whole || whole->negative) must_be(what, "a whole number from 0", value);
    if (whole->bits > most) must_be(what, fmt::format("at most {}", most), value);
    return whole->bits;
}

Frame read_frame_number(const Json& value, std::string_view what) {
    return static_cast<Frame>(read_count(value, what, (std::uint64_t{1} << 53) - 1));
}

bool read_flag(const Json& value, std::string_view what) {
    if (!value.is_boolean()) must_be(what, "true or false", value);
    return value.get<bool>();
}

std::uint64_t read_word(const Json& value, std::string_view what) {
    const auto word = value.is_string() ? parse_word(value.get_ref<const std::string&>()) : std::nullopt;
    if (!word) must_be(what, "a string of up to 16 hex digits", value);
    return *word;
}

Bytes read_hex(const Json& value, std::string_view what) {
    constexpr std::string_view kind = "a string of two hex digits a byte";
    if (!value.is_string()) must_be(what, kind, value);
    const std::string_view digits = value.get_ref<const std::string&>();
    if (digits.size() % 2 != 0) must_be(what, kind, value);
    Bytes bytes(digits.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const auto byte = parse_word(digits.substr(2 * i, 2));
        if (!byte) must_be(what, kind, value);
        bytes[i] = static_cast<std::byte>(*byte);
    }
    return bytes;
}

std::string read_text(const Json& value, std::string_view what) {
    if (const Json* hex = find_member(value, "$text")) return std::string(detail::text_of(read_hex(*hex, what)));
    if (!value.is_string()) must_be(what, "a string", value);
    return value.get<std::string>();
}

const std::vector<Json>& read_array(const Json& value, std::string_view what) {
    if (!value.is_array()) must_be(what, "an array", value);
    return value.get_ref<const Json::array_t&>();
}

}  // namespace forkpoint::formats::jsonl
