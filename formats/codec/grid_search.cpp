#include "formats/codec/grid_search.hpp"

namespace forkpoint::formats::codec {
namespace {

constexpr std::size_t fewest_grid_rows = 8;
constexpr std::size_t shortest_row = 4;
constexpr std::size_t longest_row = 512;
/// Bytes with no known rows are searched in stretches of this size.
constexpr std::size_t stretch_bytes = 4 * longest_row;
/// What a correction takes once it is compressed, roughly, for each byte that it mends.
constexpr std::size_t bits_of_a_wrong_byte = 12;

/// Which bytes of a stretch changed in the last tick.
class Changes {
public:
    Changes(const Attempt& attempt, std::size_t start, std::size_t size) : size_(size) {
        for (std::size_t i = 0; i < size; ++i) {
            changed_[i] = attempt.value[start + i] != attempt.earlier[0][start + i] ? 1 : 0;
            wrong_ += attempt.value[start + i] != attempt.predicted[start + i] ? 1 : 0;
        }
    }

    bool is_dense() const { return wrong_ >= std::max(fewest_grid_rows, size_ / 128); }

    /// Of a thousand bytes, how many differ in this from the byte one row on.
    std::size_t misfit(std::size_t stride) const {
        const std::size_t pairs = size_ - stride;
        std::size_t count = 0;
        std::size_t i = 0;
        for (; i + 8 <= pairs; i += 8) {
            const auto word = [&](std::size_t at) {
                return load<std::uint64_t>(std::as_bytes(std::span(changed_)).data() + at);
            };
            count += (word(i) ^ word(i + stride)) * 0x0101010101010101 >> 56;
        }
        return count * 1000 / std::max<std::size_t>(i, 1);
    }

    /// A multiple of the true length fits as well as that does, so a longer row has to fit clearly better.
    std::size_t row_length() const {
        std::size_t best = shortest_row;
        std::size_t least = misfit(best);
        for (std::size_t stride = best + 1; stride <= size_ / 4 && least != 0; ++stride) {
            const std::size_t its = misfit(stride);
            if (its >= (stride % best == 0 ? least / 2 : least - least / 8)) continue;
            best = stride;
            least = its;
        }
        return best;
    }

