#pragma once

#include <forkpoint/detail/field_macros.hpp>
#include <forkpoint/detail/record_codec.hpp>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

/// Describes a type once, for saving, loading, hashing, transfer and diffing. Put it after the type, in the type's
/// namespace or the global one, and list every member: one that is left out is a compile error.
///
///     FORKPOINT_FIELDS(Unit, id, pos, hp, local(sprite))
///
/// | Entry              | Meaning                                                                           |
/// | `name`             | Saved, hashed and compared.                                                       |
/// | `local(name)`      | Saved and loaded, but never hashed, compared, recorded or sent. May be a pointer. |
/// | `skip(name)`       | Left alone: a rollback does not rewind it.                                        |
/// | `keyed(name, key)` | A list whose elements are matched by their member `key`. `id` needs no mention.   |
/// | `unordered(name)`  | A list whose order may differ between peers.                                      |
/// | `base(Type)`       | A described public base class.                                                    |
#define FORKPOINT_FIELDS(Type, ...) FORKPOINT_PP_DESCRIBE(inline, Type, __VA_ARGS__)

/// As FORKPOINT_FIELDS, but inside the class and after its members, which may then be private. Works in templates.
#define FORKPOINT_MEMBERS(Type, ...) FORKPOINT_PP_DESCRIBE(friend, Type, __VA_ARGS__)

namespace forkpoint {

/// Specialise this for a type that you cannot edit, before its first use. Either map it to a described type:
///
///     static Described save(const T& value);
///     static void load(const Described& saved, T& value);
///
/// or use save and load functions of your own, whose bytes must be the same on every peer:
///
///     static void save(const T& value, Bytes& out);    // `out` is empty
///     static void load(ByteView saved, T& value);
///     static const Layout& layout();                   // optional: names the bytes
template <class T>
struct Adapter;

/// The canonical encoding: little-endian, fixed width, no padding, without local members.
template <class T>
Bytes encode(const T& value) {
    detail::Encoder encoder;
    Bytes bytes;
    detail::encode_into(encoder, bytes, value);
    return bytes;
}

/// Loads an encoding in place. Malformed bytes are refused, and may leave the value partly loaded.
template <class T>
Status decode(ByteView bytes, T& value) {
    if (detail::decode_whole(bytes, value)) return {};
    return {Code::damaged, "the bytes are not an encoding of this type"};
}

/// XXH3-64 of the canonical encoding.
template <class T>
std::uint64_t hash(const T& value) {
    return detail::hash_bytes(encode(value));
}

}  // namespace forkpoint

#pragma pop_macro("Status")
