#include "inspector/blame/needs.hpp"

#include <utility>

namespace forkpoint::blame {

Need RegisterNeeds::take(Part part) {
    Need taken = needs_[part.reg];
    taken.bytes &= part.bytes;
    needs_[part.reg].bytes &= ~part.bytes;
    return taken;
}

Need RegisterNeeds::take(const Instruction& instruction) {
    Need result;
    for (const Part& part : instruction.writes) {
        if (const Need taken = take(part); taken && !result) result = taken;
    }
    return result;
}

void RegisterNeeds::add(Part part, Need need) {
    if (part.bytes == 0) return;
    need.bytes = needs_[part.reg].bytes | part.bytes;
    needs_[part.reg] = need;
}

Need RegisterNeeds::pass_back(const Instruction& instruction, Need result, Moment moment) {
    if (instruction.copies != 0) {
        const std::uint64_t copied = low_bytes(instruction.copies);
        if (instruction.extends_sign && (result.bytes & ~copied) != 0) result.bytes |= copied;
        result.bytes &= copied;
        if (instruction.reads.empty()) return result;
        add({instruction.reads.front().reg, result.bytes}, result);
        return {};
    }
    const Need input{
        .bytes = ~std::uint64_t{0}, .user = instruction.is_additive ? result.user : moment, .consumer = moment};
    for (const Part& part : instruction.reads) add(part, input);
    return instruction.load() ? input : Need();
}

Need RegisterNeeds::pass_back_by_element(const Instruction& instruction, Need result) {
    std::array<std::uint64_t, 2> sources{};
    for (std::uint64_t byte = 0; byte < 16; ++byte) {
        const auto [source, place] = instruction.origin_of(byte);
        sources[source] |= (result.bytes >> byte & 1) << place;
    }
    for (std::size_t source = 0; source < instruction.reads.size(); ++source)
        add({instruction.reads[source].reg, std::exchange(sources[source], 0)}, result);
    result.bytes = sources[1];
    return result;
}

void RegisterNeeds::need_address(const Instruction& instruction, const Access& access) {
    constexpr std::uint8_t count_register = 1;
    constexpr std::uint8_t stack_register = 4;
    for (const std::uint8_t reg : {access.base, access.index, instruction.repeats ? count_register : no_register}) {
        if (reg != no_register && reg != stack_register) add({reg, 0xFF}, {});
    }
}

}  // namespace forkpoint::blame
