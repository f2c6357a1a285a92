#include "formats/text/hints.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "core/state/words.hpp"
#include "formats/base/shell_word.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/import/log_files.hpp"
#include "formats/text/pattern.hpp"

namespace forkpoint::formats::text {
namespace {

bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

std::string escaped(std::string_view text) {
    std::string pattern;
    for (const char c : text) {
        if (std::string_view("\\^$.|?*+()[]{}").find(c) != std::string_view::npos) pattern += '\\';
        c == '\t' ? pattern += "\\t" : pattern += c;
    }
    return pattern;
}

/// 2 for a word that means a frame, 1 for one that often does, -1 for one that numbers something else.
int sense_of(const std::string& word) {
    static const Pattern sure(R"((?i)(?:frame|tick|step|turn|tic)_?(?:no|nr|num|number|id|index|count)?$)", "");
    static const Pattern likely(R"((?i)^(?:beat|clock|cycle|day|f|round|run|seq|sim|t|update)$)", "");
    static const Pattern other(R"((?i)(?:id|index|entity|unit|player|line|slot|object|item|actor|body)$)", "");
    return sure.find(word) ? 2 : likely.find(word) ? 1 : other.find(word) ? -1 : 0;
}

/// The numbers that follow one word, or that begin lines.
struct Counter {
    std::set<std::string> separators;
    std::vector<FrameNumber> numbers;
    bool is_at_margin = false;
    bool has_0x = false;
    bool has_capitals = false;
    std::size_t first_seen = 0;

    bool is_hex() const { return std::ranges::any_of(numbers, &FrameNumber::is_hex); }

    /// How often it goes up, if it counts as frames do. A rollback makes it go down now and then.
    std::optional<std::size_t> rises(int sense) const {
        const bool hex = is_hex();
        std::map<Frame, std::size_t> strides;
        std::size_t up = 0;
        std::size_t down = 0;
        std::size_t steady = 0;
        for (std::size_t i = 1; i < numbers.size(); ++i) {
            const Frame step = numbers[i].value(hex) - numbers[i - 1].value(hex);
            if (step > 0) steady = std::max(steady, ++strides[step]);
            up += step > 0 ? 1 : 0;
            down += step < 0 ? 1 : 0;
        }
        const bool counts = sense == 2   ? up >= 2 || is_at_margin
                            : sense == 1 ? up >= 2
                                         : sense == 0 && is_at_margin && up >= 4 && 10 * steady >= 9 * up;
        return counts && up >= 2 * down ? std::optional(up) : std::nullopt;
    }

    std::string pattern(const std::string& word) const {
        std::string between = escaped(*separators.begin());
        if (separators.size() > 1) {
            std::set<char> all;
            for (const std::string& separator : separators) all.insert(separator.begin(), separator.end());
            between = '[' + escaped(std::string(all.begin(), all.end())) + "]*";
        }
        const std::string digits = !is_hex() ? "\\d+" : has_capitals ? "[0-9A-Fa-f]+" : "[0-9a-f]+";
        return (word.empty()      ? "^"
                : word.size() < 3 ? "\\b" + word
                                  : word) +
               between + (has_0x ? "(0x" : "(") + digits + ')';
    }
};

void count_numbers(std::string_view line, std::map<std::string, Counter>& counters) {
    static const Pattern labelled(R"((?:^|[A-Za-z_]+)[ \t:=#@\["(]*(?:0x[0-9a-fA-F]+|[0-9a-fA-F]*\d[0-9a-fA-F]*)\b)",
                                  "");
    const std::vector<std::string_view> stamps = stamps_in(line);
    std::set<std::string> seen;
    for (std::size_t from = 0; const std::optional<std::string_view> found = labelled.find(line, from);) {
        from = static_cast<std::size_t>(found->data() - line.data()) + found->size();
        const std::string word(found->begin(),
                               std::ranges::find_if(*found, [](char c) { return !is_letter(c) && c != '_'; }));
        const std::string_view digits = found->substr(found->find_first_not_of(" \t:=#@[\"(", word.size()));
        const std::optional<FrameNumber> number = FrameNumber::read(digits);
        const bool is_fraction =
            line.substr(from).starts_with('.') && line.find_first_of("0123456789", from) == from + 1;
        // Letters within a hex number or a colour's escape are no word.
        const auto start = static_cast<std::size_t>(found->data() - line.data());
        if ((start > 0 && detail::is_word_byte(line[start - 1])) || (!word.empty() && detail::is_numeral(*found)))
            continue;
        const auto is_around = [&](std::string_view stamp) {
            return stamp.data() <= digits.data() && digits.data() < stamp.data() + stamp.size();
        };
        if (!number || is_fraction || (sense_of(word) < 1 && std::ranges::any_of(stamps, is_around)) ||
            !seen.insert(word).second)
            continue;
        Counter& counter = counters.try_emplace(word, Counter{.first_seen = counters.size()}).first->second;
        counter.separators.emplace(found->substr(word.size(), found->size() - word.size() - digits.size()));
        counter.numbers.push_back(*number);
        counter.is_at_margin = counter.is_at_margin || word.empty() || (line[0] != ' ' && line[0] != '\t');
        counter.has_0x = digits.starts_with("0x");
        counter.has_capitals = counter.has_capitals || digits.find_first_of("ABCDEF") != std::string_view::npos;
    }
}

std::optional<std::string> most_common(const std::map<std::string, std::size_t>& counts, std::size_t least) {
    const auto most = std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
    return most != counts.end() && most->second >= least ? std::optional(most->first) : std::nullopt;
}

}  // namespace

