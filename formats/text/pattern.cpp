#include "formats/text/pattern.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "formats/base/error.hpp"

namespace forkpoint::formats::text {
namespace {

constexpr int longest_lead = 32;
constexpr int most_groups = 8;

RE2::Options options_for(std::string_view text) {
    RE2::Options options(RE2::Quiet);
    const bool is_ascii = std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
    if (is_ascii && text.find("\\p") == std::string_view::npos) options.set_encoding(RE2::Options::EncodingLatin1);
    return options;
}

std::string lead_of(std::string_view text) {
    // RE2 works it out for the start of a line, and a word's boundary is another matter elsewhere.
    if (text.starts_with("\\b")) text.remove_prefix(2);
    if (text.find("\\b") != std::string_view::npos || text.find("\\B") != std::string_view::npos) return {};
    std::string least;
    std::string most;
    if (!RE2(std::string(text), options_for(text)).PossibleMatchRange(&least, &most, longest_lead)) return {};
    return {least.begin(), std::ranges::mismatch(least, most).in1};
}

}  // namespace

Pattern::Pattern(const std::string& text, std::string_view option)
    : expression_(std::make_unique<const RE2>(text, options_for(text))) {
    if (!expression_->ok()) {
        throw Error(Code::invalid_argument, fmt::format("{} '{}' is no regular expression in RE2's syntax: {}", option,
                                                        text, expression_->error()));
    }
    lead_ = lead_of(text);
    is_anchored_ = text.starts_with('^') && text.find('|') == std::string::npos && text.find_first_of("*?{") != 1;
}

Pattern::Pattern(Pattern&& other) noexcept = default;
Pattern::~Pattern() = default;

const std::string& Pattern::text() const {
    return expression_->pattern();
}

bool Pattern::has_group() const {
    return expression_->NumberOfCapturingGroups() > 0;
}

template <class Piece>
bool Pattern::match(std::string_view line, std::size_t from, Piece* pieces, int count) const {
    const Piece whole(line.data(), line.size());
    const auto match_from = [&](std::size_t at, RE2::Anchor anchor) {
        return expression_->Match(whole, at, line.size(), anchor, pieces, count);
    };
    if (is_anchored_) return from == 0 && line.starts_with(lead_) && match_from(0, RE2::ANCHOR_START);
    if (lead_.empty()) return match_from(from, RE2::UNANCHORED);
    const std::size_t at = line.find(lead_, from);
    return at != std::string_view::npos && (match_from(at, RE2::ANCHOR_START) || match_from(at + 1, RE2::UNANCHORED));
}

std::optional<std::string_view> Pattern::find(std::string_view line, std::size_t from) const {
    re2::StringPiece found;
    if (from > line.size() || !match(line, from, &found, 1)) return {};
    return std::string_view(found.data(), found.size());
}

std::optional<std::string_view> Pattern::group_in(std::string_view line) const {
    re2::StringPiece groups[most_groups + 1];
    const int count = std::min(expression_->NumberOfCapturingGroups(), most_groups) + 1;
    if (!match(line, 0, groups, count)) return {};
    const auto* group =
        std::find_if(groups + 1, groups + count, [](const auto& each) { return each.data() != nullptr; });
    return group == groups + count ? std::nullopt : std::optional(std::string_view(group->data(), group->size()));
}

std::string_view Pattern::removed_from(std::string_view line, std::string& buffer) const {
    buffer.clear();
    std::size_t done = 0;
    for (std::size_t from = 0; const std::optional<std::string_view> found = find(line, from);) {
        const auto start = static_cast<std::size_t>(found->data() - line.data());
        if (start > done) buffer += line.substr(done, start - done);
        done = start + found->size();
        from = found->empty() ? done + 1 : done;
    }
    return buffer.empty() ? line.substr(done) : std::string_view(buffer += line.substr(done));
}

Pattern frame_pattern(const std::string& text) {
    Pattern pattern(text, "--frame-regex");
    if (pattern.has_group()) return pattern;
    throw Error(Code::invalid_argument,
                fmt::format(R"(--frame-regex '{}' needs a group around the number, as in 'frame (\d+)')", text));
}

}  // namespace forkpoint::formats::text
