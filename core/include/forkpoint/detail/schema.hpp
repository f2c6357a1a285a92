#pragma once

#include <forkpoint/status.hpp>
#include <forkpoint/types.hpp>
#include <memory>

namespace forkpoint::detail {

/// The largest encoded state, and the deepest nesting of a schema or a value, that anything here accepts.
inline constexpr std::size_t max_state_bytes = std::size_t{128} << 20;
inline constexpr int max_depth = 256;

/// How a value is encoded. Everything is little-endian with no padding; a count is 32 bits.
enum class Kind : std::uint8_t {
    boolean,       ///< One byte, 0 or 1.
    signed_int,    ///< `width` bytes. Enums are their underlying integer.
    unsigned_int,  ///< `width` bytes.
    real,          ///< The IEEE 754 bits, `width` 4 or 8.
    fixed,         ///< A signed integer of `width` bytes with `fraction_bits`.
    text,          ///< A count, then that many bytes.
    bytes,         ///< A count, then that many bytes.
    array,         ///< `count` elements.
    list,          ///< A count, then the elements. A set is an `unordered` list.
    map,           ///< A count, then `map_key` and `element` in turn.
    optional,      ///< A byte, 0 or 1; after 1, the element.
    variant,       ///< A 32-bit index into `fields`, then that alternative.
    record,        ///< The `fields` in order.
    json,          ///< A JsonTag, then what it calls for.
};

/// Whole numbers that fit 64 bits are integers however they were written, except for -0.0.
enum class JsonTag : std::uint8_t {
    null,
    no,
    yes,
    integer,      ///< 8 bytes, signed.
    big_integer,  ///< 8 bytes, unsigned; only above the signed range.
    real,         ///< 8 bytes.
    text,         ///< A count, then that many bytes.
    array,        ///< A count, then the values.
    object,       ///< A count, then name (a count and bytes) and value in turn, sorted by the names' bytes.
};

using TypeId = std::uint32_t;

struct Field {
    /// In a record, an empty name lifts the members of the value into the record: this is how a game's fields
    /// come to stand at the root beside "$session". A value that has no members is shown as "state".
    std::string name;
    TypeId type = 0;
    /// What a variant's alternative is shown as, if not its name. Compilers may spell it differently, so it is no part
    /// of the schema's id, and values are never matched by it.
    std::string label{};
};

/// Why a member of a record is in no encoding.
enum class Hiding : std::uint8_t {
    skipped,        ///< A load leaves it alone.
    local_pointer,  ///< A load puts it back, but not what it may point to.
    local_value,    ///< A load puts it back. A state from another peer lacks it.
};

struct HiddenMember {
    std::string name;
    Hiding hiding = Hiding::skipped;
};

struct Type {
    Kind kind = Kind::record;
    std::uint32_t width = 0;
    std::uint32_t fraction_bits = 0;
    std::uint32_t count = 0;
    TypeId element = 0;
    TypeId map_key = 0;
    std::string key;         ///< For an array or list: the member that elements are matched by, if not "id".
    bool unordered = false;  ///< For an array or list: order means nothing.
    std::vector<Field> fields;
    /// No part of the schema's text or id, so only the game's own process knows them.
    std::vector<HiddenMember> hidden{};
    /// For an integer: what its values are shown as. Like labels, they are no part of the schema's id.
    std::vector<Enumerator> enumerators{};
    /// For text: it is lines of a log, each with its line feed, which the tools see as a tree.
    bool lines = false;
};

class Schema;
using SchemaPtr = std::shared_ptr<const Schema>;

/// The shape of an encoded value. Types refer to each other by index and may be recursive. Immutable.
class Schema {
public:
    /// The types must be well formed; use parse() on anything from outside.
    Schema(std::vector<Type> types, TypeId root);

    /// Reads what text() wrote, and refuses anything malformed, too deep or too large.
    static Result<SchemaPtr> parse(std::string_view text);

    /// Canonical JSON: it depends on the shape alone, not on how the types were numbered.
    const std::string& text() const { return text_; }
    /// The hash of text() without its labels. State hashes are comparable only under equal ids.
    std::uint64_t id() const { return id_; }
    /// The hash of text(), for a table of schemas that must keep their labels apart.
    std::uint64_t text_hash() const { return text_hash_; }

    TypeId root() const { return root_; }
    const Type& type(TypeId id) const { return types_[id]; }
    std::size_t type_count() const { return types_.size(); }
    /// The encoded size of a type whose values all have the same size.
    std::optional<std::size_t> fixed_size(TypeId id) const { return fixed_sizes_[id]; }

private:
    std::vector<Type> types_;
    TypeId root_;
    std::vector<std::optional<std::size_t>> fixed_sizes_;
    std::string text_;
    std::uint64_t id_ = 0;
    std::uint64_t text_hash_ = 0;
};

}  // namespace forkpoint::detail
