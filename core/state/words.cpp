#include "core/state/words.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace forkpoint::detail {
namespace {

constexpr std::size_t longest_line_name = 48;

bool is_decimal_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_hex_digit(char c) {
    return is_decimal_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

/// Whether the line goes on from `at` with the value of what came before, and with no other name.
bool value_follows(std::string_view line, std::size_t at, bool after_a_number) {
    const std::string_view rest = line.substr(at + 1);
    if (line[at] == '=') return rest.find('=') == std::string_view::npos;
    if (line[at] != ':' || after_a_number || !rest.starts_with(' ') || rest.size() < 2) return false;
    return rest.find(": ") == std::string_view::npos &&
           (rest.find(' ', 1) == std::string_view::npos || !is_word_byte(rest[1]) || is_numeral(token_at(rest, 1)));
}

}  // namespace

std::string_view token_at(std::string_view line, std::size_t at) {
    const auto digit_at = [&](std::size_t i) { return i < line.size() && is_decimal_digit(line[i]); };
    const auto is_sign = [&](std::size_t i) { return (line[i] == '-' || line[i] == '+') && digit_at(i + 1); };
    if (line[at] == ' ' || line[at] == '\t') return line.substr(at, line.find_first_not_of(" \t", at) - at);
    std::size_t end = is_sign(at) && (at == 0 || !is_word_byte(line[at - 1])) ? at + 1 : at;
    const bool numeric = digit_at(end);
    while (end < line.size()) {
        const bool within_number = numeric && end > at &&
                                   ((line[end] == '.' && digit_at(end + 1) && digit_at(end - 1)) ||
                                    (is_sign(end) && (line[end - 1] | 0x20) == 'e'));
        if (!is_word_byte(line[end]) && !within_number) break;
        ++end;
    }
    return line.substr(at, std::max<std::size_t>(end - at, 1));
}

bool is_numeral(std::string_view token) {
    if (is_decimal_digit(token[0]) || (token.size() > 1 && (token[0] == '-' || token[0] == '+'))) return true;
    return token.size() >= 6 && std::ranges::all_of(token, is_hex_digit) &&
           (token.size() >= 8 || std::ranges::any_of(token, is_decimal_digit));
}

std::optional<double> decimal_of(std::string_view token) {
    if (token.starts_with('+')) token.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
    const bool whole = error == std::errc() && end == token.data() + token.size();
    return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<double> last_decimal(std::string_view line) {
    std::optional<double> last;
    for (std::size_t at = 0; at < line.size();) {
        const std::string_view token = token_at(line, at);
        if (const std::optional<double> value = decimal_of(token)) last = value;
        at += token.size();
    }
    return last;
}

std::string line_name(std::string_view line) {
    std::string name;
    std::size_t named = 0;
    bool has_number = false;
    for (std::size_t at = std::min(line.find_first_not_of(" \t#-=*>:;,|\"'"), line.size()); at < line.size();) {
        const std::string_view token = token_at(line, at);
        if (named > 0 && (name.size() + token.size() > longest_line_name || value_follows(line, at, has_number))) break;
        at += token.size();
        if (is_numeral(token)) {
            name += '#';
            has_number = has_number || named > 0;
            continue;
        }
        const bool closes =
            (token == ")" || token == "]") && named > 0 && named + 1 >= name.size() && name.back() != '#';
        name += token[0] == '\t' || token[0] == ' ' ? " " : token;
        if (is_word_byte(token[0]) || closes) named = name.size();
    }
    name.resize(named);
    return name.empty() ? "line" : name;
}

std::string first_word(std::string_view line) {
    const std::string name = line_name(line);
    return name.substr(0, name.find_first_of(" :"));
}

std::string_view through_number(std::string_view line, int count) {
    std::size_t at = 0;
    while (at < line.size() && count > 0) {
        const std::string_view token = token_at(line, at);
        if (std::ranges::any_of(token, is_decimal_digit)) --count;
        at += token.size();
    }
    return line.substr(0, at);
}

}  // namespace forkpoint::detail
