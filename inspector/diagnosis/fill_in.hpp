#pragma once

#include "inspector/diagnosis/lab.hpp"

namespace forkpoint::analysis {

/// Recomputes the states and in-tick records that a track left out of the frames, or of all its frames. Only those
/// whose hashes match the recorded ones are taken; returns the first and last of them.
std::optional<FrameRange> fill_in(Tracks& tracks, std::size_t index, std::optional<FrameRange> frames, Lab& lab);
/// Starts the replay that fill_in() will want.
void expect_filling(const Tracks& tracks, std::size_t index, std::optional<FrameRange> frames, Lab& lab);

}  // namespace forkpoint::analysis
