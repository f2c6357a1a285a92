#pragma once

#include <forkpoint/detail/record.hpp>
#include <forkpoint/recorder.hpp>

namespace forkpoint::detail {

/// Adds what built the game, what it runs on, and its build id to a track, keeping whatever the track states already.
/// The floating-point mode is the calling thread's. Never a user name, host name, address or folder.
///
/// The build id is the executable's. If `options` were compiled into a shared library, "+" and that library's follow.
void add_environment(TrackInfo& info, const RecorderOptions& options = {}, std::string_view api = "session");

/// The same for a replay of `recorded`. Its build id is made from the same library as the recording's was, wherever
/// the replay was begun. If the build is the recorded one, the compiler is stated, and its arithmetic is as recorded.
void add_replay_environment(TrackInfo& info, const TrackInfo& recorded,
                            const Toolchain& game = FORKPOINT_DETAIL_TOOLCHAIN);

}  // namespace forkpoint::detail
