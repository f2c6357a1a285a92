#pragma once

// Standard containers are recognised by what they can do, so that their headers need not be included here.

#include <array>
#include <forkpoint/detail/codec.hpp>
#include <forkpoint/detail/hash.hpp>
#include <variant>

/// Lets a description in the global namespace be found for a type of any namespace.
struct ForkpointGlobalScope;

namespace forkpoint::detail {

/// Leads argument-dependent lookup to T's friends, T's namespace and the global one.
template <class T, class = ForkpointGlobalScope>
struct Tag;
struct AnyVisitor;

template <class T>
concept HasFields = requires(Tag<T>* tag, AnyVisitor& visitor) { forkpoint_fields(tag, visitor); };

template <class T>
concept Builtin = !Adapted<T> && !HasFields<T>;

template <class T>
concept Sequence = Builtin<T> && requires(T& list) {
    typename T::value_type;
    list.emplace_back();
    list.pop_back();
};

template <class T>
concept Associative = Builtin<T> && requires(T& container, const typename T::key_type& key) { container.extract(key); };

template <class Base, class Member>
Base* owner_of(Member Base::*);

/// Whether a class adds members to the container that it derives from, which the container's codec would pass over.
template <class T>
constexpr bool extends_a_container() {
    if constexpr (requires { owner_of(&T::clear)->get_allocator(); }) {
        return sizeof(T) != sizeof(*owner_of(&T::clear));
    } else {
        return false;
    }
}

template <class T>
void put_run(std::span<const T> run, Encoder& out) {
    if (run.empty() || is_plain(run[0])) return out.put(run.data(), run.size_bytes());
    for (const T& element : run) put_value(element, out);
}

template <class T>
void get_run(std::span<T> run, Decoder& in) {
    if (run.empty() || is_plain(run[0])) return in.get(run.data(), run.size_bytes());
    for (T& element : run) get_value(element, in);
}

template <class T, std::size_t N>
struct ArrayCodec {
    static Type describe(SchemaBuilder& builder) {
        return {.kind = Kind::array, .count = N, .element = builder.add<T>()};
    }
    static bool plain(std::span<const T> array) { return N > 0 && is_plain(array[0]); }
    static void encode(std::span<const T> array, Encoder& out) { put_run(array, out); }
    static void decode(std::span<T> array, Decoder& in) { get_run(array, in); }
};
template <class T, std::size_t N>
struct Codec<std::array<T, N>> : ArrayCodec<T, N> {};
template <class T, std::size_t N>
struct Codec<T[N]> : ArrayCodec<T, N> {};

template <class T, Kind kind>
struct BlobCodec {
    static Type describe(SchemaBuilder& /*builder*/) { return {.kind = kind}; }
    static void encode(const T& blob, Encoder& out) { out.put_counted(std::as_bytes(std::span(blob))); }
    static void decode(T& blob, Decoder& in) {
        const ByteView bytes = in.get_counted();
        blob.assign(reinterpret_cast<const typename T::value_type*>(bytes.data()),
                    reinterpret_cast<const typename T::value_type*>(bytes.data()) + bytes.size());
    }
};
template <>
struct Codec<std::string> : BlobCodec<std::string, Kind::text> {};
template <>
struct Codec<Bytes> : BlobCodec<Bytes, Kind::bytes> {};

template <>
struct Codec<std::vector<bool>> {
    static Type describe(SchemaBuilder& builder) { return {.kind = Kind::list, .element = builder.add<bool>()}; }
    static void encode(const std::vector<bool>& flags, Encoder& out) {
        out.put_count(flags.size());
        for (const bool flag : flags) put_value(flag, out);
    }
    static void decode(std::vector<bool>& flags, Decoder& in) {
        flags.resize(in.get_count());
        for (auto&& flag : flags) flag = in.get_flag();
    }
};

template <Sequence T>
struct Codec<T> {
    static_assert(!extends_a_container<T>(),
                  "this class adds members to a container: make the container a member, or add a forkpoint::Adapter");
    using Element = typename T::value_type;
    static constexpr bool contiguous = std::contiguous_iterator<typename T::iterator>;

