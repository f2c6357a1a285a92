#pragma once

// How differences between the lines of text logs are put into words.

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// "line 16", "Step_419.txt, line 3", or for a side that lacks the line "after line 15". Empty if it is not known.
std::string describe_place(const LineFinding& line, std::size_t side);
/// What is said beside the path: "wear340 | wear341" of a long line, "with 5 lines below". Often empty.
std::string line_remark(const FieldFinding& field);
/// The sentence that says where text logs first differ.
std::string text_headline(const Comparison& comparison);
/// What the line is about, with no number in it, so that it is the same in other matches.
std::string kind_of_line(const LineFinding& line);

}  // namespace forkpoint::analysis
