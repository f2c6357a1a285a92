#include "inspector/tracer/trace.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>

#include <algorithm>
#include <bit>
#include <csignal>

#include "inspector/tracer/system_calls.hpp"
#include "inspector/tracer/translator.hpp"

namespace forkpoint::blame {
namespace {

constexpr std::uint64_t guard_bytes = 4096;
constexpr std::size_t most_events = 24'000'000;

formats::Error too_long() {
    return {Code::limit, "the tick runs too many instructions to be followed"};
}

/// The page after it cannot be written, which ends a run whose log is full.
Address map_region(Tracee& game, const Patience& patience) {
    const std::int64_t region =
        game.call(SYS_mmap,
                  {0, Translator::region_bytes + guard_bytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, ~std::uint64_t{0}, 0},
                  patience);
    if (region < 0) throw system_error("the game may not have the memory for a trace", static_cast<int>(-region));
    game.call(SYS_mprotect, {static_cast<Address>(region) + Translator::region_bytes, guard_bytes, PROT_NONE},
              patience);
    return static_cast<Address>(region);
}

void run_in_cache(Tracee& game, Translator& translator, const Probes& probes, const Patience& patience) {
    user_regs_struct registers = registers_of(game.main());
    registers.rip = translator.entry_for(registers.rip);
    set_registers_of(game.main(), registers);
    for (game.resume(game.main());;) {
        const Stop stop = game.wait(patience);
        if (stop.signal == SIGSEGV && stop.fault - translator.log_end() < guard_bytes) throw too_long();
        registers = registers_of(stop.task);
        const Address trap = registers.rip - 1;
        const std::optional<Address> wanted = stop.signal == SIGTRAP && stop.task == game.main()
                                                  ? translator.wanted_at(trap, registers.rax)
                                                  : std::nullopt;
        if (!wanted) {
            game.resume(stop.task, stop.signal);
            continue;
        }
        // After an indirect jump the registers are not the game's until its check has been passed.
        if (probes.is(*wanted, formats::Probe::state_shown) && translator.wanted_at(trap, 0) == wanted) return;
        registers.rip = translator.link(trap, *wanted);
        set_registers_of(stop.task, registers);
        game.resume(stop.task);
    }
}

/// After an exception or a longjmp, the calls that it left end with the next return past them.
std::uint32_t call_returned_to(const std::vector<Trace::Call>& calls, std::uint32_t call, Address pc) {
    for (std::uint32_t each = call; each != 0; each = calls[each].caller) {
        if (calls[each].returns_to == pc) return calls[each].caller;
    }
    return calls[call].caller;
}

void list_events(Trace& trace, const std::vector<std::vector<std::uint32_t>>& blocks, const Probes& probes) {
    auto call = static_cast<std::uint32_t>(trace.calls.size() - 1);
    const Instruction* last = nullptr;
    bool is_over = false;
    for (std::uint32_t word = 0; word < trace.words.size();) {
        if (trace.words[word] >= blocks.size()) throw formats::Error(Code::damaged, "the game has damaged its trace");
        if (trace.events.size() > most_events) throw too_long();
        const std::vector<std::uint32_t>& block = blocks[trace.words[word++]];
        if (last && last->flow == Flow::leave)
            call = call_returned_to(trace.calls, call, trace.instructions[block.front()].pc);
        if (last && last->flow == Flow::call) {
            trace.calls.push_back({last->next(), call, trace.calls[call].depth + 1});
            call = static_cast<std::uint32_t>(trace.calls.size() - 1);
        }
        for (const std::uint32_t index : block) {
            last = &trace.instructions[index];
            if (!is_over && (last->code.size() == 1 || probes.are_entries) &&
                probes.is(last->pc, formats::Probe::tick_over)) {
                is_over = true;
                trace.tick_over = trace.size();
            }
            trace.events.push_back({index, word, call});
            word += last->words;
        }
        if (word > trace.words.size()) throw formats::Error(Code::damaged, "the game has damaged its trace");
    }
}

}  // namespace

Span Trace::span(Moment moment, const Access& access) const {
    const std::uint64_t* own = &words[events[moment].word];
    const Instruction& instruction = at(moment);
    const std::uint64_t last = own[instruction.words - 1];
    std::uint64_t size = access.size * (instruction.repeats ? last : 1);
    // A short memset is one masked store, whose full width would cover the blocks that lie after it.
    if (instruction.masked_bytes != 0)
        size = std::min<std::uint64_t>(size, std::bit_width(last) * instruction.masked_bytes);
    return {own[access.word], own[access.word] + size};
}

ByteView Trace::loaded(Moment moment, const Access& access) const {
    if (!access.has_values) return {};
    return {reinterpret_cast<const std::byte*>(&words[events[moment].word + access.word + 1]), access.size};
}

ByteView Trace::stored(Moment moment, const Access& access) const {
    if (!access.has_values) return {};
    return {reinterpret_cast<const std::byte*>(&words[events[moment].word + access.written_word()]), access.size};
}

std::vector<Address> Trace::stack(Moment moment) const {
    std::vector<Address> stack{at(moment).pc};
    for (std::uint32_t call = events[moment].call; call != 0; call = calls[call].caller)
        stack.push_back(calls[call].returns_to - 1);
    return stack;
}

Trace record_trace(Tracee& game, const Probes& probes, std::span<const Address> stack, const Patience& patience,
                   std::optional<std::uint8_t> stack_fill) {
    std::set<Address> ends;
    for (const auto& [address, kind] : probes.places) {
        if (kind == formats::Probe::state_shown) ends.insert(address);
    }
    const auto translator = std::make_shared<Translator>(
        game.memory(), map_region(game, patience), Tracee::registers(game.main()).thread_pointer, ends, stack_fill);
    game.on_birth = [translator](pid_t task) {
        user_regs_struct registers = registers_of(task);
        registers.rip = translator->after_system_call(registers.rip).value_or(registers.rip);
        set_registers_of(task, registers);
    };
    run_in_cache(game, *translator, probes, patience);

    Trace trace{.instructions = translator->take_instructions(), .calls = {{}}, .shown = probes.read(game)};
    trace.words.resize(translator->log().size() / 8);
    game.memory().read(translator->log().begin, std::as_writable_bytes(std::span(trace.words)));
    for (std::size_t outer = stack.size(); outer-- > 1;) {
        const auto caller = static_cast<std::uint32_t>(trace.calls.size() - 1);
        trace.calls.push_back({stack[outer] + 1, caller, caller + 1});
    }
    list_events(trace, translator->blocks(), probes);
    return trace;
}

}  // namespace forkpoint::blame
