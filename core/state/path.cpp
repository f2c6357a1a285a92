#include "core/state/path.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/state/diff.hpp"
#include "core/state/outline.hpp"

namespace forkpoint::detail {
namespace {

bool is_plain_name(std::string_view name) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    return !name.empty() && !is_digit(name.front()) && std::all_of(name.begin(), name.end(), [&](char c) {
        return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
    });
}

/// Where the bracket that is open at the start of `text` closes, or the end.
std::size_t closing_bracket(std::string_view text) {
    bool quoted = false;
    std::size_t depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (quoted && text[i] == '\\') {
            ++i;
        } else if (text[i] == '"') {
            quoted = !quoted;
        } else if (!quoted && text[i] == '[') {
            ++depth;
        } else if (!quoted && text[i] == ']' && depth-- == 0) {
            return i;
        }
    }
    return text.size();
}

/// Removes the first step from a path that is not empty, and returns it as a label.
std::string_view take_label(std::string_view& path) {
    if (path.front() == '.') path.remove_prefix(1);
    const std::size_t end = path.starts_with('[') ? closing_bracket(path.substr(1)) + 2 : path.find_first_of(".[");
    const std::string_view label = path.substr(0, end);
    path.remove_prefix(label.size());
    return label;
}

bool glob_matches(std::string_view pattern, std::string_view path, bool or_below) {
    const std::size_t star = pattern.find('*');
    const std::string_view literal = pattern.substr(0, star);
    if (!path.starts_with(literal)) {
        // Whether a member is written .name or ["name"] depends on the name, so .* and [*] take both.
        const std::size_t stem = literal.size() - 1;
        if (star == std::string_view::npos || path.size() <= stem || !path.starts_with(literal.substr(0, stem)))
            return false;
        if (literal[stem] == '.' && path.substr(stem).starts_with("[\"")) {
            return glob_matches(pattern.substr(star), path.substr(stem), or_below);
        }
        if (!pattern.substr(stem).starts_with("[*]") || path[stem] != '.') return false;
        path.remove_prefix(stem);
        take_label(path);
        return glob_matches(pattern.substr(stem + 3), path, or_below);
    }
    path.remove_prefix(literal.size());
    if (star == std::string_view::npos) return path.empty() || (or_below && (path[0] == '.' || path[0] == '['));
    pattern.remove_prefix(std::min(pattern.find_first_not_of('*', star), pattern.size()));
    if (pattern.starts_with(']')) {
        // The star may have begun inside a quoted name, as in tags["odd*].
        const std::size_t close = closing_bracket(path);
        return glob_matches(pattern, path.substr(close < path.size() ? close : std::min(path.find(']'), close)),
                            or_below);
    }
    for (std::size_t skipped = 0; skipped <= path.size(); ++skipped) {
        if (glob_matches(pattern, path.substr(skipped), or_below)) return true;
    }
    return false;
}

std::optional<std::size_t> whole_number(std::string_view text) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Value element_at(const Value& list, std::size_t index) {
    if (index >= list.size()) return {};
    ChildCursor cursor(list);
    if (cursor.stride() > 0) cursor.skip(index);
    Child child;
    while (cursor.next(child) && child.index < index) {
    }
    return child.value;
}

/// `subscript` is `id=17` or `id=17#2`.
Value element_by_key(const Value& list, std::string_view subscript) {
    const std::size_t equals = subscript.find('=');
    if (equals == std::string_view::npos) return {};
    std::string_view wanted = subscript.substr(equals + 1);
    std::size_t occurrence = 1;
    if (const std::size_t mark = wanted.rfind('#'); mark != std::string_view::npos) {
        if (const auto number = whole_number(wanted.substr(mark + 1))) {
            occurrence = *number;
            wanted = wanted.substr(0, mark);
        }
    }
    Child child;
    for (ChildCursor cursor(list); cursor.next(child);) {
        const Value key = child.value.member(subscript.substr(0, equals));
        if (key && key.json() == wanted && --occurrence == 0) return child.value;
    }
    return {};
}

Value child_by_label(const Value& parent, std::string_view label) {
    if (parent.is_lines()) return Blocks(parent).find(label);
    if (!label.starts_with('[')) return parent.member(label);
    if (!label.ends_with(']')) return {};
    const std::string_view subscript = label.substr(1, label.size() - 2);
    if (parent.shape() == Shape::object) {
        Child child;
        for (ChildCursor cursor(parent); cursor.next(child);) {
            const std::string name = child.name();
            if (name == subscript || quoted_text(name) == subscript) return child.value;
        }
        return {};
    }
    const auto index = whole_number(subscript);
    if (parent.shape() == Shape::bytes && index) return parent.byte_at(*index);
    if (parent.shape() != Shape::list) return {};
    return index ? element_at(parent, *index) : element_by_key(parent, subscript);
}

}  // namespace

std::string member_label(const Child& member) {
    if (member.label && is_plain_name(*member.label)) return *member.label;
    const std::string name = member.name();
    return member.key().shape() == Shape::integer ? '[' + name + ']' : name_label(name);
}

std::string name_label(std::string_view name, std::size_t occurrence) {
    const std::string suffix = occurrence == 0 ? "" : fmt::format("#{}", occurrence + 1);
    return is_plain_name(name) ? std::string(name) + suffix : '[' + quoted_text(name) + suffix + ']';
}

std::string index_label(std::size_t index) {
    return fmt::format("[{}]", index);
}

std::string key_label(std::string_view key, const Value& value, std::size_t occurrence) {
    if (occurrence == 0) return fmt::format("[{}={}]", key, value.json());
    return fmt::format("[{}={}#{}]", key, value.json(), occurrence + 1);
}

void append_label(std::string& path, std::string_view label, Shape container) {
    if (path.empty() && container != Shape::object) path = root_name;
    if (!path.empty() && !label.starts_with('[')) path += '.';
    path += label;
}

std::vector<std::string_view> paths_above(std::string_view path) {
    std::vector<std::string_view> paths;
    for (std::string_view rest = path; !rest.empty(); take_label(rest)) {
        if (rest.size() < path.size()) paths.push_back(path.substr(0, path.size() - rest.size()));
    }
    return paths;
}

bool matches_exactly(std::span<const std::string> patterns, std::string_view path) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const std::string& pattern) { return glob_matches(pattern, path, false); });
}

bool matches_any(std::span<const std::string> patterns, std::string_view path) {
    return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
        return !pattern.empty() && glob_matches(pattern, path, true);
    });
}

std::string general_path(std::string_view path) {
    std::string general;
    while (!path.empty()) {
        const std::string_view label = take_label(path);
        append_label(general, label.starts_with('[') && !label.starts_with("[\"") ? "[*]" : label, Shape::object);
    }
    return general;
}

Value find_path(const Value& root, std::string_view path, const DiffOptions& /*options*/) {
    if (path == root_name && !child_by_label(root, root_name)) return root;
    if (root.shape() != Shape::object && path.starts_with(root_name)) path.remove_prefix(root_name.size());
    Value value = root;
    while (value && !path.empty()) value = child_by_label(value, take_label(path));
    return value;
}

}  // namespace forkpoint::detail
