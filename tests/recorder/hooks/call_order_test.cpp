#include <forkpoint/forkpoint.h>

#include "tests/recorder/hooks/fixture.hpp"
#include "tests/recorder/toy/call_orders.hpp"

namespace forkpoint::toy {
namespace {

using analysis::Cause;
using testing::ElementsAre;

constexpr Frame match_frames = 275;

/// The same hooks through the C API, on raw bytes whose padding is never the same twice.
class CTaps : public Taps {
public:
    CTaps(const std::filesystem::path& file, int window) {
        static const forkpoint_field fields[] = {
            {FORKPOINT_MEMBER(World, frame, FORKPOINT_INT)},    {FORKPOINT_ARRAY(World, x, FORKPOINT_INT)},
            {FORKPOINT_MEMBER(World, next_id, FORKPOINT_UINT)}, {"rng", FORKPOINT_UINT, offsetof(World, rng), 8},
            {FORKPOINT_MEMBER(World, owner, FORKPOINT_LOCAL)},  {}};
        forkpoint_options options = forkpoint_make_options();
        options.layout = fields;
        options.state_size = sizeof(World);
        options.prediction_window = window;
        options.offline = 1;
        EXPECT_EQ(forkpoint_open(file.string().c_str(), &options, &recorder_), FORKPOINT_OK) << forkpoint_last_error();
    }
    ~CTaps() override { EXPECT_EQ(forkpoint_close(&recorder_), FORKPOINT_OK) << forkpoint_last_error(); }

    void save(const World* buffer, const World& world, Frame label) override {
        forkpoint_save(recorder_, buffer, raw(world), sizeof world);
        forkpoint_label(recorder_, label);
        EXPECT_EQ(forkpoint_frame(recorder_), world.frame);
    }
    void load(const World* buffer) override { forkpoint_load(recorder_, buffer); }
    void observe(const World& world) override { forkpoint_observe(recorder_, raw(world), sizeof world); }
    void advance(const Pads& pads, ByteView shared, ByteView context) override {
        forkpoint_tick tick = forkpoint_make_tick(pads.data(), 1, pads.size());
        tick.shared = shared.data();
        tick.shared_size = shared.size();
        tick.context = context.data();
        tick.context_size = context.size();
        forkpoint_advance(recorder_, &tick);
    }

private:
    const void* raw(const World& world) {
        std::memcpy(raw_.data(), &world, sizeof world);
        raw_[offsetof(World, owner) - 1] = ++noise_;
        return raw_.data();
    }

    forkpoint_recorder* recorder_ = nullptr;
    std::array<std::uint8_t, sizeof(World)> raw_{};
    std::uint8_t noise_ = 0;
};

struct CallOrder {
    const char* name;
    void (*play)(Game&);
    /// As docs/own-netcode.md says to set it.
    int window;
    bool sparse = false;
    friend void PrintTo(const CallOrder& order, std::ostream* out) { *out << order.name; }
};

const CallOrder ggpo{"Ggpo", [](Game& game) { play_ggpo(game, match_frames); }, library_window};
const CallOrder gekko{"Gekko", [](Game& game) { play_gekko(game, match_frames, {}); }, library_window};
const CallOrder run_ahead{"GekkoRunAhead", [](Game& game) { play_gekko(game, match_frames, {3}); }, library_window + 3};
const CallOrder limited{"GekkoLimitedSaving",
                        [](Game& game) {
                            play_gekko(game, match_frames, {0, true});
                        },
                        library_window + 1, true};
const CallOrder limited_ahead{"GekkoLimitedRunAhead",
                              [](Game& game) {
                                  play_gekko(game, match_frames, {2, true});
                              },
                              library_window + 3, true};
const CallOrder ggpo_sync{"GgpoSyncTest", [](Game& game) { play_ggpo_sync_test(game, match_frames, 7); }, 7};
const CallOrder stress{"GekkoStress", [](Game& game) { play_gekko_stress(game, match_frames, 7); }, 7};
const CallOrder spectator{"Spectator", [](Game& game) { play_spectator(game, match_frames); }, 0};

class CallOrders : public test::TwoFiles, public testing::WithParamInterface<std::tuple<CallOrder, bool>> {
protected:
    const CallOrder& order() const { return std::get<0>(GetParam()); }
    bool through_c() const { return std::get<1>(GetParam()); }

