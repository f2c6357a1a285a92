#include "inspector/blame/accesses.hpp"

#include <algorithm>

#include "formats/job/replay_job.hpp"

namespace forkpoint::blame {
namespace {

constexpr std::size_t stack_bytes_kept = 64 << 10;
/// Each hit stops the game, so a long match is watched near its end first.
constexpr Frame frames_watched_first = 1500;

/// The latest write that changed a value. Only the last of them is unwound.
struct Hit {
    Registers registers;
    CopiedMemory stack;
    std::size_t order = 0;
};

/// For each watch. Empty if the run does not come out as the specimen did.
std::vector<std::optional<Hit>> watch_approach(const Specimen& bad, const std::vector<Watch>& watches, Frame from,
                                               const Patience& patience) {
    Approach approach(bad.side(), bad.heap_gap().size());
    Tracee& game = *approach.run.game;
    std::vector<std::optional<Hit>> hits(watches.size());
    std::vector<Bytes> values(watches.size());
    std::size_t count = 0;
    const OnHit on_hit = [&](pid_t task, unsigned which) {
        const LiveMemory memory(task);
        for (std::size_t slot = 0; slot < watches.size(); ++slot) {
            if ((which >> slot & 1) == 0) continue;
            Bytes value = memory.bytes(watches[slot].address, watches[slot].size);
            if (value == std::exchange(values[slot], value)) continue;
            const Registers registers = registers_at_hit(task);
            // A function may have saved registers just below the stack pointer.
            hits[slot] = {registers, {memory, registers.general[Registers::sp] - 128, stack_bytes_kept}, ++count};
        }
        return true;
    };
    bool is_armed = false;
    wait_until(
        [&] {
            const auto reached = [&] {
                return formats::read_replay_status(approach.run.job.job_file).value_or(formats::ReplayStatus{}).frame;
            };
            if (!is_armed && (from <= 0 || reached() >= from)) {
                game.watch(watches, patience);
                is_armed = true;
            }
            return approach.advance(patience, on_hit);
        },
        patience);
    const bool is_alike = std::ranges::all_of(watches, [&](const Watch& watch) {
        return game.memory().bytes(watch.address, watch.size) == bad.memory().bytes(watch.address, watch.size);
    });
    return is_alike ? hits : decltype(hits)();
}

}  // namespace

std::optional<Location> first_read(const Specimen& bad, const Graft& graft, const Patience& patience) {
    std::vector<Watch> watches = graft.watches;
    if (watches.empty())
        watches.push_back(Watch::over(graft.patches.front().address, graft.patches.front().bytes.size()));
    for (Watch& watch : watches) watch.reads_too = true;
    const TracedRun run = bad.copy({}, patience);
    run.game->watch(watches, patience);
    std::optional<Location> location;
    // Its value matters, so the first access is a read.
    run_to(*run.game, bad.probes(), formats::Probe::tick_over, patience, [&](pid_t task, unsigned) {
        location = bad.locate(bad.program().stack_of(registers_at_hit(task), run.game->memory()), analysis::How::read);
        return !location;
    });
    return location;
}

void find_last_writes(const Case& question, const Specimen& bad, std::span<Graft> grafts, const Patience& patience) {
    std::vector<Watch> watches;
    std::vector<Graft*> owners;
    for (std::size_t turn = 0; turn < most_watches; ++turn) {
        for (Graft& graft : grafts) {
            if (graft.is_handle || turn >= graft.watches.size() || watches.size() == most_watches) continue;
            watches.push_back(graft.watches[turn]);
            owners.push_back(&graft);
        }
    }
    if (watches.empty()) return;
    const Frame from = question.tick - frames_watched_first;
    std::vector<std::optional<Hit>> hits = watch_approach(bad, watches, from, patience);
    if (from > 0 && !hits.empty() && std::ranges::none_of(hits, &std::optional<Hit>::has_value))
        hits = watch_approach(bad, watches, 0, patience);
    std::map<Graft*, const Hit*> last;
    for (std::size_t slot = 0; slot < hits.size(); ++slot) {
        const Hit*& latest = last[owners[slot]];
        if (hits[slot] && (!latest || hits[slot]->order > latest->order)) latest = &*hits[slot];
    }
    for (const auto& [graft, hit] : last) {
        if (hit)
            graft->variable.written_at =
                bad.locate(bad.program().stack_of(hit->registers, hit->stack), analysis::How::write);
    }
}

}  // namespace forkpoint::blame
