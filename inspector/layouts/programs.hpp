#pragma once

// Which file of a game describes its state.

#include "formats/recording/track.hpp"
#include "inspector/layouts/debug_layout.hpp"

namespace forkpoint::analysis {

/// The files that the words of a command name, last first, as a launcher comes before the game. After each come the
/// libraries beside it that the track names.
std::vector<std::filesystem::path> programs_in(const std::vector<std::string>& command, const detail::TrackInfo& track);

/// As read_debug_layout(), but each file is read once. Any thread may call it.
std::shared_ptr<const DebugLayout> known_layout(const std::filesystem::path& program, const std::string& type);

/// From the first of the command's programs that has the type. Null if none has.
std::shared_ptr<const DebugLayout> layout_in_command(const std::vector<std::string>& command,
                                                     const detail::TrackInfo& track, const std::string& type);

}  // namespace forkpoint::analysis
