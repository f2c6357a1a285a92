#include <forkpoint/layout.hpp>

#include "core/state/left_out.hpp"

namespace forkpoint {
namespace detail {
namespace {

// In this file `parent` points at the struct or union that holds a node, and `at` at one element of the node.

std::int64_t control_value(const LayoutNode::Control& control, const std::byte* parent) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, parent + control.offset, control.size);
    if (control.kind == LayoutKind::boolean) return bits != 0;
    const std::size_t unused = control.kind == LayoutKind::signed_int ? 64 - 8 * control.size : 0;
    return static_cast<std::int64_t>(bits << unused) >> unused;
}

/// For an array, how many elements are in use. For a union, which alternative is; one past the last stands for none.
std::size_t in_use(const LayoutNode& node, const std::byte* parent) {
    if (!node.control) return node.capacity();
    const std::int64_t value = control_value(*node.control, parent);
    if (node.field.kind != LayoutKind::choice) {
        return static_cast<std::size_t>(std::clamp<std::int64_t>(value, 0, static_cast<std::int64_t>(node.capacity())));
    }
    const auto picked = std::ranges::find(node.children, value, [](const LayoutNode& each) { return each.field.when; });
    return static_cast<std::size_t>(picked - node.children.begin());
}

ByteView c_string_at(const std::byte* at, std::size_t size) {
    return {at, std::find(at, at + size, std::byte{0})};
}

Type layout_type(const LayoutNode& node, SchemaBuilder& builder);

Type layout_element_type(const LayoutNode& node, SchemaBuilder& builder) {
    const auto width = static_cast<std::uint32_t>(node.field.size);
    switch (node.field.kind) {
        case LayoutKind::boolean: return {.kind = Kind::boolean};
        case LayoutKind::signed_int: return {.kind = Kind::signed_int, .width = width};
        case LayoutKind::unsigned_int: return {.kind = Kind::unsigned_int, .width = width};
        case LayoutKind::real: return {.kind = Kind::real, .width = width};
        case LayoutKind::fixed: return {.kind = Kind::fixed, .width = width, .fraction_bits = node.field.fraction_bits};
        case LayoutKind::c_string: return {.kind = Kind::text};
        case LayoutKind::bytes: return {.kind = Kind::bytes};
        case LayoutKind::record:
        case LayoutKind::choice: break;
    }
    const bool choice = node.field.kind == LayoutKind::choice;
    Type type{.kind = choice ? Kind::variant : Kind::record};
    for (const LayoutNode& child : node.children) {
        if (child.field.local) {
            const bool fits_pointer = child.field.size >= sizeof(void*);
            type.hidden.push_back({child.field.name, fits_pointer ? Hiding::local_pointer : Hiding::local_value});
            if (!choice) continue;
        }
        type.fields.push_back(
            {child.field.name, builder.add(child.field.local ? Type{} : layout_type(child, builder))});
    }
    if (choice) type.fields.push_back({"$none", builder.add(Type{})});
    return type;
}

Type layout_type(const LayoutNode& node, SchemaBuilder& builder) {
    Type element = layout_element_type(node, builder);
    if (node.field.count == 0) return element;
    return {.kind = node.control ? Kind::list : Kind::array,
            .count = node.control ? 0 : static_cast<std::uint32_t>(node.field.count),
            .element = builder.add(std::move(element)),
            .key = node.field.key};
}

void encode_node(const LayoutNode& node, const std::byte* parent, Encoder& out) {
    const LayoutField& field = node.field;
    if (field.local) return;
    const std::size_t used = in_use(node, parent);
    if (node.control) out.put_count(used);
    if (field.kind == LayoutKind::choice) {
        if (used < node.children.size()) encode_node(node.children[used], parent + field.offset, out);
        return;
    }
    if (node.plain && field.stride == field.size) return out.put(parent + field.offset, used * field.size);
    for (std::size_t i = 0; i < used; ++i) {
        const std::byte* at = parent + node.offset_of(i);
        if (node.plain) {
            out.put(at, field.size);
        } else if (field.kind == LayoutKind::record) {
            for (const LayoutNode& child : node.children) encode_node(child, at, out);
        } else if (field.kind == LayoutKind::boolean) {
            out.put(static_cast<std::uint8_t>(*at != std::byte{0}));
        } else {
            out.put_counted(field.kind == LayoutKind::c_string ? c_string_at(at, field.size)
                                                               : ByteView(at, field.size));
        }
    }
}

void decode_nodes(std::span<const LayoutNode> nodes, std::byte* parent, Decoder& in);

void decode_element(const LayoutNode& node, std::byte* at, Decoder& in) {
    const LayoutField& field = node.field;
    if (node.plain) return in.get(at, field.size);
    if (field.kind == LayoutKind::record) return decode_nodes(node.children, at, in);
    if (field.kind == LayoutKind::boolean) {
        *at = static_cast<std::byte>(in.get_flag());
        return;
    }
    const ByteView content = in.get_counted();
    const bool text = field.kind == LayoutKind::c_string;
    if (text ? content.size() > field.size || std::ranges::count(content, std::byte{0}) != 0
             : content.size() != field.size) {
        return in.fail();
    }
    std::ranges::copy(content, at);
    if (content.size() < field.size) at[content.size()] = std::byte{0};
}

void decode_nodes(std::span<const LayoutNode> nodes, std::byte* parent, Decoder& in) {
    for (std::size_t n = 0; n < nodes.size() && in.ok(); ++n) {
        const LayoutNode& node = nodes[n];
        if (node.field.local) continue;
        const bool choice = node.field.kind == LayoutKind::choice;
        const std::size_t used = node.control ? in.get<std::uint32_t>() : node.capacity();
        if (used > (choice ? node.children.size() : node.capacity())) return in.fail();
        if (!choice) {
            for (std::size_t i = 0; i < used; ++i) decode_element(node, parent + node.offset_of(i), in);
        } else if (used < node.children.size()) {
            decode_nodes({&node.children[used], 1}, parent + node.field.offset, in);
        }
        if (!node.control) continue;
        // The count or selector may come later in the struct, and must tell the same story.
        decode_nodes(nodes.subspan(n + 1), parent, in);
        if (in_use(node, parent) != used) in.fail();
        return;
    }
}

/// Zeroes in `copy` the elements of pools that are not in use, and the room between them.
void blank_dead(const LayoutNode& node, const std::byte* parent, std::byte* copy) {
    if (node.field.kind == LayoutKind::choice) return;
    const std::size_t used = in_use(node, parent);
    if (used < node.capacity()) {
        std::fill(copy + node.offset_of(used), copy + node.offset_of(node.capacity() - 1) + node.field.size,
                  std::byte{0});
    }
    for (std::size_t i = 0; i < used && !node.plain; ++i) {
        const std::size_t at = node.offset_of(i);
        for (const LayoutNode& child : node.children) blank_dead(child, parent + at, copy + at);
    }
}

/// Whether a byte is encoded or local.
enum class Cover : std::uint8_t { never, sometimes, always };

void mark_cover(const LayoutNode& node, Cover* parent, Cover compared, Cover local) {
    const LayoutField& field = node.field;
    if (node.control || field.kind == LayoutKind::c_string) compared = Cover::sometimes;
    if (field.kind == LayoutKind::choice && !field.local) local = Cover::sometimes;
    for (std::size_t i = 0; i < node.capacity(); ++i) {
        Cover* at = parent + node.offset_of(i);
        if (!node.plain && !node.children.empty()) {
            for (const LayoutNode& child : node.children) mark_cover(child, at, compared, local);
        } else {
            for (Cover& byte : std::span(at, field.size)) byte = std::max(byte, field.local ? local : compared);
        }
    }
}

/// `raw`, or a copy of it that zeros make long enough. The copy lasts until this thread's next call.
ByteView at_least(std::size_t size, ByteView raw) {
    if (raw.size() >= size) return raw;
    static thread_local Bytes padded;
    padded.assign(raw.begin(), raw.end());
    padded.resize(size);
    return padded;
}

}  // namespace
}  // namespace detail

