#pragma once

#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// One thing that is wrong with a recording.
struct Finding {
    /// The track's name. Empty if the finding is about the file as a whole.
    std::string track;
    /// The frames that it affects, if they are known.
    std::optional<FrameRange> frames;
    /// One sentence, without the file's name.
    std::string text;
};

struct CheckResult {
    /// The damage. Empty for a sound file.
    std::vector<Finding> findings;
    /// Worth knowing, and not damage: unfinished, journal recovered, gaps that the recorder stated.
    std::vector<std::string> warnings;
    /// How much was read and found sound.
    std::int64_t tracks = 0;
    std::int64_t frames = 0;
    std::int64_t states = 0;
};

/// Verifies every checksum, decodes every block and checks every state against its hash. Throws Error if the file
/// is missing, empty, foreign or too new; damage is a finding.
CheckResult check_recording(const std::filesystem::path& path, const Progress& progress = {});

/// Writes all that is sound in `path` to the new file `out`, with a gap for each loss, and says what was kept and
/// what was lost. `path` is never changed. Throws Error if nothing can be salvaged.
CheckResult recover_recording(const std::filesystem::path& path, const std::filesystem::path& out,
                              const Progress& progress = {});

}  // namespace forkpoint::formats
