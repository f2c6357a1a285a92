#pragma once

// Codec<T> is the one description of a type, from which its schema, its encoding and its decoding all follow:
//
//   static Type describe(SchemaBuilder&);
//   static void encode(const T&, Encoder&);
//   static void decode(T&, Decoder&);     in place
//   static bool plain(const T&);          optional: whether the object's own bytes are its encoding

#include <forkpoint/detail/per_thread.hpp>
#include <forkpoint/detail/streams.hpp>
#include <limits>
#include <type_traits>

namespace forkpoint {

template <class T>
struct Adapter;

namespace detail {

template <class T>
struct Codec {
    static_assert(!std::is_pointer_v<T>,
                  "a pointer means nothing on another peer: store an id, or list the member as local(name)");
    static_assert(std::is_pointer_v<T>,
                  "this type is not described: add FORKPOINT_FIELDS(Type, members...) or a forkpoint::Adapter<Type>");
};

/// An Adapter wins over every built-in description.
template <class T>
concept Adapted = requires { sizeof(Adapter<T>); };

class SchemaBuilder {
public:
    template <class T>
    TypeId add() {
        // Not const, so that no linker folds the markers of two types into one.
        static char marker = 0;
        for (const auto& [known, id] : known_) {
            if (known == &marker) return id;
        }
        // The number is taken first, since the type may contain itself.
        const TypeId id = add(Type{});
        known_.emplace_back(&marker, id);
        Type type = Codec<T>::describe(*this);
        types_[id] = std::move(type);
        return id;
    }
    TypeId add(Type type) {
        types_.push_back(std::move(type));
        return static_cast<TypeId>(types_.size() - 1);
    }
    SchemaPtr finish(TypeId root) { return std::make_shared<const Schema>(std::move(types_), root); }

private:
    std::vector<Type> types_;
    std::vector<std::pair<const char*, TypeId>> known_;
};

/// Lives as long as the process, since a recorder's thread may read it while statics are being destroyed.
template <class T>
const SchemaPtr& schema_of() {
    static const SchemaPtr* const schema = [] {
        SchemaBuilder builder;
        const TypeId root = builder.add<T>();
        return new SchemaPtr(builder.finish(root));
    }();
    return *schema;
}

template <class T>
bool is_plain(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T> && requires { Codec<T>::plain(value); }) {
        return Codec<T>::plain(value);
    } else {
        return false;
    }
}

template <class T>
void put_value(const T& value, Encoder& out) {
    Codec<T>::encode(value, out);
}

template <class T>
void get_value(T& value, Decoder& in) {
    Codec<T>::decode(value, in);
}

/// Encodes into `bytes`, leaving local members out.
template <class... T>
ByteView encode_into(Encoder& encoder, Bytes& bytes, const T&... values) {
    encoder.fill(bytes, nullptr, [&] { (put_value(values, encoder), ...); });
    return bytes;
}

template <class T>
bool decode_whole(ByteView bytes, T& value) {
    Decoder in(bytes);
    get_value(value, in);
    return in.finished();
}

/// For types whose bytes are always their encoding.
template <class T>
struct PlainCodec {
    static bool plain(const T& /*value*/) { return true; }
    static void encode(const T& value, Encoder& out) { out.put(&value, sizeof value); }
    static void decode(T& value, Decoder& in) { in.get(&value, sizeof value); }
};

template <>
struct Codec<bool> {
    static Type describe(SchemaBuilder& /*builder*/) { return {.kind = Kind::boolean}; }
    static void encode(bool value, Encoder& out) { out.put(static_cast<std::uint8_t>(value)); }
    static void decode(bool& value, Decoder& in) { value = in.get_flag(); }
};

template <class T>
    requires std::is_integral_v<T> && (!std::is_same_v<T, bool>)
struct Codec<T> : PlainCodec<T> {
    static Type describe(SchemaBuilder& /*builder*/) {
        // Whether plain char is signed depends on the platform; the schema must not.
        constexpr bool is_signed = std::is_signed_v<T> && !std::is_same_v<T, char>;
        return {.kind = is_signed ? Kind::signed_int : Kind::unsigned_int, .width = sizeof(T)};
    }
};

template <class T>
    requires std::is_enum_v<T> && (!Adapted<T>)
struct Codec<T> : PlainCodec<T> {
    static Type describe(SchemaBuilder& builder) {
        // Compilers disagree on the sign of an enum that names no underlying type.
        if constexpr (!requires { T{0}; } && sizeof(T) == 4) return Codec<std::int32_t>::describe(builder);
        return Codec<std::underlying_type_t<T>>::describe(builder);
    }
};

template <class T>
    requires std::is_floating_point_v<T>
struct Codec<T> : PlainCodec<T> {
    static_assert(!std::is_same_v<T, long double>, "long double differs between platforms: use double");
    static Type describe(SchemaBuilder& /*builder*/) { return {.kind = Kind::real, .width = sizeof(T)}; }
};

/// An Adapter that maps to and from a described type.
template <Adapted T>
    requires requires(const T& value) { Adapter<T>::save(value); }
struct Codec<T> {
    using Described = std::remove_cvref_t<decltype(Adapter<T>::save(std::declval<const T&>()))>;

    static Type describe(SchemaBuilder& builder) { return Codec<Described>::describe(builder); }
    static void encode(const T& value, Encoder& out) { put_value(Adapter<T>::save(value), out); }
    static void decode(T& value, Decoder& in) {
        Described described{};
        get_value(described, in);
        if (in.ok()) Adapter<T>::load(std::move(described), value);
    }
};

/// An Adapter with a game's own save and load functions. Its optional `layout()` names the bytes, and offers
///   Type describe(SchemaBuilder&) const;
///   void encode(ByteView raw, Encoder&) const;    what it does not name goes to the local stream
///   void decode(Bytes& raw, Decoder&) const;      `raw` holds the present state, for what the streams lack
template <Adapted T>
    requires requires(const T& value, Bytes& bytes) { Adapter<T>::save(value, bytes); }
struct Codec<T> {
    static constexpr bool has_layout = requires { Adapter<T>::layout(); };

    static Type describe([[maybe_unused]] SchemaBuilder& builder) {
        if constexpr (has_layout) return Adapter<T>::layout().describe(builder);
        return {.kind = Kind::bytes};
    }
    static void encode(const T& value, Encoder& out) {
        Bytes& raw = out.scratch();
        raw.clear();
        Adapter<T>::save(value, raw);
        if constexpr (has_layout) {
            Adapter<T>::layout().encode(raw, out);
        } else {
            out.put_counted(raw);
        }
    }
    static void decode(T& value, Decoder& in) {
        ByteView bytes;
        if constexpr (has_layout) {
            Bytes& raw = per_thread<Bytes, T>();
            raw.clear();
            Adapter<T>::save(value, raw);
            Adapter<T>::layout().decode(raw, in);
            bytes = raw;
        } else {
            bytes = in.get_counted();
        }
        if (in.ok()) Adapter<T>::load(bytes, value);
    }
};

}  // namespace detail
}  // namespace forkpoint
