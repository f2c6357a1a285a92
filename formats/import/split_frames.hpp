#pragma once

// A game may write a frame's state and its checksum from two places, and so on two lines.

#include "formats/import/line_parser.hpp"

namespace forkpoint::formats {

/// Tells the second line of a frame from a line that replaces it. Both readings of a log must ask, so that they agree.
class SplitFrames {
public:
    /// Takes a match's lines in order. True if this one has just the half that the one before lacks.
    bool completes(Frame frame, bool has_state, bool has_checksum);
    /// Whether a state has followed its checksum, and never the other way round.
    bool checksum_comes_first() const { return has_split_ && !state_comes_first_; }

private:
    /// Of the line before, or -1 if that was whole or has been completed.
    Frame half_frame_ = -1;
    bool half_has_state_ = false;
    bool has_split_ = false;
    /// Once a checksum has followed its state, a state after a lone checksum begins another pass.
    bool state_comes_first_ = false;
};

/// Adds the second line of a frame to the first.
void merge_lines(FrameLine& first, FrameLine second);

}  // namespace forkpoint::formats
