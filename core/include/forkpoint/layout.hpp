#pragma once

#include <forkpoint/detail/codec.hpp>

namespace forkpoint {

/// What the bytes of a field are. Numbers never change.
enum class LayoutKind : std::uint8_t {
    boolean = 1,       ///< One byte.
    signed_int = 2,    ///< 1, 2, 4 or 8 bytes.
    unsigned_int = 3,  ///< 1, 2, 4 or 8 bytes.
    real = 4,          ///< A float or a double, compared by its bits.
    fixed = 5,         ///< A signed integer with `fraction_bits`.
    c_string = 6,      ///< What follows the first zero byte is not compared.
    bytes = 7,
    record = 8,    ///< A struct of `fields`.
    choice = 9,    ///< A union: of its `fields`, only the one that `selector` picks is compared.
    padding = 11,  ///< Never compared or recorded. It needs no name.
    /// A pointer to a struct that the layout describes. It is recorded as the path of its target, and never followed.
    reference = 12,
    // Structs on the heap, each of `size` bytes with those `fields`.
    heap = 13,      ///< A pointer to `live_count` of them; without that, to one or none.
    pointers = 14,  ///< An array of `count` pointers to them, or a pointer to `live_count` such. Nulls are passed over.
    linked = 15,    ///< A pointer to the first, from which `link` leads on until it is null or comes round.
    walked = 16,    ///< Those that `walk` gives.
};

/// One member of a struct. Later versions add members at the end.
struct LayoutField {
    std::string name;
    LayoutKind kind = LayoutKind::bytes;
    /// From the start of the enclosing struct or union.
    std::size_t offset = 0;
    /// Of the field, or of one element if it is an array.
    std::size_t size = 0;
    /// Makes the field an array of that many elements.
    std::size_t count = 0;
    /// From one element to the next, if that is more than `size`.
    std::size_t stride = 0;
    /// An integer beside the array that says how many elements are in use. The rest are not compared.
    std::string live_count;
    /// The members of a record, or the alternatives of a choice.
    std::vector<LayoutField> fields;
    /// For a choice: the integer or boolean beside it that picks the alternative. It may pick none.
    std::string selector;
    /// For an alternative: the selector's value that picks it.
    std::int64_t when = 0;
    std::uint32_t fraction_bits = 0;
    /// For an array of records: the member that elements are matched by, if not "id".
    std::string key;
    /// Never hashed, compared or recorded: a pointer, or something cosmetic.
    bool local = false;
    /// Makes an integer or a boolean a bit-field: so many bits, from `first_bit` of the byte at `offset` upwards.
    std::uint32_t bits = 0;
    std::uint32_t first_bit = 0;
    /// For an integer: the names of its values.
    std::vector<Enumerator> enumerators{};
    /// For a field at the top: where it lies, if not at `offset` in the state.
    const void* address = nullptr;
    /// For a linked list: the offset of each struct's pointer to the next.
    std::size_t link = 0;
    /// Gives the struct after `previous`, or the first for null. Null is the end.
    const void* (*walk)(const void* previous) = nullptr;
};

/// Names the bytes of a raw state, so that differences are shown as fields and padding is not compared. Immutable,
/// cheap to copy, and usable from any thread. A default Layout names nothing: every byte is compared, by offset.
class Layout {
public:
    Layout() = default;
    /// Describes a struct of `size` bytes, which is 0 if each field has an address. A failure names the field that is
    /// wrong.
    static Result<Layout> make(std::size_t size, const std::vector<LayoutField>& fields);

    /// False for a default Layout.
    explicit operator bool() const { return compiled_ != nullptr; }
    /// 0 for a default Layout.
    std::size_t size() const;
    /// Whether it reads memory outside the struct, or has references. It then serves hooks only, and no session.
    bool is_scattered() const;
    /// How many bytes belong to no field: padding, and whatever was left out.
    std::size_t unnamed_bytes() const;

    // The rest is for Forkpoint's own use.

    /// As they were given to make(). Not for a default Layout.
    const std::vector<LayoutField>& fields() const;
    detail::Type describe(detail::SchemaBuilder& builder) const;
    /// Of a state that is just this. Bytes that nothing names are its one field, `state`.
    detail::SchemaPtr schema() const;
    /// Bytes that `raw` lacks count as zeros. The local stream gets all of `raw`.
    void encode(ByteView raw, detail::Encoder& out) const;
    /// `raw` keeps what the streams do not hold.
    void decode(Bytes& raw, detail::Decoder& in) const;
    /// The members that the layout leaves out, and any bytes past its end. Never leftover memory: padding, the tail of
    /// a string, dead elements and the idle part of a union.
    void gather_rest(ByteView raw, Bytes& rest) const;
    /// The reverse. decode() then fills in the fields.
    Bytes scatter_rest(ByteView rest) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace forkpoint
