#include "inspector/blame/approach.hpp"

#include <fmt/format.h>

#include <csignal>

namespace forkpoint::blame {
namespace {

/// The environment lies above the stack, so two runs have their stacks in one place only if it is equally large.
void pad_variables(std::map<std::string, std::string>& variables) {
    constexpr std::size_t count = 12;
    constexpr std::size_t step = 4096;
    std::string last;
    do {
        variables[last = fmt::format("FORKPOINT_PAD_{:02}", variables.size())];
    } while (variables.size() < count);
    std::size_t size = 0;
    for (const auto& [name, value] : variables) size += name.size() + value.size();
    variables[last].assign(step - size % step, '.');
}

}  // namespace

Approach::Approach(const Side& side, std::uint64_t heap_gap) : run{side.prepare()}, passes_left_(side.passes) {
    analysis::Launch launch = run.job.launch;
    // glibc then has one heap, and the loader does nothing in the tick.
    launch.variables.insert({{"MALLOC_ARENA_MAX", "1"}, {"MALLOC_MMAP_MAX_", "0"}, {"LD_BIND_NOW", "1"}});
    pad_variables(launch.variables);
    run.game = std::make_unique<Tracee>(launch, heap_gap);
}

bool Approach::advance(const Patience& patience, const OnHit& on_hit) {
    Tracee& game = *run.game;
    while (passes_left_ > 0) {
        const std::optional<Stop> stop = game.poll();
        if (!stop) return false;
        const bool is_pass = stop->signal == SIGTRAP && stop->code == SI_TKILL;
        const bool is_hit = stop->signal == SIGTRAP && stop->code == TRAP_HWBKPT;
        if (is_hit && on_hit) on_hit(stop->task, Tracee::take_hits(stop->task));
        if (is_pass && --passes_left_ == 0) {
            game.settle_on(stop->task, patience);
        } else {
            game.resume(stop->task, is_pass || is_hit ? 0 : stop->signal);
        }
        patience.check();
    }
    return true;
}

}  // namespace forkpoint::blame
