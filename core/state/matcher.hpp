#pragma once

#include "core/state/children.hpp"
#include "core/state/rows.hpp"
#include "core/state/sameness.hpp"

namespace forkpoint::detail {

/// Finds which children of some containers, all lists or all objects, belong together. Very large containers are
/// taken a window at a time, which bounds the memory, until a child's partner may lie anywhere in the rest.
class ChildMatcher {
public:
    /// `sides` are present. `window` is how many children of each side are held at once.
    ChildMatcher(std::span<const Value> sides, std::string path, const DiffOptions& options, Layouts& layouts,
                 std::size_t window);

    /// Matches the next window. False at the end.
    bool next();

    std::size_t rows() const { return rows_.size(); }
    /// Null where the side has no such child.
    const Child* child(std::size_t row, std::size_t side) const {
        const std::uint32_t position = rows_[row][side];
        return position == Rows::none ? nullptr : &children_[side][position];
    }
    std::string label(std::size_t row) const;
    /// If the sides hold their common elements in different orders: each side's order, around the first difference.
    std::optional<std::vector<std::string>> reordering() const;

private:
    void skip_equal_elements();
    /// Reads on until each side holds `count` children, or has no more.
    void fill(std::size_t count);
    void match();
    /// Whether a child that is matched by name, key or content lacks a partner on a side that is not read to its end.
    bool partner_may_follow() const;
    void match_members();
    void match_elements();
    bool match_by_key(const std::string& key);
    Tokens content_tokens();
    void pair_lone_leftovers();
    void hold_back_tail();
    std::string identity(const Child& element) const;

    std::span<const Value> sides_;
    std::string path_;
    const DiffOptions& options_;
    Layouts& layouts_;
    std::size_t window_;
    std::vector<ChildCursor> cursors_;
    std::vector<std::vector<Child>> children_;
    std::vector<std::vector<Child>> held_back_;
    Rows rows_;
    std::string key_;
    bool order_matters_ = false;
    /// Whether partners are found wherever they stand.
    bool by_token_ = false;
    bool by_content_ = false;
};

}  // namespace forkpoint::detail
