#include "formats/codec/columns.hpp"

namespace forkpoint::formats::codec {
namespace {

constexpr std::uint64_t real_flag = 8;
constexpr std::uint64_t wide_flag = 16;

/// Calls `work` with a zero of the column's type.
template <class Work>
auto with_word(const Column& column, const Work& work) {
    return column.width == 4 ? work(std::uint32_t{}) : work(std::uint64_t{});
}

/// Loads `count` numbers, of which the first lies at `at`. The rest of the batch stays as it is.
template <class Word>
void gather(const std::byte* at, std::size_t stride, std::size_t count, Batch<Word>& batch) {
    if (count == batch_rows) {
        // Four at a time, which compilers store as one vector, and can then load as one without a stall.
        for (std::size_t i = 0; i < batch_rows; i += 4, at += 4 * stride) {
            const std::array<Word, 4> four{load<Word>(at), load<Word>(at + stride), load<Word>(at + 2 * stride),
                                           load<Word>(at + 3 * stride)};
            std::memcpy(&batch[i], four.data(), sizeof four);
        }
    } else {
        for (std::size_t i = 0; i < count; ++i) batch[i] = load<Word>(at + i * stride);
    }
}

/// Calls `visit` with the offset of each batch's first number, its first row, its size and its prediction.
template <class Word, class Visit>
void predict_rows(const Grid& grid, const Column& column, Earlier earlier, std::size_t first, std::size_t rows,
                  const Visit& visit) {
    Past<Word> past{};
    for (std::size_t row = 0; row < rows; row += batch_rows) {
        const std::size_t at = grid.offset + (first + row) * grid.stride + column.offset;
        const std::size_t count = std::min(batch_rows, rows - row);
        for (std::size_t age = 0; age < column.predictor.order; ++age)
            gather(&earlier[age][at], grid.stride, count, past[age]);
        visit(at, row, count, column.predictor(past));
    }
}

template <class Word>
std::size_t choose_for(const Grid& grid, Column& column, Earlier earlier, const std::byte* value) {
    const std::size_t rows = std::min(grid.rows, sampled_rows);
    const std::size_t batches = (rows + batch_rows - 1) / batch_rows;
    std::array<Past<Word>, sampled_rows / batch_rows> past{};
    std::array<Batch<Word>, sampled_rows / batch_rows> actual{};
    for (std::size_t n = 0; n < rows; ++n) {
        const std::size_t at = sampled_row(grid, n) + column.offset;
        actual[n / batch_rows][n % batch_rows] = load<Word>(value + at);
        for (std::size_t age = 0; age < earlier.size(); ++age)
            past[n / batch_rows][age][n % batch_rows] = load<Word>(&earlier[age][at]);
    }
    const auto bits_with = [&](Predictor predictor) {
        std::size_t bits = 0;
        for (std::size_t batch = 0; batch < batches; ++batch) {
            const Batch<Word> predicted = predictor(past[batch]);
            for (std::size_t i = 0; i < batch_rows; ++i) {
                const Word residual = folded<Word>(actual[batch][i] - predicted[i]);
                bits += residual == 0 ? 0 : 2 + std::bit_width(residual);
            }
        }
        return bits;
    };
    // The last choice stands where the sample cannot tell.
    column.predictor.order = std::min(column.predictor.order, earlier.size());
    std::size_t least = bits_with(column.predictor);
    for (std::size_t order = 1; order <= earlier.size() && least != 0; ++order) {
        for (const bool real : {false, true}) {
            const std::size_t bits = real && order == 1 ? least : bits_with({order, real});
            if (bits >= least) continue;
            least = bits;
            column.predictor = {order, real};
        }
    }
    return least;
}

template <class Word>
void encode_column(const Grid& grid, const Column& column, Earlier earlier, const std::byte* value,
                   ResidualWriter& residuals) {
    std::array<Word, group_rows> group;
    Batch<Word> actual{};
    for (std::size_t first = 0; first < grid.rows; first += group_rows) {
        const std::size_t rows = std::min(group_rows, grid.rows - first);
        predict_rows<Word>(grid, column, earlier, first, rows,
                           [&](std::size_t at, std::size_t row, std::size_t count, Batch<Word> next) {
                               gather(value + at, grid.stride, count, actual);
                               for (std::size_t i = 0; i < batch_rows; ++i) next[i] = folded<Word>(actual[i] - next[i]);
                               std::ranges::copy(next, &group[row]);
                           });
        residuals.add(std::span<const Word>(group).first(rows));
    }
}

template <class Word>
void decode_column(const Grid& grid, const Column& column, Earlier earlier, std::byte* value,
                   ResidualReader& residuals) {
    std::array<Word, group_rows> group{};
    const std::size_t stride = grid.stride;
    for (std::size_t first = 0; first < grid.rows; first += group_rows) {
        const std::size_t rows = std::min(group_rows, grid.rows - first);
        residuals.read(std::span<Word>(group).first(rows));
        predict_rows<Word>(grid, column, earlier, first, rows,
                           [&](std::size_t at, std::size_t row, std::size_t count, Batch<Word> next) {
                               for (std::size_t i = 0; i < batch_rows; ++i) next[i] += unfolded(group[row + i]);
                               std::byte* to = value + at;
                               for (std::size_t i = 0; i < count; ++i) store(to + i * stride, next[i]);
                           });
    }
}

Column read_column(Reader& in, std::size_t start, std::size_t stride, std::size_t depth) {
    const std::size_t offset = start + in.number(stride);
    const std::uint64_t form = in.number(2 * wide_flag - 1);
    const Column column{offset, form & wide_flag ? 8U : 4U, {form % real_flag + 1, (form & real_flag) != 0}};
    if (column.offset + column.width > stride) malformed("a column lies outside its row");
    if (column.predictor.order > depth) malformed("a column is predicted from values that were not kept");
    return column;
}

}  // namespace

std::size_t choose_predictor(const Grid& grid, Column& column, Earlier earlier, const std::byte* value) {
    return with_word(column, [&](auto word) { return choose_for<decltype(word)>(grid, column, earlier, value); });
}

void encode_columns(Grids& grids, Earlier earlier, const std::byte* value, ResidualWriter& residuals, Bytes& out) {
    put_number(out, grids.size());
    std::size_t grid_end = 0;
    for (Grid& grid : grids) {
        for (const std::size_t number : {grid.offset - grid_end, grid.stride, grid.rows, grid.columns.size()})
            put_number(out, number);
        grid_end = grid.end();
        std::size_t column_end = 0;
        for (Column& column : grid.columns) {
            choose_predictor(grid, column, earlier, value);
            put_number(out, column.offset - column_end);
            put_number(out, column.predictor.order - 1 + (column.predictor.real ? real_flag : 0) +
                                (column.width == 8 ? wide_flag : 0));
            column_end = column.offset + column.width;
            with_word(column,
                      [&](auto word) { encode_column<decltype(word)>(grid, column, earlier, value, residuals); });
            residuals.finish(out);
        }
    }
}

void decode_columns(Reader& in, Earlier earlier, std::span<std::byte> value, ResidualReader& residuals) {
    Grid grid;
    for (std::uint64_t grids = in.number(); grids > 0; --grids) {
        const std::size_t offset = grid.end() + in.number(value.size() - grid.end());
        const std::size_t stride = in.number(value.size() - offset);
        grid = {offset, stride, in.number(stride == 0 ? 0 : (value.size() - offset) / stride)};
        Column column{.width = 0};
        for (std::uint64_t columns = in.number(); columns > 0; --columns) {
            column = read_column(in, column.offset + column.width, stride, earlier.size());
            residuals.start(in, grid.rows);
            with_word(column, [&](auto word) {
                decode_column<decltype(word)>(grid, column, earlier, value.data(), residuals);
            });
        }
    }
}

void copy_columns(const Grids& grids, const std::byte* from, std::byte* to) {
    for (const Grid& grid : grids) {
        const std::size_t stride = grid.stride;
        const std::size_t end = grid.end();
        for (const Column& column : grid.columns) {
            with_word(column, [&](auto word) {
                for (std::size_t at = grid.offset + column.offset; at < end; at += stride)
                    store(to + at, load<decltype(word)>(from + at));
            });
        }
    }
}

}  // namespace forkpoint::formats::codec
