#include "core/state/matcher.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <limits>

#include "core/state/path.hpp"
#include "core/state/scalar.hpp"

namespace forkpoint::detail {
namespace {

/// How many elements show a reordering.
constexpr std::size_t order_excerpt = 6;

template <class TokenOf>
Tokens tokens_from(const std::vector<std::vector<Child>>& children, TokenOf token_of) {
    Tokens tokens(children.size());
    for (std::size_t side = 0; side < children.size(); ++side) {
        tokens[side].reserve(children[side].size());
        for (const Child& child : children[side]) tokens[side].push_back(token_of(child));
    }
    return tokens;
}

}  // namespace

ChildMatcher::ChildMatcher(std::span<const Value> sides, std::string path, const DiffOptions& options, Layouts& layouts,
                           std::size_t window)
    : sides_(sides),
      path_(std::move(path)),
      options_(options),
      layouts_(layouts),
      window_(window),
      children_(sides.size()),
      held_back_(sides.size()) {
    cursors_.reserve(sides.size());
    for (const Value& side : sides) cursors_.emplace_back(side);
}

bool ChildMatcher::next() {
    const bool is_list = sides_[0].shape() == Shape::list;
    if (is_list && sides_[0].size() > window_) skip_equal_elements();
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        children_[side].assign(held_back_[side].begin(), held_back_[side].end());
        held_back_[side].clear();
    }
    fill(window_);
    if (std::ranges::all_of(children_, [](const auto& side) { return side.empty(); })) return false;
    match();
    if (partner_may_follow()) {
        fill(std::numeric_limits<std::size_t>::max());
        match();
    }
    if (by_content_) pair_lone_leftovers();
    if (!by_token_ && !std::ranges::all_of(cursors_, &ChildCursor::done)) hold_back_tail();
    return true;
}

void ChildMatcher::fill(std::size_t count) {
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        std::vector<Child>& children = children_[side];
        const bool is_list = sides_[side].shape() == Shape::list;
        if (!cursors_[side].done()) children.reserve(is_list ? std::min(count, sides_[side].size()) : 16);
        for (Child child; children.size() < count && cursors_[side].next(child);) children.push_back(child);
    }
}

void ChildMatcher::match() {
    key_.clear();
    order_matters_ = by_token_ = by_content_ = false;
    sides_[0].shape() == Shape::list ? match_elements() : match_members();
}

bool ChildMatcher::partner_may_follow() const {
    for (std::size_t side = 0; by_token_ && side < sides_.size(); ++side) {
        for (std::size_t row = 0; !cursors_[side].done() && row < rows_.size(); ++row) {
            if (!child(row, side)) return true;
        }
    }
    return false;
}

void ChildMatcher::skip_equal_elements() {
    const ByteView first = cursors_[0].rest();
    std::size_t equal_bytes = first.size();
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        if (cursors_[side].stride() == 0 || !held_back_[side].empty() || !layouts_.same(sides_[0], sides_[side]))
            return;
        if (side == 0) continue;
        const ByteView other = cursors_[side].rest();
        const auto end = std::mismatch(first.begin(), first.end(), other.begin(), other.end()).first;
        equal_bytes = std::min(equal_bytes, static_cast<std::size_t>(end - first.begin()));
    }
    for (ChildCursor& cursor : cursors_) cursor.skip(equal_bytes / cursor.stride());
}

void ChildMatcher::match_members() {
    const Tokens tokens = tokens_from(children_, [](const Child& child) {
        return child.key_type == Child::no_key ? hash_bytes(bytes_of(child.raw_name))
                                               : hash_bytes(bytes_of(child.name()));
    });
    const bool same_names =
        std::all_of(tokens.begin(), tokens.end(), [&](const auto& side) { return side == tokens[0]; });
    rows_ = same_names ? match_by_position(tokens) : match_by_token(tokens);
    by_token_ = true;
}

void ChildMatcher::match_elements() {
    const auto any_side = [&](auto test) { return std::any_of(sides_.begin(), sides_.end(), test); };
    const bool unordered = any_side([&](const Value& list) { return is_unordered(list, path_, options_); });
    const auto by_key = [&](const std::string& key) { return match_by_key(key); };
    if (std::any_of(options_.keys.begin(), options_.keys.end(), by_key) ||
        any_side([&](const Value& list) { return by_key(list.type().key); }) || by_key("id") || by_key("Id") ||
        by_key("ID")) {
        order_matters_ = !unordered;
        by_token_ = true;
        return;
    }
    const Tokens tokens = content_tokens();
    if (unordered) {
        rows_ = match_by_token(tokens);
        by_token_ = by_content_ = true;
    } else if (any_side([](const Value& list) { return list.type().kind == Kind::array; })) {
        rows_ = match_by_position(tokens);
    } else if (is_permutation_of_distinct(tokens)) {
        // With repeated values, as in a grid, the positions that changed say more than "reordered" would.
        rows_ = match_by_token(tokens);
        order_matters_ = true;
    } else {
        rows_ = match_in_sequence(tokens);
    }
}

