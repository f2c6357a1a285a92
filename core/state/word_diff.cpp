#include "core/state/word_diff.hpp"

#include <algorithm>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <limits>

#include "core/state/outline.hpp"
#include "core/state/rows.hpp"
#include "core/state/words.hpp"

namespace forkpoint::detail {
namespace {

constexpr std::size_t longest_shown_line = 88;
constexpr std::size_t most_words = 64;
constexpr std::size_t most_excerpts = 3;
/// A line is looked into so far beyond where it begins to differ.
constexpr std::size_t most_compared_bytes = std::size_t{1} << 18;

/// The start of the token that holds `at`, or of one a little earlier.
std::size_t token_start(std::string_view line, std::size_t at) {
    const auto joins = [&](char c) { return is_word_byte(c) || c == '.' || c == '-' || c == '+'; };
    const std::size_t least = at - std::min(at, longest_shown_line);
    while (at > least && joins(line[at - 1])) --at;
    return at;
}

void find_words(std::span<LineSide* const> sides) {
    std::size_t start = sides[0]->text->size();
    for (const LineSide* side : sides) {
        start =
            std::min<std::size_t>(start, std::ranges::mismatch(*side->text, *sides[0]->text).in1 - side->text->begin());
    }
    start = token_start(*sides[0]->text, start);
    Tokens tokens(sides.size());
    std::vector<std::vector<std::string_view>> words(sides.size());
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const std::string_view line = *sides[side]->text;
        for (std::size_t at = start; at < std::min(line.size(), start + most_compared_bytes);) {
            const std::string_view word = words[side].emplace_back(token_at(line, at));
            tokens[side].push_back(hash_bytes(bytes_of(word)));
            at += word.size();
        }
    }
    const Rows rows = match_in_sequence(tokens);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        bool agrees = rows.complete(row);
        for (std::size_t side = 1; side < sides.size() && agrees; ++side)
            agrees = tokens[side][rows[row][side]] == tokens[0][rows[row][0]];
        for (std::size_t side = 0; side < sides.size() && !agrees; ++side) {
            if (rows[row][side] == Rows::none || sides[side]->words.size() == most_words) continue;
            const std::string_view word = words[side][rows[row][side]];
            if (word[0] != ' ' && word[0] != '\t')
                sides[side]->words.emplace_back(word.data() - sides[side]->text->data(), word);
        }
    }
}

/// Where one number is all that differs.
std::optional<double> distance_of(std::span<LineSide* const> sides) {
    std::vector<double> numbers;
    for (const LineSide* side : sides) {
        const auto number = side->words.size() == 1 ? decimal_of(side->words[0].second) : std::nullopt;
        if (!number) return {};
        numbers.push_back(*number);
    }
    const double distance = std::ranges::max(numbers) - std::ranges::min(numbers);
    // A double holds too few digits to call long numbers equal, and 0 is not -0.
    const auto is_long = [](const LineSide* side) {
        return side->words[0].second.size() > std::numeric_limits<double>::digits10;
    };
    const auto has_other_sign = [&](double number) { return std::signbit(number) != std::signbit(numbers[0]); };
    if (distance == 0 && (std::ranges::any_of(sides, is_long) || std::ranges::any_of(numbers, has_other_sign)))
        return {};
    return std::isfinite(distance) ? std::optional(distance) : std::nullopt;
}

}  // namespace

void diff_words(std::span<LineSide> sides, FieldDiff& field) {
    std::vector<LineSide*> present;
    for (LineSide& side : sides) {
        if (side.text) present.push_back(&side);
    }
    find_words(present);
    field.difference = distance_of(present);
    for (const LineSide& side : sides)
        field.values.push_back(side.text ? std::optional(excerpt_of(side, longest_shown_line)) : std::nullopt);
}

std::string excerpt_of(const LineSide& side, std::size_t most) {
    const std::string_view line = *side.text;
    const std::size_t first = line.size() - own_line(line).size();
    if (line.size() - first <= most) return std::string(line.substr(first));
    // Cuts fall between words, or failing that between characters.
    const auto cut_near = [&](std::size_t at, std::size_t least) {
        if (at >= line.size()) return line.size();
        std::size_t cut = at;
        while (cut > least && at - cut < most / 4 && is_word_byte(line[cut]) && is_word_byte(line[cut - 1])) --cut;
        while (cut > least && (line[cut] & 0xC0) == 0x80) --cut;
        return cut;
    };
    const std::size_t count = std::min(side.words.size(), most_excerpts);
    const std::size_t context = most / (2 + 2 * std::max<std::size_t>(count, 1));
    std::string text;
    std::size_t done = first;
    const auto add = [&](std::size_t from, std::size_t to) {
        text += from > done + 3 ? "..." + std::string(line.substr(from, to - from))
                                : std::string(line.substr(done, to - done));
        done = to;
    };
    if (count == 0) add(first, cut_near(first + most, first));
    for (const auto& [at, word] : std::span(side.words).first(count)) {
        const std::size_t end = cut_near(at + std::min(word.size(), most), at);
        if (end > done) add(cut_near(std::max(at - std::min(at, context), done), done), cut_near(end + context, end));
    }
    if (line.size() - done <= 3) return text + std::string(line.substr(done));
    return text + "...";
}

}  // namespace forkpoint::detail
