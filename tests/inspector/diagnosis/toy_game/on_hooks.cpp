#include <cfenv>
#include <cmath>
#include <forkpoint/hooks.hpp>
#include <map>
#include <random>

#include "tests/inspector/diagnosis/toy_game/rules.hpp"

namespace toy {
namespace {

constexpr forkpoint::Frame rollback_depth = 4;

class HookedGame {
public:
    HookedGame(forkpoint::Hooks<World, std::uint8_t>& hooks, const forkpoint::Setup& setup)
        : hooks_(hooks), lossy_(setup.options.contains("lossy")) {}

    void save(forkpoint::Frame slot) { hooks_.save(slot, slots_[slot] = world); }
    void load(forkpoint::Frame slot) {
        world = slots_.at(slot);
        if (lossy_) world.sparkle = 0;
        hooks_.load(slot);
    }
    void advance(std::uint8_t input) {
        const volatile double fraction = hooks_.frame() == odd_tick ? 0.25 : 0.0;
        hooks_.advance(std::span(&input, 1));
        world.sum = world.sum * 31 + input + static_cast<std::uint64_t>(std::lrint(fraction));
        ++world.sparkle;
        hooks_.trace("sum", world.sum);
    }

    World world;

private:
    forkpoint::Hooks<World, std::uint8_t>& hooks_;
    bool lossy_;
    std::map<forkpoint::Frame, World> slots_;
};

void record_hooked_peer(const samples::Output& output, const Words& words, bool is_b) {
    forkpoint::HookOptions options{.setup = {.game = "toy"}, .prediction_window = 8, .recording = output.offline()};
    if (words.contains("lossy")) options.setup.options["lossy"] = "on";
    if (words.contains("rooted")) options.recording.source_root = source_root;
    if (is_b && words.contains("round-up")) std::fesetround(FE_UPWARD);
    forkpoint::HookRecorder<World, std::uint8_t> recorder(output.file_of(is_b ? "B" : "A"), options);
    HookedGame game(recorder, options.setup);
    game.save(0);
    const forkpoint::Frame end = words.contains("stop-soon") ? odd_tick + rollback_depth + 1 : frames;
    for (bool must_roll_back = is_b; recorder.frame() < end;) {
        if (is_b && words.contains("round-up-later") && recorder.frame() == join_frame) std::fesetround(FE_UPWARD);
        if (recorder.frame() == odd_tick + rollback_depth && std::exchange(must_roll_back, false)) {
            game.load(odd_tick);
            if (!words.contains("no-second-save")) game.save(odd_tick);
        }
        game.advance(1);
        game.save(recorder.frame());
    }
    require(recorder.close());
}

/// A raw state that no tick changes. It stands for a pointer, without the luck that a real one brings.
struct RawGame {
    std::array<std::uint32_t, 2> address{std::random_device()(), std::random_device()()};
    forkpoint::ByteView state() const { return std::as_bytes(std::span(address)); }
};

void record_raw_peer(const samples::Output& output, const char* peer) {
    forkpoint::HookRecorder<forkpoint::ByteView> recorder(output.file_of(peer), {.prediction_window = 0});
    const RawGame game;
    for (recorder.observe(game.state()); recorder.frame() < frames; recorder.observe(game.state()))
        recorder.advance({});
    require(recorder.close());
}

int replay_raw(int argc, char** argv) {
    forkpoint::HookReplay<forkpoint::ByteView> replay(argc, argv);
    const RawGame game;
    replay.begin({});
    while (replay.next()) replay.observe(game.state());
    require(replay.close());
    return 0;
}

}  // namespace

void record_on_hooks(const samples::Output& output, const Words& words) {
    for (const bool is_b : {false, true}) {
        words.contains("raw") ? record_raw_peer(output, is_b ? "B" : "A") : record_hooked_peer(output, words, is_b);
    }
}

int replay_on_hooks(int argc, char** argv, const Words& words) {
    if (words.contains("raw")) return replay_raw(argc, argv);
    forkpoint::HookReplay<World, std::uint8_t> replay(argc, argv);
    HookedGame game(replay, replay.setup());
    replay.begin({.setup = {.game = "toy"}});
    while (const auto* step = replay.next()) {
        switch (step->action) {
            case forkpoint::HookAction::save: game.save(step->slot); break;
            case forkpoint::HookAction::load: game.load(step->slot); break;
            case forkpoint::HookAction::advance: game.advance(step->inputs.at(0)); break;
            case forkpoint::HookAction::observe: replay.observe(game.world); break;
            case forkpoint::HookAction::adopt: replay.refuse("this game adopts no state"); break;
        }
    }
    require(replay.close());
    return 0;
}

}  // namespace toy
