#pragma once

// Lines of a log as a tree. A block is a line together with the lines below it, which are those that follow it with
// more indentation.

#include "core/state/value.hpp"

namespace forkpoint::detail {

/// The schema of a state that is lines of a log.
const SchemaPtr& lines_schema();
inline bool is_of_lines(const SchemaPtr& schema) {
    return schema && schema->type(schema->root()).lines;
}

/// Each removes what it returns from the text, which is not empty. A line comes without its line feed.
std::string_view take_line(std::string_view& text);
std::string_view take_block(std::string_view& text);

/// The first line, without its indentation.
std::string_view own_line(std::string_view block);
/// How deep a line lies. Only the order of these numbers means anything.
int depth_of(std::string_view line);

/// The blocks right below a block or a state, with the steps of a path that lead to them. A heading goes by its text,
/// which tells one entity from the next. Any other line goes by its name, which stays when its values change.
class Blocks {
public:
    explicit Blocks(const Value& parent);

    std::size_t size() const { return entries_.size(); }
    std::string_view text(std::size_t index) const { return entries_[index].text; }
    /// How many blocks before it go by the same name.
    std::uint32_t occurrence(std::size_t index) const { return entries_[index].occurrence; }
    /// Whether it goes by its text.
    bool is_literal(std::size_t index) const { return entries_[index].is_literal; }
    std::string label(std::size_t index) const;

    /// Absent if there is none. A heading is also found if only its later numbers have changed, such as a checksum.
    Value find(std::string_view label) const;

private:
    struct Entry {
        std::string_view text;
        std::uint32_t occurrence = 0;
        bool is_literal = false;
    };
    std::vector<Entry> entries_;
};

/// The label of a block, from what Blocks says of it.
std::string block_label(std::string_view block, bool is_literal, std::uint32_t occurrence);

}  // namespace forkpoint::detail
