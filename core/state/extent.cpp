#include "core/state/extent.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace forkpoint::detail {
namespace {

/// Parts that take no bytes cost time to visit all the same, so a value may have only so many more than it has bytes.
constexpr std::uint64_t spare_empty_parts = std::uint64_t{1} << 20;

class ExtentWalker {
public:
    ExtentWalker(const Schema& schema, ByteView bytes, bool count_empty_parts)
        : schema_(schema),
          rest_(bytes),
          empty_limit_(spare_empty_parts + (count_empty_parts ? bytes.size() : max_state_bytes)) {
        if (count_empty_parts) empty_parts_in_.resize(schema.type_count());
    }

    std::size_t left() const { return rest_.size(); }
    const Status& failure() const { return failure_; }

    bool skip(TypeId id, int depth) {
        if (schema_.fixed_size(id)) return skip_many(id, 1, depth);
        if (depth > max_depth) return too_deep();
        const std::size_t before = left();
        return skip_variable(schema_.type(id), depth + 1) && (left() != before || spend_empty_parts(1));
    }

private:
    bool fail(Code code, std::string message) {
        failure_ = {code, std::move(message)};
        return false;
    }

    bool too_deep() { return fail(Code::limit, fmt::format("the value is nested deeper than {} levels", max_depth)); }

    bool advance(std::uint64_t size) {
        if (size > left()) return fail(Code::damaged, "the value ends early");
        rest_ = rest_.subspan(size);
        return true;
    }

    bool read(std::size_t width, std::uint64_t& number) {
        const ByteView start = rest_;
        if (!advance(width)) return false;
        number = little_endian(start.first(width));
        return true;
    }

    bool skip_counted_bytes() {
        std::uint64_t count = 0;
        return read(count_bytes, count) && advance(count);
    }

    bool spend_empty_parts(std::uint64_t parts) {
        empty_parts_ += parts;
        return empty_parts_ <= empty_limit_ || fail(Code::limit, "the value claims too many parts that take no bytes");
    }

    /// For a type of fixed size. Stops counting just above the limit, so that products cannot overflow.
    std::uint64_t empty_parts_in(TypeId id) {
        if (empty_parts_in_[id]) return *empty_parts_in_[id];
        const Type& type = schema_.type(id);
        std::uint64_t parts = schema_.fixed_size(id) == 0U ? 1 : 0;
        if (type.kind == Kind::array && type.count > 0) parts += type.count * empty_parts_in(type.element);
        for (const Field& field : type.fields) parts += type.kind == Kind::record ? empty_parts_in(field.type) : 0;
        return *(empty_parts_in_[id] = std::min(parts, empty_limit_ + 1));
    }

    bool skip_many(TypeId id, std::uint64_t count, int depth) {
        if (const auto size = schema_.fixed_size(id)) {
            if (!advance(count * std::min<std::uint64_t>(*size, max_state_bytes + 1))) return false;
            return empty_parts_in_.empty() || spend_empty_parts(count * empty_parts_in(id));
        }
        for (; count > 0; --count) {
            if (!skip(id, depth)) return false;
        }
        return true;
    }

    bool skip_variable(const Type& type, int depth) {
        std::uint64_t number = 0;
        switch (type.kind) {
            case Kind::text:
            case Kind::bytes: return skip_counted_bytes();
            case Kind::array: return skip_many(type.element, type.count, depth);
            case Kind::list: return read(count_bytes, number) && skip_many(type.element, number, depth);
            case Kind::map: return read(count_bytes, number) && skip_entries(type, number, depth);
            case Kind::optional:
                if (!read(1, number)) return false;
                if (number > 1) return fail(Code::damaged, "an optional is neither empty nor filled");
                return number == 0 || skip(type.element, depth);
            case Kind::variant:
                if (!read(count_bytes, number)) return false;
                if (number >= type.fields.size()) return fail(Code::damaged, "a variant has no such alternative");
                return skip(type.fields[number].type, depth);
            case Kind::record:
                return std::all_of(type.fields.begin(), type.fields.end(),
                                   [&](const Field& field) { return skip(field.type, depth); });
            case Kind::json: return skip_json(depth - 1);
            default: return advance(type.kind == Kind::boolean ? 1 : type.width);
        }
    }

    bool skip_entries(const Type& map, std::uint64_t count, int depth) {
        if (schema_.fixed_size(map.map_key) && schema_.fixed_size(map.element)) {
            return skip_many(map.map_key, count, depth) && skip_many(map.element, count, depth);
        }
        for (; count > 0; --count) {
            if (!skip(map.map_key, depth) || !skip(map.element, depth)) return false;
        }
        return true;
    }

    bool skip_json(int depth) {
        if (depth > max_depth) return too_deep();
        std::uint64_t number = 0;
        if (!read(1, number)) return false;
        const auto tag = static_cast<JsonTag>(number);
        if (tag > JsonTag::object) return fail(Code::damaged, "a JSON value has an unknown tag");
        if (tag <= JsonTag::yes) return true;
        if (tag <= JsonTag::real) return advance(sizeof(std::uint64_t));
        if (tag == JsonTag::text) return skip_counted_bytes();
        if (!read(count_bytes, number)) return false;
        for (; number > 0; --number) {
            if ((tag == JsonTag::object && !skip_counted_bytes()) || !skip_json(depth + 1)) return false;
        }
        return true;
    }

    const Schema& schema_;
    ByteView rest_;
    std::uint64_t empty_limit_;
    std::uint64_t empty_parts_ = 0;
    std::vector<std::optional<std::uint64_t>> empty_parts_in_;
    Status failure_;
};

}  // namespace

Status check_extent(const Schema& schema, ByteView bytes) {
    if (bytes.size() > max_state_bytes) {
        return {Code::limit, fmt::format("the value is larger than {} MiB", max_state_bytes >> 20)};
    }
    ExtentWalker walker(schema, bytes, true);
    if (!walker.skip(schema.root(), 0)) return walker.failure();
    if (walker.left() > 0) return {Code::damaged, fmt::format("{} bytes follow the end of the value", walker.left())};
    return {};
}

std::size_t extent_of(const Schema& schema, TypeId type, ByteView bytes) {
    if (const auto size = schema.fixed_size(type)) return *size;
    ExtentWalker walker(schema, bytes, false);
    walker.skip(type, 0);
    return bytes.size() - walker.left();
}

}  // namespace forkpoint::detail