Hints frame_hints(std::span<const std::string> lines) {
    static const Pattern before_json(R"(([A-Za-z_]+[^\w{]*)\{ ?"\w+":)", "");
    std::map<std::string, std::size_t> prefixes;
    std::map<std::string, Counter> counters;
    for (const std::string& line : lines) {
        if (const auto prefix = before_json.group_in(line); prefix && line.find("\"state\"") != std::string::npos)
            ++prefixes[std::string(*prefix)];
        count_numbers(line, counters);
    }
    if (const auto prefix = most_common(prefixes, 2)) return {{"line-prefix", *prefix}};
    Hints hints;
    std::tuple<int, std::size_t, std::size_t> best{-1, 0, 0};
    for (const auto& [word, counter] : counters) {
        // "f3" may be a number in hex.
        const int sense = word == "f" && counter.separators.contains("") ? 0 : sense_of(word);
        const std::optional<std::size_t> rises = counter.rises(sense);
        const std::tuple rank(rises > 0U ? 2 * sense + 1 : 0, sense > 0 ? rises.value_or(0) : 0,
                              counters.size() - counter.first_seen);
        if (!rises || rank <= best) continue;
        best = rank;
        hints["frame-regex"] = counter.pattern(word);
    }
    return hints;
}

Hints column_hints(std::span<const std::string> columns) {
    const auto best = std::ranges::max_element(columns, {}, sense_of);
    return best != columns.end() && sense_of(*best) > 0 ? Hints{{"frame-path", *best}} : Hints();
}

Hints stamp_hints(std::span<const std::string> lines) {
    std::map<std::string, std::size_t> patterns;
    for (const std::string& line : lines) {
        if (const auto stamps = stamps_in(line); !stamps.empty()) ++patterns[pattern_like(line, stamps.front())];
    }
    const auto pattern = most_common(patterns, std::max<std::size_t>(lines.size() / 4, 2));
    return pattern ? Hints{{"strip-regex", *pattern}} : Hints();
}

std::vector<std::string_view> stamps_in(std::string_view line) {
    static const Pattern stamp(
        R"((?:\d{1,4}[-/.]\d\d?(?:[-/.]\d{1,4})?[T _,-]+|[A-Z][a-z]{2} +\d\d? +)?\b\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?: ?[AP]M|Z|[+-]\d\d:?\d\d)?)"
        R"(|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?)"
        R"(|\d{4}[-.]\d\d[-.]\d\d(?:[-_ ]\d\d[-.]\d\d[-.]\d\d(?::\d+)?)?|\d{8}[T_-]\d{6}|\b\d\d?:\d\d\.\d+)"
        R"(|^[\[(<] *\+?\d+\.\d\d+s?[\])>]|^\d+\.\d{3,}s? |^\[?1\d{9}(?:\d{3})?(?:\.\d+)?\b)"
        R"(|(?i:\b(?:time_?stamp|ts|wall\w*|elapsed\w*|real_?time|took|now|time_\w+|\w+_[mun]s)[=: ]+\d[\d.]*)"
        R"(|\b(?:time|t)[=: ]+\d[\d.]{3,})|\b\d[\d.]* ?[mun]s\b)",
        "");
    std::vector<std::string_view> stamps;
    for (std::size_t from = 0; const std::optional<std::string_view> found = stamp.find(line, from);) {
        auto start = static_cast<std::size_t>(found->data() - line.data());
        from = start + found->size();
        if (line[start] == '[' && line.substr(from).starts_with(']')) ++from;
        const std::size_t bracket = start > 0 ? std::string_view("[(<").find(line[start - 1]) : std::string_view::npos;
        if (bracket != std::string_view::npos && line.substr(from).starts_with("])>"[bracket])) --start, ++from;
        stamps.push_back(line.substr(start, from - start));
    }
    return stamps;
}

std::string pattern_like(std::string_view line, std::string_view part) {
    static const Pattern varying(R"( *\d+|\b[A-Z][a-z]{2}\b|[AP]M)", "");
    const auto start = static_cast<std::size_t>(part.data() - line.data());
    std::string pattern = start == 0 ? "^" : "";
    std::size_t done = 0;
    while (const std::optional<std::string_view> found = varying.find(part, done)) {
        const auto at = static_cast<std::size_t>(found->data() - part.data());
        pattern += escaped(part.substr(done, at - done));
        // Numbers in brackets are often padded.
        const bool is_padded =
            found->starts_with("  ") || (found->starts_with(' ') && at > 0 && !detail::is_word_byte(part[at - 1]));
        pattern += is_letter(found->front()) ? "[A-Za-z]+"
                   : is_padded               ? " *\\d+"
                   : found->starts_with(' ') ? " +\\d+"
                                             : "\\d+";
        done = at + found->size();
    }
    pattern += escaped(part.substr(done));
    return start == 0 && line.substr(part.size()).starts_with(' ') ? pattern + ' ' : pattern;
}

std::string options_text(const Hints& hints) {
    std::string text;
    for (const auto& [name, value] : hints) text += shell_option("--" + name, value);
    return text;
}

}  // namespace forkpoint::formats::text