    /// A place where a number begins: its lowest byte changes, and the highest of the one before does not.
    std::size_t row_start(std::size_t stride) const {
        std::array<int, longest_row> rises{};
        for (std::size_t i = 1; i < size_; ++i) rises[i % stride] += changed_[i] - changed_[i - 1];
        return static_cast<std::size_t>(
            std::max_element(rises.begin(), rises.begin() + static_cast<std::ptrdiff_t>(stride)) - rises.begin());
    }

private:
    std::array<std::uint8_t, stretch_bytes> changed_{};
    std::size_t size_;
    std::size_t wrong_ = 0;
};

void search_rows(const Attempt& attempt, std::size_t start, std::size_t end, Grids& grids) {
    // The last grid goes on for as long as its rows fit about as well as they did at first.
    std::size_t bearable = 0;
    for (; end - start >= fewest_grid_rows * shortest_row; start += std::min(stretch_bytes, end - start)) {
        const std::size_t size = std::min(stretch_bytes, end - start);
        const Changes changes(attempt, start, size);
        if (!changes.is_dense()) {
            bearable = 0;
            continue;
        }
        if (bearable == 0 || (grids.back().stride <= size / 4 && changes.misfit(grids.back().stride) > bearable)) {
            const std::size_t stride = changes.row_length();
            if (bearable == 0 || stride != grids.back().stride)
                grids.push_back({start + changes.row_start(stride), stride});
            bearable = changes.misfit(stride) * 3 / 2 + 10;
        }
        grids.back().rows = (start + size - grids.back().offset) / grids.back().stride;
    }
}

Grids find_rows(const Attempt& attempt, std::span<const Piece> pieces) {
    Grids grids;
    std::size_t searched = 0;
    for (auto first = pieces.begin(); first != pieces.end();) {
        const std::size_t stride = first->stride;
        const auto last = std::find_if(first, pieces.end(), [&](const Piece& piece) { return piece.stride != stride; });
        const std::size_t end = last == pieces.end() ? attempt.value.size() : last->offset;
        const Grid grid{first->offset, stride, (end - first->offset) / stride};
        if (stride >= shortest_row && stride <= longest_row && grid.rows >= fewest_grid_rows) {
            search_rows(attempt, searched, grid.offset, grids);
            grids.push_back(grid);
            searched = grid.end();
        }
        first = last;
    }
    search_rows(attempt, searched, attempt.value.size(), grids);
    return grids;
}

/// The cheapest way to cover a row with columns and corrections.
void choose_columns(const Attempt& attempt, Grid& grid) {
    const std::size_t rows = std::min(grid.rows, sampled_rows);
    std::vector<std::size_t> wrong(grid.stride);
    for (std::size_t n = 0; n < rows; ++n) {
        const std::size_t row = sampled_row(grid, n);
        for (std::size_t i = 0; i < grid.stride; ++i)
            wrong[i] += attempt.value[row + i] != attempt.predicted[row + i] ? 1 : 0;
    }
    std::vector<std::size_t> bits_from(grid.stride + 1);
    std::vector<std::optional<Column>> chosen(grid.stride);
    for (std::size_t at = grid.stride; at-- > 0;) {
        bits_from[at] = wrong[at] * bits_of_a_wrong_byte + bits_from[at + 1];
        for (const std::size_t width : {4, 8}) {
            if (wrong[at] == 0 || at + width > grid.stride) continue;
            Column column{at, width};
            // Even a right prediction costs something, and a wide column is only for a wide number.
            const std::size_t bits = choose_predictor(grid, column, attempt.earlier, attempt.value.data()) +
                                     rows * width / 8 + bits_from[at + width];
            if (bits >= bits_from[at]) continue;
            bits_from[at] = bits;
            chosen[at] = column;
        }
    }
    for (std::size_t at = 0; at < grid.stride; at += chosen[at] ? chosen[at]->width : 1) {
        if (chosen[at]) grid.columns.push_back(*chosen[at]);
    }
}

}  // namespace

Grids find_grids(const Attempt& attempt, std::span<const Piece> pieces) {
    Grids grids = find_rows(attempt, pieces);
    for (Grid& grid : grids) choose_columns(attempt, grid);
    std::erase_if(grids, [](const Grid& grid) { return grid.columns.empty(); });
    return grids;
}

void follow_moves(Grids& grids, const std::vector<Move>& moves) {
    struct Extent {
        std::size_t start = SIZE_MAX;
        std::size_t end = 0;
    };
    std::vector<Extent> extents(grids.size());
    std::size_t latest = grids.size();
    std::size_t at = 0;
    for (const Move& move : moves) {
        if (move.fresh && latest < grids.size() && extents[latest].end == at && move.size % grids[latest].stride == 0)
            extents[latest].end += move.size;
        auto grid = std::ranges::partition_point(grids, [&](const Grid& each) { return each.end() <= move.offset; });
        for (; !move.fresh && grid != grids.end() && grid->offset < move.offset + move.size; ++grid) {
            const std::size_t skipped = std::max(move.offset, grid->offset) - grid->offset;
            const std::size_t first = grid->offset + (skipped + grid->stride - 1) / grid->stride * grid->stride;
            const std::size_t end = std::min(move.offset + move.size, grid->end());
            if (first >= end) continue;
            latest = static_cast<std::size_t>(grid - grids.begin());
            extents[latest] = {std::min(extents[latest].start, at + first - move.offset), at + end - move.offset};
        }
        at += move.size;
    }
    for (std::size_t i = 0; i < grids.size(); ++i) {
        grids[i].offset = extents[i].start;
        grids[i].rows = extents[i].end == 0 ? 0 : (extents[i].end - extents[i].start) / grids[i].stride;
    }
    std::ranges::sort(grids, {}, &Grid::offset);
    Grids kept;
    for (Grid& grid : grids) {
        if (grid.rows != 0 && (kept.empty() || kept.back().end() <= grid.offset)) kept.push_back(std::move(grid));
    }
    grids = std::move(kept);
}

}  // namespace forkpoint::formats::codec
