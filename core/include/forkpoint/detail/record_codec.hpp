#pragma once

// A description is a function that shows each member to a visitor. These are the visitors.

#include <forkpoint/detail/container_codecs.hpp>

namespace forkpoint::detail {

enum class Role : std::uint8_t { shared, local, unordered };

template <class T, class Visitor>
void visit_fields(Visitor& visitor) {
    forkpoint_fields(static_cast<Tag<T>*>(nullptr), visitor);
}

/// Only the description takes notice of a skipped member.
template <class Member, class Visitor>
void visit_skipped([[maybe_unused]] Visitor& visitor, [[maybe_unused]] const char* name) {
    if constexpr (requires { visitor.skipped(name); }) visitor.skipped(name);
}

/// Whether a member that is saved as its bytes has room for a pointer. Other members are saved with their content.
template <class M>
inline constexpr bool may_hold_pointer = std::is_trivially_copyable_v<M> && alignof(M) >= alignof(void*) &&
                                         !std::is_floating_point_v<std::remove_all_extents_t<M>>;

struct DescribeFields {
    SchemaBuilder& builder;
    Type type;

    template <Role role, class Owner, class M>
    void member(const char* name, M Owner::* /*pointer*/, const char* key) {
        if constexpr (role == Role::local) {
            type.hidden.push_back({name, may_hold_pointer<M> ? Hiding::local_pointer : Hiding::local_value});
        } else {
            if (role == Role::shared && !key) return type.fields.push_back({name, builder.add<M>()});
            Type list = Codec<M>::describe(builder);
            if (key) list.key = key;
            list.unordered |= role == Role::unordered;
            type.fields.push_back({name, builder.add(std::move(list))});
        }
    }
    void skipped(const char* name) { type.hidden.push_back({name, Hiding::skipped}); }
    template <class Base>
    void base() {
        type.fields.push_back({"", builder.add<Base>()});
    }
};

template <class T>
struct EncodeFields {
    const T& object;
    Encoder& out;

    template <Role role, class Owner, class M>
    void member(const char* /*name*/, M Owner::*pointer, const char* /*key*/) {
        const M& value = object.*pointer;
        if constexpr (role == Role::shared) {
            put_value(value, out);
        } else if constexpr (role == Role::unordered) {
            UnorderedCodec<M>::encode(value, out);
        } else if constexpr (std::is_trivially_copyable_v<M>) {
            out.locally([&] { out.put(&value, sizeof(M)); });  // NOLINT(bugprone-sizeof-expression): pointers too.
        } else {
            out.locally([&] { put_value(value, out); });
        }
    }
    template <class Base>
    void base() {
        put_value<Base>(object, out);
    }
};

template <class T>
struct DecodeFields {
    T& object;
    Decoder& in;

    template <Role role, class Owner, class M>
    void member(const char* /*name*/, M Owner::*pointer, const char* /*key*/) {
        M& value = object.*pointer;
        if constexpr (role == Role::shared) {
            get_value(value, in);
        } else if constexpr (role == Role::unordered) {
            UnorderedCodec<M>::decode(value, in);
        } else if constexpr (std::is_trivially_copyable_v<M>) {
            in.locally([&] { in.get(&value, sizeof(M)); });  // NOLINT(bugprone-sizeof-expression): pointers too.
        } else {
            in.locally([&] { get_value(value, in); });
        }
    }
    template <class Base>
    void base() {
        get_value<Base>(object, in);
    }
};

/// Finds whether the listed members are all plain and follow each other with no hole. The optimiser folds it away.
template <class T>
struct MeasureFields {
    const T& object;
    std::size_t end = 0;
    bool plain = true;

    template <Role role, class Owner, class M>
    void member(const char* /*name*/, M Owner::*pointer, const char* /*key*/) {
        if constexpr (role == Role::shared) {
            add(object.*pointer);
        } else {
            plain = false;
        }
    }
    template <class Base>
    void base() {
        add<Base>(object);
    }
    template <class M>
    void add(const M& part) {
        plain = plain && is_plain(part) &&
                reinterpret_cast<const char*>(&object) + end == reinterpret_cast<const char*>(&part);
        end += sizeof(M);
    }
};

template <HasFields T>
    requires(!Adapted<T>)
struct Codec<T> {
    static Type describe(SchemaBuilder& builder) {
        DescribeFields visitor{builder, {}};
        visit_fields<T>(visitor);
        return std::move(visitor.type);
    }
    static bool plain(const T& object) {
        MeasureFields<T> visitor{object};
        visit_fields<T>(visitor);
        return visitor.plain && visitor.end == sizeof(T);
    }
    static void encode(const T& object, Encoder& out) {
        if (is_plain(object)) return out.put(&object, sizeof(T));
        EncodeFields<T> visitor{object, out};
        visit_fields<T>(visitor);
    }
    static void decode(T& object, Decoder& in) {
        DecodeFields<T> visitor{object, in};
        visit_fields<T>(visitor);
    }
};

/// Whether a class made of just these parts, in this order, would be as large as T.
template <class T, class... Parts>
constexpr bool parts_fill() {
    std::size_t end =
        std::is_polymorphic_v<T> && !((std::is_base_of_v<Parts, T> && std::is_polymorphic_v<Parts>) || ...)
            ? sizeof(void*)
            : 0;
    ((end = (end + alignof(Parts) - 1) / alignof(Parts) * alignof(Parts) + sizeof(Parts)),
     ...);  // NOLINT(bugprone-sizeof-expression)
    return end + alignof(T) > sizeof(T);
}

}  // namespace forkpoint::detail
