#include <forkpoint/json_state.hpp>
#include <forkpoint/recorder.hpp>
#include <forkpoint/sync_test.hpp>
#include <nlohmann/json.hpp>

#include "formats/open/open.hpp"
#include "inspector/compare/compare.hpp"
#include "tests/core/session/toy.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::toy {

/// A game that saves itself.
struct Legacy {
    std::string script;
};

}  // namespace forkpoint::toy

template <>
struct forkpoint::Adapter<forkpoint::toy::Legacy> {
    static void save(const toy::Legacy& game, Bytes& out) {
        for (const char letter : game.script) out.push_back(static_cast<std::byte>(letter));
    }
    static void load(ByteView saved, toy::Legacy& game) { game.script = detail::text_of(saved); }
};

namespace forkpoint::toy {
namespace {

template <class W>
Status run_until_fault(SyncTest<W, Pad>& test, int frames) {
    XorShift random(5);
    for (int i = 0; i < frames; ++i) {
        for (const Player player : test.local_players()) {
            EXPECT_TRUE(test.queue_input(player, {std::uint8_t(random.below(3)), random.below(4) == 0}));
        }
        if (Status status = test.advance(); !status) return status;
    }
    return {};
}

TEST(SyncTest, AHealthyGamePassesAndHearsEachEventOnce) {
    for (const bool random : {false, true}) {
        World world;
        SyncTest<World, Pad> test(world, tick, two_players(), {.distance = 5, .random_distance = random});
        int heard = 0;
        test.events().subscribe<int>("dust", {[&](const auto&) { ++heard; }, [](const auto&) { ADD_FAILURE(); }});
        EXPECT_TRUE(run_until_fault(test, 200));
        EXPECT_EQ(test.stats().rollbacks, 200);
        EXPECT_EQ(test.stats().longest_rollback, 5);
        EXPECT_EQ(test.stats().resimulated_ticks == 990, !random);
        EXPECT_GT(heard, 20);
    }
}

TEST(SyncTest, AnUnsavedCounterFailsWithFrameAndFieldsAndLeavesARecording) {
    World world;
    int unsaved = 0;
    const auto faulty = [&](World& w, Tick<Pad>& t) {
        tick(w, t);
        if (t.frame() == 30) w.pawns[1].x = ++unsaved;
    };
    const test::Scratch folder;
    SyncTest<World, Pad> test(world, faulty, two_players());
    Recorder recorder(test, folder / "sync.fprec", {.offline = true});
    const Status status = run_until_fault(test, 100);
    EXPECT_EQ(status.code(), Code::desync);
    ASSERT_TRUE(test.failure());
    ASSERT_EQ(test.failure()->fields.size(), 1U);
    const FieldDiff& field = test.failure()->fields[0];
    EXPECT_EQ(field.values, (std::vector<std::optional<std::string>>{"1", "2"}));
    EXPECT_EQ(status.message(), "sync test: state 31 came out differently when tick 30 ran again, in " + field.path);
    EXPECT_EQ(test.advance().code(), Code::desync);
    ASSERT_TRUE(recorder.close());

    const analysis::Comparison comparison = analysis::compare(formats::open_tracks({folder / "sync.fprec"}));
    EXPECT_EQ(comparison.first_diverging_frame, 31);
    ASSERT_EQ(comparison.fields.size(), 1U);
    EXPECT_EQ(comparison.fields[0].diff.path, field.path);
}

TEST(SyncTest, AWriteBetweenTicksIsCaught) {
    World world;
    const test::Scratch folder;
    SyncTest<World, Pad> test(world, tick, two_players());
    Recorder recorder(test, folder / "sync.fprec", {.offline = true});
    ASSERT_TRUE(run_until_fault(test, 10));
    world.rng.next();
    EXPECT_EQ(run_until_fault(test, 10).message(), "sync test: state 10 was changed between ticks, in rng");
    ASSERT_TRUE(recorder.close());
    EXPECT_EQ(analysis::compare(formats::open_tracks({folder / "sync.fprec"})).verdict.cause,
              analysis::Cause::write_outside_tick);
}

TEST(OtherStates, JsonRollsBackExactlyAndIsDiffedByField) {
    auto world =
        nlohmann::json::parse(R"({"speed": 1.0, "units": [{"id": 4, "hp": 10}], "big": 18446744073709551615})");
    int unsaved = 0;
    const auto faulty = [&](nlohmann::json& w, Tick<Pad>& t) {
        EXPECT_TRUE(w["speed"].is_number_float());
        w["units"][0]["hp"] = w["units"][0]["hp"].get<int>() - (t.frame() == 20 ? ++unsaved : 1);
    };
    SyncTest<nlohmann::json, Pad> test(world, faulty, two_players());
    ASSERT_EQ(run_until_fault(test, 50).code(), Code::desync);
    EXPECT_EQ(test.failure()->frame, 21);
    EXPECT_EQ(test.failure()->fields.at(0).path, "units[id=4].hp");
    EXPECT_EQ(world["big"], UINT64_MAX);
}

TEST(OtherStates, JsonHashesByValue) {
    const auto hash_of = [](const char* text) { return hash(nlohmann::json::parse(text)); };
    EXPECT_EQ(hash_of(R"({"a": 1, "b": -2e0})"), hash_of(R"({"b": -2, "a": 1.0})"));
    EXPECT_NE(hash_of("0"), hash_of("-0.0"));
    EXPECT_NE(hash_of("9007199254740993"), hash_of("9007199254740992"));
}

TEST(OtherStates, AGamesOwnBytesAreDiffedByOffset) {
    Legacy world;
    char unsaved = 'a';
    const auto faulty = [&](Legacy& w, Tick<Pad>& t) { w.script += t.frame() == 12 ? ++unsaved : '.'; };
    SyncTest<Legacy, Pad> test(world, faulty, two_players());
    ASSERT_EQ(run_until_fault(test, 50).code(), Code::desync);
    EXPECT_EQ(world.script.size(), 13U);
    EXPECT_EQ(test.failure()->fields.at(0).path, "state[12]");
}

}  // namespace
}  // namespace forkpoint::toy
