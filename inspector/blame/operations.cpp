#include "inspector/blame/operations.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "formats/base/traits.hpp"
#include "inspector/blame/flow.hpp"
#include "inspector/blame/state_fields.hpp"

namespace forkpoint::blame {
namespace {

constexpr std::size_t most_fields_explained = 12;
constexpr std::size_t most_casts_stopped_at = 50'000;

/// Among the floats that a cast takes, the first that an integer of 32 bits may not hold. Whether it has a sign is
/// not known here.
std::optional<double> unsafe_operand(ByteView floats, std::size_t width) {
    for (; floats.size() >= width; floats = floats.subspan(width)) {
        const std::uint64_t bits = number_in(floats.first(width));
        const double number = width == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                                     : std::bit_cast<double>(bits);
        if (std::isnan(number) || number <= -1 || number >= 0x1p31) return number;
    }
    return {};
}

class OperationSearch {
public:
    OperationSearch(const Specimen& specimen, const Patience& patience)
        : specimen_(specimen), trace_(specimen.own_trace(patience)), patience_(patience) {
        for (const Module& module : specimen.program().modules().all()) {
            const std::string file = std::filesystem::path(module.path).filename();
            if (file.starts_with("libm.so") || file.starts_with("libm-")) math_library_ = module.span;
        }
    }

    std::optional<analysis::TracedTick> behind(std::map<Address, Moment> bytes) {
        if (trace_.tick_over == 0 || math_library_.size() == 0) return {};
        follow_back(trace_, bytes, 0, trace_.tick_over, false,
                    [this](Moment moment, const Need& need) { visit(moment, need); });
        std::vector<analysis::Operation> operations;
        const auto add = [&](const std::string& trait, Moment moment, std::optional<double> operand) {
            if (const auto place = specimen_.locate(trace_.stack(moment), analysis::How::write))
                operations.push_back({trait, *place, operand});
        };
        for (const auto& [trait, moment] : first_) add(trait, moment, {});
        if (const auto cast = worst_cast()) add(formats::trait::float_to_int, cast->first, cast->second);
        return analysis::TracedTick{
            std::move(operations), all_functions(),
            table_ == never ? std::nullopt : specimen_.locate(trace_.stack(table_), analysis::How::read)};
    }

private:
    void visit(Moment moment, const Need& need) {
        const Instruction& instruction = trace_.at(moment);
        if (math_library_.contains(instruction.pc)) return note_call_around(moment);
        const Computation kind = instruction.computes;
        if (kind == Computation::sum) next_sum_ = moment;
        // A compiler may also fuse a product that this build keeps in a variable for a while.
        const Moment sum = kind == Computation::fused ? moment : need.consumer == never ? next_sum_ : need.consumer;
        if (kind == Computation::fused ||
            (kind == Computation::product && sum != never && trace_.at(sum).computes == Computation::sum))
            first_[formats::trait::fused_multiply_add] = first_[formats::trait::float_expressions] = sum;
        if (kind == Computation::cast_of_floats || kind == Computation::cast_of_doubles) casts_.insert(moment);
        if (kind == Computation::on_x87) first_[formats::trait::long_double] = moment;
        if (reads_a_table(moment)) table_ = moment;
        if (instruction.extends_sign && instruction.copies == 1) first_[formats::trait::char_sign] = moment;
    }

    /// Whether it takes a float, by an index, from memory that is no part of the state and no constant.
    bool reads_a_table(Moment moment) const {
        const Instruction& instruction = trace_.at(moment);
        const Access* load = instruction.load();
        if (!load || load->index == no_register || instruction.writes.empty()) return false;
        const std::uint8_t target = instruction.writes.front().reg;
        const Address address = trace_.span(moment, *load).begin;
        const Mapping* mapping = specimen_.mapping_at(address);
        return target >= first_vector_register && target < flags_register && mapping && mapping->is_writable &&
               !specimen_.is_local(address) && !state_.contains(address);
    }

    /// For the instruction that leads into the library. That has no names for its own code, but the game's table of
    /// imports has.
    std::vector<std::string> functions_entered_at(Moment moment) const {
        const Access* slot = trace_.at(moment).load();
        const Module* caller = specimen_.program().modules().at(trace_.at(moment).pc);
        if (!slot || !caller) return {};
        const auto [import, is_new] = imports_.try_emplace(trace_.span(moment, *slot).begin);
        if (is_new) import->second = caller->import_at(import->first);
        const std::string& name = import->second;
        const std::string prefix(formats::trait::math_prefix);
        if (name.starts_with("sincos")) return {prefix + "sin" + name.substr(6), prefix + "cos" + name.substr(6)};
        return {prefix + name};
    }

