#pragma once

// Where in a line of a log the sides differ.

#include "core/state/diff.hpp"

namespace forkpoint::detail {

/// Sets the words of the sides, whose texts are given, and the values of the field.
void diff_words(std::span<LineSide> sides, FieldDiff& field);

/// The line without its indentation, or if that is longer than about `most` bytes, the parts around its words.
std::string excerpt_of(const LineSide& side, std::size_t most);

}  // namespace forkpoint::detail
