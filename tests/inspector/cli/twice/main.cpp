// A game that desyncs in tick 20, resyncs at state 40, and desyncs again in tick 60.
//
//     twice-game DIR EARLY LATE [light]      EARLY and LATE are each `seat`, `unsaved`, `clock` or `cheat`
//     twice-game --forkpoint-replay JOB

#include <chrono>
#include <forkpoint/detail/engine.hpp>
#include <forkpoint/replay.hpp>

#include "formats/base/path_text.hpp"
#include "samples/common/duel.hpp"
#include "samples/common/support.hpp"

namespace twice {

using samples::require;
using samples::Stick;

constexpr forkpoint::Frame resync_frame = 40;

struct World {
    std::int64_t walked = 0;
    std::int64_t early = 0;
    std::int64_t late = 0;
};
FORKPOINT_FIELDS(World, walked, early, late)

struct Rules {
    std::map<std::string, std::string> faults;
    bool is_b = false;
    bool is_played = false;
    std::int64_t early_passes = 0;
    std::int64_t late_passes = 0;

    /// Each fault shows in its tick, and in no other.
    std::int64_t gain(const std::string& fault, forkpoint::Frame ticks_to_go, std::int64_t& passes) const {
        if (ticks_to_go > 0 && ticks_to_go < 19) ++passes;
        if (ticks_to_go != 0) return 0;
        if (fault == "unsaved") return passes;
        if (fault == "clock") return std::chrono::steady_clock::now().time_since_epoch().count() % 1'000'000'007;
        return is_b && (fault == "seat" || is_played) ? 1 : 0;
    }

    void operator()(World& world, forkpoint::Tick<Stick>& t) {
        for (const forkpoint::Player player : t.players()) world.walked += t.input(player).x + 2;
        world.early += gain(faults.at("early"), 20 - t.frame(), early_passes);
        world.late += gain(faults.at("late"), 60 - t.frame(), late_passes);
    }
};

/// Has B take over A's state as soon as A has it.
class Resync final : public forkpoint::detail::Observer {
public:
    explicit Resync(forkpoint::detail::Engine& b) : b_(b) { b_.hold_final(resync_frame - 1); }
    void on_final(const forkpoint::detail::FinalView& final) override {
        if (final.head.frame != resync_frame) return;
        require(b_.adopt(resync_frame, final.state));
        b_.hold_final({});
    }

private:
    forkpoint::detail::Engine& b_;
};

forkpoint::SessionOptions options_for(const forkpoint::Setup& setup, forkpoint::Player seat) {
    forkpoint::SessionOptions options = samples::duel_options(setup, seat);
    options.guard = true;
    return options;
}

void record(const samples::Output& output, const forkpoint::Setup& setup) {
    std::optional<Resync> resync;
    World world_a;
    World world_b;
    forkpoint::Session<World, Stick> a(world_a, Rules{setup.options, false, true}, options_for(setup, 0));
    forkpoint::Session<World, Stick> b(world_b, Rules{setup.options, true, true}, options_for(setup, 1));
    forkpoint::detail::engine_of(a).attach(resync.emplace(forkpoint::detail::engine_of(b)));
    samples::Duel<World> duel(a, b, samples::duel_link());
    forkpoint::Recorder recorder_a(a, output.file_of("A"), output.offline());
    forkpoint::Recorder recorder_b(b, output.file_of("B"), output.offline());
    while (a.frame() < 80) require(duel.step());
    require(duel.finish());
    require(recorder_a.close());
    require(recorder_b.close());
}

void play(forkpoint::Replay& replay) {
    World world;
    const Rules rules{replay.setup().options, samples::duel_seat(replay.local_players()) == 1};
    forkpoint::Session<World, Stick> session(world, rules, {.setup = replay.setup()});
    replay.run(session);
}

}  // namespace twice

int main(int argc, char** argv) {
    return samples::run_program("twice-game", [&] {
        if (const auto code = forkpoint::replay_main(argc, argv, twice::play)) return *code;
        if (argc < 4) throw std::runtime_error("usage: twice-game DIR EARLY LATE [light]");
        twice::record({.folder = forkpoint::formats::path_from_text(argv[1]), .light = argc > 4},
                      {.game = "twice", .options = {{"early", argv[2]}, {"late", argv[3]}}});
        return 0;
    });
}
