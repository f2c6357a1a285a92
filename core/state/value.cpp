#include "core/state/value.hpp"

#include <bit>
#include <cmath>
#include <forkpoint/detail/hash.hpp>

#include "core/state/children.hpp"
#include "core/state/extent.hpp"
#include "core/state/outline.hpp"

namespace forkpoint::detail {
namespace {

JsonTag json_tag_of(const Value& value) {
    return static_cast<JsonTag>(value.bytes().front());
}

/// The encoding without a JSON value's tag.
ByteView payload_of(const Value& value) {
    return value.bytes().subspan(value.type().kind == Kind::json ? 1 : 0);
}

Shape shape_of_tag(JsonTag tag) {
    switch (tag) {
        case JsonTag::null: return Shape::null;
        case JsonTag::no:
        case JsonTag::yes: return Shape::boolean;
        case JsonTag::integer:
        case JsonTag::big_integer: return Shape::integer;
        case JsonTag::real: return Shape::real;
        case JsonTag::text: return Shape::text;
        case JsonTag::array: return Shape::list;
        case JsonTag::object: return Shape::object;
    }
    return Shape::null;
}

const Schema& block_schema() {
    static const Schema schema({Type{.kind = Kind::text, .lines = true}}, 0);
    return schema;
}

}  // namespace

Value::Value(const Schema& schema, TypeId type, ByteView bytes) : schema_(&schema), type_(type), bytes_(bytes) {
    while (schema.type(type_).kind == Kind::optional && bytes_.front() != std::byte{0}) {
        type_ = schema.type(type_).element;
        bytes_ = bytes_.subspan(1);
        ++wrapping_;
    }
}

Result<Value> Value::open(const Schema& schema, ByteView bytes) {
    if (Status status = check_extent(schema, bytes); !status) return status;
    return Value(schema, schema.root(), bytes);
}

Value Value::of_block(std::string_view block) {
    return {block_schema(), 0, bytes_of(block)};
}

bool Value::is_block() const {
    return is_lines() && schema_ == &block_schema();
}

std::string_view Value::lines() const {
    return text_of(bytes_.subspan(is_block() ? 0 : count_bytes));
}

std::string_view Value::lines_below() const {
    std::string_view text = lines();
    if (is_block()) take_line(text);
    return text;
}

Shape Value::shape() const {
    if (!schema_) return Shape::absent;
    switch (type().kind) {
        case Kind::boolean: return Shape::boolean;
        case Kind::signed_int:
        case Kind::unsigned_int: return Shape::integer;
        case Kind::real: return Shape::real;
        case Kind::fixed: return Shape::fixed;
        case Kind::text: return type().lines && (!is_block() || !lines_below().empty()) ? Shape::object : Shape::text;
        case Kind::bytes: return Shape::bytes;
        case Kind::array:
        case Kind::list: return Shape::list;
        case Kind::optional: return Shape::null;
        case Kind::json: return shape_of_tag(json_tag_of(*this));
        default: return Shape::object;
    }
}

std::size_t Value::width() const {
    switch (shape()) {
        case Shape::boolean: return 1;
        case Shape::integer:
        case Shape::real:
        case Shape::fixed: return payload_of(*this).size();
        default: return 0;
    }
}

std::uint64_t Value::bits() const {
    const std::size_t size = width();
    if (size == 0) return 0;
    if (size == 1 && type().kind == Kind::json) return json_tag_of(*this) == JsonTag::yes ? 1 : 0;
    return little_endian(payload_of(*this));
}

bool Value::negative() const {
    if (!schema_) return false;
    const Kind kind = type().kind;
    const bool is_signed = kind == Kind::signed_int || kind == Kind::fixed ||
                           (kind == Kind::json && json_tag_of(*this) == JsonTag::integer);
    return is_signed && bytes_.back() >= std::byte{0x80};
}

std::uint64_t Value::extended_bits() const {
    const std::uint64_t raw = bits();
    return negative() && width() < sizeof raw ? raw | (~std::uint64_t{0} << (8 * width())) : raw;
}

std::optional<double> Value::number() const {
    if (width() == 0) return std::nullopt;
    if (shape() == Shape::real) {
        if (width() == sizeof(float)) return std::bit_cast<float>(static_cast<std::uint32_t>(bits()));
        return std::bit_cast<double>(bits());
    }
    const double whole =
        negative() ? static_cast<double>(static_cast<std::int64_t>(extended_bits())) : static_cast<double>(bits());
    return shape() == Shape::fixed ? std::ldexp(whole, -static_cast<int>(type().fraction_bits)) : whole;
}

ByteView Value::content() const {
    if (is_block()) return bytes_of(own_line(lines()));
    return shape() == Shape::text || shape() == Shape::bytes ? payload_of(*this).subspan(count_bytes) : ByteView{};
}

Value Value::byte_at(std::size_t offset) const {
    static const Schema one_byte({Type{.kind = Kind::unsigned_int, .width = 1}}, 0);
    return offset < content().size() ? Value(one_byte, one_byte.root(), content().subspan(offset, 1)) : Value();
}

std::size_t Value::size() const {
    if (shape() != Shape::list && shape() != Shape::object) return content().size();
    if (type().kind == Kind::array) return type().count;
    if (type().kind == Kind::variant) return 1;
    if (type().kind != Kind::record && !type().lines) return leading_count(payload_of(*this));
    std::size_t count = 0;
    Child child;
    for (ChildCursor cursor(*this); cursor.next(child);) ++count;
    return count;
}

std::vector<Member> Value::members() const {
    std::vector<Member> result;
    Child child;
    for (ChildCursor cursor(*this); cursor.next(child);) result.push_back({child.name(), child.value});
    return result;
}

Value Value::member(std::string_view name) const {
    if (shape() != Shape::object) return {};
    if (type().kind == Kind::record) {
        // Keys are looked up in every element of a list, so plain records go without a cursor.
        ByteView rest = bytes_;
        for (const Field& field : type().fields) {
            if (field.name.empty()) break;
            const std::size_t size = extent_of(*schema_, field.type, rest);
            if (field.name == name) return {*schema_, field.type, rest.first(size)};
            rest = rest.subspan(size);
        }
    }
    Child child;
    for (ChildCursor cursor(*this); cursor.next(child);) {
        if (child.key_type == Child::no_key ? child.raw_name == name : child.name() == name) return child.value;
        if (child.label && *child.label == name) return child.value;
    }
    return {};
}

Value Child::key() const {
    return key_type == no_key ? Value() : Value(value.schema(), key_type, bytes_of(raw_name));
}

std::string Child::name() const {
    return key_type == no_key ? std::string(raw_name) : key().json();
}

ChildCursor::ChildCursor(const Value& parent) : parent_(parent) {
    if (parent.shape() != Shape::list && parent.shape() != Shape::object) return;
    const Type& type = parent.type();
    if (type.lines) {
        rest_ = bytes_of(parent.lines_below());
        count_ = rest_.empty() ? 0 : 1;
        return;
    }
    const bool counted = type.kind != Kind::record && type.kind != Kind::array;
    rest_ = payload_of(parent).subspan(counted ? count_bytes : 0);
    count_ = type.kind == Kind::record ? type.fields.size() : parent.size();
    if (count_ > 0 && (type.kind == Kind::array || type.kind == Kind::list)) {
        stride_ = parent.schema().fixed_size(type.element).value_or(0);
    }
}

void ChildCursor::skip(std::size_t elements) {
    position_ += elements;
    rest_ = rest_.subspan(elements * stride_);
}

ByteView ChildCursor::take(TypeId type, bool last) {
    const ByteView bytes = last ? rest_ : rest_.first(stride_ ? stride_ : extent_of(parent_.schema(), type, rest_));
    rest_ = rest_.subspan(bytes.size());
    return bytes;
}

std::string_view ChildCursor::take_name() {
    const ByteView name = rest_.subspan(count_bytes, leading_count(rest_));
    rest_ = rest_.subspan(count_bytes + name.size());
    return text_of(name);
}

bool ChildCursor::next_field(Child& child) {
    while (!done()) {
        if (lifted_) {
            if (lifted_->next(child)) return true;
            lifted_.reset();
            continue;
        }
        const Field& field = parent_.type().fields[position_++];
        const Value value(parent_.schema(), field.type, take(field.type, position_ == count_));
        if (field.name.empty() && value.shape() == Shape::object) {
            lifted_ = std::make_unique<ChildCursor>(value);
            continue;
        }
        child = {.value = value,
                 .raw_name = field.name.empty() ? root_name : std::string_view(field.name),
                 .index = static_cast<std::uint32_t>(position_ - 1),
                 .declared = !field.name.empty()};
        return true;
    }
    return false;
}

bool ChildCursor::next_block(Child& child) {
    std::string_view rest = text_of(rest_);
    const std::string_view block = take_block(rest);
    child = {Value::of_block(block), own_line(block), static_cast<std::uint32_t>(position_++)};
    rest_ = bytes_of(rest);
    if (!rest.empty()) ++count_;
    return true;
}

bool ChildCursor::next(Child& child) {
    if (done()) return false;
    const Type& type = parent_.type();
    if (type.kind == Kind::record) return next_field(child);
    if (type.lines) return next_block(child);
    child = {.index = static_cast<std::uint32_t>(position_++)};
    TypeId child_type = type.element;
    if (type.kind == Kind::json) {
        child_type = parent_.type_id();
        if (json_tag_of(parent_) == JsonTag::object) child.raw_name = take_name();
    } else if (type.kind == Kind::variant) {
        const Field& alternative = type.fields[leading_count(parent_.bytes())];
        child_type = alternative.type;
        child.raw_name = alternative.name;
        if (!alternative.label.empty()) child.label = &alternative.label;
    } else if (type.kind == Kind::map && parent_.schema().type(type.map_key).kind == Kind::text) {
        child.raw_name = take_name();
    } else if (type.kind == Kind::map) {
        child.key_type = type.map_key;
        child.raw_name = text_of(take(type.map_key, false));
    }
    child.value = Value(parent_.schema(), child_type, take(child_type, position_ == count_));
    return true;
}

}  // namespace forkpoint::detail