struct Layout::Compiled {
    detail::LayoutNode root;
    std::vector<detail::ByteRun> left_out;
    /// The bytes that are not always encoded or local. Unmapped bytes that do not name their runs are these.
    std::vector<detail::ByteRun> unnamed_runs;
    std::size_t unnamed = 0;
};

Result<Layout> Layout::make(std::size_t size, const std::vector<LayoutField>& fields) {
    using detail::Cover;
    Result<detail::LayoutNode> root = detail::check_layout(size, fields);
    if (!root) return root.status();
    Compiled compiled{std::move(*root)};
    compiled.left_out = detail::find_left_out(compiled.root);
    std::vector<Cover> cover(size, Cover::never);
    detail::mark_cover(compiled.root, cover.data(), Cover::always, Cover::always);
    for (std::size_t at = 0; at < size; ++at) {
        if (cover[at] == Cover::always) continue;
        if (at == 0 || cover[at - 1] == Cover::always)
            compiled.unnamed_runs.push_back({static_cast<std::uint32_t>(at)});
        ++compiled.unnamed_runs.back().size;
        compiled.unnamed += cover[at] == Cover::never;
    }
    Layout layout;
    layout.compiled_ = std::make_shared<const Compiled>(std::move(compiled));
    return layout;
}

std::size_t Layout::size() const {
    return compiled_ ? compiled_->root.field.size : 0;
}

