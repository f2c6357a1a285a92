#include "core/state/convert.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "core/state/extent.hpp"

namespace forkpoint::detail {
namespace {

bool is_a_number(Kind kind) {
    return kind <= Kind::fixed;
}

bool is_a_row(Kind kind) {
    return kind == Kind::array || kind == Kind::list;
}

/// Cuts one value off the front of a checked encoding.
ByteView cut_value(const Schema& schema, TypeId type, ByteView& rest) {
    const ByteView value = rest.first(extent_of(schema, type, rest));
    rest = rest.subspan(value.size());
    return value;
}

/// Wide enough for every 64-bit integer, where the platform's long double is.
long double number_held(const Type& type, ByteView bytes) {
    const std::uint64_t bits = little_endian(bytes);
    if (type.kind == Kind::real) {
        return bytes.size() == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
    }
    if (type.kind == Kind::boolean || type.kind == Kind::unsigned_int) return static_cast<long double>(bits);
    const std::size_t spare = 64 - 8 * bytes.size();
    const auto whole = static_cast<std::int64_t>(bits << spare) >> spare;
    return std::ldexp(static_cast<long double>(whole), -static_cast<int>(type.fraction_bits));
}

/// Absent if the type cannot hold it.
std::optional<std::uint64_t> bits_for(const Type& type, long double number) {
    if (type.kind == Kind::real) {
        return type.width == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                               : std::bit_cast<std::uint64_t>(static_cast<double>(number));
    }
    const long double whole = std::round(std::ldexp(number, static_cast<int>(type.fraction_bits)));
    const bool is_signed = type.kind == Kind::signed_int || type.kind == Kind::fixed;
    const long double limit =
        type.kind == Kind::boolean ? 2 : std::ldexp(1.0L, static_cast<int>(8 * type.width) - (is_signed ? 1 : 0));
    const bool fits = whole >= (is_signed ? -limit : 0) && whole < limit;
    if (!fits) return {};
    return is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole)) : static_cast<std::uint64_t>(whole);
}

class Converter {
public:
    Converter(const Schema& from, const Schema& to) : from_(from), to_(to) {}

    struct Old {
        TypeId type = 0;
        ByteView bytes;
    };
    using Start = std::optional<ByteView>;

    bool put(TypeId id, Old old, Start start) {
        const Type& type = to_.type(id);
        const Type& was = from_.type(old.type);
        if (result.bytes.size() > max_state_bytes) return refuse("makes it too large");
        if (is_a_number(type.kind) && is_a_number(was.kind)) return put_number(id, old);
        if (is_a_row(type.kind) && is_a_row(was.kind)) return put_row(type, was, old.bytes, start);
        if (type.kind != was.kind) return refuse("has another type now");
        switch (type.kind) {
            case Kind::record: return put_record(id, old, start);
            case Kind::map: return put_map(type, was, old.bytes);
            case Kind::variant: return put_variant(type, was, old.bytes);
            case Kind::optional:
                append(old.bytes.first(1));
                return old.bytes[0] == std::byte{0} || put(type.element, {was.element, old.bytes.subspan(1)}, {});
            default: append(old.bytes); return true;
        }
    }

    Converted result;
    Status failure;

private:
    using Members = std::map<std::string_view, Old>;

    void append(ByteView bytes) { result.bytes.insert(result.bytes.end(), bytes.begin(), bytes.end()); }
    void append(std::uint64_t bits, std::size_t size) { append(std::as_bytes(std::span(&bits, 1)).first(size)); }

    std::string path_to(std::string_view member) const {
        return path_.empty() || member.empty() ? path_ + std::string(member) : fmt::format("{}.{}", path_, member);
    }
    bool refuse(std::string_view why) {
        failure = {Code::refused, fmt::format("{} {}", path_.empty() ? "it" : path_, why)};
        return false;
    }
    bool put_below(std::string path, TypeId id, Old old, Start start) {
        path_.swap(path);
        const bool done = put(id, old, start);
        path_.swap(path);
        return done;
    }
    Start next_of(TypeId id, Start& rest) const { return rest ? Start(cut_value(to_, id, *rest)) : std::nullopt; }

    void put_new(TypeId id, Start start) {
        if (start) return append(*start);
        const Type& type = to_.type(id);
        if (const std::optional<std::size_t> size = to_.fixed_size(id); size && type.kind != Kind::variant) {
            result.bytes.resize(result.bytes.size() + *size);
        } else if (type.kind == Kind::record) {
            for (const Field& field : type.fields) put_new(field.type, {});
        } else if (type.kind == Kind::array) {
            for (std::uint32_t i = 0; i < type.count; ++i) put_new(type.element, {});
        } else {
            append(0, type.kind == Kind::optional || type.kind == Kind::json ? 1 : count_bytes);
            if (type.kind == Kind::variant) put_new(type.fields.front().type, {});
        }
    }