    void record(Player seat, const CallOrder& played, Bug bug) const {
        const auto play = [&](Taps&& taps) {
            Game game(taps, seat, bug);
            played.play(game);
            if (played.window > 0) {
                EXPECT_GT(game.loads, 15);
            }
        };
        if (through_c()) return play(CTaps(file(seat), played.window));
        HookRecorder<World, std::uint8_t> recorder(file(seat), Game::options(seat, bug, played.window));
        play(CppTaps(recorder));
        const Status closed = recorder.close();
        EXPECT_TRUE(closed) << closed.message();
    }

    void record_both(Bug bug) const {
        for (const Player seat : {0, 1}) record(seat, order(), bug);
    }
};

std::string case_name(const testing::TestParamInfo<std::tuple<CallOrder, bool>>& info) {
    return std::string(std::get<0>(info.param).name) + (std::get<1>(info.param) ? "InC" : "InCpp");
}

using Matches = CallOrders;

TEST_P(Matches, RaiseNoFalseAlarm) {
    record_both(Bug::none);
    const analysis::Comparison comparison = compare();
    EXPECT_FALSE(comparison.diverged) << comparison.headline;
    EXPECT_GE(comparison.last_equal_frame, match_frames - (order().sparse ? 100 : order().window));
    for (const Player seat : {0, 1}) {
        EXPECT_TRUE(track(seat).conflicts().empty());
        EXPECT_TRUE(track(seat).gaps().empty());
        EXPECT_LT(track(seat).summary().frames->last, match_frames);
    }
}

TEST_P(Matches, AgreeWithASpectatorOnEveryFinalStateAndInput) {
    record(0, order(), Bug::none);
    record(1, spectator, Bug::none);
    const formats::Track played = track(0);
    const formats::Track truth = track(1);
    int states = 0;
    for (Frame frame = 0; frame <= played.summary().frames->last; ++frame) {
        const detail::FrameRecord record = played.read(frame).value();
        if (record.inputs) {
            ASSERT_EQ(record.inputs, truth.read(frame)->inputs) << frame;
        }
        if (record.state) {
            ASSERT_EQ(record.state, truth.read(frame)->state) << frame;
        }
        states += record.state.has_value();
    }
    EXPECT_GT(states, order().sparse ? 25 : 260);
}

TEST_P(Matches, ShowAPlantedDraw) {
    record_both(Bug::stray_draw);
    const analysis::Comparison comparison = compare();
    ASSERT_TRUE(comparison.diverged);
    EXPECT_LE(comparison.last_equal_frame, bug_tick);
    EXPECT_GT(comparison.first_diverging_frame, bug_tick);
    if (order().sparse) return;
    EXPECT_EQ(comparison.first_diverging_frame, bug_tick + 1);
    EXPECT_THAT(paths(comparison), ElementsAre("rng"));
    if (through_c()) return;
    EXPECT_EQ(comparison.verdict.symptom, analysis::Symptom::random_draw);
    EXPECT_THAT(comparison.verdict.location.value().file, testing::EndsWith("toy/game.cpp"));
}

TEST_P(Matches, ShowAnUnsavedVariableAndTheReplayNamesIt) {
    record_both(Bug::unsaved);
    const analysis::Comparison comparison = through_c() ? compare() : diagnose(test::test_program("toy-replay"));
    ASSERT_TRUE(comparison.diverged);
    EXPECT_FALSE(comparison.conflict);
    EXPECT_GT(comparison.first_diverging_frame, bug_tick);
    EXPECT_THAT(paths(comparison), ElementsAre("next_id"));
    if (!through_c()) {
        EXPECT_EQ(comparison.verdict.cause, Cause::snapshot_incomplete) << comparison.verdict.next_step;
    }
}

INSTANTIATE_TEST_SUITE_P(OwnNetcode, Matches,
                         testing::Combine(testing::Values(ggpo, gekko, run_ahead, limited, limited_ahead),
                                          testing::Bool()),
                         case_name);

class SyncTests : public CallOrders {};

TEST_P(SyncTests, RaiseNoFalseAlarm) {
    record(0, order(), Bug::none);
    EXPECT_TRUE(track().conflicts().empty());
    EXPECT_FALSE(analysis::compare({track()}).diverged);
    record(1, spectator, Bug::none);
    EXPECT_FALSE(compare().diverged);
}

TEST_P(SyncTests, KeepBothStatesOfATickThatEndedDifferently) {
    record(0, order(), Bug::unseen);
    const analysis::Comparison comparison = analysis::compare({track()});
    ASSERT_TRUE(comparison.conflict);
    EXPECT_EQ(comparison.first_diverging_frame, bug_tick + 1);
    EXPECT_THAT(paths(comparison), ElementsAre("x[0]"));
    EXPECT_NE(comparison.conflict->first_pass.context, comparison.conflict->second_pass.context);
}

TEST_P(SyncTests, FindAnUnsavedVariable) {
    record(0, order(), Bug::unsaved);
    const analysis::Comparison comparison = analysis::compare({track()});
    EXPECT_EQ(comparison.first_diverging_frame, bug_tick + 1);
    EXPECT_THAT(paths(comparison), ElementsAre("next_id"));
}

INSTANTIATE_TEST_SUITE_P(OwnNetcode, SyncTests, testing::Combine(testing::Values(ggpo_sync, stress), testing::Bool()),
                         case_name);

class ToyReplay : public test::TwoFiles {
protected:
    void record(const CallOrder& order, Bug bug) const {
        std::filesystem::remove(file(0));
        HookRecorder<World, std::uint8_t> recorder(file(0), Game::options(0, bug, order.window));
        CppTaps taps(recorder);
        Game game(taps, 0, bug);
        order.play(game);
    }

