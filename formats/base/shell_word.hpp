#pragma once

#include <string>
#include <string_view>

#include "formats/base/platform.hpp"

namespace forkpoint::formats {

inline std::string posix_word(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
    std::string word = "'";
    for (const char c : text) c == '\'' ? word += "'\\''" : word += c;
    return word + '\'';
}

/// For PowerShell. Where double quotes leave the text alone, they are used, so that cmd.exe reads it alike.
inline std::string windows_word(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./\\:";
    // How U+2000 to U+203F begin. PowerShell takes the typographic quotes among them for plain ones.
    constexpr std::string_view punctuation = "\xE2\x80";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
    if (text.find_first_of("\"$`%!\r\n") == std::string_view::npos && !text.ends_with('\\') &&
        text.find(punctuation) == std::string_view::npos)
        return '"' + std::string(text) + '"';
    std::string word = "'";
    for (const char c : text) {
        const bool ends_a_quote = c >= '\x98' && c <= '\x9B' && word.ends_with(punctuation);
        word += c;
        if (c == '\'' || ends_a_quote) word += word.substr(word.size() - (ends_a_quote ? 3 : 1));
    }
    return word + '\'';
}

/// As one word for this system's shell.
inline std::string shell_word(std::string_view text) {
    return on_windows ? windows_word(text) : posix_word(text);
}

/// An option with its value, after a space.
inline std::string shell_option(std::string_view flag, std::string_view value) {
    return ' ' + std::string(flag) + (value.starts_with('-') ? '=' : ' ') + shell_word(value);
}

}  // namespace forkpoint::formats
