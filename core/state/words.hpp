#pragma once

// The words of a line of a log.

#include <optional>
#include <string>
#include <string_view>

namespace forkpoint::detail {

/// A letter, a digit, an underscore or a byte beyond ASCII.
inline bool is_word_byte(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80) != 0;
}

/// The token at `at`, which lies within the line: a word, a number with its sign, point and exponent, a run of blanks,
/// or one other byte.
std::string_view token_at(std::string_view line, std::size_t at);

/// Whether a token is a number, be it in hex or with a unit.
bool is_numeral(std::string_view token);
/// The value of a token that is a plain decimal number.
std::optional<double> decimal_of(std::string_view token);
/// The last of them in the line.
std::optional<double> last_decimal(std::string_view line);

/// What a line is about, without its values: `hp` for "hp: 40", and `unit # speed` for "unit 17 speed 2.5".
std::string line_name(std::string_view line);
/// That of its name. It stays in a header, whatever that goes on to say of the peer and the match.
std::string first_word(std::string_view line);
/// The line up to the end of its `count`th number; all of it if there are fewer.
std::string_view through_number(std::string_view line, int count);

}  // namespace forkpoint::detail
