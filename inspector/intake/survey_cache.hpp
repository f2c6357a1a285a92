#pragma once

// What the files of a folder gave when they were last read, so that only new ones need be.

#include <iosfwd>

#include <nlohmann/json_fwd.hpp>

#include "inspector/intake/sighting.hpp"

namespace forkpoint::analysis {

/// One line of JSON. `stamp` stands for the file as it was, and for how it was read.
void write_survey(std::ostream& out, const std::string& stamp, const Survey& survey);

/// Hands over each line that is sound. One that is not only makes its file be read again.
void read_surveys(std::istream& in, const std::function<void(const std::string& stamp, Survey)>& take);

/// A line of any file in the cache. They hold no fractions, so one that does is null: it may fit no integer. Throws as
/// the parser does.
nlohmann::json parse_cache_line(const std::string& line);

}  // namespace forkpoint::analysis
