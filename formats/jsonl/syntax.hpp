#pragma once

// Reading the scalars of parsed JSON. A fault here knows no file or line; the importer adds them.

#include <forkpoint/types.hpp>
#include <optional>

#include "formats/json/parse.hpp"

namespace forkpoint::formats::jsonl {

using json::Json;
using json::parse_outline;
using json::parse_whole;
using json::SyntaxError;

[[noreturn]] void fail(const std::string& message);

/// A short rendering for a message.
std::string quote(const Json& value);

/// Null if `object` has no such member, or is no object.
const Json* find_member(const Json& object, const char* name);
/// As find_member, but a member that is null counts as missing.
const Json* given(const Json& object, const char* name);

/// Member names from the outside in.
class MemberPath {
public:
    /// Names joined by dots; "." is the value itself.
    explicit MemberPath(std::string text);
    const Json* find(const Json& root) const;
    const std::string& text() const { return text_; }
    std::size_t size() const { return names_.size(); }

private:
    std::string text_;
    std::vector<std::string> names_;
};

/// The two's complement bits of a whole number, however it was written.
struct Whole {
    std::uint64_t bits = 0;
    bool negative = false;
};
std::optional<Whole> whole_of(const Json& value);

/// The nearest double to a number, also to one that was kept as its digits.
std::optional<double> real_of(const Json& value);

/// All of a string of 1 to 16 hex digits.
std::optional<std::uint64_t> parse_word(std::string_view digits);

// These throw Error, which calls the value `what`, if it is of another kind.
std::uint64_t read_count(const Json& value, std::string_view what, std::uint64_t most);
Frame read_frame_number(const Json& value, std::string_view what);
bool read_flag(const Json& value, std::string_view what);
std::uint64_t read_word(const Json& value, std::string_view what);
Bytes read_hex(const Json& value, std::string_view what);
/// A string, or what json_exact_text wrote.
std::string read_text(const Json& value, std::string_view what);
const std::vector<Json>& read_array(const Json& value, std::string_view what);

}  // namespace forkpoint::formats::jsonl
