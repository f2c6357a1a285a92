#include "core/state/outline.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "core/state/path.hpp"
#include "core/state/words.hpp"

namespace forkpoint::detail {
namespace {

/// Bounds the depth of the tree.
constexpr int deepest_column = 100;
constexpr std::size_t longest_heading = 72;

/// 1 for a line of nothing but opening brackets, -1 for one of closing ones, and otherwise 0.
int bracket_of(std::string_view line) {
    line = own_line(line);
    if (line.find_first_not_of("{[( ") == std::string_view::npos) return 1;
    return line.find_first_not_of("}]),; ") == std::string_view::npos ? -1 : 0;
}

std::string name_of_block(std::string_view block, bool is_literal) {
    std::string_view line = own_line(block);
    if (!is_literal) return line_name(line);
    line.remove_prefix(std::min(line.find_first_not_of("-*#= "), line.size()));
    std::size_t end = 0;
    while (end < line.size() && (end == 0 || end + token_at(line, end).size() <= longest_heading))
        end += token_at(line, end).size();
    line = line.substr(0, end);
    line = line.substr(0, line.find_last_not_of(" \t:={[(-#*") + 1);
    return line.empty() ? "line" : std::string(line);
}

}  // namespace

const SchemaPtr& lines_schema() {
    static const SchemaPtr schema =
        std::make_shared<const Schema>(std::vector{Type{.kind = Kind::text, .lines = true}}, 0);
    return schema;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

std::string_view own_line(std::string_view block) {
    const std::string_view line = block.substr(0, block.find('\n'));
    return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

int depth_of(std::string_view line) {
    int column = 0;
    std::size_t at = 0;
    for (; at < line.size() && (line[at] == ' ' || line[at] == '\t') && column < deepest_column; ++at)
        column = line[at] == ' ' ? column + 1 : column / 4 * 4 + 4;
    // "[section]" heads the lines after it, and "- item" lies below a line that begins in its own column.
    if (line.size() > 2 && line[0] == '[' && line.find(']') == line.size() - 1) return -1;
    return 2 * column + (line.substr(at).starts_with("- ") ? 1 : 0);
}

std::string_view take_block(std::string_view& text) {
    const std::string_view whole = text;
    const std::string_view first = take_line(text);
    const int depth = depth_of(first);
    const bool is_bracket = bracket_of(first) != 0;
    for (bool has_more = false; !is_bracket && !text.empty(); has_more = true) {
        std::string_view rest = text;
        const std::string_view line = take_line(rest);
        if (depth_of(line) <= depth && bracket_of(line) != (has_more ? -1 : 1)) break;
        text = rest;
    }
    return whole.substr(0, whole.size() - text.size());
}

std::string block_label(std::string_view block, bool is_literal, std::uint32_t occurrence) {
    return name_label(name_of_block(block, is_literal), occurrence);
}

Blocks::Blocks(const Value& parent) {
    for (std::string_view rest = parent.lines_below(); !rest.empty();) {
        const std::string_view block = take_block(rest);
        entries_.push_back({block, 0, block.find('\n') < block.size() - 1});
    }
    // The line that begins a frame holds the frame's number, and must be the same step of a path in each frame.
    if (!parent.is_block() && !entries_.empty() && entries_[0].is_literal && !entries_[0].text.starts_with("- ")) {
        const std::string name = name_of_block(entries_[0].text, false);
        entries_[0].is_literal = std::any_of(entries_.begin() + 1, entries_.end(), [&](const Entry& other) {
            return other.is_literal && name_of_block(other.text, false) == name;
        });
    }
    std::vector<std::pair<std::uint64_t, std::uint32_t>> names(entries_.size());
    for (std::uint32_t i = 0; i < names.size(); ++i)
        names[i] = {hash_bytes(bytes_of(name_of_block(entries_[i].text, entries_[i].is_literal))), i};
    std::ranges::sort(names);
    for (std::size_t i = 1; i < names.size(); ++i) {
        if (names[i].first != names[i - 1].first) continue;
        entries_[names[i].second].occurrence = entries_[names[i - 1].second].occurrence + 1;
    }
}

std::string Blocks::label(std::size_t index) const {
    return block_label(text(index), is_literal(index), occurrence(index));
}

Value Blocks::find(std::string_view wanted) const {
    std::vector<std::size_t> alike;
    for (std::size_t index = 0; index < size(); ++index) {
        const std::string own = label(index);
        if (own == wanted) return Value::of_block(text(index));
        if (is_literal(index) && through_number(own, 1) == through_number(wanted, 1) &&
            line_name(own) == line_name(wanted))
            alike.push_back(index);
    }
    return alike.size() == 1 ? Value::of_block(text(alike[0])) : Value();
}

}  // namespace forkpoint::detail
