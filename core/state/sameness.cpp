#include "core/state/sameness.hpp"

#include <algorithm>
#include <array>
#include <forkpoint/detail/hash.hpp>
#include <set>

#include "core/state/path.hpp"
#include "core/state/scalar.hpp"

namespace forkpoint::detail {
namespace {

bool alike_on_the_surface(const Type& a, const Type& b) {
    return a.kind == b.kind && a.width == b.width && a.fraction_bits == b.fraction_bits && a.count == b.count &&
           std::equal(a.fields.begin(), a.fields.end(), b.fields.begin(), b.fields.end(),
                      [](const Field& x, const Field& y) { return x.name == y.name; });
}

/// Types may be recursive, so each pair is visited once.
bool alike_throughout(const Schema& left, TypeId left_root, const Schema& right, TypeId right_root) {
    std::set<std::pair<TypeId, TypeId>> seen;
    std::vector<std::pair<TypeId, TypeId>> open{{left_root, right_root}};
    while (!open.empty()) {
        const auto ids = open.back();
        open.pop_back();
        if (!seen.insert(ids).second) continue;
        const Type& a = left.type(ids.first);
        const Type& b = right.type(ids.second);
        if (!alike_on_the_surface(a, b)) return false;
        if (a.kind == Kind::map) open.emplace_back(a.map_key, b.map_key);
        if (a.kind == Kind::array || a.kind == Kind::list || a.kind == Kind::map || a.kind == Kind::optional) {
            open.emplace_back(a.element, b.element);
        }
        for (std::size_t i = 0; i < a.fields.size(); ++i) open.emplace_back(a.fields[i].type, b.fields[i].type);
    }
    return true;
}

std::uint64_t mix_tokens(std::uint64_t a, std::uint64_t b) {
    return hash_bytes(std::as_bytes(std::span(&a, 1)), b);
}

bool declares_members(const Schema& schema, TypeId id, int depth) {
    const Type& type = schema.type(id);
    return type.kind == Kind::record && depth < max_depth &&
           std::all_of(type.fields.begin(), type.fields.end(), [&](const Field& field) {
               return !field.name.empty() ||
                      (&field == &type.fields.front() && declares_members(schema, field.type, depth + 1));
           });
}

/// The counterparts of a child in `others`. Absent if a schema rules the child out.
std::optional<std::vector<Value>> counterparts(const Child& child, bool is_member, std::span<const Value> others) {
    std::vector<Value> found;
    for (const Value& other : others) {
        Child first;
        if (!is_member) {
            if (ChildCursor(other).next(first)) found.push_back(first.value);
        } else if (const Value member = other.member(child.name())) {
            found.push_back(member);
        } else if (other.shape() == Shape::object && (child.declared || has_declared_members(other))) {
            return std::nullopt;
        }
    }
    return found;
}

}  // namespace

bool Layouts::same(const Value& a, const Value& b) {
    if (&a.schema() == &b.schema() && a.type_id() == b.type_id()) return true;
    const Pair pair{&a.schema(), a.type_id(), &b.schema(), b.type_id()};
    if (pair != last_) {
        const auto [entry, added] = known_.try_emplace(pair);
        if (added) entry->second = alike_throughout(a.schema(), a.type_id(), b.schema(), b.type_id());
        last_ = pair;
        last_same_ = entry->second;
    }
    return last_same_;
}

bool Layouts::same_encoding(const Value& a, const Value& b) {
    return a.wrapping() == b.wrapping() && text_of(a.bytes()) == text_of(b.bytes()) && same(a, b);
}

bool is_unordered(const Value& list, std::string_view path, const DiffOptions& options) {
    return list.type().unordered || matches_exactly(options.unordered, shown_path(path));
}

bool has_declared_members(const Value& object) {
    return declares_members(object.schema(), object.type_id(), 0);
}

std::uint64_t fingerprint(const Value& value, const std::string& path, const DiffOptions& options,
                          std::span<const Value> others) {
    if (!is_container(value)) return mix_tokens(scalar_token(value), 0);
    const bool object = value.shape() == Shape::object;
    const bool ordered = !object && !is_unordered(value, path, options);
    std::uint64_t sum = object ? 1 : 2;
    Child child;
    for (ChildCursor cursor(value); cursor.next(child);) {
        std::string below = path;
        append_label(below, object ? member_label(child) : "[*]", value.shape());
        const auto models = counterparts(child, object, others);
        if (!models || matches_exactly(options.ignore, below)) continue;
        const std::uint64_t place = object ? hash_bytes(bytes_of(child.name())) : ordered ? child.index : 0;
        sum += mix_tokens(fingerprint(child.value, below, options, *models), place);
    }
    return sum;
}

}  // namespace forkpoint::detail
