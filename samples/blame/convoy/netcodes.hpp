#pragma once

// The two ways to play. Each plays the match, or replays one if the tools ask, and returns the program's exit code.

#include <forkpoint/recorder.hpp>
#include <forkpoint/setup.hpp>

#include "samples/blame/convoy/engine.hpp"

namespace convoy {

int run_with_hooks(const Match& match, int argc, char** argv);
int run_on_session(const Match& match, int argc, char** argv);

forkpoint::Setup setup_of(const Match& match);
/// The game as it stood at the start of a recorded match. Null if the recording has no seed.
std::unique_ptr<Game> rebuild(const Match& match, const forkpoint::Setup& setup,
                              const std::vector<forkpoint::Player>& local_players);
/// Says how the match or its recording ended, and returns the exit code.
int finish(const Match& match, const forkpoint::Status& status, std::int64_t rollbacks, const World& world);

}  // namespace convoy
