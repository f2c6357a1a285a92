#pragma once

#include <forkpoint/detail/schema.hpp>

namespace forkpoint::detail {

/// What a value looks like once optionals, variants and JSON tags are resolved. A map is an object; a variant is
/// an object with one member, named for the alternative; an empty optional is null. A line of a log is an object if
/// it has lines below it, and otherwise text.
enum class Shape : std::uint8_t { absent, null, boolean, integer, real, fixed, text, bytes, list, object };

struct Member;

/// A view of one encoded value. It owns nothing: the schema and the bytes must outlive it. Decoding is lazy, so a
/// view of a large state costs no memory.
class Value {
public:
    /// An absent value.
    Value() = default;

    /// Checks that `bytes` are exactly one value under `schema`, within max_depth and max_state_bytes, and that it
    /// does not claim millions of parts that take no bytes. Every view derived from the result is then safe.
    static Result<Value> open(const Schema& schema, ByteView bytes);

    Shape shape() const;
    explicit operator bool() const { return schema_ != nullptr; }
    /// The value's own encoding.
    ByteView bytes() const { return bytes_; }

    /// For booleans, integers, floats and fixed point (scaled).
    std::optional<double> number() const;
    /// For the same shapes: the raw bits, zero-extended, and how many bytes they fill.
    std::uint64_t bits() const;
    std::size_t width() const;
    /// For text and bytes: the content.
    ByteView content() const;

    /// The number of elements, members or bytes.
    std::size_t size() const;
    /// The members of an object, or the elements of a list with empty names.
    std::vector<Member> members() const;
    /// A member of an object, or absent.
    Value member(std::string_view name) const;

    /// One line for people: a number exactly, text quoted, containers abridged, a line of a log as it is. Not yet safe
    /// for a terminal.
    std::string text() const;
    /// Plain JSON: fixed point as its raw integer, NaN and the infinities as strings, bytes as a hex string.
    std::string json() const;

    /// Where the value's type is described. Not for an absent value.
    const Schema& schema() const { return *schema_; }
    TypeId type_id() const { return type_; }
    const Type& type() const { return schema_->type(type_); }
    /// For integers and fixed point: the raw integer, sign-extended, and whether it is below zero.
    std::uint64_t extended_bits() const;
    bool negative() const;
    /// How many filled optionals enclose the value. This alone tells an empty optional from one inside another.
    std::uint32_t wrapping() const { return wrapping_; }
    /// One byte of a bytes value, as an integer; absent past the end.
    Value byte_at(std::size_t offset) const;

    /// A line of a log together with the lines below it.
    static Value of_block(std::string_view block);
    /// Whether this is such a block; and whether it is that or all the lines of a state.
    bool is_block() const;
    bool is_lines() const { return schema_ != nullptr && type().lines; }
    /// For either: all its text, and the part of it that its children are in.
    std::string_view lines() const;
    std::string_view lines_below() const;

private:
    friend class ChildCursor;
    friend struct Child;
    Value(const Schema& schema, TypeId type, ByteView bytes);

    const Schema* schema_ = nullptr;
    TypeId type_ = 0;
    std::uint32_t wrapping_ = 0;
    ByteView bytes_;
};

struct Member {
    std::string name;
    Value value;
};

/// Value::text() of the bytes; hex if there is no schema or they do not fit it.
std::string describe(const SchemaPtr& schema, ByteView bytes);

/// Two lower-case digits a byte.
std::string hex_text(ByteView bytes);
/// In double quotes, with quotes, backslashes and C0 controls escaped. Other bytes stay as they are.
std::string quoted_text(std::string_view text);

}  // namespace forkpoint::detail
