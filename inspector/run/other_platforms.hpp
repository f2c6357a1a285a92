#pragma once

// Games that are built for another system or processor than the tools, and run under Wine or an emulator.

#include "formats/job/replay_job.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::analysis {

/// "Windows on x86-64", if the track was made on another platform than ours. Otherwise, or if it does not say, empty.
std::string other_platform_of(const detail::TrackInfo& track);

/// Why the tracer, gdb and the preloaded library cannot reach the game that made this replay. Empty if they can.
std::string why_out_of_reach(const detail::TrackInfo& replay);

/// A sentence for a program that was named without a launcher, and did not take up the replay of a track from another
/// platform. Otherwise empty.
std::string launcher_advice(const formats::Track& track, const std::vector<std::string>& command);

/// Whether the game may be one for Windows that runs under Wine.
bool may_run_under_wine(const detail::TrackInfo& track, const std::vector<std::string>& command);
/// Wine opens no name with a colon or a star in it, nor any beyond ASCII in the C locale. This makes the job name its
/// recordings by plain links in `folder`.
void link_for_wine(formats::ReplayJob& job, const std::filesystem::path& folder);
/// They keep a crash from waiting in a dialog.
std::map<std::string, std::string> variables_for_wine();

}  // namespace forkpoint::analysis