bool ChildMatcher::match_by_key(const std::string& key) {
    if (key.empty()) return false;
    if (!options_.ignore.empty() && matches_exactly(options_.ignore, std::string(shown_path(path_)) + "[*]." + key)) {
        return false;
    }
    bool all_have_it = true;
    const Tokens tokens = tokens_from(children_, [&](const Child& child) -> std::uint64_t {
        const Value value = all_have_it ? child.value.member(key) : Value();
        all_have_it = static_cast<bool>(value);
        if (!value) return 0;
        return is_container(value) ? fingerprint(value, {}, {}, {}) : scalar_token(value);
    });
    if (!all_have_it) return false;
    key_ = key;
    rows_ = match_by_token(tokens);
    return true;
}

Tokens ChildMatcher::content_tokens() {
    const bool same_layout =
        std::all_of(sides_.begin(), sides_.end(), [&](const Value& side) { return layouts_.same(sides_[0], side); });
    if (same_layout && options_.ignore.empty() && options_.unordered.empty()) {
        return tokens_from(children_,
                           [](const Child& child) { return hash_bytes(child.value.bytes(), child.value.wrapping()); });
    }
    std::vector<Value> models;
    for (const auto& children : children_) {
        if (!same_layout && !children.empty()) models.push_back(children.front().value);
    }
    const std::string path = std::string(shown_path(path_)) + "[*]";
    return tokens_from(children_, [&](const Child& child) { return fingerprint(child.value, path, options_, models); });
}

/// If all elements but one container on each side have their equals, that one has changed, and its fields say how.
void ChildMatcher::pair_lone_leftovers() {
    std::vector<std::uint32_t> leftovers(sides_.size(), Rows::none);
    Rows paired(sides_.size());
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        if (rows_.complete(row)) {
            paired.add(rows_, row);
            continue;
        }
        for (std::size_t side = 0; side < sides_.size(); ++side) {
            const Child* element = child(row, side);
            if (!element) continue;
            if (leftovers[side] != Rows::none || !is_container(element->value)) return;
            leftovers[side] = rows_[row][side];
        }
    }
    if (std::find(leftovers.begin(), leftovers.end(), Rows::none) != leftovers.end()) return;
    std::copy(leftovers.begin(), leftovers.end(), paired.add({}).begin());
    rows_ = std::move(paired);
}

/// Children after the last full match may find their partners in the next window.
void ChildMatcher::hold_back_tail() {
    std::vector<std::uint32_t> settled(sides_.size());
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        if (!rows_.complete(row)) continue;
        for (std::size_t side = 0; side < sides_.size(); ++side)
            settled[side] = std::max(settled[side], rows_[row][side] + 1);
    }
    if (settled[0] == 0) return;
    Rows kept(sides_.size());
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        const auto cells = rows_[row];
        if (!std::equal(cells.begin(), cells.end(), settled.begin(), std::greater_equal<>())) {
            kept.add(rows_, row);
            continue;
        }
        for (std::size_t side = 0; side < sides_.size(); ++side) {
            if (const Child* waiting = child(row, side)) held_back_[side].push_back(*waiting);
        }
    }
    rows_ = std::move(kept);
}

std::string ChildMatcher::label(std::size_t row) const {
    const Child& first = *child(row, rows_.first_side(row));
    if (sides_[0].shape() == Shape::object) {
        // Not every recording has labels, and a path must not depend on which file was named first.
        for (std::size_t side = 0; side < sides_.size(); ++side) {
            if (const Child* member = child(row, side); member && member->label) return member_label(*member);
        }
        return member_label(first);
    }
    if (key_.empty()) return index_label(first.index);
    return key_label(key_, first.value.member(key_), rows_.rank(row).occurrence);
}

std::string ChildMatcher::identity(const Child& element) const {
    return key_.empty() ? element.value.text() : key_ + '=' + element.value.member(key_).text();
}

std::optional<std::vector<std::string>> ChildMatcher::reordering() const {
    if (!order_matters_) return std::nullopt;
    // Where one side has more of a key than another, occurrences shift without anything having moved.
    std::vector<std::size_t> common;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        if (rows_.rank(row).even) common.push_back(row);
    }
    std::vector<std::vector<std::size_t>> orders(sides_.size(), common);
    std::size_t first = common.size();
    for (std::size_t side = 1; side < sides_.size(); ++side) {
        auto& order = orders[side];
        const auto earlier = [&](std::size_t a, std::size_t b) { return rows_[a][side] < rows_[b][side]; };
        if (std::is_sorted(order.begin(), order.end(), earlier)) continue;
        std::sort(order.begin(), order.end(), earlier);
        const auto differing = std::mismatch(order.begin(), order.end(), common.begin()).first;
        first = std::min(first, static_cast<std::size_t>(differing - order.begin()));
    }
    if (first == common.size()) return std::nullopt;
    const std::size_t begin = first > 0 ? first - 1 : 0;
    const std::size_t end = std::min(common.size(), begin + order_excerpt);
    std::vector<std::string> excerpts;
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        std::string text = begin > 0 ? "[..., " : "[";
        for (std::size_t i = begin; i < end; ++i)
            text += (i > begin ? ", " : "") + identity(*child(orders[side][i], side));
        excerpts.push_back(text + (end < common.size() ? ", ...]" : "]"));
    }
    return excerpts;
}

}  // namespace forkpoint::detail
