#include "formats/json/parse.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <forkpoint/detail/schema.hpp>
#include <nlohmann/json.hpp>

#include "formats/json/default_floats.hpp"
#include "formats/json/number.hpp"

namespace forkpoint::formats::json {
namespace {

/// A schema takes three levels of JSON for each of its own. Nothing recursive here sees deeper text.
constexpr std::size_t max_text_depth = 4 * detail::max_depth;
/// Stands for the backslash of a lone surrogate escape. UTF-8 never has this byte.
constexpr char surrogate_mark = '\xFF';

/// The code unit of the escape that `text` begins with, or 0.
unsigned escaped_unit(std::string_view text) {
    unsigned unit = 0;
    if (text.size() < 6 || text[1] != 'u' || (text[0] != '\\' && text[0] != surrogate_mark)) return 0;
    return std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr == text.data() + 6 ? unit : 0;
}

/// RapidJSON refuses two things that JSON allows: lone surrogate escapes, and numbers near or beyond the largest
/// double. This copy hides both from it, and every byte keeps its place.
std::string masked(std::string_view text) {
    const auto half_at = [&](std::size_t at) { return escaped_unit(text.substr(at)) & 0xFC00; };
    std::string copy(text);
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') {
            in_string = !in_string;
        } else if (in_string && text[at] == '\\') {
            if (half_at(at) == 0xD800 && half_at(at + 6) == 0xDC00) {
                at += 6;
            } else if (half_at(at) == 0xD800 || half_at(at) == 0xDC00) {
                copy[at] = surrogate_mark;
            }
            ++at;
        } else if (!in_string && text[at] >= '0' && text[at] <= '9') {
            const std::size_t size = std::min(text.find_first_not_of("0123456789.eE+-", at), text.size()) - at;
            if (size >= std::string_view("1e309").size()) copy.replace(at, size, size, '0')[at + 1] = '.';
            at += size - 1;
        }
    }
    return copy;
}

std::string unmasked(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const unsigned unit = text[at] == surrogate_mark ? escaped_unit(text.substr(at)) : 0;
        if (unit == 0) {
            plain += text[at];
            continue;
        }
        plain += {'\xED', static_cast<char>(0x80 | (unit >> 6 & 0x3F)), static_cast<char>(0x80 | (unit & 0x3F))};
        at += 5;
    }
    return plain;
}

struct ParseJob {
    std::size_t levels = max_text_depth;
    std::size_t most_depth = max_text_depth;
    bool mark_digits = false;
    /// If set, gets the text of each container on the second level.
    std::vector<std::string_view>* elements = nullptr;
};

/// Hears RapidJSON's events, whose names these are.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    TreeBuilder(Json& root, std::string_view text, bool mask, const ParseJob& job)
        : seen(mask ? masked(text) : std::string(text)),
          stream(seen.data()),
          root_(root),
          text_(text),
          masked_(mask),
          job_(job) {}

    /// What the reader reads, and decodes its strings in.
    std::string seen;
    rapidjson::InsituStringStream stream;
    bool too_deep = false;
    bool scalar_element = false;

    bool Null() { return !wanted() || add(nullptr); }
    bool Bool(bool value) { return !wanted() || add(value); }
    bool String(const char* text, std::size_t size, bool /*copy*/) { return !wanted() || add(string_of({text, size})); }
    bool RawNumber(const char* text, std::size_t size, bool /*copy*/) {
        if (!wanted()) return true;
        std::optional<Number> number = read_number(text_.substr(static_cast<std::size_t>(text - seen.data()), size));
        if (!number) return false;
        if (const auto* digits = std::get_if<std::string>(&*number); digits != nullptr && job_.mark_digits) {
            return add(Json::binary(std::vector<std::uint8_t>(digits->begin(), digits->end())));
        }
        return std::visit([&](auto& value) { return add(std::move(value)); }, *number);
    }
    bool Key(const char* text, std::size_t size, bool /*copy*/) {
        if (depth_ <= job_.levels) key_ = string_of({text, size});
        return true;
    }
    bool StartObject() { return open(Json::value_t::object); }
    bool StartArray() { return open(Json::value_t::array); }
    bool EndObject(std::size_t /*size*/) { return close(); }
    bool EndArray(std::size_t /*size*/) { return close(); }