    static Type describe(SchemaBuilder& builder) { return {.kind = Kind::list, .element = builder.add<Element>()}; }
    static void encode(const T& list, Encoder& out) {
        out.put_count(list.size());
        if constexpr (contiguous) {
            put_run(std::span<const Element>(list), out);
        } else {
            for (const Element& element : list) put_value(element, out);
        }
    }
    static void decode(T& list, Decoder& in) {
        const std::size_t count = in.get_count();
        if constexpr (contiguous && std::is_trivially_copyable_v<Element>) {
            if (count * sizeof(Element) <= in.remaining()) {
                list.resize(count);
                return get_run(std::span<Element>(list), in);
            }
        }
        while (list.size() > count) list.pop_back();
        in.nested([&] {
            for (Element& element : list) get_value(element, in);
            // One by one, so that a false count cannot claim memory that no data backs.
            while (list.size() < count && in.ok()) get_value(list.emplace_back(), in);
        });
    }
};

/// A list marked unordered is shared sorted by its elements' encodings. Its real order is kept locally.
template <class T>
struct UnorderedCodec {
    using Element = std::remove_cvref_t<decltype(*std::begin(std::declval<T&>()))>;

    static void encode(const T& list, Encoder& out) {
        if constexpr (Sequence<T>) out.put_count(list.size());
        auto& order = out.sorting();
        const std::size_t first = order.size();
        for (const Element& element : list) order.push_back({&element, order.size() - first});
        const auto put = [&](Encoder::Sorted entry) { put_value(*static_cast<const Element*>(entry.element), out); };
        out.sort_by_encoding(first, put);
        for (std::size_t i = first; i < order.size(); ++i) {
            out.locally([&] { out.put_count(order[i].index); });
            put(order[i]);
        }
        order.resize(first);
    }
    static void decode(T& list, Decoder& in) {
        if constexpr (Sequence<T>) list.resize(in.get_count());
        in.nested([&] {
            for (std::size_t i = 0; i < std::size(list); ++i) {
                std::size_t index = i;
                in.locally([&] { index = in.get<std::uint32_t>(); });
                get_value(*std::next(std::begin(list), static_cast<std::ptrdiff_t>(index)), in);
            }
        });
    }
};

/// Maps and sets. Hashed ones are written in key order, so that their buckets do not show.
template <Associative T>
struct Codec<T> {
    static_assert(!extends_a_container<T>(),
                  "this class adds members to a container: make the container a member, or add a forkpoint::Adapter");
    using Key = typename T::key_type;
    using Entry = typename T::value_type;
    static constexpr bool is_map = requires { typename T::mapped_type; };

    static Type describe(SchemaBuilder& builder) {
        if constexpr (is_map) {
            return {
                .kind = Kind::map, .element = builder.add<typename T::mapped_type>(), .map_key = builder.add<Key>()};
        } else {
            return {.kind = Kind::list, .element = builder.add<Key>(), .unordered = true};
        }
    }

    static void encode(const T& container, Encoder& out) {
        out.put_count(container.size());
        if constexpr (requires { typename T::hasher; }) {
            auto& order = out.sorting();
            const std::size_t first = order.size();
            for (const Entry& entry : container) order.push_back({&entry});
            sort(first, out);
            for (std::size_t i = first; i < order.size(); ++i) put_entry(entry_of(order[i]), out);
            order.resize(first);
        } else {
            for (const Entry& entry : container) put_entry(entry, out);
        }
    }

