#pragma once

// What one file says of itself, as far as that tells which match it belongs to.

#include "formats/import/log_files.hpp"
#include "formats/open/open.hpp"

namespace forkpoint::analysis {

/// A track, by numbers that are equal where the things that they stand for are.
struct PeerMark {
    /// Of a recording's track. For a log, which gets a new id each time it is read, it stands for the content.
    std::uint64_t id = 0;
    std::uint64_t name = 0;
    std::vector<Player> seat{};
    /// False for what another peer sent, which then has only its id.
    bool is_own = false;
    /// The game and its state 0. It is 0 for a track that begins later.
    std::uint64_t start = 0;
    /// The first changes of the inputs with their frames; and for each player who has enough of them, the values alone.
    std::uint64_t opening = 0;
    std::vector<std::uint64_t> habits{};
    /// The changes of the inputs in each of the last few stretches of frames that have enough of them, for a track with
    /// no match id. A peer that joined late has these in common with the others.
    std::vector<std::uint64_t> closing{};
    /// For a log: some of its early frames, each with its state.
    std::vector<std::uint64_t> samples{};
};

/// One match in one file.
struct Sighting {
    /// For people: below the folder that was given, and through archives, as in `week 3/bob.zip/B.fprec`.
    std::string shown;
    /// If it came out of an archive: where it lies below the folder for unpacked files.
    std::string unpacked{};
    /// So much of `shown` is the outermost archive. 0 if there is none.
    std::size_t archive = 0;
    /// Which of a log's matches it is, from 1. 0 if the file has only this one.
    std::size_t number = 0;
    std::string match_id{};
    /// How many matches of the same log had that id before.
    std::size_t round = 0;
    bool is_log = false;
    std::uint64_t bytes = 0;
    std::vector<PeerMark> peers{};
    /// Whether it is a file for each frame, in a folder that has no other peer's. `shown` then ends in their pattern.
    bool fills_folder = false;
    /// Not 0 for a single state. It is equal for dumps of one kind.
    std::uint64_t dump_kind = 0;
};

struct Unreadable {
    std::string file;
    std::string reason;
};

/// All that one file gave, be it an archive.
struct Survey {
    std::vector<Sighting> sightings;
    std::vector<Unreadable> unreadable;
    /// Files that make no claim to be a recording or a log.
    std::vector<std::string> ignored;
};

/// Takes the files that are frames out of `files`, which lie in one folder, and gives a log for each peer.
std::vector<formats::LogFiles> take_frames(std::vector<formats::LogFile>& files, const formats::OpenOptions& options);

/// An archive goes to `unpacked / subfolder`. Throws formats::Error only to cancel, or if that cannot be written to.
Survey survey_file(const std::filesystem::path& file, const Sighting& seen, const std::filesystem::path& unpacked,
                   const std::string& subfolder, const formats::OpenOptions& options);

/// SQLite's, which belongs to the recording beside it.

/// For keys and stamps: the hash of some texts and numbers.
class Fingerprint {
public:
    Fingerprint& add(std::string_view text);
    Fingerprint& add(std::uint64_t number);
    /// Its size and the time of its last change, if it exists.
    Fingerprint& add_file(const std::filesystem::path& file);
    std::uint64_t value() const { return value_; }
    /// 16 hex digits.
    std::string text() const;

private:
    std::uint64_t value_ = 1;
};

}  // namespace forkpoint::analysis
