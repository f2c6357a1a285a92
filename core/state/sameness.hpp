#pragma once

// Cheap ways to tell that two values are equal.

#include <map>
#include <tuple>

#include "core/state/diff.hpp"

namespace forkpoint::detail {

/// Knows which types, of one schema or of several, are encoded and named alike. The schemas must outlive it.
class Layouts {
public:
    bool same(const Value& a, const Value& b);
    /// True only if the values are equal. Values that are encoded differently may be equal too.
    bool same_encoding(const Value& a, const Value& b);

private:
    using Pair = std::tuple<const Schema*, TypeId, const Schema*, TypeId>;
    std::map<Pair, bool> known_;
    Pair last_{};
    bool last_same_ = false;
};

/// A hash that is equal for values in which the diff would find no difference. `others` are like values from the other
/// sides; members that their schemas lack are left out.
std::uint64_t fingerprint(const Value& value, const std::string& path, const DiffOptions& options,
                          std::span<const Value> others);

/// Whether the order of a list means nothing, by its schema or by the options.
bool is_unordered(const Value& list, std::string_view path, const DiffOptions& options);

/// Whether an object's members are all named by its schema.
bool has_declared_members(const Value& object);

}  // namespace forkpoint::detail
