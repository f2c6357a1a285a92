#include <forkpoint/detail/per_thread.hpp>
#include <forkpoint/layout.hpp>

#include "core/state/layout_objects.hpp"
#include "core/state/left_out.hpp"

namespace forkpoint {
namespace detail {
namespace {

// In this file `parent` points at the struct or union that holds a node, and `at` at one element of the node.

ByteView c_string_at(const std::byte* at, std::size_t size) {
    return {at, std::find(at, at + size, std::byte{0})};
}

std::uint64_t read_bits(const LayoutField& field, const std::byte* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, extent_of(field));
    word <<= 64 - field.first_bit - field.bits;
    const std::uint32_t unused = 64 - field.bits;
    return field.kind == LayoutKind::signed_int ? static_cast<std::uint64_t>(static_cast<std::int64_t>(word) >> unused)
                                                : word >> unused;
}

void decode_bits(const LayoutField& field, std::byte* at, Decoder& in) {
    std::uint64_t value = 0;
    std::uint64_t word = 0;
    in.get(&value, field.size);
    std::memcpy(&word, at, extent_of(field));
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - field.bits) << field.first_bit;
    word = (word & ~mask) | (value << field.first_bit & mask);
    std::memcpy(at, &word, extent_of(field));
    const std::uint64_t kept = read_bits(field, at);
    if (std::memcmp(&kept, &value, field.size) != 0) in.fail();
}

void encode_node(const LayoutNode& node, const std::byte* parent, Referents& referents, Encoder& out) {
    const LayoutField& field = node.field;
    if (field.local) return;
    const auto encode_members = [&](const std::byte* at) {
        for (const LayoutNode& child : node.children) encode_node(child, at, referents, out);
    };
    if (leads_to_objects(field.kind)) {
        std::size_t count = 0;
        for_each_object(node, parent, [&](const std::byte*) { ++count; });
        is_one_or_none(node) ? out.put(static_cast<std::uint8_t>(count)) : out.put_count(count);
        return for_each_object(node, parent, encode_members);
    }
    const std::byte* start = node.start_in(parent);
    const std::size_t used = node.in_use(parent);
    if (node.control) out.put_count(used);
    if (field.kind == LayoutKind::choice) {
        if (used < node.children.size()) encode_node(node.children[used], start, referents, out);
        return;
    }
    if (node.plain && field.stride == field.size) return out.put(start, used * field.size);
    for (std::size_t i = 0; i < used; ++i) {
        const std::byte* at = start + i * field.stride;
        if (node.plain) {
            out.put(at, field.size);
        } else if (field.bits != 0) {
            const std::uint64_t value = read_bits(field, at);
            out.put(&value, field.size);
        } else if (field.kind == LayoutKind::record) {
            encode_members(at);
        } else if (field.kind == LayoutKind::boolean) {
            out.put(static_cast<std::uint8_t>(*at != std::byte{0}));
        } else if (field.kind == LayoutKind::reference) {
            const std::byte* target = pointer_at(at);
            out.put(target ? JsonTag::text : JsonTag::null);
            if (target) out.put_counted(bytes_of(referents.path_of(target)));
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
    if (field.bits != 0) return decode_bits(field, at, in);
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
        if (node.in_use(parent) != used) in.fail();
        return;
    }
}

/// Zeroes in `copy` the elements of pools that are not in use, and the room between them.
void blank_dead(const LayoutNode& node, const std::byte* parent, std::byte* copy) {
    if (node.field.kind == LayoutKind::choice) return;
    const std::size_t used = node.in_use(parent);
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
            for (Cover& byte : std::span(at, extent_of(field))) byte = std::max(byte, field.local ? local : compared);
        }
    }
}

/// `raw`, or a copy of it that zeros make long enough. The copy lasts until this thread's next call.
ByteView at_least(std::size_t size, ByteView raw) {
    if (raw.size() >= size) return raw;
    Bytes& padded = per_thread<Bytes, struct Padded>();
    padded.assign(raw.begin(), raw.end());
    padded.resize(size);
    return padded;
}

}  // namespace

