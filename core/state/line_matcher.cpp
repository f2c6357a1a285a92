#include "core/state/line_matcher.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <numeric>

#include "core/state/outline.hpp"
#include "core/state/words.hpp"

namespace forkpoint::detail {
namespace {

/// Up to this many pairs of lines are weighed one by one. Longer stretches are first split at lines that stand out.
constexpr std::size_t most_weighed_pairs = std::size_t{1} << 14;
constexpr int most_splits = 12;
constexpr int most_identifying_numbers = 3;

/// The lines from `a` up to `a_end` on one side, and from `b` up to `b_end` on the other.
struct Stretch {
    std::uint32_t a = 0;
    std::uint32_t a_end = 0;
    std::uint32_t b = 0;
    std::uint32_t b_end = 0;

    std::size_t rows() const { return a_end - a; }
    std::size_t columns() const { return b_end - b; }
};

/// Positions on the two sides.
using LinePair = std::pair<std::uint32_t, std::uint32_t>;

/// The longest run of the pairs, which ascend on the first side, that ascends on the second too.
std::vector<LinePair> longest_ascent(const std::vector<LinePair>& pairs) {
    std::vector<std::uint32_t> tops;
    std::vector<std::uint32_t> before(pairs.size());
    for (std::uint32_t i = 0; i < pairs.size(); ++i) {
        const auto pile =
            std::ranges::partition_point(tops, [&](std::uint32_t top) { return pairs[top].second < pairs[i].second; });
        before[i] = pile == tops.begin() ? Rows::none : *(pile - 1);
        pile == tops.end() ? tops.push_back(i) : void(*pile = i);
    }
    std::vector<LinePair> run(tops.size());
    for (std::size_t i = tops.empty() ? 0 : tops.back(), left = tops.size(); left > 0; i = before[i])
        run[--left] = pairs[i];
    return run;
}

std::uint64_t name_token(const OutlineLine& line) {
    return hash_bytes(bytes_of(line_name(line.text)), static_cast<std::uint64_t>(depth_of(line.text)));
}

/// The share of the longer text that lies in the start and the end which both have.
float likeness(std::string_view a, std::string_view b) {
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    // The same key with quite another value.
    if (a.substr(0, start).find(": ") != std::string_view::npos && 2 * start < std::max(a.size(), b.size()))
        return 0.5F;
    const auto end = std::mismatch(a.rbegin(), a.rend() - static_cast<std::ptrdiff_t>(start), b.rbegin(),
                                   b.rend() - static_cast<std::ptrdiff_t>(start));
    return static_cast<float>(start + (end.first - a.rbegin())) / static_cast<float>(std::max(a.size(), b.size()) + 1);
}

class LineMatcher {
public:
    LineMatcher(const OutlineLines& a, const OutlineLines& b) : a_(a), b_(b), partners_(b.size(), Rows::none) {}

    Partners run() && {
        const Stretch all{0, static_cast<std::uint32_t>(a_.size()), 0, static_cast<std::uint32_t>(b_.size())};
        match(all, 0);
        for_each_rest([&](Stretch rest) { pair_leftovers(rest); });
        for_each_rest([&](Stretch rest) { slide_up(rest); });
        if (position_explains_more()) std::iota(partners_.begin(), partners_.end(), 0U);
        return std::move(partners_);
    }

private:
    static std::uint64_t heading_token(const OutlineLines& lines, std::uint32_t line) {
        return lines[line].parent == Rows::none ? 0 : lines[lines[line].parent].token;
    }

    bool under_equal_headings(std::uint32_t a, std::uint32_t b) const {
        return heading_token(a_, a) == heading_token(b_, b);
    }

