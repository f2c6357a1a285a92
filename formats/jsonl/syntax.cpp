#include "formats/jsonl/syntax.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/detail/schema.hpp>
#include <nlohmann/json.hpp>

namespace forkpoint::formats::jsonl {
namespace {

/// A schema takes three levels of JSON for each of its own. Nothing recursive here sees deeper text.
constexpr std::size_t max_text_depth = 4 * detail::max_depth;

/// The part of the parser's message that names the cause, without the text that it quotes.
std::string cause_of(std::string_view message, std::string_view text, std::size_t offset) {
    if (text.substr(offset).starts_with("NaN") || text.substr(offset).starts_with("Infinity")) {
        return "JSON has no NaN or Infinity; write them as strings";
    }
    if (message.find("expected end of input") != std::string_view::npos) {
        return "more text follows a whole value; end each object with a line feed, and put no comma between them";
    }
    for (const char* mark : {"#", "/", "`"}) {
        if (text.substr(offset).starts_with(mark)) return "JSON has no comments or code fences; remove this one";
    }
    const std::string_view before = text.substr(0, text.substr(0, offset).find_last_not_of(" \t\r\n") + 1);
    if (text.substr(offset).find_first_of("]}") == 0 && before.ends_with(',')) {
        return "JSON allows no comma before a closing bracket";
    }
    if (message.find("number overflow") != std::string_view::npos) return "a number is too large for a double";
    if (message.find("UTF-8") != std::string_view::npos) return "a string is not UTF-8; save the file as UTF-8";
    const std::size_t dash = message.find(" - ");
    if (dash != std::string_view::npos) message.remove_prefix(dash + 3);
    return std::string(message.substr(0, message.find("; last read")));
}

/// Whether a number is a whole one with more digits than a double keeps, as a 128-bit generator's state is.
bool is_long_integer(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    return text.find_first_of(".eE") == std::string_view::npos &&
           text.find_last_not_of('0') + 1 > std::numeric_limits<double>::max_digits10;
}

/// Hears the parser's events for parse_outline.
class OutlineBuilder {
public:
    OutlineBuilder(Json& root, std::string_view text, std::size_t levels) : root_(root), text_(text), levels_(levels) {}

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    /// Only text with a minus sign comes here, so a zero was written as -0.
    bool number_integer(std::int64_t value) { return value == 0 ? add(-0.0) : add(value); }
    bool number_unsigned(std::uint64_t value) { return add(value); }
    bool number_float(double value, const std::string& text) { return is_long_integer(text) ? add(text) : add(value); }
    bool string(std::string& value) { return add(value); }
    bool binary(Json::binary_t& /*value*/) { return true; }
    bool start_object(std::size_t /*size*/) { return open(Json::value_t::object); }
    bool start_array(std::size_t /*size*/) { return open(Json::value_t::array); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    bool key(std::string& name) {
        if (depth_ <= levels_) key_ = name;
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) {
        if (position > text_.size()) {
            throw SyntaxError(Code::damaged, "the JSON breaks off before its end", text_.size(), true);
        }
        const std::size_t offset = std::max<std::size_t>(position, 1) - 1;
        const std::size_t column = offset - (text_.substr(0, offset).rfind('\n') + 1) + 1;
        throw SyntaxError(Code::damaged,
                          fmt::format("not valid JSON at column {}: {}", column, cause_of(error.what(), text_, offset)),
                          offset, false);
    }

private:
    Json& slot() {
        if (open_.empty()) return root_;
        return open_.back()->is_array() ? open_.back()->emplace_back() : (*open_.back())[key_];
    }

    template <class Value>
    bool add(const Value& value) {
        if (depth_ <= levels_) slot() = value;
        return true;
    }

    bool open(Json::value_t type) {
        if (depth_ <= levels_) open_.push_back(&(slot() = Json(type)));
        if (++depth_ <= max_text_depth) return true;
        throw SyntaxError(Code::limit, fmt::format("the JSON is nested more than {} levels deep", detail::max_depth), 0,
                          false);
    }

    bool close() {
        if (--depth_ <= levels_) open_.pop_back();
        return true;
    }

    Json& root_;
    std::string_view text_;
    std::size_t levels_;
    std::size_t depth_ = 0;
    std::vector<Json*> open_;
    std::string key_;
};

[[noreturn]] void must_be(std::string_view what, std::string_view kind, const Json& value) {
    fail(fmt::format("{} must be {}, not {}", what, kind, quote(value)));
}

}  // namespace

Json parse_outline(std::string_view text, std::size_t levels) {
    // The parser would take a zero byte for the end, and pass over what follows.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        throw SyntaxError(Code::damaged, "there is a zero byte, so this is damaged or not text", zero, false);
    }
    Json outline;
    OutlineBuilder builder(outline, text, levels);
    Json::sax_parse(text, &builder);
    return outline;
}

Json parse_whole(std::string_view text) {
    return parse_outline(text, max_text_depth);
}

void fail(const std::string& message) {
    throw Error(Code::damaged, message);
}

std::string quote(const Json& value) {
    constexpr std::size_t most = 40;
    if (value.is_structured()) return value.is_array() ? "an array" : "an object";
    const std::string text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
    return text.size() <= most ? text : text.substr(0, most) + "...";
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
