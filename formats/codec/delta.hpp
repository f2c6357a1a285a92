#pragma once

// Codes a sequence of byte strings, each against the two before it.

#include "formats/codec/bytes.hpp"
#include "formats/codec/pieces.hpp"

namespace forkpoint::formats::codec {

/// What a delta's corrections are applied to.
enum class Prediction : std::uint8_t {
    same,     ///< The last value.
    motion,   ///< Steady motion of fields of any width, at any offset.
    nothing,  ///< The value is given in full.
    words,    ///< Steady motion of 32-bit words, which is much quicker to work out.
};

/// The last two values of a sequence, in the shape of the last. Zeros follow each, so that words may overrun it.
class History {
public:
    ByteView last() const { return ByteView(last_).first(size_); }

    /// Reads one delta, which makes a new last value. After a throw the history is of no use.
    void decode(Reader& in);

private:
    friend class DeltaEncoder;

    /// Gives both values a new shape. Fresh bytes come from `fresh` and enter both, so they start at rest.
    void rearrange(const std::vector<Move>& moves, ByteView fresh);
    void decode_moves(Reader& in);
    void decode_corrections(Reader& in);

    std::size_t size_ = 0;
    Bytes last_;
    Bytes older_;
    Bytes spare_;
};

class DeltaEncoder {
public:
    /// The schema only helps to find what moved, and may be null.
    explicit DeltaEncoder(detail::SchemaPtr schema) : schema_(std::move(schema)) {}

    /// Appends at most largest_delta(value.size()) bytes.
    void encode(ByteView value, Bytes& out);

    static std::size_t largest_delta(std::size_t size) { return size + size / 16 + 64; }

private:
    void encode_moves(const std::vector<Move>& moves, ByteView value, Bytes& out);
    void encode_changes(ByteView value, Bytes& out);
    Prediction best_prediction(std::size_t phase);

    detail::SchemaPtr schema_;
    History history_;
    std::vector<Piece> pieces_;
    std::vector<Piece> last_pieces_;
    std::size_t count_ = 0;
    Prediction prediction_ = Prediction::same;
    Bytes corrections_;
};

}  // namespace forkpoint::formats::codec
