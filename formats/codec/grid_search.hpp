#pragma once

// Finds the columns that are worth coding. As with moves, a poor choice costs space but never correctness.

#include "formats/codec/columns.hpp"
#include "formats/codec/pieces.hpp"

namespace forkpoint::formats::codec {

/// A value, and what was made of it without columns.
struct Attempt {
    ByteView value;
    const std::byte* predicted = nullptr;
    Earlier earlier;
};

/// Rows are those of the pieces where these have any. Elsewhere they are found by the pattern of the bytes that change.
Grids find_grids(const Attempt& attempt, std::span<const Piece> pieces);

/// Puts each grid where the moves have put its rows.
void follow_moves(Grids& grids, const std::vector<Move>& moves);

}  // namespace forkpoint::formats::codec
