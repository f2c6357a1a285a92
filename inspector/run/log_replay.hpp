#pragma once

#include "formats/job/variation.hpp"
#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// Holds what a game has logged against the steps that it was handed, and writes it as the new recording `out`. Returns
/// the tick at which the log ends too early, if it does. Throws formats::Error, with Code::refused if the game has not
/// followed the steps.
std::optional<Frame> write_logged_replay(const Tracks& tracks, std::size_t track, const formats::Variation& variation,
                                         const std::filesystem::path& log, const std::filesystem::path& out);

}  // namespace forkpoint::analysis
