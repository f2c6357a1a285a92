#include "inspector/model/line_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/state/path.hpp"
#include "core/state/word_diff.hpp"
#include "core/state/words.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

/// In a longer line the eye does not find the difference by itself.
constexpr std::size_t plain_line_bytes = 32;
constexpr std::size_t headline_line_bytes = 48;
constexpr std::size_t most_words_told = 4;

const detail::LineSide& first_present(const LineFinding& line) {
    return *std::ranges::find_if(line.diff.sides, [](const detail::LineSide& side) { return side.text.has_value(); });
}

bool differs_in_blanks(const LineFinding& line) {
    return std::ranges::all_of(line.diff.sides, [](const detail::LineSide& side) { return side.words.empty(); });
}

std::string with_place(const std::string& text, const LineFinding& line, std::size_t side) {
    const std::string place = describe_place(line, side);
    return place.empty() ? text : fmt::format("{} ({})", text, place);
}

std::string describe_line(const FieldFinding& field, std::span<const std::string> names) {
    const LineFinding& line = *field.line;
    const auto quote = [](const detail::LineSide& side) {
        return '"' + detail::excerpt_of(side, headline_line_bytes) + '"';
    };
    std::vector<std::string> parts;
    for (std::size_t side = 0; side < line.diff.sides.size(); ++side) {
        if (!line.diff.sides[side].text) continue;
        const std::string where = with_place(names[side], line, side);
        parts.push_back(field.diff.change == Change::value ? quote(line.diff.sides[side]) + " on " + where : where);
    }
    if (field.diff.change == Change::value)
        return listed(parts) + (differs_in_blanks(line) ? ", with other blanks" : "");
    std::string what = quote(first_present(line));
    if (line.diff.lines_below > 0)
        what += fmt::format(" with {} below it", counted(static_cast<std::int64_t>(line.diff.lines_below), "line"));
    if (field.diff.change == Change::order) return fmt::format("{} is in another place on {}", what, listed(parts));
    return fmt::format("only {} {} {}", listed(parts), parts.size() == 1 ? "has" : "have", what);
}

std::string without_digits(std::string text) {
    std::erase_if(text, [](char c) { return c >= '0' && c <= '9'; });
    return text;
}

}  // namespace

std::string describe_place(const LineFinding& line, std::size_t side) {
    if (side >= line.places.size()) return {};
    const LinePlace& place = line.places[side];
    if (place.number == 0) return place.file;
    return fmt::format("{}{}{}line {}", place.file, place.file.empty() ? "" : ", ",
                       line.diff.sides[side].text ? "" : "after ", place.number);
}

std::string line_remark(const FieldFinding& field) {
    const detail::LineDiff& diff = field.line->diff;
    std::string below =
        diff.lines_below == 0
            ? ""
            : fmt::format("with {} below", counted(static_cast<std::int64_t>(diff.lines_below), "line"));
    if (field.diff.change == Change::order) return below.empty() ? "moved" : "moved, " + below;
    if (field.diff.change != Change::value) return below;
    if (differs_in_blanks(*field.line)) return "only in blanks";
    if (first_present(*field.line).text->size() <= plain_line_bytes) return {};
    std::vector<std::string> sides;
    for (const detail::LineSide& side : diff.sides) {
        std::vector<std::string> words;
        for (const auto& word : std::span(side.words).first(std::min(side.words.size(), most_words_told)))
            words.push_back(abridged(word.second, plain_line_bytes));
        if (side.words.size() > most_words_told) words.emplace_back("...");
        if (side.text) sides.push_back(words.empty() ? "nothing" : fmt::format("{}", fmt::join(words, " ")));
    }
    return fmt::format("{}", fmt::join(sides, " against "));
}

std::string text_headline(const Comparison& comparison) {
    const TextFacts& facts = *comparison.text;
    const Frame frame = *comparison.first_diverging_frame;
    const std::string number =
        fmt::format("{}{}", frame, facts.frame_spelling.empty() ? "" : " (" + facts.frame_spelling + " in the logs)");
    std::string text = !facts.has_frames ? "The logs differ"
                       : comparison.last_equal_frame
                           ? fmt::format("Frame {} is the first that differs", number)
                           : fmt::format("Frame {}, the first that was compared, already differs", number);
    if (facts.leading_field < comparison.fields.size() && comparison.fields_frame == frame) {
        const FieldFinding& field = comparison.fields[facts.leading_field];
        if (const auto above = detail::paths_above(field.diff.path); !above.empty())
            text += fmt::format(", under {}", above.back());
        text += ": " + describe_line(field, comparison.sides);
        if (const auto more = std::ssize(comparison.fields) - 1; more > 0)
            text += fmt::format("; {}{} {}", comparison.fields_truncated ? "over " : "", counted(more, "more line"),
                                more == 1 ? "differs" : "differ");
    }
    if (const auto& outliers = comparison.verdict.outliers; !outliers.empty())
        text += fmt::format("; {} {} in the minority", listed(outliers), outliers.size() == 1 ? "is" : "are");
    return facts.doubts.empty() ? text + '.' : fmt::format("{}. But {}.", text, listed(facts.doubts));
}

std::string kind_of_line(const LineFinding& line) {
    const detail::LineSide& side = first_present(line);
    const std::string name = without_digits(detail::line_name(*side.text));
    // Of the many values in a line, the word before the first that differs says which it is.
    std::string subject;
    for (std::size_t at = 0; !side.words.empty() && at <= side.words.front().first;) {
        const std::string_view token = detail::token_at(*side.text, at);
        if (detail::is_word_byte(token[0]) && !detail::is_numeral(token) &&
            (at < side.words.front().first || without_digits(std::string(token)) != token))
            subject = without_digits(std::string(token));
        at += token.size();
    }
    return name.ends_with(subject) ? name : name + ':' + subject;
}

}  // namespace forkpoint::analysis
