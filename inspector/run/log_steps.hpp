#pragma once

// The steps of a run as a game that only logs JSON Lines is handed them. See docs/log-replay.md.

#include "formats/job/script.hpp"
#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

inline constexpr const char* log_variable = "FORKPOINT_LOG";

/// A line is logged with the state before its tick, so some ticks must follow the last state. They are also a test of
/// the game: their inputs are not the recorded ones, and if the run has rolled back, they end with a rollback.
enum class StepPart : std::uint8_t { replay, test };

/// Throws formats::Error, with Code::not_found if the tracks lack what the run needs.
void for_each_log_step(const Tracks& tracks, std::size_t track, const formats::Variation& variation,
                       const std::function<void(const detail::Cue&, StepPart)>& visit);

/// The track's, with the seat and the options that the variation asks for.
detail::TrackInfo setup_of_run(const Tracks& tracks, std::size_t track, const formats::Variation& variation);

/// An array with an input for each player from 0, as a log has it.
std::string inputs_text(const detail::Inputs& inputs);

void write_log_steps(const Tracks& tracks, std::size_t track, const formats::Variation& variation,
                     const std::filesystem::path& file);

}  // namespace forkpoint::analysis
