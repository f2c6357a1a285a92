#pragma once

#include <memory>
#include <optional>
#include <string>

namespace re2 {
class RE2;
}

namespace forkpoint::formats::text {

/// A regular expression in RE2's syntax. One in ASCII goes by bytes, so that it fits lines in any code page. Threads
/// that share one slow each other down.
class Pattern {
public:
    /// Throws Error, which names the option, if the text is no expression.
    Pattern(const std::string& text, std::string_view option);
    Pattern(Pattern&& other) noexcept;
    ~Pattern();

    const std::string& text() const;
    bool has_group() const;

    /// The first match that begins at `from` or later.
    std::optional<std::string_view> find(std::string_view line, std::size_t from = 0) const;
    /// The first group of the first match; of alternatives, the one that took part.
    std::optional<std::string_view> group_in(std::string_view line) const;
    /// The line without any match. The result may lie in `buffer`.
    std::string_view removed_from(std::string_view line, std::string& buffer) const;

private:
    template <class Piece>
    bool match(std::string_view line, std::size_t from, Piece* pieces, int count) const;

    std::unique_ptr<const re2::RE2> expression_;
    /// What each match begins with. Looking for that first is several times as fast.
    std::string lead_;
    bool is_anchored_ = false;
};

/// That of --frame-regex. Throws Error also if it has no group.
Pattern frame_pattern(const std::string& text);

}  // namespace forkpoint::formats::text