    void match(Stretch part, int splits) {
        const auto same = [&](std::uint32_t a, std::uint32_t b) {
            return part.rows() > 0 && part.columns() > 0 && a_[a].token == b_[b].token && under_equal_headings(a, b);
        };
        while (same(part.a, part.b)) partners_[part.b++] = part.a++;
        while (same(part.a_end - 1, part.b_end - 1)) partners_[--part.b_end] = --part.a_end;
        if (part.rows() == 0 || part.columns() == 0) return;
        if (part.rows() * part.columns() <= most_weighed_pairs) return weigh(part);
        const std::vector<LinePair> anchors = splits < most_splits ? find_anchors(part) : std::vector<LinePair>();
        if (anchors.empty()) return match_by_edits(part);
        for (const auto& [a, b] : anchors) {
            match({part.a, a, part.b, b}, splits + 1);
            partners_[b] = a;
            part.a = a + 1;
            part.b = b + 1;
        }
        match(part, splits + 1);
    }

    /// Equal headings are the surest, then equal lines, then lines that begin with the same ids.
    std::vector<LinePair> find_anchors(Stretch part) const {
        std::vector<LinePair> found =
            unique_pairs(part, [](const OutlineLine& line) { return line.is_literal ? line.token : 0; });
        if (found.empty()) found = unique_pairs(part, [](const OutlineLine& line) { return line.token; });
        for (int numbers = 1; found.empty() && numbers <= most_identifying_numbers; ++numbers) {
            found = unique_pairs(part, [&](const OutlineLine& line) {
                return hash_bytes(bytes_of(through_number(line.text, numbers)));
            });
        }
        return longest_ascent(found);
    }

    /// The lines whose token, unless it is 0, occurs just once on each side.
    template <class TokenOf>
    std::vector<LinePair> unique_pairs(Stretch part, const TokenOf& token_of) const {
        // Positions on the second side follow those on the first.
        std::vector<std::pair<std::uint64_t, std::uint32_t>> tokens;
        tokens.reserve(part.rows() + part.columns());
        for (std::uint32_t a = part.a; a < part.a_end; ++a) tokens.emplace_back(token_of(a_[a]), a);
        for (std::uint32_t b = part.b; b < part.b_end; ++b) tokens.emplace_back(token_of(b_[b]), part.a_end + b);
        std::erase_if(tokens, [](const auto& each) { return each.first == 0; });
        std::ranges::sort(tokens);
        std::vector<LinePair> pairs;
        for (std::size_t first = 0, end = 0; first < tokens.size(); first = end) {
            while (end < tokens.size() && tokens[end].first == tokens[first].first) ++end;
            if (end - first == 2 && tokens[first].second < part.a_end && tokens[first + 1].second >= part.a_end)
                pairs.emplace_back(tokens[first].second, tokens[first + 1].second - part.a_end);
        }
        std::ranges::sort(pairs);
        return pairs;
    }

    void match_by_edits(Stretch part) {
        const auto tokens_of = [](const OutlineLines& lines, std::uint32_t first, std::uint32_t end) {
            std::vector<std::uint64_t> tokens;
            for (; first < end; ++first) tokens.push_back(lines[first].token);
            return tokens;
        };
        std::uint32_t b = part.b;
        for (const std::uint32_t a :
             partners_in_sequence(tokens_of(a_, part.a, part.a_end), tokens_of(b_, part.b, part.b_end)))
            partners_[b++] = a == Rows::none ? a : part.a + a;
    }

    /// Finds the pairs whose weights add up to the most.
    void weigh(Stretch part) {
        std::vector<std::uint64_t> names;
        for (std::uint32_t a = part.a; a < part.a_end; ++a) names.push_back(name_token(a_[a]));
        for (std::uint32_t b = part.b; b < part.b_end; ++b) names.push_back(name_token(b_[b]));
        const auto weight = [&](std::uint32_t row, std::uint32_t column) {
            const OutlineLine& a = a_[part.a + row];
            const OutlineLine& b = b_[part.b + column];
            const bool same_name = names[row] == names[part.rows() + column];
            const float own = a.token == b.token ? 3 : likeness(a.text, b.text) + (same_name ? 1.0F : 0.0F);
            if (own < 0.5F) return 0;
            const bool is_kin = a.parent != Rows::none && under_equal_headings(part.a + row, part.b + column);
            return static_cast<int>(1000 * own) + (is_kin ? 2500 : 0);
        };
        const std::size_t width = part.columns() + 1;
        std::vector<int> best((part.rows() + 1) * width);
        for (auto row = static_cast<std::uint32_t>(part.rows()); row-- > 0;) {
            for (auto column = static_cast<std::uint32_t>(part.columns()); column-- > 0;) {
                const std::size_t at = row * width + column;
                best[at] = std::max({best[at + 1], best[at + width], best[at + width + 1] + weight(row, column)});
            }
        }
        for (std::uint32_t row = 0, column = 0; row < part.rows() && column < part.columns();) {
            const std::size_t at = row * width + column;
            if (const int own = weight(row, column); own > 0 && best[at] == best[at + width + 1] + own) {
                partners_[part.b + column++] = part.a + row++;
            } else {
                ++(best[at] == best[at + width] ? row : column);
            }
        }
    }

