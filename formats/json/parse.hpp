#pragma once

// The one parser of the JSON that games write, as logs or as states. Games link it.
//
// It takes NaN and Infinity as numbers, and a lone surrogate escape as the three bytes that UTF-8's pattern gives it.
// Of the members that share a name, the last keeps it and the others become "name#1" and so on.

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "formats/base/error.hpp"

namespace forkpoint::formats::json {

using Json = nlohmann::json;

/// Text that is not JSON. The message has the column, but no file or line.
class SyntaxError : public Error {
public:
    SyntaxError(Code code, const std::string& message, std::int64_t line, bool cut_off)
        : Error(code, message), line_(line), cut_off_(cut_off) {}
    /// From 1.
    std::int64_t line() const { return line_; }
    /// Whether all was well until the text ended.
    bool cut_off() const { return cut_off_; }

private:
    std::int64_t line_;
    bool cut_off_;
};

/// Checks the whole text and its depth, and keeps only the outermost `levels` of containers; deeper ones come back
/// empty. Throws SyntaxError, as do the others here.
Json parse_outline(std::string_view text, std::size_t levels);

/// `-0` is kept as -0.0, and a number that neither 64 bits nor a double can hold as a string of its digits.
Json parse_whole(std::string_view text);

/// As parse_whole, but such digits are a binary value, so that they can be told from a string.
Json parse_marked(std::string_view text, std::size_t most_depth);

/// Finds the text of each container in the outermost one, and keeps those before a fault. False if there is a scalar
/// among them.
bool split_elements(std::string_view text, std::vector<std::string_view>& elements);

}  // namespace forkpoint::formats::json
