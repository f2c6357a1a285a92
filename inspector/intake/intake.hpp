#pragma once

// From files and folders as players send them to matches.

#include "inspector/intake/sighting.hpp"

namespace forkpoint::analysis {

/// One file's part in a match.
struct MatchFile {
    /// As in Sighting.
    std::string shown;
    std::string unpacked{};
    std::size_t number = 0;
};

struct MatchFiles {
    /// 16 hex digits that stand for the recordings, wherever they lie.
    std::string key;
    /// For people: its id, or else its folder or its first file; or the one recording that holds all its peers.
    std::string name;
    std::vector<MatchFile> files;
    /// Further files that hold nothing new.
    std::vector<std::string> copies{};
};

/// Where the files of matches are.
struct Shelves {
    /// What MatchFile::shown is relative to. Empty for the working folder.
    std::filesystem::path root;
    std::filesystem::path unpacked;

    std::filesystem::path path_of(const MatchFile& file) const;
};

struct IntakeOptions {
    formats::OpenOptions open{};
    /// 0 for one on each core.
    unsigned threads = 0;
    /// A file that remembers what has been read. May be empty.
    std::filesystem::path cache{};
    /// Whether dumps of a single state can make a match.
    bool takes_dumps = false;
};

struct Intake {
    std::vector<MatchFiles> matches;
    std::vector<Unreadable> unreadable;
    std::vector<std::string> ignored;
};

/// A folder that holds a file of this name is one that `triage` wrote, and is not looked into.
inline constexpr const char* triage_marker = ".forkpoint-triage";

/// Reads all that lies in `given`, files or folders below the root; if that is empty, in the root. No file's fault is
/// an error. Throws formats::Error to cancel, or if the cache or unpacked files cannot be written.
Intake take_in(const Shelves& shelves, const std::vector<std::filesystem::path>& given, const IntakeOptions& options);

/// Throws formats::Error if a file cannot be read after all.
formats::Tracks open_match(const MatchFiles& match, const Shelves& shelves, const formats::OpenOptions& options);

}  // namespace forkpoint::analysis