    /// Visits the stretches between pairs that hold any line.
    template <class Visit>
    void for_each_rest(const Visit& visit) {
        Stretch rest;
        for (std::uint32_t b = 0; b <= b_.size(); ++b) {
            if (b < b_.size() && partners_[b] == Rows::none) continue;
            rest.a_end = b < b_.size() ? partners_[b] : static_cast<std::uint32_t>(a_.size());
            rest.b_end = b;
            if (rest.rows() + rest.columns() > 0) visit(rest);
            rest = {rest.a_end + 1, 0, b + 1, 0};
        }
    }

    /// One line in the place of another is one difference, however unlike they are.
    void pair_leftovers(Stretch rest) {
        if (rest.rows() == 1 && rest.columns() == 1 && depth_of(a_[rest.a].text) == depth_of(b_[rest.b].text))
            partners_[rest.b] = rest.a;
    }

    /// Lines that one side has in addition could often as well begin earlier. They begin best at a heading.
    void slide_up(Stretch rest) {
        if (rest.rows() > 0 && rest.columns() > 0) return;
        const bool on_a = rest.rows() > 0;
        const OutlineLines& lines = on_a ? a_ : b_;
        const std::uint32_t first = on_a ? rest.a : rest.b;
        const std::uint32_t end = on_a ? rest.a_end : rest.b_end;
        std::uint32_t best = 0;
        for (std::uint32_t up = 1; up <= std::min({rest.a, rest.b, end - first}); ++up) {
            if (partners_[rest.b - up] != rest.a - up || lines[first - up].token != lines[end - up].token) break;
            if (depth_of(lines[first - up].text) < depth_of(lines[first - best].text)) best = up;
        }
        for (std::uint32_t up = 1; up <= best; ++up) {
            partners_[rest.b - up] = Rows::none;
            partners_[rest.b_end - up] = rest.a_end - up;
        }
    }

    /// Values that happen to equal their neighbours' look like a line that has gone and one that has come.
    bool position_explains_more() const {
        if (a_.size() != b_.size()) return false;
        std::size_t as_matched = 0;
        std::size_t by_position = 0;
        std::uint64_t surplus = 0;
        for (std::size_t b = 0; b < b_.size(); ++b) {
            as_matched += partners_[b] == Rows::none ? 2 : a_[partners_[b]].token != b_[b].token ? 1 : 0;
            by_position += a_[b].token != b_[b].token ? 1 : 0;
            surplus += a_[b].token - b_[b].token;
        }
        if (by_position != as_matched) return by_position < as_matched;
        for (std::size_t b = 0; b < b_.size(); ++b) {
            if (a_[b].token != b_[b].token && partners_[b] != b && name_token(a_[b]) != name_token(b_[b])) return false;
        }
        // Lines that have only changed places are one difference.
        return surplus != 0;
    }

    const OutlineLines& a_;
    const OutlineLines& b_;
    Partners partners_;
};

}  // namespace

Rows match_lines(std::span<const OutlineLines> sides) {
    std::vector<Partners> partners(sides.size());
    for (std::size_t side = 1; side < sides.size(); ++side) partners[side] = LineMatcher(sides[0], sides[side]).run();
    return rows_of_partners(sides[0].size(), partners);
}

}  // namespace forkpoint::detail