private:
    struct Container {
        Json* value = nullptr;
        /// For each name that came again, the last number that it was given.
        std::map<std::string, std::size_t> repeats;
    };

    std::string string_of(std::string_view text) const { return masked_ ? unmasked(text) : std::string(text); }

    /// Takes note of a scalar.
    bool wanted() {
        scalar_element = scalar_element || depth_ <= 1;
        return depth_ <= job_.levels;
    }

    Json& slot() {
        if (open_.empty()) return root_;
        Container& container = open_.back();
        if (container.value->is_array()) return container.value->emplace_back();
        auto& members = container.value->get_ref<Json::object_t&>();
        const auto [member, first] = members.try_emplace(key_);
        for (bool placed = first; !placed;) {
            const auto [earlier, vacant] = members.try_emplace(fmt::format("{}#{}", key_, ++container.repeats[key_]));
            if (vacant) earlier->second.swap(member->second);
            placed = vacant;
        }
        return member->second;
    }

    bool add(Json value) {
        slot() = std::move(value);
        return true;
    }

    bool open(Json::value_t type) {
        if (depth_ <= job_.levels) open_.push_back({&(slot() = Json(type)), {}});
        if (depth_ == 1) element_start_ = stream.Tell() - 1;
        too_deep = ++depth_ > job_.most_depth;
        return !too_deep;
    }

    bool close() {
        if (--depth_ <= job_.levels) open_.pop_back();
        if (depth_ == 1 && job_.elements != nullptr) {
            job_.elements->push_back(text_.substr(element_start_, stream.Tell() - element_start_));
        }
        return true;
    }

    Json& root_;
    std::string_view text_;
    bool masked_;
    const ParseJob& job_;
    std::size_t depth_ = 0;
    std::size_t element_start_ = 0;
    std::vector<Container> open_;
    std::string key_;
};

/// Where the text stops being UTF-8 without zero bytes, which the reader would take for the end.
std::size_t sound_length(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        if (static_cast<signed char>(text[at]) > 0) {
            ++at;
            continue;
        }
        rapidjson::MemoryStream rest(text.data() + at, text.size() - at);
        unsigned code_point = 0;
        if (!rapidjson::UTF8<>::Decode(rest, &code_point) || code_point == 0) return at;
        at += rest.Tell();
    }
    return text.size();
}

[[noreturn]] void refuse_text(std::string_view text, std::size_t offset, std::string_view cause) {
    const std::string_view before = text.substr(0, offset);
    const std::int64_t line = 1 + std::ranges::count(before, '\n');
    if (offset >= text.size()) throw SyntaxError(Code::damaged, "the JSON breaks off before its end", line, true);
    const std::string_view row = before.substr(before.rfind('\n') + 1);
    const auto column = 1 + std::ranges::count_if(row, [](char c) { return (c & 0xC0) != 0x80; });
    throw SyntaxError(Code::damaged, fmt::format("not valid JSON at column {}: {}", column, cause), line, false);
}

/// False if the outermost value is or holds a scalar.
bool run_parser(std::string_view text, const ParseJob& job, Json& root) {
    // In place, as the reader's own buffer does arithmetic on a null pointer in RapidJSON 1.1.
    constexpr unsigned flags =
        rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag;
    // One log may have been appended to another, each with its byte-order mark.
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (const std::size_t sound = sound_length(text); sound < text.size()) {
        refuse_text(text, sound, text[sound] == '\0' ? "There is a zero byte." : "The text is not UTF-8.");
    }
    const DefaultFloats floats;
    for (bool mask = false;; mask = true) {
        if (job.elements != nullptr) job.elements->clear();
        TreeBuilder builder(root, text, mask, job);
        const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(builder.stream, builder);
        if (!result.IsError()) return !builder.scalar_element;
        rapidjson::ParseErrorCode code = result.Code();
        if (!mask && (code == rapidjson::kParseErrorStringUnicodeSurrogateInvalid ||
                      code == rapidjson::kParseErrorNumberTooBig)) {
            continue;
        }
        if (builder.too_deep) {
            const std::size_t limit = std::min<std::size_t>(job.most_depth, detail::max_depth);
            throw SyntaxError(Code::limit, fmt::format("the JSON is nested more than {} levels deep", limit),
                              1 + std::ranges::count(text.substr(0, result.Offset()), '\n'), false);
        }
        if (code == rapidjson::kParseErrorTermination) code = rapidjson::kParseErrorValueInvalid;
        // The offset of a bad escape is that of its start, even where the text ends inside it.
        const bool ended = builder.stream.Tell() == text.size();
        refuse_text(text, ended ? text.size() : result.Offset(), rapidjson::GetParseError_En(code));
    }
}

Json tree_of(std::string_view text, const ParseJob& job) {
    Json root;
    run_parser(text, job, root);
    return root;
}

}  // namespace

Json parse_outline(std::string_view text, std::size_t levels) {
    return tree_of(text, {.levels = levels});
}

Json parse_whole(std::string_view text) {
    return tree_of(text, {});
}

Json parse_marked(std::string_view text, std::size_t most_depth) {
    return tree_of(text, {.most_depth = most_depth, .mark_digits = true});
}

bool split_elements(std::string_view text, std::vector<std::string_view>& elements) {
    Json root;
    return run_parser(text, {.levels = 0, .elements = &elements}, root);
}

}  // namespace forkpoint::formats::json
