// A tiny game for the diagnosis's tests, which can be recorded in odd ways and can misbehave on replay.
//
//     toy-game record DIR [WORD...]
//     toy-game [WORD...] --forkpoint-replay JOB

#include <forkpoint/detail/engine.hpp>
#include <forkpoint/replay.hpp>
#include <forkpoint/sync_test.hpp>

#include "formats/base/path_text.hpp"
#include "formats/job/replay_job.hpp"
#include "tests/inspector/diagnosis/toy_game/rules.hpp"

namespace toy {

/// Inputs after a button has been added, and after an axis has been renamed.
struct WiderStick {
    bool fire = false;
    std::int32_t y = 0;
    std::int32_t x = 0;
};
FORKPOINT_FIELDS(WiderStick, fire, y, x)
struct RenamedStick {
    std::int8_t x = 0;
    std::int8_t up = 0;
};
FORKPOINT_FIELDS(RenamedStick, x, up)

/// The world after the unsaved variables have moved into it.
struct MendedWorld {
    std::uint64_t sum = 0;
    std::int64_t sparkle = 0;
    std::uint64_t counter = 0;
    std::uint64_t rarely_read = 0;
};
FORKPOINT_FIELDS(MendedWorld, sum, sparkle, counter, rarely_read)

struct Peer {
    Peer(forkpoint::Player seat, const Words& words)
        : session(world, Rules{options_for(seat, words), words}, options_for(seat, words)) {}
    World world;
    forkpoint::Session<World, Stick> session;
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

/// C watches from a state of A's on. It never learns the match's seed.
class Spectator final : public forkpoint::detail::Observer {
public:
    Spectator(const samples::Output& output, const Words& words)
        : session_(world_, Rules{options(words), words}, options(words)),
          recorder_(session_, output.file_of("C"), output.offline()) {}

    void on_final(const forkpoint::detail::FinalView& final) override {
        const forkpoint::Frame frame = final.head.frame;
        if (frame == join_frame) require(forkpoint::detail::engine_of(session_).adopt(frame, final.state));
        if (frame <= join_frame) return;
        for (const forkpoint::Player player : {0, 1}) {
            require(session_.confirm_input(player, frame - 1, samples::scripted_stick(player, frame - 1)));
        }
        require(session_.advance());
    }

private:
    static forkpoint::SessionOptions options(const Words& words) {
        forkpoint::SessionOptions options{.setup = options_for(0, words).setup, .seed = 99};
        options.setup.peer = "C";
        return options;
    }

