#pragma once

#include "formats/import/log_files.hpp"
#include "formats/import/survey.hpp"
#include "formats/jsonl/json_parser.hpp"

namespace forkpoint::formats::jsonl {

/// Turns a log or a state dump into a recording, in two steps, so that other files can settle in between how its
/// checksums are spelled. Both throw Error, with the line, for anything malformed.
class Import {
public:
    Import(const std::filesystem::path& file, const OpenOptions& options);

    const ChecksumSpelling& checksums() const { return entries_.dump() ? dump_checksum_ : parser_.checksums(); }
    /// Writes a new recording with a track for each match, and returns the warnings. To be called once.
    std::vector<std::string> write(const std::filesystem::path& out, ChecksumReading wanted);

private:
    const OpenOptions& options_;
    Entries entries_;
    JsonParser parser_;
    Survey survey_;
    ChecksumSpelling dump_checksum_;
};

/// Writes a new recording from a dump for each frame, and returns the warnings. Throws Error, with the file, for
/// anything malformed.
std::vector<std::string> write_dumps(const LogFiles& dumps, const std::filesystem::path& out,
                                     const OpenOptions& options);

}  // namespace forkpoint::formats::jsonl
