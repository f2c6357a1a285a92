#pragma once

// Codes a sequence of byte strings, each against those before it.

#include "formats/codec/columns.hpp"
#include "formats/codec/pieces.hpp"

namespace forkpoint::formats::codec {

/// What a delta's corrections are applied to.
enum class Prediction : std::uint8_t {
    same,     ///< The last value.
    motion,   ///< Steady motion of fields of any width, at any offset.
    nothing,  ///< The value is given in full.
    words,    ///< Steady motion of 32-bit words, which is much quicker to work out.
};

/// The last values of a sequence, in the shape of the last. Zeros follow each, so that words may overrun it.
class History {
public:
    ByteView last() const { return ByteView(values_[0]).first(size_); }
    /// What a copy takes.
    std::size_t bytes() const { return (depth_ + 1) * size_; }

    /// Reads one delta, which makes a new last value. After a throw the history is of no use.
    void decode(Reader& in);

private:
    friend class DeltaEncoder;

    Earlier earlier() const { return Earlier(values_).first(depth_); }
    /// How many values are kept after the next one. Only columns look back beyond two.
    std::size_t next_depth(bool has_columns) const { return has_columns ? std::min(depth_ + 1, highest_order) : 2; }
    /// Gives all values a new shape. Fresh bytes come from `fresh` and enter each, so they start at rest.
    void rearrange(const std::vector<Move>& moves, ByteView fresh);
    /// Makes `spare_` the last value.
    void advance(bool has_columns);
    void decode_moves(Reader& in);
    void decode_corrections(Reader& in);

    std::size_t size_ = 0;
    std::size_t depth_ = 2;
    /// The latest first.
    std::array<Bytes, highest_order> values_;
    Bytes spare_;
    ResidualReader residuals_;
};

class DeltaEncoder {
public:
    /// The schema only helps to find what moved, and may be null.
    explicit DeltaEncoder(detail::SchemaPtr schema) : schema_(std::move(schema)) {}

    /// Appends at most largest_delta(value.size()) bytes.
    void encode(ByteView value, Bytes& out);

    static std::size_t largest_delta(std::size_t size) { return size + size / 16 + 64; }
    /// How many numbers have gone into columns, which is what reading them takes its time for.
    std::size_t column_numbers() const { return column_numbers_; }

private:
    void encode_moves(const std::vector<Move>& moves, ByteView value, Bytes& out);
    void encode_changes(ByteView value, Bytes& out);
    /// Chooses the prediction and the columns.
    void hold_trial(std::size_t phase);
    /// Leaves its corrections in `corrections_`, and what they apply to in `predicted`.
    Prediction best_prediction(std::size_t phase, Bytes& predicted);
    void correct(Prediction prediction, std::size_t phase, Bytes& predicted);
    void code_columns();

    detail::SchemaPtr schema_;
    History history_;
    std::vector<Piece> pieces_;
    std::vector<Piece> last_pieces_;
    std::size_t count_ = 0;
    Prediction prediction_ = Prediction::same;
    Grids grids_;
    std::size_t last_trial_ = 0;
    /// Corrections beyond this size show that the last trial no longer holds.
    std::size_t expected_bytes_ = 0;
    std::size_t column_numbers_ = 0;
    ResidualWriter residuals_;
    Bytes columns_;
    Bytes corrections_;
};

}  // namespace forkpoint::formats::codec
