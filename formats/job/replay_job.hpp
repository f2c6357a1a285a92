#pragma once

// The two small files through which a tool and a game agree on a replay. See docs/replay.md.

#include "formats/job/variation.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::formats {

inline constexpr std::string_view replay_flag = "--forkpoint-replay";

struct ReplayJob {
    std::filesystem::path recording;
    /// A name, or an id as track_key() gives it. May be empty if the recording has one track of its own.
    std::string track;
    /// More recordings of the match. Their tracks lend the inputs that this one lacks.
    std::vector<std::filesystem::path> lenders;
    std::filesystem::path output;
    bool overwrite = false;

    /// Its `options_of` is named as `track` is.
    Variation variation;
    /// Outside this range only hashes, inputs, the schedule and events are written.
    std::optional<FrameRange> detail;
    /// These states are written as well.
    std::vector<Frame> states_at{};
    /// Names the bytes of a game that has no layout of its own, as layout_text() writes it.
    std::string layout{};
};

/// Throws Error if the track names its game, and the program another.
void require_same_game(const Setup& track, const Setup& program);

/// A track's id, as a job names it.
std::string track_key(const detail::TrackInfo& info);

/// Relative paths are taken from the job file's folder. Both throw Error.
ReplayJob read_replay_job(const std::filesystem::path& file);
void write_replay_job(const std::filesystem::path& file, const ReplayJob& job);

/// How far the game has come with a job. It is kept beside the job file, because a debugger or a launcher hides
/// the exit code, and a windowed program may have no stderr.
struct ReplayStatus {
    bool finished = false;
    /// A state that has been reached, and the last one to be.
    Frame frame = 0;
    Frame until = 0;
    Status result;
};

/// Absent if the game has not taken up the job.
std::optional<ReplayStatus> read_replay_status(const std::filesystem::path& job_file);
/// Does nothing if the folder cannot be written to.
void write_replay_status(const std::filesystem::path& job_file, const ReplayStatus& status);

}  // namespace forkpoint::formats
