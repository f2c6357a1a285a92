#include "core/state/rows.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace forkpoint::detail {
namespace {

using TokenSpan = std::span<const std::uint64_t>;
/// Positions in two sequences.
using Anchor = std::pair<std::size_t, std::size_t>;

/// The search for a common subsequence takes this many times the length at worst.
constexpr std::ptrdiff_t max_edits = 128;

/// Myers' algorithm. Absent if the sequences are more than max_edits apart.
std::optional<std::vector<Anchor>> common_subsequence(TokenSpan a, TokenSpan b) {
    // reach[d][i]: how far into `a` d edits get on the diagonal x - y = 2i - d.
    std::vector<std::vector<std::ptrdiff_t>> reach;
    const auto inserts = [&](std::ptrdiff_t d, std::ptrdiff_t i) {
        return i == 0 || (i < d && reach[d - 1][i - 1] < reach[d - 1][i]);
    };
    const auto start = [&](std::ptrdiff_t d, std::ptrdiff_t i) -> std::ptrdiff_t {
        if (d == 0) return 0;
        return inserts(d, i) ? reach[d - 1][i] : reach[d - 1][i - 1] + 1;
    };
    for (std::ptrdiff_t d = 0; d <= max_edits; ++d) {
        reach.emplace_back(d + 1);
        for (std::ptrdiff_t i = 0; i <= d; ++i) {
            std::ptrdiff_t x = start(d, i);
            std::ptrdiff_t y = x - (2 * i - d);
            while (x < std::ssize(a) && y < std::ssize(b) && a[x] == b[y]) ++x, ++y;
            reach[d][i] = x;
            if (x < std::ssize(a) || y < std::ssize(b)) continue;
            std::vector<Anchor> anchors;
            for (; d >= 0; --d) {
                for (x = reach[d][i] - 1; x >= start(d, i); --x) anchors.emplace_back(x, x - (2 * i - d));
                if (d > 0 && !inserts(d, i)) --i;
            }
            std::reverse(anchors.begin(), anchors.end());
            return anchors;
        }
    }
    return std::nullopt;
}

/// The common start and end, which is all that can be had cheaply of sequences that are far apart.
std::vector<Anchor> common_ends(TokenSpan a, TokenSpan b) {
    const std::size_t shorter = std::min(a.size(), b.size());
    std::vector<Anchor> anchors;
    while (anchors.size() < shorter && a[anchors.size()] == b[anchors.size()]) {
        anchors.emplace_back(anchors.size(), anchors.size());
    }
    std::size_t tail = 0;
    while (anchors.size() + tail < shorter && a[a.size() - 1 - tail] == b[b.size() - 1 - tail]) ++tail;
    for (; tail > 0; --tail) anchors.emplace_back(a.size() - tail, b.size() - tail);
    return anchors;
}

/// Orders rows by where their items stand.
Rows in_order_of_position(const Rows& rows, std::size_t sides) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> order(rows.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row) order[row] = {rows[row][rows.first_side(row)], row};
    if (std::is_sorted(order.begin(), order.end())) return rows;
    std::stable_sort(order.begin(), order.end());
    Rows sorted(sides);
    for (const auto& entry : order) sorted.add(rows, entry.second);
    return sorted;
}

}  // namespace

bool Rows::complete(std::size_t row) const {
    const auto cells = (*this)[row];
    return std::find(cells.begin(), cells.end(), none) == cells.end();
}

std::size_t Rows::first_side(std::size_t row) const {
    std::size_t side = 0;
    while ((*this)[row][side] == none) ++side;
    return side;
}

std::span<std::uint32_t> Rows::add(Rank rank) {
    ranks_.push_back(rank);
    for (std::size_t side = 0; side < sides_; ++side) cells_.push_back(none);
    return (*this)[size() - 1];
}

void Rows::add(const Rows& other, std::size_t row) {
    std::copy_n(other[row].begin(), sides_, add(other.rank(row)).begin());
}

