#include "inspector/symbols/member_bytes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/state/layout_node.hpp"
#include "formats/base/error.hpp"

namespace forkpoint::blame {
namespace {

enum ByteUse : std::uint8_t { holds_data = 1, holds_pointer = 2 };

void mark_uses(const LaidOutMember& member, std::span<std::uint8_t> parent) {
    const LayoutField& field = member.field;
    const std::size_t size = detail::extent_of(field);
    for (std::size_t i = 0; i < std::max<std::size_t>(field.count, 1) && field.kind != LayoutKind::padding; ++i) {
        const std::size_t start = field.offset + i * size;
        if (start > parent.size() || size > parent.size() - start) return;
        const std::span<std::uint8_t> bytes = parent.subspan(start, size);
        for (const LaidOutMember& inner : member.members) mark_uses(inner, bytes);
        for (std::uint8_t& use : bytes.first(member.members.empty() ? size : 0))
            use |= field.local || field.kind == LayoutKind::reference ? holds_pointer : holds_data;
    }
}

}  // namespace

std::size_t whole_size(const LaidOutMember& member) {
    return detail::extent_of(member.field) * std::max<std::size_t>(member.field.count, 1);
}

LaidOutMember left_out(std::size_t size, std::string reason, bool is_a_loss) {
    return {{.size = size, .local = true}, std::move(reason), is_a_loss};
}

LaidOutMember as_bytes(std::size_t size, std::string reason) {
    return {{.size = size}, std::move(reason)};
}

LaidOutMember padding() {
    return {{.kind = LayoutKind::padding, .local = true}, "padding"};
}

LaidOutMember array_of(LaidOutMember element, std::size_t count) {
    const std::size_t size = whole_size(element);
    if (size > detail::max_state_bytes / count) throw formats::Error(Code::limit, "it is larger than 128 MiB");
    if (element.field.count != 0) {
        element.field.name = detail::sole_member;
        return {{.kind = LayoutKind::record, .size = size, .count = count}, {}, false, {std::move(element)}};
    }
    element.field.local ? element.field.size *= count : element.field.count = count;
    return element;
}

void fill_gaps(std::vector<LaidOutMember>& members, std::size_t size, const LaidOutMember& filler) {
    std::ranges::stable_sort(members, {}, [](const LaidOutMember& member) { return member.field.offset; });
    std::vector<LaidOutMember> filled;
    std::size_t end = 0;
    const auto fill_up_to = [&](std::size_t offset) {
        if (offset <= end) return;
        LayoutField& gap = filled.emplace_back(filler).field;
        if (!gap.name.empty()) gap.name += fmt::format("_{}", end);
        gap.offset = end;
        gap.size = offset - end;
    };
    for (LaidOutMember& member : members) {
        const LayoutField& field = member.field;
        fill_up_to(field.offset);
        end = std::max(end, field.offset + whole_size(member));
        filled.push_back(std::move(member));
    }
    fill_up_to(size);
    members = std::move(filled);
}

bool leaves_out_a_member(const LaidOutMember& member) {
    return (member.field.local && member.field.kind != LayoutKind::padding) ||
           std::ranges::any_of(member.members, leaves_out_a_member);
}

LaidOutMember union_of(const std::vector<LaidOutMember>& alternatives, std::size_t size) {
    std::vector<std::uint8_t> uses(size);
    for (const LaidOutMember& alternative : alternatives) mark_uses(alternative, uses);
    std::vector<LaidOutMember> runs;
    for (std::size_t start = 0, end = 0; start < size; start = end) {
        while (end < size && uses[end] == uses[start]) ++end;
        if (uses[start] == 0) continue;
        LaidOutMember& run =
            runs.emplace_back(uses[start] == holds_data ? as_bytes(end - start, "a union with no known selector")
                              : uses[start] == holds_pointer
                                  ? left_out(end - start, "a pointer")
                                  : left_out(end - start, "a pointer in one of the union's alternatives", true));
        run.field.name = fmt::format("bytes_{}", start);
        run.field.offset = start;
    }
    if (runs.empty() || (runs.size() == 1 && runs.front().field.size == size))
        return runs.empty() ? padding() : runs.front();
    fill_gaps(runs, size, padding());
    return {{.kind = LayoutKind::record, .size = size}, {}, false, std::move(runs)};
}

}  // namespace forkpoint::blame