std::size_t Layout::unnamed_bytes() const {
    return compiled_ ? compiled_->unnamed : 0;
}

detail::Type Layout::describe(detail::SchemaBuilder& builder) const {
    return compiled_ ? detail::layout_type(compiled_->root, builder) : detail::Type{.kind = detail::Kind::bytes};
}

void Layout::encode(ByteView raw, detail::Encoder& out) const {
    if (!compiled_) return out.put_counted(raw);
    detail::encode_node(compiled_->root, detail::at_least(size(), raw).data(), out);
    out.locally([&] { out.put_counted(raw); });
}

void Layout::decode(Bytes& raw, detail::Decoder& in) const {
    const auto take_whole = [&] {
        const ByteView whole = in.get_counted();
        raw.assign(whole.begin(), whole.end());
    };
    if (!compiled_) return take_whole();
    if (raw.size() < size()) raw.resize(size());
    detail::decode_element(compiled_->root, raw.data(), in);
    in.locally(take_whole);
}

void Layout::gather_rest(ByteView raw, Bytes& rest) const {
    rest.clear();
    if (!compiled_ || (compiled_->left_out.empty() && raw.size() <= size())) return;
    static thread_local Bytes living;
    raw = detail::at_least(size(), raw);
    living.assign(raw.begin(), raw.end());
    detail::blank_dead(compiled_->root, raw.data(), living.data());
    if (living.size() == size()) return detail::pack_left_out(compiled_->left_out, living, rest);
    std::vector<detail::ByteRun> runs = compiled_->left_out;
    runs.push_back({static_cast<std::uint32_t>(size()), static_cast<std::uint32_t>(living.size() - size())});
    detail::pack_left_out(runs, living, rest);
}

Bytes Layout::scatter_rest(ByteView rest) const {
    Bytes raw(size());
    if (!compiled_) return raw;
    const std::optional<detail::LeftOut> named = detail::unpack_left_out(rest);
    if (named) rest = named->content;
    for (const detail::ByteRun& run : named ? named->runs : compiled_->unnamed_runs) {
        const std::size_t held = std::min<std::size_t>(run.size, rest.size());
        raw.resize(std::max(raw.size(), run.offset + held));
        std::ranges::copy(rest.first(held), raw.data() + run.offset);
        rest = rest.subspan(held);
    }
    raw.insert(raw.end(), rest.begin(), rest.end());
    return raw;
}

}  // namespace forkpoint
