#pragma once

// What the lines of a log plainly carry, as the options that would read it so. They are only ever suggested.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace forkpoint::formats::text {

/// Values by the names of their options, without dashes.
using Hints = std::map<std::string, std::string>;

/// For lines that are not yet sorted into frames: "line-prefix" or "frame-regex", or nothing.
Hints frame_hints(std::span<const std::string> lines);
/// For the columns of a table: "frame-path", or nothing.
Hints column_hints(std::span<const std::string> columns);
/// "strip-regex" if many of the lines have a time stamp.
Hints stamp_hints(std::span<const std::string> lines);

/// The time stamps in a line, each with the brackets around it.
std::vector<std::string_view> stamps_in(std::string_view line);
/// A pattern for that part of the line, whatever its numbers are.
std::string pattern_like(std::string_view line, std::string_view part);

/// As for a shell, each after a space.
std::string options_text(const Hints& hints);

}  // namespace forkpoint::formats::text