    bool put_number(TypeId id, Old old) {
        const Type& type = to_.type(id);
        const Type& was = from_.type(old.type);
        const bool is_alike = type.kind == was.kind && type.width == was.width;
        const std::optional<std::uint64_t> bits = is_alike && type.fraction_bits == was.fraction_bits
                                                      ? little_endian(old.bytes)
                                                      : bits_for(type, number_held(was, old.bytes));
        if (!bits) return refuse("has a value that its new type cannot hold");
        append(*bits, to_.fixed_size(id).value_or(0));
        return true;
    }

    bool put_row(const Type& type, const Type& was, ByteView rest, Start start) {
        const std::uint32_t had = was.kind == Kind::array ? was.count : leading_count(rest);
        const std::uint32_t count = type.kind == Kind::array ? type.count : had;
        if (was.kind == Kind::list) rest = rest.subspan(count_bytes);
        if (type.kind == Kind::list) {
            append(count, count_bytes);
            start.reset();
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const Start own = next_of(type.element, start);
            if (i >= had) {
                put_new(type.element, own);
            } else if (!put_below(path_ + "[*]", type.element, {was.element, cut_value(from_, was.element, rest)},
                                  own)) {
                return false;
            }
        }
        return true;
    }

    bool put_map(const Type& type, const Type& was, ByteView rest) {
        const std::uint32_t count = leading_count(rest);
        append(count, count_bytes);
        rest = rest.subspan(count_bytes);
        for (std::uint32_t i = 0; i < count; ++i) {
            if (!put(type.map_key, {was.map_key, cut_value(from_, was.map_key, rest)}, {})) return false;
            if (!put_below(path_ + "[*]", type.element, {was.element, cut_value(from_, was.element, rest)}, {}))
                return false;
        }
        return true;
    }

    /// By the name of its type, which stays when another is put in before it. Older recordings have only its place.
    bool put_variant(const Type& type, const Type& was, ByteView bytes) {
        const Field& held = was.fields[leading_count(bytes)];
        const bool by_label = !held.label.empty() && std::ranges::count(type.fields, held.label, &Field::label) == 1;
        const auto now = by_label ? std::ranges::find(type.fields, held.label, &Field::label)
                                  : std::ranges::find(type.fields, held.name, &Field::name);
        if (now == type.fields.end() || (!by_label && type.fields.size() < was.fields.size()))
            return refuse("holds an alternative that is gone");
        append(static_cast<std::uint64_t>(now - type.fields.begin()), count_bytes);
        return put(now->type, {held.type, bytes.subspan(count_bytes)}, {});
    }

    /// With those of bases and of the game's world, which a field without a name lifts into the record.
    void gather(Old record, Members& members) const {
        for (const Field& field : from_.type(record.type).fields) {
            const Old member{field.type, cut_value(from_, field.type, record.bytes)};
            const bool is_lifted = field.name.empty() && from_.type(field.type).kind == Kind::record;
            is_lifted ? gather(member, members) : void(members.emplace(field.name, member));
        }
    }

    bool put_members(TypeId id, Members& members, Start start) {
        for (const Field& field : to_.type(id).fields) {
            const Start own = next_of(field.type, start);
            if (field.name.empty() && to_.type(field.type).kind == Kind::record) {
                if (!put_members(field.type, members, own)) return false;
            } else if (const auto old = members.extract(field.name)) {
                if (!put_below(path_to(field.name), field.type, old.mapped(), own)) return false;
            } else {
                if (result.gained.empty()) result.gained = path_to(field.name);
                put_new(field.type, own);
            }
        }
        return true;
    }

    bool put_record(TypeId id, Old old, Start start) {
        Members members;
        gather(old, members);
        if (!put_members(id, members, start)) return false;
        if (result.lost.empty() && !members.empty()) result.lost = path_to(members.begin()->first);
        return true;
    }

    const Schema& from_;
    const Schema& to_;
    std::string path_;
};

}  // namespace

Result<Converted> convert(const Schema& from, ByteView value, const Schema& to, ByteView start) {
    if (Status sound = check_extent(from, value); !sound) return sound;
    Converter converter(from, to);
    const bool has_start = !start.empty() && check_extent(to, start);
    if (!converter.put(to.root(), {from.root(), value}, has_start ? std::optional(start) : std::nullopt))
        return converter.failure;
    return std::move(converter.result);
}

}  // namespace forkpoint::detail
