#include "inspector/blame/flow.hpp"

#include <algorithm>

namespace forkpoint::blame {

std::optional<Arrival> arrival_of(const Trace& trace, Address byte, Moment since, Moment before) {
    std::optional<Arrival> arrival;
    std::uint8_t reg = no_register;
    std::uint64_t offset = 0;
    for (Moment moment = before; moment-- > since;) {
        const Instruction& instruction = trace.at(moment);
        if (arrival) {
            const auto writes_it = [&](const Part& part) { return part.reg == reg && (part.bytes >> offset & 1) != 0; };
            if (std::ranges::none_of(instruction.writes, writes_it)) continue;
        } else {
            const Access* store = instruction.store();
            if (!store || !trace.span(moment, *store).contains(byte)) continue;
            offset = byte - trace.span(moment, *store).begin;
            arrival = Arrival{moment};
        }
        arrival->origin = moment;
        if (instruction.interleaves != 0 && offset < 16) {
            const auto [source, place] = instruction.origin_of(offset);
            offset = place;
            if (source == instruction.reads.size()) {
                arrival->source = trace.span(moment, *instruction.load()).begin + offset;
                break;
            }
            reg = instruction.reads[source].reg;
            continue;
        }
        if (instruction.copies == 0 || (offset >= instruction.copies && !instruction.repeats)) break;
        if (const Access* load = instruction.load()) {
            arrival->source = trace.span(moment, *load).begin + offset;
            break;
        }
        reg = instruction.reads.front().reg;
    }
    return arrival;
}

std::optional<BulkWrite> bulk_write_ending_at(const Trace& trace, Moment leave) {
    constexpr std::uint64_t least_bytes = 128;
    if (trace.at(leave).flow != Flow::leave) return {};
    BulkWrite write{leave, {~Address{0}, 0}};
    std::uint64_t written = 0;
    for (; write.first > 0 && trace.events[write.first - 1].call == trace.events[leave].call; --write.first) {
        const Access* store = trace.at(write.first - 1).store();
        if (!store) continue;
        const Span span = trace.span(write.first - 1, *store);
        write.target = {std::min(write.target.begin, span.begin), std::max(write.target.end, span.end)};
        written += span.size();
    }
    const bool is_leaf = write.first > 0 && trace.at(write.first - 1).flow == Flow::call;
    return is_leaf && written >= least_bytes && written >= write.target.size() ? std::optional(write) : std::nullopt;
}

void follow_back(const Trace& trace, std::map<Address, Moment>& needed, Moment since, Moment before,
                 bool through_addresses, const std::function<void(Moment, const Need&)>& visit) {
    RegisterNeeds registers;
    for (Moment moment = before; moment-- > since;) {
        const Instruction& instruction = trace.at(moment);
        const Access* load = instruction.load();
        Need result = registers.take(instruction);
        if (const Access* store = instruction.store()) {
            const Span written = trace.span(moment, *store);
            std::vector<Address> offsets;
            for (auto each = needed.lower_bound(written.begin); each != needed.end() && each->first < written.end;) {
                offsets.push_back(each->first - written.begin);
                each = needed.erase(each);
            }
            for (const Address offset : offsets) {
                if (instruction.repeats && load) {
                    needed[trace.span(moment, *load).begin + offset] = moment;
                } else {
                    result.bytes |= std::uint64_t{1} << (offset % std::min(store->size, 64U));
                }
            }
        }
        if (result && visit) visit(moment, result);
        const Need read = !result                        ? Need()
                          : instruction.interleaves != 0 ? registers.pass_back_by_element(instruction, result)
                                                         : registers.pass_back(instruction, result, moment);
        if (!read || !load) continue;
        const Address first = trace.span(moment, *load).begin;
        for (std::uint32_t offset = 0; offset < std::min(load->size, 64U); ++offset) {
            if ((read.bytes >> offset & 1) != 0) needed[first + offset] = moment;
        }
        if (through_addresses) registers.need_address(instruction, *load);
    }
}

std::map<Address, Moment> sources_of_shown(const Trace& trace, Span bytes, bool through_addresses) {
    std::map<Address, Moment> needed;
    for (Address byte = bytes.begin; byte < bytes.end; ++byte) needed.emplace_hint(needed.end(), byte, never);
    follow_back(trace, needed, trace.tick_over, trace.size(), through_addresses);
    return needed;
}

}  // namespace forkpoint::blame
