#pragma once

#include <string>
#include <string_view>

namespace forkpoint::formats {

/// As one word for a POSIX shell.
inline std::string shell_word(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
    std::string word = "'";
    for (const char c : text) c == '\'' ? word += "'\\''" : word += c;
    return word + '\'';
}

/// An option with its value, after a space.
inline std::string shell_option(std::string_view flag, std::string_view value) {
    return ' ' + std::string(flag) + (value.starts_with('-') ? '=' : ' ') + shell_word(value);
}

}  // namespace forkpoint::formats
