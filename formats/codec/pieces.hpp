#pragma once

// Finds what moved between two states. Only the encoder needs this: it stores the moves, so a reader needs no schema,
// and a poor match costs space but never correctness.

#include <forkpoint/detail/schema.hpp>

namespace forkpoint::formats::codec {

/// Bytes of a state that stay together from frame to frame, such as one keyed element.
struct Piece {
    /// A hash of the piece's path, with keys in place of positions where there are any.
    std::uint64_t identity = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    /// The size of its elements, or 1.
    std::uint32_t stride = 1;
};

/// Covers `state` with pieces, in order. Without a schema, or if the bytes do not fit it, there is one piece.
void cut_into_pieces(const detail::Schema* schema, ByteView state, std::vector<Piece>& pieces);

/// Part of the new state: either it comes from `offset` in the old state, or it is fresh at `offset` in the new one.
struct Move {
    bool fresh = false;
    std::size_t offset = 0;
    std::size_t size = 0;
    std::size_t stride = 1;
};

struct CutState {
    ByteView bytes;
    std::span<const Piece> pieces;
};

/// The moves that give `before` the shape of `after`.
std::vector<Move> match_pieces(const CutState& before, const CutState& after);

}  // namespace forkpoint::formats::codec
