#include <gmock/gmock.h>

#include <deque>
#include <forkpoint/detail/engine.hpp>
#include <forkpoint/fixed_timestep.hpp>

#include "core/session/rollback_engine.hpp"
#include "tests/core/session/toy.hpp"

namespace forkpoint::toy {
namespace {

/// Adds up player 1's whole input.
struct Adder {
    explicit Adder(const SessionOptions& options = two_players(), int neutral = 0)
        : session(
              sum, [](int& world, Tick<int>& t) { world += t.input(1); }, options, neutral) {}
    int sum = 0;
    Session<int, int> session;
};

struct Listening : detail::Observer {
    explicit Listening(SessionBase& session) : engine(detail::engine_of(session)) { engine.attach(*this); }
    ~Listening() override { engine.detach(*this); }
    void on_load(const detail::LoadView& load) override { loads.push_back(load); }
    void on_pass(const detail::PassView& pass) override { passes.push_back(detail::PassExpander().expand(pass)); }
    void on_final(const detail::FinalView& state) override {
        heads.push_back(state.head);
        states.emplace_back(state.state.begin(), state.state.end());
        if (state.inputs) confirmed.push_back(detail::PassExpander::inputs(*state.inputs));
    }
    detail::Engine& engine;
    std::vector<detail::LoadView> loads;
    std::vector<detail::Step> passes;
    std::vector<detail::FrameHead> heads;
    std::vector<Bytes> states;
    std::vector<detail::Inputs> confirmed;
};

template <class Game>
struct Watched : Game {
    using Game::Game;
    Listening heard{this->session};
};

TEST(Session, AConfirmedFrameIsFinalOnlyAfterItsRollback) {
    Adder game;
    idle(game.session, 3);
    ASSERT_TRUE(game.session.confirm_input(1, 0, 5));
    EXPECT_TRUE(game.session.is_confirmed(1));
    EXPECT_FALSE(game.session.is_confirmed(2));
    EXPECT_FALSE(game.session.is_final(1));
    ASSERT_TRUE(game.session.settle());
    EXPECT_EQ(game.session.final_frame(), 1);
    EXPECT_EQ(game.sum, 15);
    int state = 0;
    ASSERT_TRUE(game.session.state_at(1, state));
    EXPECT_EQ(state, 5);
    EXPECT_EQ(game.session.state_at(0, state).code(), Code::not_found);
    EXPECT_EQ(game.session.stats().last_rollback, 3);
}

TEST(Session, AStallKeepsEveryCorrection) {
    Adder game({.players = {0, 1, 2}, .local_players = {0}, .prediction_window = 4});
    idle(game.session, 4);
    ASSERT_TRUE(game.session.queue_input(0, 0));
    ASSERT_TRUE(game.session.confirm_input(1, 1, 10));
    EXPECT_EQ(game.session.advance().code(), Code::stalled);
    ASSERT_TRUE(game.session.confirm_input(1, 0, 1));
    EXPECT_EQ(game.session.advance().code(), Code::stalled);
    EXPECT_EQ(game.session.frame(), 4);
    ASSERT_TRUE(game.session.confirm_input(2, 0, 0));
    ASSERT_TRUE(game.session.advance());
    EXPECT_EQ(game.sum, 41);
    EXPECT_EQ(game.session.stats().stalls, 2);
}

TEST(Session, AWindowOfZeroIsLockstep) {
    Adder game(two_players(0));
    ASSERT_TRUE(game.session.queue_input(0, 0));
    EXPECT_EQ(game.session.advance().code(), Code::stalled);
    ASSERT_TRUE(game.session.confirm_input(1, 0, 3));
    ASSERT_TRUE(game.session.advance());
    EXPECT_TRUE(game.session.is_final(1));
}

TEST(Session, WithRollbackOffGuessesStandAndConfirmedMeansFinal) {
    SessionOptions options = two_players();
    options.rollback = false;
    Adder game(options);
    idle(game.session, 3);
    ASSERT_TRUE(game.session.confirm_input(1, 0, 5));
    ASSERT_TRUE(game.session.settle());
    EXPECT_TRUE(game.session.is_final(1));
    EXPECT_EQ(game.sum, 0);
    EXPECT_EQ(game.session.stats().rollbacks + game.session.stats().rollbacks_avoided, 0);
}

TEST(Session, TheNeutralInputAndThePredictorMakeTheGuess) {
    Adder game(two_players(), 100);
    idle(game.session, 1);
    EXPECT_EQ(game.sum, 100);
    game.session.set_predictor([](Player, int last, Frame age) { return last + static_cast<int>(age); });
    ASSERT_TRUE(game.session.confirm_input(1, 0, 10));
    idle(game.session, 2);
    EXPECT_EQ(game.sum, 10 + 11 + 12);
}

TEST(Session, EachFrameGetsOneLocalInputWhileTheDelayChanges) {
    Adder game({.players = {0, 1}, .local_players = {0, 1}, .input_delay = 2}, -1);
    std::vector<int> sent;
    game.session.on_local_input([&](Player player, Frame frame, int input) {
        if (player == 0) return;
        EXPECT_EQ(frame, std::ssize(sent));
        sent.push_back(input);
    });
    for (int frame = 0; frame < 8; ++frame) {
        ASSERT_TRUE(game.session.set_input_delay(1, frame < 2 ? 2 : frame < 3 ? 4 : 1));
        ASSERT_TRUE(game.session.queue_input(1, frame));
        idle(game.session, 1);
    }
    EXPECT_EQ(sent, (std::vector{-1, -1, 0, 1, 1, 1, 2, 6, 7}));
}

TEST(Session, MistakesGetACodeAndASentence) {
    Adder game;
    EXPECT_EQ(game.session.advance().message(),
              "player 0 is local and has no input for frame 0: call queue_input() before advance()");
    EXPECT_EQ(game.session.queue_input(1, 0).code(), Code::invalid_argument);
    EXPECT_EQ(game.session.confirm_input(0, 0, 0).code(), Code::invalid_argument);
    EXPECT_EQ(game.session.confirm_input(9, 0, 0).code(), Code::not_found);
    EXPECT_EQ(game.session.confirm_input(1, INT64_MAX, 0).code(), Code::limit);
    ASSERT_TRUE(game.session.confirm_input(1, 0, 1));
    EXPECT_TRUE(game.session.confirm_input(1, 0, 1));
    EXPECT_EQ(game.session.confirm_input(1, 0, 2).code(), Code::invalid_argument);
    idle(game.session, 1);
    EXPECT_EQ(game.session.leave(1, 0).code(), Code::out_of_order);
    EXPECT_EQ(game.session.join(2, 0).code(), Code::out_of_order);
    EXPECT_EQ(Adder({.players = {0}, .local_players = {1}}).session.advance().code(), Code::invalid_argument);
    EXPECT_EQ(Adder({.tick_rate = 0}).session.advance().code(), Code::invalid_argument);
}

TEST(Session, ALateJoinOrLeaveRollsBack) {
    Peer peer(two_players());
    idle(peer.session, 5);
    ASSERT_TRUE(peer.session.join(7, 3));
    ASSERT_TRUE(peer.session.leave(1, 0));
    ASSERT_TRUE(peer.session.settle());
    EXPECT_EQ(peer.session.players(), (std::vector<Player>{0, 7}));
    EXPECT_TRUE(peer.world.pawns.contains(7) && !peer.world.pawns.contains(1));
    EXPECT_EQ(peer.session.final_frame(), 3);
    EXPECT_EQ(peer.session.stats().last_rollback, 5);
}

TEST(Queries, ACorrectionThatChangesNoAnswerAvoidsTheRollback) {
    Watched<Peer> peer(two_players());
    idle(peer.session, 4);
    ASSERT_TRUE(peer.session.confirm_input(1, 0, {.noise = 9}));
    ASSERT_TRUE(peer.session.settle());
    EXPECT_EQ(peer.session.stats().rollbacks, 0);
    EXPECT_EQ(peer.session.stats().rollbacks_avoided, 1);
    EXPECT_EQ(peer.heard.passes[0].inputs[1].data, encode(Pad{}));
    EXPECT_EQ(peer.heard.confirmed.at(0)[1].data, encode(Pad{.noise = 9}));
}

struct Wish {
    int wanted = 0;
};
FORKPOINT_FIELDS(Wish, local(wanted))

TEST(Queries, AnArgumentThatCannotBeStoredWholeStillGetsItsRollback) {
    int hits = 0;
    const auto tick = [](int& world, Tick<int>& t) {
        const auto fulfils = [](int input, Wish wish) { return input == wish.wanted + 1 && wish.wanted != 0; };
        if (t.query(1, fulfils, Wish{6})) ++world;
    };
    Session<int, int> session(hits, tick, two_players());
    idle(session, 1);
    ASSERT_TRUE(session.confirm_input(1, 0, 7));
    ASSERT_TRUE(session.settle());
    EXPECT_EQ(hits, 1);
}

TEST(Queries, ACorrectionCanChangeAnAnswerInALaterGuessedFrameOnly) {
    int hits = 0;
    std::uint32_t line = 0;
    Session<int, int> session(
        hits,
        [&](int& world, Tick<int>& t) {
            const auto equals = [](int input, Frame frame) { return input == frame; };
            line = __LINE__ + 1;
            if (t.query(1, equals, t.frame() + 10)) ++world;
        },
        two_players());
    Listening heard(session);
    idle(session, 6);
    ASSERT_TRUE(session.confirm_input(1, 0, 13));
    ASSERT_TRUE(session.settle());
    EXPECT_EQ(hits, 1);
    ASSERT_EQ(heard.loads.size(), 1U);
    EXPECT_EQ(heard.loads[0].frame, 3);
    EXPECT_EQ(heard.loads[0].player, 1U);
    EXPECT_EQ(heard.loads[0].site.line, line);
}

TEST(Draws, OnlyGeneratorsOfTheStateAreRecordedWithARelativeSourceLine) {
    World world;
    Session<World, int> session(world,
                                [](World& w, Tick<int>&) {
                                    XorShift cosmetic(w.rng.state());
                                    cosmetic.next();
                                    w.rng.below(6);
                                },
                                {});
    const std::uint32_t line = __LINE__ - 3;
    Listening heard(session);
    idle(session, 1);
    ASSERT_EQ(heard.passes.at(0).records.size(), 1U);
    const detail::TickRecord& draw = heard.passes[0].records[0];
    EXPECT_EQ(draw.bound, 6U);
    EXPECT_EQ(draw.value, world.rng.state());
    EXPECT_EQ(draw.site->file, "tests/core/session/session_test.cpp");
    EXPECT_EQ(draw.site->line, line);
}

/// A vector copies these as it grows, since moving a deque may throw.
using Mobs = std::vector<std::pair<XorShift, std::deque<int>>>;

TEST(Draws, DoNotDependOnAContainersCapacity) {
    for (const std::size_t capacity : {1, 100}) {
        Mobs mobs(1);
        mobs.reserve(capacity);
        const auto spawn_and_draw = [](Mobs& world, Tick<int>&) {
            world.emplace(world.begin());
            for (auto& mob : world) mob.first.next();
        };
        Session<Mobs, int> session(mobs, spawn_and_draw, {});
        Listening heard(session);
        idle(session, 3);
        for (std::size_t pass = 0; pass < 3; ++pass) EXPECT_EQ(heard.passes.at(pass).records.size(), pass + 1);
    }
}

TEST(Draws, AbsoluteSourcePathsDoNotLeak) {
    detail::PassExpander expander("C:\\Users\\me\\game");
    EXPECT_EQ(expander.site({"C:\\Users\\me\\game\\src\\a.cpp", 1})->file, "src/a.cpp");
    EXPECT_EQ(expander.site({"C:\\Users\\me\\other\\b.cpp", 1})->file, "b.cpp");
    EXPECT_EQ(expander.site({"/home/me/c.cpp", 1})->file, "c.cpp");
}

TEST(Events, IdenticalOnesAreCountedAndOnlyTheSurplusIsCancelled) {
    int world = 0;
    Session<int, int> session(
        world,
        [](int&, Tick<int>& t) {
            const int bangs = t.frame() == 0 ? t.input(1) : 0;
            for (int i = 0; i < bangs; ++i) t.emit("bang");
        },
        two_players(), 3);
    std::vector<std::string> log;
    const auto logger = [&](const std::string& what) {
        return [&log, what](const Event<>& event) { log.push_back(what + std::to_string(event.handle)); };
    };
    session.events().subscribe("bang", {logger("heard "), logger("cancelled ")});
    session.events().subscribe("bang", {.heard = logger("final "), .final_only = true});
    session.events().unsubscribe(session.events().subscribe("bang", {logger("gone ")}));
    idle(session, 2);
    ASSERT_TRUE(session.confirm_input(1, 0, 2));
    ASSERT_TRUE(session.settle());
    EXPECT_EQ(log, (std::vector<std::string>{"heard 1", "heard 2", "heard 3", "cancelled 3", "final 1", "final 2"}));
}

TEST(Events, AListenerForAnotherTypeIsReportedUntilItsOwnTypeComes) {
    int world = 0;
    Session<int, int> session(
        world, [](int&, Tick<int>& t) { t.frame() < 2 ? t.emit("hit", std::uint32_t{1}) : t.emit("hit", 1); }, {});
    session.events().subscribe<int>("hit", {});
    session.events().subscribe<float>("never emitted", {});
    const auto bare = session.events().subscribe("hit", {});
    EXPECT_TRUE(session.status());
    idle(session, 2);
    EXPECT_EQ(session.status().code(), Code::invalid_argument);
    EXPECT_THAT(session.status().message(),
                testing::HasSubstr(R"("hit" is emitted with uint32 but subscribed to with int32)"));
    idle(session, 1);
    EXPECT_THAT(session.status().message(), testing::HasSubstr("subscribed to with no data"));
    session.events().unsubscribe(bare);
    EXPECT_TRUE(session.status());
}

TEST(Hints, ASampleOfAnotherTypeIsReportedUntilItsOwnTypeComes) {
    int world = 0;
    Session<int, int> session(world,
                              [](int&, Tick<int>& t) {
                                  t.hints().trail("hero", 1.0F, t.time());
                                  if (t.frame() > 0) t.hints().trail("hero", 1.0, t.time());
                              },
                              {});
    idle(session, 1);
    EXPECT_FALSE(session.hints().sample<float>("hero", -1));
    EXPECT_FALSE(session.hints().sample<double>("nobody", 0));
    EXPECT_TRUE(session.status());
    EXPECT_FALSE(session.hints().sample<double>("hero", 0));
    EXPECT_THAT(session.status().message(), testing::HasSubstr(R"("hero" is trailed as float but sampled as double)"));
    idle(session, 1);
    EXPECT_TRUE(session.hints().sample<double>("hero", 0.5));
    EXPECT_TRUE(session.status());
}

TEST(Hints, NumbersAreInterpolatedTheRestStepsAndANewTrailReplacesThePlan) {
    int world = 0;
    SessionOptions options = two_players();
    options.tick_rate = 1;
    Session<int, int> session(
        world,
        [](int&, Tick<int>& t) {
            if (t.frame() == 0) t.hints().trail("hero", Pose{0, "walk"}, 0);
            if (t.frame() == 0) t.hints().trail("hero", Pose{40, "stand"}, 4);
            if (t.frame() == 1 && t.input(1) == 0) t.hints().trail("hero", Pose{-10, "hit"}, 1);
        },
        options);
    const auto at = [&](double time) { return session.hints().sample<Pose>("hero", time); };
    idle(session, 2);
    EXPECT_EQ(at(0.5), (Pose{-5, "walk"}));
    EXPECT_EQ(at(2), (Pose{-10, "hit"}));
    ASSERT_TRUE(session.confirm_input(1, 1, 1));
    ASSERT_TRUE(session.settle());
    EXPECT_EQ(at(2), (Pose{20, "walk"}));
    EXPECT_FALSE(at(-1));
    EXPECT_FALSE(session.hints().sample<int>("hero", 2));
}

TEST(Hints, StayBoundedWhileEntitiesComeAndGo) {
    int world = 0;
    Session<int, int> session(world,
                              [](int&, Tick<int>& t) {
                                  for (const Frame id : {Frame{-1}, t.frame()})
                                      t.hints().trail({"bullet", id}, 1.0, t.time());
                              },
                              {});
    const auto& store = static_cast<detail::RollbackEngine&>(detail::engine_of(session)).hints();
    idle(session, 3000);
    EXPECT_GT(store.size(), 100U);
    EXPECT_LT(store.size(), 200U);
}

TEST(Hints, IntegersBlendWithoutOverflow) {
    std::array<std::int64_t, 3> value = {INT64_MIN, INT64_MAX, 10};
    detail::blend(value, {INT64_MAX, INT64_MAX, 0}, 0.5);
    EXPECT_EQ(value, (std::array<std::int64_t, 3>{0, INT64_MAX, 5}));
}

TEST(Guard, NamesTheFieldThatChangedBetweenTicks) {
    Watched<Peer> peer(SessionOptions{.players = {0}, .local_players = {0}, .guard = true});
    idle(peer.session, 2);
    ++peer.world.pawns[0].airtime;
    idle(peer.session, 2);
    EXPECT_EQ(peer.session.stats().outside_writes, 1);
    EXPECT_NE(peer.heard.passes[2].outside_write.find("airtime"), std::string::npos);
}

TEST(Guard, IsNotNeededToRecordADrawBetweenTicksWithThePassThatFollows) {
    Watched<Peer> peer(SessionOptions{.players = {0}, .local_players = {0}});
    Watched<Peer> other(SessionOptions{.players = {0}, .local_players = {0}});
    for (int round = 0; round < 2; ++round) {
        idle(other.session, 2);
        idle(peer.session, 2);
        peer.world.rng.below(360);
    }
    EXPECT_TRUE(is_outside_draw(peer.heard.passes.at(2).records.at(0)));
    EXPECT_EQ(peer.heard.passes.at(2).records.at(0).bound, 360U);
    EXPECT_TRUE(std::ranges::none_of(peer.heard.passes.at(3).records, detail::is_outside_draw));
    EXPECT_TRUE(std::ranges::none_of(other.heard.passes.at(2).records, detail::is_outside_draw));
}

TEST(Adoption, ALateJoinerAndAResyncedPeerContinueFromTheAdoptedState) {
    Watched<Adder> veteran(SessionOptions{.players = {1}});
    Watched<Adder> wrong(SessionOptions{.players = {1}});
    detail::Engine& engine = wrong.heard.engine;
    wrong.sum = 1000;
    engine.hold_final(2);
    for (Frame frame = 0; frame < 6; ++frame) {
        for (auto* game : {&veteran, &wrong}) {
            ASSERT_TRUE(game->session.confirm_input(1, frame, 1));
            idle(game->session, 1);
        }
    }
    EXPECT_EQ(engine.adopt(2, veteran.heard.states[2]).code(), Code::out_of_order);
    EXPECT_FALSE(engine.adopt(3, Bytes(3)));
    ASSERT_TRUE(engine.adopt(3, veteran.heard.states[3]));
    engine.hold_final({});
    ASSERT_TRUE(wrong.session.settle());
    EXPECT_EQ(wrong.sum, 6);
    EXPECT_EQ(wrong.heard.heads.at(3).adoption, detail::Adoption::resync);
    EXPECT_EQ(wrong.heard.heads.back(), veteran.heard.heads.back());

    Adder joiner(SessionOptions{});
    ASSERT_TRUE(detail::engine_of(joiner.session).adopt(5, veteran.heard.states[5]));
    ASSERT_TRUE(joiner.session.confirm_input(1, 5, 1));
    idle(joiner.session, 1);
    EXPECT_EQ(joiner.session.hash_at(6), veteran.heard.heads.back().hash);
}

TEST(FixedTimestep, TicksAtItsOwnRateWhateverTheDisplays) {
    for (const int display_rate : {24, 60, 144}) {
        Adder game({.players = {1}, .local_players = {1}});
        FixedTimestep<int, int> driver(game.session, [](Player) { return 1; });
        double drawn = 0;
        for (int i = 0; i < display_rate * 2; ++i) {
            ASSERT_TRUE(driver.update(std::chrono::duration<double>(1.001 / display_rate)));
            driver.draw([&](const int&, double time) { EXPECT_LE(std::exchange(drawn, time), time); });
        }
        EXPECT_EQ(game.sum, 120);
        EXPECT_NEAR(drawn, 2.002 - 1 / 60.0, 1e-9);
        ASSERT_TRUE(driver.update(std::chrono::hours(1)));
        EXPECT_EQ(game.sum, 120 + driver.max_ticks_per_update);
        driver.set_pace([] { return 3; });
        ASSERT_TRUE(driver.step());
        EXPECT_EQ(game.sum, 123 + driver.max_ticks_per_update);
    }
}

TEST(FixedTimestep, AStallLosesNoSampledInput) {
    Adder game({.players = {0, 1}, .local_players = {1}, .prediction_window = 0});
    int presses = 0;
    int paces = 0;
    FixedTimestep<int, int> driver(game.session, [&](Player) { return ++presses; });
    driver.set_pace([&] { return ++paces > 0 ? 1 : 0; });
    for (Frame frame = 0; frame < 3; ++frame) {
        for (int retry = 0; retry < 4; ++retry) EXPECT_EQ(driver.step().code(), Code::stalled);
        ASSERT_TRUE(game.session.confirm_input(0, frame, 0));
        ASSERT_TRUE(driver.step());
    }
    EXPECT_EQ(game.sum, 1 + 2 + 3);
    EXPECT_EQ(paces, 3);
}

}  // namespace
}  // namespace forkpoint::toy