    static void decode(T& container, Decoder& in) {
        // Nodes are moved over, so that entries which are still there keep their address and their skipped members.
        T old = std::move(container);
        container.clear();  // NOLINT(bugprone-use-after-move): clear() makes it valid again.
        const std::size_t count = in.get_count();
        in.nested([&] {
            for (std::size_t i = 0; i < count && in.ok(); ++i) {
                Key key{};
                get_value(key, in);
                auto node = old.extract(key);
                if constexpr (is_map) {
                    const auto entry =
                        node ? container.insert(container.end(), std::move(node))
                             : container.emplace_hint(container.end(), std::move(key), typename T::mapped_type{});
                    get_value(entry->second, in);
                } else if (node) {
                    container.insert(container.end(), std::move(node));
                } else {
                    container.insert(container.end(), std::move(key));
                }
            }
        });
    }

private:
    static const Entry& entry_of(const Encoder::Sorted& sorted) { return *static_cast<const Entry*>(sorted.element); }
    static const Key& key_of(const Encoder::Sorted& sorted) {
        if constexpr (is_map) {
            return entry_of(sorted).first;
        } else {
            return entry_of(sorted);
        }
    }
    static void put_entry(const Entry& entry, Encoder& out) {
        if constexpr (is_map) {
            put_value(entry.first, out);
            put_value(entry.second, out);
        } else {
            put_value(entry, out);
        }
    }
    static void sort(std::size_t first, Encoder& out) {
        constexpr bool unique = requires { typename T::insert_return_type; };
        if constexpr (unique && requires(const Key& key) { key < key; }) {
            std::sort(out.sorting().begin() + static_cast<std::ptrdiff_t>(first), out.sorting().end(),
                      [](const auto& a, const auto& b) { return key_of(a) < key_of(b); });
        } else {
            out.sort_by_encoding(first, [&](Encoder::Sorted sorted) { put_entry(entry_of(sorted), out); });
        }
    }
};

template <class Holder, class T>
struct OptionalCodec {
    static Type describe(SchemaBuilder& builder) { return {.kind = Kind::optional, .element = builder.add<T>()}; }
    static void encode(const Holder& holder, Encoder& out) {
        put_value(static_cast<bool>(holder), out);
        if (holder) put_value(*holder, out);
    }
    static void decode(Holder& holder, Decoder& in) {
        if (!in.get_flag()) return holder.reset();
        if constexpr (std::is_same_v<Holder, std::optional<T>>) {
            if (!holder) holder.emplace();
        } else {
            if (!holder) holder = std::make_unique<T>();
        }
        in.nested([&] { get_value(*holder, in); });
    }
};
template <class T>
struct Codec<std::optional<T>> : OptionalCodec<std::optional<T>, T> {};
template <class T>
    requires(!Adapted<std::unique_ptr<T>>)
struct Codec<std::unique_ptr<T>> : OptionalCodec<std::unique_ptr<T>, T> {
    static_assert(!std::is_polymorphic_v<T> || std::is_final_v<T>,
                  "a pointer to a base class would lose the derived part: use std::variant or an Adapter");
};

/// Holds T as the compiler spells it.
template <class T>
const char* signature_with() {
#ifdef _MSC_VER
    return __FUNCSIG__;
#else
    return __PRETTY_FUNCTION__;
#endif
}

/// Labels each alternative with the name of its type, which it takes from that type's signature_with().
void label_alternatives(Type& variant, std::initializer_list<const char*> signatures);

template <class... T>
struct Codec<std::variant<T...>> {
    static Type describe(SchemaBuilder& builder) {
        Type type{.kind = Kind::variant};
        (type.fields.push_back({"case" + std::to_string(type.fields.size()), builder.add<T>()}), ...);
        label_alternatives(type, {signature_with<T>()...});
        return type;
    }
    static void encode(const std::variant<T...>& variant, Encoder& out) {
        out.put_count(variant.index());
        std::visit([&](const auto& value) { put_value(value, out); }, variant);
    }
    static void decode(std::variant<T...>& variant, Decoder& in) {
        decode_case<0>(variant, in.get<std::uint32_t>(), in);
    }

private:
    template <std::size_t I>
    static void decode_case(std::variant<T...>& variant, std::size_t index, Decoder& in) {
        if constexpr (I == sizeof...(T)) {
            in.fail();
        } else if (index == I) {
            get_value(variant.index() == I ? *std::get_if<I>(&variant) : variant.template emplace<I>(), in);
        } else {
            decode_case<I + 1>(variant, index, in);
        }
    }
};

template <class A, class B>
struct Codec<std::pair<A, B>> {
    static Type describe(SchemaBuilder& builder) {
        return {.fields = {{"first", builder.add<A>()}, {"second", builder.add<B>()}}};
    }
    static void encode(const std::pair<A, B>& pair, Encoder& out) {
        put_value(pair.first, out);
        put_value(pair.second, out);
    }
    static void decode(std::pair<A, B>& pair, Decoder& in) {
        get_value(pair.first, in);
        get_value(pair.second, in);
    }
};

/// A type with no members, such as std::monostate, needs no description.
template <Builtin T>
    requires std::is_empty_v<T>
struct Codec<T> {
    static Type describe(SchemaBuilder& /*builder*/) { return {}; }
    static void encode(const T& /*value*/, Encoder& /*out*/) {}
    static void decode(T& /*value*/, Decoder& /*in*/) {}
};

}  // namespace forkpoint::detail
