#include "inspector/blame/field_writes.hpp"

#include <algorithm>

#include "inspector/blame/flow.hpp"
#include "inspector/preload/knobs.hpp"

namespace forkpoint::blame {
namespace {

constexpr std::size_t most_fields_watched = 12;
constexpr std::size_t most_writes = 20'000;

struct Watched {
    std::size_t field = 0;
    LiveValue value;
    Bytes bytes;
    std::string known;
    Moment next_store = 0;
};

/// A block that the tick allocates is written by the allocator first.
bool is_allocators(const Location& location) {
    return std::ranges::any_of(location.stack, [](const Location& frame) {
        const std::string_view name = frame.function;
        return frame.foreign &&
               (frame.module == preload::library_name || name.ends_with("alloc") || name.ends_with("free"));
    });
}

std::optional<Moment> find_store(const Trace& trace, Watched& watched, Address after) {
    for (Moment moment = watched.next_store; moment < trace.tick_over; ++moment) {
        const Instruction& instruction = trace.at(moment);
        const Access* store = instruction.next() == after ? instruction.store() : nullptr;
        if (!store || !trace.span(moment, *store).contains(watched.value.address)) continue;
        watched.next_store = moment + 1;
        return moment;
    }
    return {};
}

void watch_some(const Pass& pass, std::span<Watched> some, const Patience& patience, std::vector<FieldWrite>& writes) {
    const TracedRun run = pass.specimen.copy(pass.patches, patience);
    const Memory& memory = run.game->memory();
    std::vector<Watch> watches;
    for (Watched& each : some) {
        watches.push_back(Watch::over(each.value.address, each.value.type.width));
        each.bytes = memory.bytes(each.value.address, each.value.type.width);
    }
    run.game->watch(watches, patience);
    run_to(*run.game, pass.specimen.probes(), formats::Probe::tick_over, patience, [&](pid_t task, unsigned hits) {
        if (writes.size() > most_writes) throw formats::Error(Code::limit, "the tick writes the field too often");
        const Registers registers = registers_at_hit(task);
        const std::optional<Location> location =
            pass.specimen.locate(pass.specimen.program().stack_of(registers, memory), analysis::How::write);
        for (std::size_t slot = 0; slot < some.size(); ++slot) {
            if ((hits >> slot & 1) == 0) continue;
            Watched& each = some[slot];
            const Bytes before = std::exchange(each.bytes, memory.bytes(each.value.address, each.value.type.width));
            const std::optional<Moment> moment =
                task == run.game->main() ? find_store(pass.trace, each, registers.general[Registers::pc] + 1)
                                         : std::nullopt;
            if (!location || is_allocators(*location)) continue;
            const Write write{*location, before.empty() ? "" : each.value.text(before), each.value.text(each.bytes)};
            const bool changes = write.after != (each.known.empty() ? write.before : each.known);
            writes.push_back({each.field, write, moment, each.value.address, changes});
            each.known = write.after;
        }
        return true;
    });
}

std::vector<const FieldWrite*> changes_to(std::size_t field, const std::optional<std::vector<FieldWrite>>& writes) {
    std::vector<const FieldWrite*> changes;
    if (!writes) return changes;
    for (const FieldWrite& write : *writes) {
        if (write.field == field && write.changes) changes.push_back(&write);
    }
    return changes;
}

bool is_same_line(const Location& a, const Location& b) {
    return a.line == b.line && a.function == b.function && (a.line != 0 || a.offset == b.offset);
}

/// The line in the innermost function that both the write and the making of its value lie within.
Location maker_of(const Pass& pass, const FieldWrite& write) {
    if (!write.moment) return write.write.location;
    Arrival arrival = arrival_of(pass.trace, write.address, 0, *write.moment + 1).value();
    // Only while it is on the stack: whatever else it passes through is state that has writes of its own.
    while (arrival.source && pass.specimen.is_on_stack(*arrival.source)) {
        const std::optional<Arrival> earlier = arrival_of(pass.trace, *arrival.source, 0, arrival.origin);
        if (!earlier) break;
        arrival = *earlier;
    }
    std::vector<Location> made = pass.specimen.program().frames_of(pass.trace.stack(arrival.origin));
    const std::vector<Location> written = pass.specimen.program().frames_of(pass.trace.stack(*write.moment));
    auto [maker, writer] = std::mismatch(made.rbegin(), made.rend(), written.rbegin(), written.rend(), is_same_line);
    if (maker != made.rend() && writer != written.rend() && maker->function == writer->function) ++maker;
    made.erase(made.begin(), maker.base());
    const std::optional<Location> location = own_location(std::move(made), analysis::How::write);
    const auto leads_to_write = [&](const Location& frame) { return frame.function == location->function; };
    return location && location->line != 0 && std::ranges::any_of(written, leads_to_write) ? *location
                                                                                           : write.write.location;
}

}  // namespace

std::optional<std::vector<FieldWrite>> watch_writes(const Case& question, const Pass& pass,
                                                    std::span<const std::string> paths, ByteView other,
                                                    const Patience& patience) {
    std::vector<Watched> watched;
    for (std::size_t field = 0; field < std::min(paths.size(), most_fields_watched); ++field) {
        const std::optional<ShownValue> shown = shown_value(question, paths[field], pass.trace.shown.state, other);
        const std::optional<LiveValue> live =
            shown ? live_value(pass.specimen, pass.trace, pass.patches, *shown, patience) : std::nullopt;
        if (!live) continue;
        watched.push_back({field, *live});
        const std::optional<ShownValue> before =
            question.before ? shown_value(question, paths[field], *question.before, other) : std::nullopt;
        if (before && before->type.kind == live->type.kind && before->type.width == live->type.width &&
            before->offset == shown->offset) {
            watched.back().known = live->text(ByteView(*question.before).subspan(before->offset, before->type.width));
        }
    }
    if (watched.empty()) return {};
    std::vector<FieldWrite> writes;
    for (std::size_t first = 0; first < watched.size(); first += most_watches)
        watch_some(pass, std::span(watched).subspan(first, std::min(most_watches, watched.size() - first)), patience,
                   writes);
    return writes;
}

std::optional<Location> first_differing_write(const Case& question, const Pass& good, const Pass& bad,
                                              std::span<const std::string> paths, bool to_maker,
                                              const Patience& patience) {
    const std::array passes{&good, &bad};
    const std::array writes{watch_writes(question, good, paths, bad.trace.shown.state, patience),
                            watch_writes(question, bad, paths, good.trace.shown.state, patience)};
    std::optional<std::pair<std::size_t, const FieldWrite*>> first;
    double earliest = 0;
    for (std::size_t field = 0; field < std::min(paths.size(), most_fields_watched); ++field) {
        const std::vector<const FieldWrite*> a = changes_to(field, writes[0]);
        const std::vector<const FieldWrite*> b = changes_to(field, writes[1]);
        const auto [in_a, in_b] = std::ranges::mismatch(
            a, b, [](const FieldWrite* x, const FieldWrite* y) { return x->write.after == y->write.after; });
        if (in_a == a.end() && in_b == b.end()) continue;
        // If the good run comes to the bad one's line later, it is the good run that makes a write more.
        const bool is_good =
            in_b == b.end() || (in_a != a.end() &&
                                std::any_of(in_a + 1, a.end(),
                                            [&, in_b = in_b](auto* each) {
                                                return is_same_line(each->write.location, (*in_b)->write.location);
                                            }) &&
                                !is_same_line((*in_a)->write.location, (*in_b)->write.location));
        const std::size_t side = is_good ? 0 : 1;
        const FieldWrite* write = is_good ? *in_a : *in_b;
        const double when = write->moment ? double(*write->moment) / passes[side]->trace.tick_over : 1;
        if (first && when >= earliest) continue;
        first = {side, write};
        earliest = when;
    }
    if (!first) return {};
    return to_maker ? maker_of(*passes[first->first], *first->second) : first->second->write.location;
}

}  // namespace forkpoint::blame
