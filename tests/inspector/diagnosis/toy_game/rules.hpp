#pragma once

#include <csignal>
#include <cstdio>
#include <ctime>
#include <set>
#include <thread>
#include <utility>

#include "samples/common/duel.hpp"
#include "samples/common/support.hpp"

extern "C" {
/// For a debugger to read.
inline volatile long long toy_ticks_run = 0;
}

namespace toy {

using samples::require;
using samples::Stick;
using Words = std::set<std::string>;

/// Both peers turn in this tick, so each runs it twice.
inline constexpr forkpoint::Frame early_tick = 15;
inline constexpr forkpoint::Frame join_frame = 10;
inline constexpr forkpoint::Frame odd_tick = 20;
/// On a mesh the fault waits until C has joined.
inline constexpr forkpoint::Frame odd_tick_on_mesh = 110;
inline constexpr forkpoint::Frame odd_tick_of_long_match = 5100;
inline constexpr forkpoint::Frame resync_frame = 40;
inline constexpr forkpoint::Frame late_tick = 50;
inline constexpr forkpoint::Frame frames = 60;

struct World {
    std::uint64_t sum = 0;
    std::int64_t sparkle = 0;
};
FORKPOINT_FIELDS(World, sum, sparkle)

[[noreturn]] inline void hang() {
    while (true) std::this_thread::sleep_for(std::chrono::seconds(1));
}

[[noreturn]] inline void crash() {
    std::puts("out of cheese");
    std::fflush(stdout);
#if defined(_WIN32)
    std::_Exit(static_cast<int>(0xC0000005));  // As an access violation ends it, but with no debugger to wait for.
#else
    std::raise(SIGKILL);
#endif
    hang();
}

/// The rules are among the options. The words are what no recording knows.
struct Rules {
    forkpoint::SessionOptions options;
    Words words;
    std::uint64_t unsaved = 0;
    std::uint64_t rarely_read = 0;
    bool cache_is_warm = false;
    bool has_begun = false;

    std::optional<std::chrono::steady_clock::time_point> last_pass;

    /// 0 in the first pass. On a recording peer it is then a time that no replay will take.
    std::uint64_t time_since_last_pass() {
        const auto now = std::chrono::steady_clock::now();
        const std::optional<std::chrono::steady_clock::time_point> before = std::exchange(last_pass, now);
        if (!before) return 0;
        return (now - *before) / std::chrono::milliseconds(10) + (words.contains("record") ? 1'000'000 : 0);
    }

    bool has(const std::string& rule) const { return options.setup.options.contains(rule); }

    void operator()(World& world, forkpoint::Tick<Stick>& t) {
        toy_ticks_run = toy_ticks_run + 1;
        for (const forkpoint::Player player : t.players()) world.sum = world.sum * 31 + t.input(player).x + 1;
        world.sum += t.random().below(10);
        const forkpoint::Frame odd = has("mesh") ? odd_tick_on_mesh : odd_tick;
        if (!std::exchange(has_begun, true) && t.frame() > 0 && words.contains("crash-on-joining")) crash();
        if (t.frame() == 1) cache_is_warm = true;
        const bool is_b = options.local_players == std::vector<forkpoint::Player>{1};
        if (has("sparkle") && is_b) ++world.sparkle;
        if (has("unsaved") && t.frame() >= odd) world.sum += ++unsaved;
        if (has("unsaved-alike") && t.frame() == early_tick) world.sum += unsaved++ == 0 ? 0 : 1;
        if (has("redo-clock") && t.frame() == early_tick) world.sum += time_since_last_pass();
        if (has("unsaved-early") && t.frame() == early_tick) ++rarely_read;
        if (t.frame() == late_tick) world.sum += rarely_read + (words.contains("cheat-late") ? 1 : 0);
        if (words.contains("more-checkpoints")) t.trace("moved", world.sum);
        if (t.frame() != odd) return;
        if (has("bonus") || (words.contains("cheat") && is_b) || words.contains("always-cheat")) ++world.sum;
        if ((has("seat") && is_b) || (has("cache") && cache_is_warm)) ++world.sum;
        if (words.contains("more-checkpoints")) t.trace("scored", world.sum);
        if (has("cheer") && is_b) t.emit("cheer");
        if (has("date")) world.sum += static_cast<std::uint64_t>(std::time(nullptr));
        if (words.contains("crash-in-tick") || (words.contains("crash-in-seat") && is_b)) crash();
        if (words.contains("hang-in-tick")) hang();
    }
};

inline forkpoint::SessionOptions options_for(forkpoint::Player seat, const Words& words) {
    forkpoint::SessionOptions options = samples::duel_options({.game = "toy"}, seat);
    for (const char* rule : {"sparkle", "unsaved", "unsaved-alike", "unsaved-early", "redo-clock", "cheer", "date",
                             "seat", "cache", "mesh"}) {
        if (words.contains(rule)) options.setup.options[rule] = "on";
    }
    if (words.contains("bonus") && seat == 1) options.setup.options["bonus"] = "on";
    options.rollback = !words.contains("no-rollback");
    options.guard = !words.contains("no-guard");
    options.seed = 77;
    return options;
}

/// A and B start a match on a simulated network, and C joins it in progress.
void record_mesh(const samples::Output& output, const Words& words);

/// The game with a netcode of its own. B goes back to state `odd_tick` once, and A never rolls back.
void record_on_hooks(const samples::Output& output, const Words& words);
int replay_on_hooks(int argc, char** argv, const Words& words);

/// The game whose faults lie in its surroundings.
void record_shaky(const samples::Output& output, const Words& words);
int replay_shaky(int argc, char** argv);

/// Recordings of the word "rooted" have this source root.
inline const std::string source_root = std::filesystem::path(__FILE__).parent_path().parent_path().string();

}  // namespace toy