    std::set<std::string> all_functions() const {
        std::set<std::string> functions;
        for (Moment moment = 1; moment < trace_.tick_over; ++moment) {
            if (!math_library_.contains(trace_.at(moment).pc) || math_library_.contains(trace_.at(moment - 1).pc))
                continue;
            for (std::string& function : functions_entered_at(moment - 1)) functions.insert(std::move(function));
        }
        return functions;
    }

    void note_call_around(Moment moment) {
        if (moment > last_entry_) return;
        while (moment > 0 && math_library_.contains(trace_.at(moment).pc)) --moment;
        last_entry_ = moment;
        // From the stub that jumps, back to the call.
        while (moment > 0 && trace_.at(moment).flow != Flow::call) --moment;
        for (const std::string& function : functions_entered_at(last_entry_)) first_[function] = moment;
    }

    /// One that no integer of 32 bits holds, or else a negative one.
    std::optional<std::pair<Moment, double>> worst_cast() const {
        std::map<Moment, double> unsafe;
        std::set<Address> on_registers;
        for (const Moment moment : casts_) {
            const Access* load = trace_.at(moment).load();
            if (!load) on_registers.insert(trace_.at(moment).pc);
            if (load) note_operand(unsafe, moment, trace_.loaded(moment, *load));
        }
        const std::vector<Address> places(on_registers.begin(), on_registers.end());
        for (std::size_t first = 0; first < places.size(); first += most_watches)
            stop_at_casts(std::span(places).subspan(first, std::min(most_watches, places.size() - first)), unsafe);
        if (unsafe.empty()) return {};
        return *std::ranges::max_element(unsafe, {},
                                         [](const auto& each) { return !(std::abs(each.second) < 0x1p31); });
    }

    void note_operand(std::map<Moment, double>& unsafe, Moment moment, ByteView floats) const {
        const bool is_single = trace_.at(moment).computes == Computation::cast_of_floats;
        if (const auto number = unsafe_operand(floats, is_single ? sizeof(float) : sizeof(double)))
            unsafe[moment] = *number;
    }

    /// A trace has no registers, so the tick is run again, and stopped before each of these instructions.
    void stop_at_casts(std::span<const Address> places, std::map<Moment, double>& unsafe) const {
        const TracedRun run = specimen_.copy({}, patience_);
        std::vector<Watch> watches;
        for (const Address place : places) watches.push_back({.address = place, .is_code = true});
        run.game->watch(watches, patience_);
        Moment next = 0;
        std::size_t stops = 0;
        run_to(*run.game, specimen_.probes(), formats::Probe::tick_over, patience_, [&](pid_t task, unsigned) {
            if (task != run.game->main()) return ++stops < most_casts_stopped_at;
            const Address pc = Tracee::registers(task).general[Registers::pc];
            while (next < trace_.tick_over && trace_.at(next).pc != pc) ++next;
            if (casts_.contains(next)) {
                const Part source = trace_.at(next).reads.back();
                const Bytes floats = Tracee::vector_register(task, source.reg - first_vector_register);
                note_operand(unsafe, next,
                             ByteView(floats).first(std::min<std::size_t>(floats.size(), std::popcount(source.bytes))));
            }
            return ++next <= *casts_.rbegin() && ++stops < most_casts_stopped_at;
        });
    }

    const Specimen& specimen_;
    const Trace& trace_;
    const Patience& patience_;
    const std::map<Address, Moment> state_ =
        sources_of_shown(trace_, {trace_.shown.address, trace_.shown.address + trace_.shown.state.size()}, false);
    Span math_library_;
    Moment table_ = never;
    std::map<std::string, Moment> first_;
    std::set<Moment> casts_;
    mutable std::map<Address, std::string> imports_;
    Moment last_entry_ = never;
    Moment next_sum_ = never;
};

}  // namespace

std::optional<analysis::TracedTick> operations_behind(const Case& question, const Specimen& specimen,
                                                      std::span<const std::string> fields, const Patience& patience) {
    const Trace& trace = specimen.own_trace(patience);
    const Bytes peer = question.peer.value_or(Bytes());
    std::map<Address, Moment> bytes;
    for (const std::string& path : fields.first(std::min(fields.size(), most_fields_explained))) {
        const std::optional<ShownValue> shown = shown_value(question, path, trace.shown.state, peer);
        const std::optional<LiveValue> live = shown ? live_value(specimen, trace, {}, *shown, patience) : std::nullopt;
        for (Address offset = 0; live && offset < live->type.width; ++offset) bytes[live->address + offset] = never;
    }
    return OperationSearch(specimen, patience).behind(std::move(bytes));
}

}  // namespace forkpoint::blame
