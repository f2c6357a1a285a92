// A tiny game for the diagnosis's tests, which can be recorded in odd ways and can misbehave on replay.
//
//     toy-game record DIR [WORD...]
//     toy-game [WORD...] --forkpoint-replay JOB

#include <csignal>
#include <cstdio>
#include <ctime>
#include <forkpoint/detail/engine.hpp>
#include <forkpoint/replay.hpp>
#include <forkpoint/sync_test.hpp>
#include <set>
#include <thread>
#include <utility>

#include "samples/common/duel.hpp"
#include "samples/common/support.hpp"

extern "C" {
/// For a debugger to read.
volatile long long toy_ticks_run = 0;
}

namespace toy {

using samples::require;
using samples::Stick;
using Words = std::set<std::string>;

/// Both peers turn in this tick, so each runs it twice.
constexpr forkpoint::Frame early_tick = 15;
constexpr forkpoint::Frame join_frame = 10;
constexpr forkpoint::Frame odd_tick = 20;
constexpr forkpoint::Frame resync_frame = 40;
constexpr forkpoint::Frame frames = 60;

struct World {
    std::uint64_t sum = 0;
    std::int64_t sparkle = 0;
};
FORKPOINT_FIELDS(World, sum, sparkle)

struct LaterWorld {
    std::uint64_t sum = 0;
    std::int64_t sparkle = 0;
    std::int64_t added = 0;
};
FORKPOINT_FIELDS(LaterWorld, sum, sparkle, added)

[[noreturn]] void hang() {
    while (true) std::this_thread::sleep_for(std::chrono::seconds(1));
}

[[noreturn]] void crash() {
    std::puts("out of cheese");
    std::fflush(stdout);
    std::raise(SIGKILL);
    hang();
}

/// The rules are among the options. The words are what no recording knows.
struct Rules {
    forkpoint::SessionOptions options;
    Words words;
    std::uint64_t unsaved = 0;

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
        const bool is_b = options.local_players == std::vector<forkpoint::Player>{1};
        if (has("sparkle") && is_b) ++world.sparkle;
        if (has("unsaved") && t.frame() >= odd_tick) world.sum += ++unsaved;
        if (has("unsaved-alike") && t.frame() == early_tick) world.sum += unsaved++ == 0 ? 0 : 1;
        if (has("redo-clock") && t.frame() == early_tick) world.sum += time_since_last_pass();
        if (t.frame() != odd_tick) return;
        if (has("bonus") || (words.contains("cheat") && is_b) || words.contains("always-cheat")) ++world.sum;
        if (has("cheer") && is_b) t.emit("cheer");
        if (has("date")) world.sum += static_cast<std::uint64_t>(std::time(nullptr));
        if (words.contains("crash-in-tick")) crash();
        if (words.contains("hang-in-tick")) hang();
    }
};

forkpoint::SessionOptions options_for(forkpoint::Player seat, const Words& words) {
    forkpoint::SessionOptions options = samples::duel_options({.game = "toy"}, seat);
    for (const char* rule : {"sparkle", "unsaved", "unsaved-alike", "redo-clock", "cheer", "date"}) {
        if (words.contains(rule)) options.setup.options[rule] = "on";
    }
    if (words.contains("bonus") && seat == 1) options.setup.options["bonus"] = "on";
    options.rollback = !words.contains("no-rollback");
    options.guard = !words.contains("no-guard");
    options.seed = 77;
    return options;
}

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
    std::optional<Resync> resync;
    std::optional<Spectator> spectator;
    Peer a(0, words);
    Peer b(1, words);
    if (words.contains("resync")) {
        forkpoint::detail::engine_of(a.session).attach(resync.emplace(forkpoint::detail::engine_of(b.session)));
    }
    if (words.contains("spectator")) forkpoint::detail::engine_of(a.session).attach(spectator.emplace(output, words));
    samples::DuelRecording recording(a.session, b.session, output);
    samples::Duel<World> duel(a.session, b.session, samples::duel_link());
    for (forkpoint::Frame frame = 0; frame < frames; ++frame) require(duel.step());
    require(duel.finish());
    recording.close();
}

/// The session has no players and the wrong seed, as if a lobby were to supply them.
void play(forkpoint::Replay& replay, const Words& words) {
    if (words.contains("refuse")) return replay.refuse("the level is missing");
    if (words.contains("throw")) throw std::runtime_error("no such option");
    if (words.contains("forget")) return;
    forkpoint::SessionOptions options{.setup = replay.setup()};
    if (words.contains("other-game")) options.setup.game = "chess";
    if (words.contains("other-content")) options.setup.content["map"] = "2";
    if (words.contains("other-schema")) {
        LaterWorld world;
        forkpoint::Session<LaterWorld, Stick> session(
            world, [](LaterWorld&, forkpoint::Tick<Stick>&) {}, options);
        return replay.run(session);
    }
    World world{.sum = words.contains("other-start") ? 5U : 0U};
    Rules rules{options, words};
    rules.options.local_players = replay.local_players();
    forkpoint::Session<World, Stick> session(world, rules, options);
    replay.run(session);
    if (words.contains("hang-at-exit")) hang();
}

int run(int argc, char** argv) {
    const Words words(argv + 1, argv + argc);
    const std::string noise(1 << 16, 'x');
    for (int i = 0; words.contains("flood") || (words.contains("chatter") && i < 200); ++i) {
        std::fputs(noise.c_str(), i % 2 == 0 ? stdout : stderr);
        i %= 1000;
    }
    if (words.contains("crash")) crash();
    if (words.contains("hang")) hang();
    if (words.contains("ignore")) return 0;
    if (const auto code = forkpoint::replay_main(argc, argv, [&](forkpoint::Replay& replay) { play(replay, words); })) {
        return *code;
    }
    if (argc < 3) throw std::runtime_error("usage: toy-game record DIR [WORD...]");
    record({.folder = argv[2], .light = words.contains("light")}, words);
    return 0;
}

}  // namespace toy

int main(int argc, char** argv) {
    return samples::run_program("toy-game", [&] { return toy::run(argc, argv); });
}