    void record_late_joiner(bool loadable) const {
        HookOptions options = Game::options(0, Bug::none, 0);
        options.first_frame = 30;
        options.loadable = loadable;
        HookRecorder<World, std::uint8_t> recorder(file(0), options);
        CppTaps taps(recorder);
        Game game(taps, 0);
        game.world.frame = 30;
        game.world.x = {41, 42};
        play_spectator(game, 20);
    }

    void expect_reproduced(analysis::ReplayMode mode) const {
        const auto result = analysis::replay({track()}, 0, games(test::test_program("toy-replay")), {.mode = mode});
        EXPECT_FALSE(result.comparison.diverged) << result.comparison.headline;
        EXPECT_GE(result.comparison.last_equal_frame, track().summary().frames->last);
    }
};

TEST_F(ToyReplay, ReproducesAHealthyTrackInEveryMode) {
    record(run_ahead, Bug::none);
    EXPECT_EQ(track().read(20)->head.label, 19);
    using enum analysis::ReplayMode;
    for (const analysis::ReplayMode mode : {straight, guessed, as_played, cold}) expect_reproduced(mode);
}

TEST_F(ToyReplay, GivesEachTickItsContextBack) {
    record(spectator, Bug::unseen);
    expect_reproduced(analysis::ReplayMode::straight);
    const auto displayed = track().read(bug_tick + 1)->head.hash;
    record(stress, Bug::unseen);
    expect_reproduced(analysis::ReplayMode::straight);
    EXPECT_NE(track().read(bug_tick + 1)->head.hash, displayed);
}

TEST_F(ToyReplay, StartsALateJoinerFromTheStateThatItWasGiven) {
    record_late_joiner(true);
    EXPECT_EQ(track().read(30)->head.adoption, detail::Adoption::join);
    EXPECT_EQ(track().summary().frames->last, 50);
    expect_reproduced(analysis::ReplayMode::cold);
}

TEST_F(ToyReplay, SaysThatItSkipsAStateThatIsNotLoadable) {
    record_late_joiner(false);
    formats::Tracks tracks{track()};
    const analysis::Comparison comparison = analysis::diagnose(tracks, games(test::test_program("toy-replay")));
    EXPECT_FALSE(comparison.diverged);
    EXPECT_THAT(comparison.warnings, testing::Contains(testing::HasSubstr("not loadable")));
}

}  // namespace
}  // namespace forkpoint::toy
