#include "inspector/tracer/probes.hpp"

#include <csignal>
#include <forkpoint/detail/schema.hpp>

#include "inspector/tracer/process_facts.hpp"
#include "inspector/tracer/system_calls.hpp"

namespace forkpoint::blame {

Probes Probes::find(const Modules& modules) {
    Probes probes;
    for (const Module& module : modules.all()) {
        for (const Module::Note& note : module.notes("Forkpoint")) {
            const auto distance = static_cast<std::int32_t>(number_in(note.content));
            probes.places[note.address + static_cast<Address>(distance)] = static_cast<formats::Probe>(note.type);
        }
    }
    if (!probes.places.empty()) return probes;
    probes.are_entries = true;
    for (const Module& module : modules.all()) {
        for (const auto& [name, address] : module.symbols("_ZN9forkpoint6detail10ReplayPlan")) {
            if (name.find('.') != std::string::npos) continue;
            if (name.find("Plan9take_pass") != std::string::npos) probes.places[address] = formats::Probe::tick_over;
            if (name.find("Plan10take_state") != std::string::npos)
                probes.places[address] = formats::Probe::state_shown;
        }
    }
    if (probes.places.size() >= 2) return probes;
    throw formats::Error(Code::unsupported,
                         "the process that replays has none of Forkpoint's probes, as under an emulator, or in a "
                         "stripped program that links release 1");
}

Shown Probes::read(const Tracee& game) const {
    const user_regs_struct r = registers_of(game.main());
    const Memory& memory = game.memory();
    Span state{r.rdi, r.rdi + r.rsi};
    if (are_entries) {
        // An optional span goes on the stack, and the optional checksum in rsi and rdx.
        const bool has_state = memory.number(r.rsp + 24, 1) == 1U;
        state.begin = memory.word(r.rsp + 8);
        state.end = state.begin + (has_state ? memory.word(r.rsp + 16) : 0);
    }
    Shown shown{memory.bytes(state.begin, std::min(state.size(), detail::max_state_bytes)), state.begin};
    if (((are_entries ? r.rdx : r.rcx) & 0xFF) != 0) shown.checksum = are_entries ? r.rsi : r.rdx;
    return shown;
}

bool run_to(Tracee& game, const Probes& probes, formats::Probe kind, const Patience& patience, const OnHit& on_hit) {
    constexpr std::array breakpoint{std::byte{0xCC}};
    std::map<Address, Bytes> replaced;
    for (const auto& [address, each] : probes.places) {
        if (each != kind) continue;
        replaced[address] = game.memory().bytes(address, 1);
        game.memory().write(address, breakpoint);
    }
    game.resume(game.main());
    Clock::time_point next_look = Clock::now() + std::chrono::milliseconds(20);
    int times_alone = 0;
    while (true) {
        std::optional<Stop> stop;
        wait_until(
            [&] {
                stop = game.poll();
                if (stop || Clock::now() < next_look) return stop.has_value();
                next_look = Clock::now() + std::chrono::milliseconds(20);
                times_alone = waits_alone(game.main()) ? times_alone + 1 : 0;
                if (times_alone == 3) throw formats::Error(Code::io, "the game waits for a thread that it lacks");
                return false;
            },
            patience);
        if (stop->signal == SIGTRAP && stop->code == TRAP_HWBKPT) {
            if (on_hit && !on_hit(stop->task, Tracee::take_hits(stop->task))) return false;
            game.resume(stop->task);
            continue;
        }
        user_regs_struct registers = registers_of(stop->task);
        if (stop->signal == SIGTRAP && stop->task == game.main() && replaced.contains(--registers.rip)) {
            for (const auto& [address, bytes] : replaced) game.memory().write(address, bytes);
            set_registers_of(stop->task, registers);
            return true;
        }
        game.resume(stop->task, stop->signal);
    }
}

Registers registers_at_hit(pid_t task) {
    Registers registers = Tracee::registers(task);
    --registers.general[Registers::pc];
    return registers;
}

}  // namespace forkpoint::blame
