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
    record = 8,  ///< A struct of `fields`.
    choice = 9,  ///< A union: of its `fields`, only the one that `selector` picks is compared.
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
};

/// Names the bytes of a raw state, so that differences are shown as fields and padding is not compared. Immutable,
/// cheap to copy, and usable from any thread. A default Layout names nothing: every byte is compared, by offset.
class Layout {
public:
    Layout() = default;
    /// Describes a struct of `size` bytes. A failure names the field that is wrong.
    static Result<Layout> make(std::size_t size, const std::vector<LayoutField>& fields);

    /// 0 for a default Layout.
    std::size_t size() const;
    /// How many bytes belong to no field: padding, and whatever was left out.
    std::size_t unnamed_bytes() const;

    // The rest is for Forkpoint's own use.

    detail::Type describe(detail::SchemaBuilder& builder) const;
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
