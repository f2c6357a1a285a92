#include "core/state/left_out.hpp"

#include <forkpoint/detail/hash.hpp>

namespace forkpoint::detail {
namespace {

constexpr std::string_view left_out_mark =
    "\x89"
    "FPRUNS\n";
constexpr std::size_t widest_alignment = 8;

std::size_t alignment_of(const LayoutNode& node) {
    std::size_t alignment = 1;
    for (const LayoutNode& child : node.children) alignment = std::max(alignment, alignment_of(child));
    if (!node.children.empty()) return alignment;
    const LayoutField& field = node.field;
    if (!field.local && (field.kind == LayoutKind::c_string || field.kind == LayoutKind::bytes || field.bits != 0))
        return 1;
    // A number is aligned to its size. So, most likely, is a local field: a pointer, or several.
    while (alignment < widest_alignment && field.size % (2 * alignment) == 0) alignment *= 2;
    return alignment;
}

/// For each offset: whether a field holds that byte, and the alignment of whatever begins or ends there, or 0.
struct ByteMap {
    std::vector<bool> named;
    std::vector<std::uint8_t> boundary;
    /// A field out of alignment shows that the compiler was told not to pad.
    bool packed = false;

    void add(const LayoutNode& node, std::size_t parent) {
        const auto alignment = static_cast<std::uint8_t>(alignment_of(node));
        const bool whole = node.children.empty() || node.field.local;
        for (std::size_t i = 0; i < node.capacity(); ++i) {
            const std::size_t at = parent + node.offset_of(i);
            const std::size_t end = at + extent_of(node.field);
            boundary[at] = std::max(boundary[at], alignment);
            boundary[end] = std::max(boundary[end], alignment);
            packed = packed || (node.plain && node.children.empty() && at % alignment != 0);
            if (whole) std::fill(named.begin() + std::ptrdiff_t(at), named.begin() + std::ptrdiff_t(end), true);
        }
        if (whole) return;
        for (std::size_t i = 0; i < node.capacity(); ++i) {
            const std::size_t at = parent + node.offset_of(i);
            // Whatever else a union holds is left over from another alternative.
            if (node.field.kind == LayoutKind::choice) {
                std::fill_n(named.begin() + std::ptrdiff_t(at), node.field.size, true);
            } else {
                for (const LayoutNode& child : node.children) add(child, at);
            }
        }
    }
};

}  // namespace

std::vector<ByteRun> find_left_out(const LayoutNode& root) {
    const std::size_t size = root.field.size;
    ByteMap map{std::vector<bool>(size), std::vector<std::uint8_t>(size + 1)};
    map.add(root, 0);
    std::vector<ByteRun> runs;
    for (std::size_t start = 0, end = 1; start < size; start = end++) {
        if (map.named[start]) continue;
        while (map.boundary[end] == 0) ++end;
        const bool padding = !map.packed && end - start < map.boundary[end] && end % map.boundary[end] == 0;
        if (!padding) runs.push_back({static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)});
    }
    return runs;
}

void pack_left_out(std::span<const ByteRun> runs, ByteView raw, Bytes& packed) {
    packed.clear();
    if (runs.empty()) return;
    const auto put = [&](ByteView bytes) { packed.insert(packed.end(), bytes.begin(), bytes.end()); };
    const auto count = static_cast<std::uint32_t>(runs.size());
    put(bytes_of(left_out_mark));
    put(std::as_bytes(std::span(&count, 1)));
    put(std::as_bytes(runs));
    for (const ByteRun& run : runs) put(raw.subspan(run.offset, run.size));
}

std::optional<LeftOut> unpack_left_out(ByteView packed) {
    if (!text_of(packed).starts_with(left_out_mark)) return {};
    packed = packed.subspan(left_out_mark.size());
    Decoder in(packed);
    const auto count = in.get<std::uint32_t>();
    if (!in.ok() || count > (packed.size() - sizeof count) / sizeof(ByteRun)) return {};
    LeftOut left_out{std::vector<ByteRun>(count), packed.subspan(sizeof count + count * sizeof(ByteRun))};
    std::uint64_t total = 0;
    for (ByteRun& run : left_out.runs) {
        in.get(&run, sizeof run);
        if (std::uint64_t{run.offset} + run.size > max_state_bytes) return {};
        total += run.size;
    }
    if (total != left_out.content.size()) return {};
    return left_out;
}

}  // namespace forkpoint::detail
