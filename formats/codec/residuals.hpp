#pragma once

// Stores how far the numbers of a column were from their predictions, in few bits where that is near.

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::codec {

/// The residuals of so many rows share their parameters.
inline constexpr std::size_t group_rows = 128;

/// A difference modulo the word's size, as a number that is small when it is near zero on either side.
template <class Word>
Word folded(Word difference) {
    return (difference << 1) ^ (0 - (difference >> (8 * sizeof(Word) - 1)));
}

template <class Word>
Word unfolded(Word residual) {
    return (residual >> 1) ^ (0 - (residual & 1));
}

/// Takes one column's residuals a group at a time. It keeps its buffers from column to column.
class ResidualWriter {
public:
    template <class Word>
    void add(std::span<const Word> group);
    void finish(Bytes& out);

private:
    struct Bits {
        Bytes bytes;
        std::size_t count = 0;
    };

    Bytes parameters_;
    Bits classes_;
    Bits digits_;
};

class ResidualReader {
public:
    /// Takes the column of so many rows from `in`.
    void start(Reader& in, std::size_t rows);
    template <class Word>
    void read(std::span<Word> group);

private:
    ByteView parameters_;
    /// Copies that zeros follow, so that whole words can be loaded.
    Bytes classes_;
    Bytes digits_;
    std::size_t class_bits_ = 0;
    std::size_t digit_bits_ = 0;
    std::size_t next_class_ = 0;
    std::size_t next_digit_ = 0;
};

}  // namespace forkpoint::formats::codec
