#pragma once

#include "inspector/report/document.hpp"

namespace forkpoint::analysis::report {

/// As terminals take them: "1;31".
inline constexpr std::string_view bold_style = "1";
inline constexpr std::string_view faint_style = "2";
inline constexpr std::string_view bad_style = "1;31";
inline constexpr std::string_view good_style = "1;32";
inline constexpr std::string_view warning_style = "33";
inline constexpr std::string_view code_style = "36";

/// Text for a terminal. All that goes in is made printable.
class TextPage {
public:
    /// With `columns` of 0, no line is wrapped.
    TextPage(bool coloured, std::size_t columns) : coloured_(coloured), columns_(columns) {}

    std::ptrdiff_t lines() const;
    std::string take() { return std::move(out_); }

    /// Never wrapped, so that a command can be copied.
    void line(std::string_view text, std::string_view style = {});
    /// Wrapped between words, with the later lines as far in as `lead` is long.
    void prose(std::string_view lead, std::string_view text, std::string_view style = {});
    void heading(std::string_view title);
    void facts(const std::vector<Fact>& facts);
    void table(const Table& table);

private:
    using Lines = std::vector<std::vector<std::string>>;

    std::string styled(const std::string& text, std::string_view style) const;
    /// The first line is the header.
    void grid(const Lines& lines);
    void stack(const Lines& lines);
    void listing(const Table& table);

    bool coloured_;
    std::size_t columns_;
    std::string out_;
};

}  // namespace forkpoint::analysis::report