Rows match_by_token(const Tokens& tokens) {
    const std::size_t sides = tokens.size();
    std::vector<std::vector<std::pair<std::uint64_t, std::uint32_t>>> sorted(sides);
    for (std::size_t side = 0; side < sides; ++side) {
        auto& items = sorted[side];
        items.reserve(tokens[side].size());
        for (std::uint32_t i = 0; i < tokens[side].size(); ++i) items.emplace_back(tokens[side][i], i);
        if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
    }
    Rows rows(sides);
    std::vector<std::size_t> next(sides);
    std::vector<std::size_t> counts(sides);
    while (true) {
        std::optional<std::uint64_t> token;
        for (std::size_t side = 0; side < sides; ++side) {
            if (next[side] == sorted[side].size()) continue;
            token = std::min(token.value_or(~std::uint64_t{0}), sorted[side][next[side]].first);
        }
        if (!token) return in_order_of_position(rows, sides);
        for (std::size_t side = 0; side < sides; ++side) {
            const std::size_t first = next[side];
            while (next[side] < sorted[side].size() && sorted[side][next[side]].first == *token) ++next[side];
            counts[side] = next[side] - first;
        }
        const auto [fewest, most] = std::minmax_element(counts.begin(), counts.end());
        for (std::uint32_t occurrence = 0; occurrence < *most; ++occurrence) {
            const auto row = rows.add({occurrence, *fewest == *most});
            for (std::size_t side = 0; side < sides; ++side) {
                if (occurrence < counts[side]) row[side] = sorted[side][next[side] - counts[side] + occurrence].second;
            }
        }
    }
}

Rows match_by_position(const Tokens& tokens) {
    Rows rows(tokens.size());
    for (std::size_t side = 0; side < tokens.size(); ++side) {
        for (std::uint32_t i = 0; i < tokens[side].size(); ++i) (i < rows.size() ? rows[i] : rows.add({}))[side] = i;
    }
    return rows;
}

Partners partners_in_sequence(TokenSpan a, TokenSpan b) {
    const std::size_t shorter = std::min(a.size(), b.size());
    const std::size_t surplus = std::max(a.size(), b.size()) - shorter;
    std::size_t lines_by_position = surplus;
    for (std::size_t i = 0; i < shorter; ++i) lines_by_position += a[i] != b[i] ? 1 : 0;

    Partners partners(b.size(), Rows::none);
    // With equal lengths a shift needs both an insertion and a removal, so it must save much to be believed.
    const std::size_t factor = surplus == 0 ? 2 : 1;
    if (lines_by_position > (surplus == 0 ? 2 * factor : surplus)) {
        auto found = common_subsequence(a, b);
        std::vector<Anchor> anchors = found ? std::move(*found) : common_ends(a, b);
        anchors.emplace_back(a.size(), b.size());
        std::size_t lines = 0;
        std::size_t x = 0;
        std::size_t y = 0;
        for (const auto& [next_x, next_y] : anchors) {
            lines += std::max(next_x - x, next_y - y);
            while (x < next_x && y < next_y) partners[y++] = static_cast<std::uint32_t>(x++);
            if (next_y < b.size()) partners[next_y] = static_cast<std::uint32_t>(next_x);
            x = next_x + 1;
            y = next_y + 1;
        }
        if (lines * factor < lines_by_position) return partners;
        std::fill(partners.begin(), partners.end(), Rows::none);
    }
    std::iota(partners.begin(), partners.begin() + static_cast<std::ptrdiff_t>(shorter), 0U);
    return partners;
}

Rows match_in_sequence(const Tokens& tokens) {
    std::vector<Partners> partners(tokens.size());
    for (std::size_t side = 1; side < tokens.size(); ++side)
        partners[side] = partners_in_sequence(tokens[0], tokens[side]);
    return rows_of_partners(tokens[0].size(), partners);
}

Rows rows_of_partners(std::size_t items, std::span<const Partners> partners) {
    const std::size_t sides = partners.size();
    Rows rows(sides);
    std::vector<std::uint32_t> next(sides);
    for (std::uint32_t item = 0;; ++item) {
        // What the other sides have in addition at this place shares rows.
        const std::size_t first_extra = rows.size();
        for (std::size_t side = 1; side < sides; ++side) {
            std::uint32_t& i = next[side];
            for (std::size_t row = first_extra; i < partners[side].size() && partners[side][i] == Rows::none; ++row) {
                (row < rows.size() ? rows[row] : rows.add({}))[side] = i++;
            }
        }
        if (item == items) return rows;
        const auto row = rows.add({});
        row[0] = item;
        for (std::size_t side = 1; side < sides; ++side) {
            if (next[side] < partners[side].size() && partners[side][next[side]] == item) row[side] = next[side]++;
        }
    }
}

bool is_permutation_of_distinct(const Tokens& tokens) {
    const auto sum = [](TokenSpan side) { return std::accumulate(side.begin(), side.end(), std::uint64_t{0}); };
    bool reordered = false;
    for (const auto& side : tokens) {
        if (side.size() != tokens[0].size() || sum(side) != sum(tokens[0])) return false;
        reordered = reordered || side != tokens[0];
    }
    if (!reordered) return false;
    const Rows rows = match_by_token(tokens);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows.rank(row).occurrence > 0 || !rows.rank(row).even) return false;
    }
    return true;
}

}  // namespace forkpoint::detail