    World world_;
    forkpoint::Session<World, Stick> session_;
    forkpoint::Recorder recorder_;
};

void record_sync_test(const samples::Output& output, const Words& words) {
    World world;
    const forkpoint::SessionOptions options = options_for(0, words);
    forkpoint::SyncTest<World, Stick> test(world, Rules{options, words}, options);
    forkpoint::Recorder recorder(test, output.file_of("A"), output.offline());
    do {
        for (const forkpoint::Player player : {0, 1}) {
            require(test.queue_input(player, samples::scripted_stick(player, test.frame())));
        }
    } while (test.advance() && test.frame() < frames);
    require(recorder.close());
}

void record(const samples::Output& output, const Words& words) {
    if (words.contains("sync-test")) return record_sync_test(output, words);
    if (words.contains("mesh")) return record_mesh(output, words);
    if (words.contains("shaky")) return record_shaky(output, words);
    if (words.contains("hooks")) return record_on_hooks(output, words);
    std::optional<Resync> resync;
    std::optional<Spectator> spectator;
    Peer a(0, words);
    Peer b(1, words);
    if (words.contains("resync")) {
        forkpoint::detail::engine_of(a.session).attach(resync.emplace(forkpoint::detail::engine_of(b.session)));
    }
    if (words.contains("spectator")) forkpoint::detail::engine_of(a.session).attach(spectator.emplace(output, words));
    samples::Duel<World> duel(a.session, b.session, samples::duel_link());
    if (words.contains("late-recorder")) {
        while (a.session.frame() < join_frame) require(duel.step());
        require(duel.finish());
    }
    forkpoint::RecorderOptions options = output.offline();
    if (words.contains("rooted")) options.source_root = source_root;
    forkpoint::Recorder recorder_a(a.session, output.file_of("A"), options);
    forkpoint::Recorder recorder_b(b.session, output.file_of("B"), options);
    while (a.session.frame() < frames) require(duel.step());
    require(duel.finish());
    require(recorder_a.close());
    require(recorder_b.close());
}

void play_mended(forkpoint::Replay& replay, Rules& rules) {
    const auto tick = [&rules](MendedWorld& mended, forkpoint::Tick<Stick>& t) {
        World world{mended.sum, mended.sparkle};
        rules.unsaved = mended.counter;
        if (!rules.words.contains("half-mended")) rules.rarely_read = mended.rarely_read;
        rules(world, t);
        mended = {world.sum, world.sparkle, rules.unsaved, rules.rarely_read};
    };
    MendedWorld world;
    forkpoint::Session<MendedWorld, Stick> session(world, tick, {.setup = replay.setup()});
    replay.run(session);
}

struct Bag {
    std::vector<forkpoint::Player> players;
};
FORKPOINT_FIELDS(Bag, unordered(players))

/// Each peer lists itself first.
void play_with_a_bag(forkpoint::Replay& replay) {
    const auto tick = [own = samples::duel_seat(replay.local_players())](Bag& bag, forkpoint::Tick<Stick>&) {
        bag.players = {own, 1 - own};
    };
    Bag bag;
    forkpoint::Session<Bag, Stick> session(bag, tick, {.setup = replay.setup()});
    replay.run(session);
}

/// The rules of a match with no words.
template <class Input>
void play_with(forkpoint::Replay& replay) {
    const auto tick = [](World& world, forkpoint::Tick<Input>& t) {
        for (const forkpoint::Player player : t.players()) world.sum = world.sum * 31 + t.input(player).x + 1;
        world.sum += t.random().below(10);
    };
    World world;
    forkpoint::Session<World, Input> session(world, tick, {.setup = replay.setup()});
    replay.run(session);
}

/// The session has no players and the wrong seed, as if a lobby were to supply them.
void play(forkpoint::Replay& replay, const Words& words) {
    if (words.contains("refuse")) return replay.refuse("the level is missing");
    if (words.contains("throw")) throw std::runtime_error("no such option");
    if (words.contains("forget")) return;
    forkpoint::SessionOptions options{.setup = replay.setup()};
    if (words.contains("other-game")) options.setup.game = "chess";
    if (words.contains("rebuilt")) options.setup.build_id = "rebuilt";
    if (words.contains("other-content")) options.setup.content["map"] = "2";
    if (words.contains("bag")) return play_with_a_bag(replay);
    if (words.contains("wider-input")) return play_with<WiderStick>(replay);
    if (words.contains("renamed-input")) return play_with<RenamedStick>(replay);
    World world{.sum = words.contains("other-start") ? 5U : 0U};
    Rules rules{options, words};
    rules.options.local_players = replay.local_players();
    if (words.contains("new-rollback-bug")) rules.options.setup.options["unsaved-alike"] = "on";
    if (words.contains("mended") || words.contains("half-mended")) return play_mended(replay, rules);
    forkpoint::Session<World, Stick> session(world, rules, options);
    replay.run(session);
    if (words.contains("hang-at-exit")) hang();
}

int run(int argc, char** argv) {
    Words words(argv + 1, argv + argc);
    // These stand for a clock and for an order of addresses, without the luck that the real ones bring.
    if (words.contains("feel-pauses") && forkpoint::formats::read_replay_job(argv[argc - 1]).variation.pause_at) {
        words.insert("always-cheat");
    }
    if (words.contains("feel-heap") && forkpoint::formats::read_replay_job(argv[argc - 1]).variation.shuffle != 0) {
        words.insert("always-cheat");
    }
    if (words.contains("feel-heap-late") &&
        forkpoint::formats::read_replay_job(argv[argc - 1]).variation.shuffle != 0) {
        words.insert("cheat-late");
    }
    // This stands for a slow clock that moves on, for good, as the first experiment that is not straight begins.
    if (words.contains("slow-clock")) {
        const forkpoint::formats::ReplayJob job = forkpoint::formats::read_replay_job(argv[argc - 1]);
        const std::filesystem::path moved_on = job.recording.parent_path() / "moved-on";
        if (job.variation.mode != forkpoint::formats::ReplayMode::straight) std::filesystem::create_directory(moved_on);
        if (std::filesystem::exists(moved_on)) words.insert("always-cheat");
    }
    const std::string noise(1 << 16, 'x');
    for (int i = 0; words.contains("flood") || (words.contains("chatter") && i < 200); ++i) {
        std::fputs(noise.c_str(), i % 2 == 0 ? stdout : stderr);
        i %= 1000;
    }
    if (words.contains("crash")) crash();
    if (words.contains("hang")) hang();
    if (words.contains("ignore")) return 0;
    if (words.contains("shaky") && !words.contains("record")) return replay_shaky(argc, argv);
    if (words.contains("hooks") && !words.contains("record")) return replay_on_hooks(argc, argv, words);
    if (const auto code = forkpoint::replay_main(argc, argv, [&](forkpoint::Replay& replay) { play(replay, words); })) {
        return *code;
    }
    if (argc < 3) throw std::runtime_error("usage: toy-game record DIR [WORD...]");
    record({.folder = forkpoint::formats::path_from_text(argv[2]), .light = words.contains("light")}, words);
    return 0;
}

}  // namespace toy

int main(int argc, char** argv) {
    return samples::run_program("toy-game", [&] { return toy::run(argc, argv); });
}
