#pragma once

#include "core/state/value.hpp"

namespace forkpoint::detail {

/// An element of a list or a member of an object.
struct Child {
    static constexpr TypeId no_key = 0xFFFFFFFF;

    Value value;
    /// The member's name; under a `key_type`, the encoding of its key.
    std::string_view raw_name;
    std::uint32_t index = 0;
    /// Set in a map whose keys are not text.
    TypeId key_type = no_key;
    /// Whether the schema names this member. If not, its presence is data.
    bool declared = false;
    /// For a variant's alternative: what to show in place of its name, or null.
    const std::string* label = nullptr;

    /// Absent unless there is a `key_type`.
    Value key() const;
    std::string name() const;
};

/// Goes through the children of a list or an object in constant memory. Any other value has none.
class ChildCursor {
public:
    explicit ChildCursor(const Value& parent);

    /// False at the end.
    bool next(Child& child);
    bool done() const { return !lifted_ && position_ == count_; }

    /// For a list whose elements all have one size: that size. Otherwise 0.
    std::size_t stride() const { return stride_; }
    /// The encoding of the children still to come.
    ByteView rest() const { return rest_; }
    /// Passes over elements of a list that has a stride.
    void skip(std::size_t elements);

private:
    ByteView take(TypeId type, bool last);
    std::string_view take_name();
    bool next_field(Child& child);
    bool next_block(Child& child);

    Value parent_;
    ByteView rest_;
    std::size_t count_ = 0;
    std::size_t position_ = 0;
    std::size_t stride_ = 0;
    std::unique_ptr<ChildCursor> lifted_;
};

/// What a value without members is called at the root of a state.
inline constexpr std::string_view root_name = "state";

}  // namespace forkpoint::detail
