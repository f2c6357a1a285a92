#pragma once

// Codes the numbers that change in nearly every element of a list and in nearly every frame, member by member.

#include <algorithm>

#include "formats/codec/extrapolate.hpp"
#include "formats/codec/residuals.hpp"

namespace forkpoint::formats::codec {

/// One number in each row of a grid.
struct Column {
    std::size_t offset = 0;  ///< In the row.
    std::size_t width = 4;   ///< 4 or 8.
    Predictor predictor{};
};

/// Part of a value that is made of rows of one size. Its columns ascend and do not overlap.
struct Grid {
    std::size_t offset = 0;
    std::size_t stride = 0;
    std::size_t rows = 0;
    std::vector<Column> columns{};

    std::size_t end() const { return offset + stride * rows; }
};

/// Ascending and apart.
using Grids = std::vector<Grid>;
/// The values before the one that is coded, the latest first, all in its shape.
using Earlier = std::span<const Bytes>;

/// How many rows stand for a grid where something is chosen for it.
inline constexpr std::size_t sampled_rows = 4 * batch_rows;

/// The offset of the grid's nth sampled row.
inline std::size_t sampled_row(const Grid& grid, std::size_t n) {
    return grid.offset + (grid.rows <= sampled_rows ? n : n * grid.rows / sampled_rows) * grid.stride;
}

/// Gives the column the predictor that does best on the sampled rows, and returns about how many bits those take.
std::size_t choose_predictor(const Grid& grid, Column& column, Earlier earlier, const std::byte* value);

/// Chooses each column's predictor anew, and appends the grids with their numbers in `value`.
void encode_columns(Grids& grids, Earlier earlier, const std::byte* value, ResidualWriter& residuals, Bytes& out);
/// Sets the numbers of the stored columns in `value`.
void decode_columns(Reader& in, Earlier earlier, std::span<std::byte> value, ResidualReader& residuals);
void copy_columns(const Grids& grids, const std::byte* from, std::byte* to);

}  // namespace forkpoint::formats::codec
