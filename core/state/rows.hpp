#pragma once

// Matching the items of several sequences, each item reduced to a 64-bit token.

#include <cstdint>
#include <span>
#include <vector>

namespace forkpoint::detail {

/// A sequence of tokens for each side.
using Tokens = std::vector<std::vector<std::uint64_t>>;

/// A table with a column for each side. A row holds the positions of items that belong together.
class Rows {
public:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    /// Among the items with this row's token.
    struct Rank {
        std::uint32_t occurrence = 0;
        /// Whether every side has equally many of them.
        bool even = true;
    };

    explicit Rows(std::size_t sides = 1) : sides_(sides) {}

    std::size_t size() const { return ranks_.size(); }
    std::span<std::uint32_t> operator[](std::size_t row) { return {&cells_[row * sides_], sides_}; }
    std::span<const std::uint32_t> operator[](std::size_t row) const { return {&cells_[row * sides_], sides_}; }
    Rank rank(std::size_t row) const { return ranks_[row]; }
    bool complete(std::size_t row) const;
    /// The first side that has an item in the row.
    std::size_t first_side(std::size_t row) const;

    /// Appends an empty row.
    std::span<std::uint32_t> add(Rank rank);
    /// Appends a row of another table.
    void add(const Rows& other, std::size_t row);

private:
    std::size_t sides_;
    std::vector<std::uint32_t> cells_;
    std::vector<Rank> ranks_;
};

/// Equal tokens belong together wherever they stand, duplicates by order of occurrence.
Rows match_by_token(const Tokens& tokens);

/// Items at the same position belong together.
Rows match_by_position(const Tokens& tokens);

/// By position, unless a few insertions and removals explain the difference better.
Rows match_in_sequence(const Tokens& tokens);

/// For each item of a side, its partner on the first side or Rows::none. Partners ascend.
using Partners = std::vector<std::uint32_t>;
/// Those of `b` in `a`, as match_in_sequence finds them.
Partners partners_in_sequence(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);
/// The first side has so many `items`, and its own entry in `partners` is not read.
Rows rows_of_partners(std::size_t items, std::span<const Partners> partners);

/// Whether the sides hold the same tokens, no two of them alike, in different orders.
bool is_permutation_of_distinct(const Tokens& tokens);

}  // namespace forkpoint::detail