std::int64_t LayoutNode::Control::value(const std::byte* parent) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, address ? address : parent + offset, size);
    if (kind == LayoutKind::boolean) return bits != 0;
    const std::size_t unused = kind == LayoutKind::signed_int ? 64 - 8 * size : 0;
    return static_cast<std::int64_t>(bits << unused) >> unused;
}

std::size_t LayoutNode::in_use(const std::byte* parent) const {
    if (!control) return capacity();
    const std::int64_t value = control->value(parent);
    if (field.kind != LayoutKind::choice)
        return static_cast<std::size_t>(std::clamp<std::int64_t>(value, 0, static_cast<std::int64_t>(capacity())));
    const auto picked = std::ranges::find(children, value, [](const LayoutNode& each) { return each.field.when; });
    return static_cast<std::size_t>(picked - children.begin());
}

}  // namespace detail

struct Layout::Compiled {
    detail::LayoutNode root;
    std::vector<LayoutField> fields;
    std::vector<detail::ByteRun> left_out;
    /// The bytes that are not always encoded or local. Unmapped bytes that do not name their runs are these.
    std::vector<detail::ByteRun> unnamed_runs;
    std::size_t unnamed = 0;
};

Result<Layout> Layout::make(std::size_t size, const std::vector<LayoutField>& fields) {
    using detail::Cover;
    Result<detail::LayoutNode> root = detail::check_layout(size, fields);
    if (!root) return root.status();
    Layout layout;
    const auto made = std::make_shared<Compiled>(Compiled{std::move(*root), fields});
    layout.compiled_ = made;
    Compiled& compiled = *made;
    if (compiled.root.scattered) return layout;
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
    return layout;
}

std::size_t Layout::size() const {
    return compiled_ ? compiled_->root.field.size : 0;
}

bool Layout::is_scattered() const {
    return compiled_ && compiled_->root.scattered;
}

std::size_t Layout::unnamed_bytes() const {
    return compiled_ ? compiled_->unnamed : 0;
}

const std::vector<LayoutField>& Layout::fields() const {
    return compiled_->fields;
}

detail::Type Layout::describe(detail::SchemaBuilder& builder) const {
    return compiled_ ? detail::layout_type(compiled_->root, builder) : detail::Type{.kind = detail::Kind::bytes};
}

detail::SchemaPtr Layout::schema() const {
    detail::SchemaBuilder builder;
    const detail::TypeId root = builder.add(describe(builder));
    return builder.finish(compiled_ ? root : builder.add(detail::Type{.fields = {{"state", root}}}));
}

void Layout::encode(ByteView raw, detail::Encoder& out) const {
    if (!compiled_) return out.put_counted(raw);
    const detail::LayoutNode& root = compiled_->root;
    const std::byte* state = detail::at_least(size(), raw).data();
    auto& referents = detail::per_thread<detail::Referents, Layout>();
    if (root.has_references) referents.gather(root, state);
    if (root.plain) {
        out.put(state, size());
    } else {
        for (const detail::LayoutNode& child : root.children) detail::encode_node(child, state, referents, out);
    }
    out.locally([&] { out.put_counted(raw); });
}

void Layout::decode(Bytes& raw, detail::Decoder& in) const {
    const auto take_whole = [&] {
        const ByteView whole = in.get_counted();
        raw.assign(whole.begin(), whole.end());
    };
    if (!compiled_) return take_whole();
    if (is_scattered()) return in.fail();
    if (raw.size() < size()) raw.resize(size());
    detail::decode_element(compiled_->root, raw.data(), in);
    in.locally(take_whole);
}

void Layout::gather_rest(ByteView raw, Bytes& rest) const {
    rest.clear();
    if (!compiled_ || (compiled_->left_out.empty() && raw.size() <= size())) return;
    Bytes& living = detail::per_thread<Bytes, struct Living>();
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
