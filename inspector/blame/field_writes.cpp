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

/// The first writes to one field that differ. A run that has none there, or comes to its own only later, has null.
struct Parting {
    const FieldWrite* good = nullptr;
    const FieldWrite* bad = nullptr;

    /// As a share of the tick.
    double time(const Pass& good_pass, const Pass& bad_pass) const {
        const std::optional<Moment> moment = (bad ? bad : good)->moment;
        return moment ? static_cast<double>(*moment) / (bad ? bad_pass : good_pass).trace.tick_over : 1;
    }
};

Parting parting_of(const std::vector<const FieldWrite*>& good, const std::vector<const FieldWrite*>& bad) {
    const auto [a, b] = std::ranges::mismatch(
        good, bad, [](const FieldWrite* x, const FieldWrite* y) { return x->write.after == y->write.after; });
    Parting parting{a == good.end() ? nullptr : *a, b == bad.end() ? nullptr : *b};
    if (!parting.good || !parting.bad) return parting;
    const auto is_like_bad = [&](const FieldWrite* each) {
        return is_same_line(each->write.location, parting.bad->write.location);
    };
    if (!is_like_bad(parting.good) && std::any_of(a, good.end(), is_like_bad)) parting.bad = nullptr;
    return parting;
}

/// One compiler may give a store no line, or that of the inlined function whose result it is. The line to believe is in
/// the innermost function that both name.
Location shared_place(const Location& a, const Location& b) {
    constexpr std::size_t most_frames_apart = 4;
    for (std::size_t apart = 0; apart <= most_frames_apart; ++apart) {
        for (std::size_t in_a = 0; in_a <= apart; ++in_a) {
            const std::size_t in_b = apart - in_a;
            if (in_a >= a.stack.size() || in_b >= b.stack.size()) continue;
            const Location& x = a.stack[in_a];
            const Location& y = b.stack[in_b];
            if (x.foreign || y.foreign || x.function != y.function) continue;
            const auto rest = x.line != 0 ? std::span(a.stack).subspan(in_a) : std::span(b.stack).subspan(in_b);
            return own_location({rest.begin(), rest.end()}, analysis::How::write).value();
        }
    }
    return a;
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

Location maker_of(const Pass& pass, const FieldWrite& write) {
    if (!write.moment) return write.write.location;
    Arrival arrival = arrival_of(pass.trace, write.address, 0, *write.moment + 1).value();
    // Only through locals: whatever else it passes through is state that has writes of its own.
    while (arrival.source && pass.specimen.is_local(*arrival.source)) {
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

std::optional<Location> first_differing_write(const Case& question, const Pass& good, const Pass& bad,
                                              std::span<const std::string> paths, bool to_maker,
                                              const Patience& patience) {
    const std::array writes{watch_writes(question, good, paths, bad.trace.shown.state, patience),
                            watch_writes(question, bad, paths, good.trace.shown.state, patience)};
    std::optional<Parting> first;
    for (std::size_t field = 0; field < std::min(paths.size(), most_fields_watched); ++field) {
        const Parting parting = parting_of(changes_to(field, writes[0]), changes_to(field, writes[1]));
        if ((parting.good || parting.bad) && (!first || parting.time(good, bad) < first->time(good, bad)))
            first = parting;
    }
    if (!first) return {};
    if (!to_maker) return (first->bad ? first->bad : first->good)->write.location;
    if (!first->good) return maker_of(bad, *first->bad);
    if (!first->bad) return maker_of(good, *first->good);
    return shared_place(maker_of(bad, *first->bad), maker_of(good, *first->good));
}

}  // namespace forkpoint::blame
