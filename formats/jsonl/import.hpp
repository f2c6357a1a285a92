#pragma once

#include "formats/import/survey.hpp"

namespace forkpoint::formats::jsonl {

/// Turns a log or a state dump into a recording, in two steps, so that other files can settle in between how its
/// checksums are spelled. Both throw Error, with the line, for anything malformed.
class Import {
public:
    Import(const std::filesystem::path& file, const OpenOptions& options);

    const ChecksumSpelling& checksums() const { return survey_.checksums; }
    /// Writes a new recording with a track for each match, and returns the warnings.
    std::vector<std::string> write(const std::filesystem::path& out, ChecksumReading wanted) const;

private:
    const OpenOptions& options_;
    Entries entries_;
    Survey survey_;
};

}  // namespace forkpoint::formats::jsonl
