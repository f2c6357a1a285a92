// Learning a match's options before there is a session.

#include <gmock/gmock.h>

#include <forkpoint/scout.hpp>

#include "tests/core/net/rig/arena.hpp"
#include "tests/core/net/rig/lobby.hpp"

namespace forkpoint::rig {
namespace {

using Named = std::map<std::string, std::string>;

class Scouting : public testing::Test {
protected:
    Scouting() { arena.options.mesh = {.room_key = "secret", .local_options = {"camera", "volume"}}; }

    /// Asks the peer at "p0" with the arena's current options.
    Scout& ask_host() {
        scout.emplace(*transport, arena.options.game.session, arena.options.mesh).ask("p0");
        EXPECT_TRUE(arena.run_until([&] { return scout->poll(); }));
        return *scout;
    }

    Arena arena;
    SessionOptions& options = arena.options.game.session;
    std::unique_ptr<Transport> transport = arena.network.add("scout");
    std::optional<Scout> scout;
};

TEST_F(Scouting, AJoinerTakesTheSeedTheRateAndTheOptionsAndThenPlays) {
    const SessionOptions plain = options;
    options.seed = 99;
    options.tick_rate = 50;
    options.setup.options = {
        {"level", "cave"}, {"map", std::string(100'000, 'x')}, {"camera", "high"}, {"volume", "3"}};
    arena.start(2);

    options = plain;
    options.input_delay = 2;
    options.setup.options = {{"level", "lake"}, {"rounds", "3"}, {"camera", "low"}};
    ASSERT_TRUE(ask_host().status()) << scout->status().message();
    options = scout->options();
    EXPECT_EQ(options.seed, 99U);
    EXPECT_EQ(options.tick_rate, 50);
    EXPECT_EQ(options.input_delay, 2);
    EXPECT_EQ(options.setup.options, (Named{{"level", "cave"}, {"map", std::string(100'000, 'x')}, {"camera", "low"}}));
    EXPECT_EQ(arena[0].mesh->stats().refused + arena[0].mesh->stats().malformed, 0U);

    arena.nodes.emplace_back(std::move(transport), arena.options).mesh->join("p0");
    ASSERT_TRUE(arena.run_until([&] { return arena.all_playing(); }));
    EXPECT_EQ(arena.trouble(), "");
}

TEST_F(Scouting, ItWaitsUntilThePeerThatItAsksIsInAMatch) {
    options.seed = 5;
    Node& host = arena.add();
    host.mesh->join("nobody");
    scout.emplace(*transport, SessionOptions{.setup = options.setup}, arena.options.mesh).ask("p0");
    EXPECT_FALSE(arena.run_until([&] { return scout->poll(); }, 300));
    host.mesh->host();
    EXPECT_TRUE(arena.run_until([&] { return scout->poll(); }, 120));
    EXPECT_EQ(scout->options().seed, 5U);
}

TEST_F(Scouting, AFailureSaysWhyAndTellsNothingOfTheMatch) {
    EXPECT_EQ(ask_host().status().message(), "found no match at p0 within 30 s");

    options.seed = 99;
    arena.add().mesh->host();
    options.seed = 1;
    arena.options.mesh.room_key = "guess";
    EXPECT_EQ(ask_host().status().message(), "refused by the peer at p0: the room key is wrong");
    EXPECT_EQ(scout->options().seed, 1U);

    arena.options.mesh.room_key = "secret";
    options.setup.game = "chess";
    EXPECT_EQ(ask_host().status().message(), R"(refused by the peer at p0: it plays another game: "rig", not "chess")");
}

TEST_F(Scouting, OptionsPastTheLimitAreRefused) {
    options.setup.options["map"] = std::string(2 << 20, '.');
    arena.add().mesh->host();
    EXPECT_THAT(ask_host().status().message(), testing::HasSubstr("larger than the 1 MiB"));
}

TEST(Scouts, WhoEnterAnEmptyRoomAtAboutTheSameTimeEndUpInOneMatch) {
    struct Entrant {
        Entrant(std::unique_ptr<Transport> own, Lobby first, Lobby second)
            : transport(std::move(own)), for_scout(std::move(first)), for_mesh(std::move(second)) {}

        std::unique_ptr<Transport> transport;
        Lobby for_scout;
        Lobby for_mesh;
        std::optional<Scout> scout;
    };
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        std::deque<Entrant> entrants;
        Arena arena({.latency = 30ms, .jitter = 60ms, .loss = 0.02}, seed);
        arena.options.mesh.start_peers = 4;
        const auto move_on = [&] {
            for (Entrant& entrant : entrants) {
                if (!entrant.transport || !entrant.scout->poll()) continue;
                EXPECT_TRUE(entrant.scout->status()) << entrant.scout->status().message();
                arena.options.game.session = entrant.scout->options();
                arena.nodes.emplace_back(std::move(entrant.transport), arena.options).mesh->join(entrant.for_mesh);
            }
            return arena.nodes.size() == 4 && arena.all_playing();
        };
        std::vector<std::string> earlier;
        for (std::size_t i = 0; i < 4; ++i) {
            const std::vector<std::string> all{"p0", "p1", "p2", "p3"};
            Entrant& entrant =
                entrants.emplace_back(arena.network.add(all[i]), Lobby(seed % 2 ? earlier : all), Lobby(all));
            entrant.scout.emplace(*entrant.transport, SessionOptions{.setup = {.game = "rig"}, .seed = 10 + i},
                                  arena.options.mesh);
            entrant.scout->ask(entrant.for_scout);
            earlier.push_back(all[i]);
            arena.run_until(move_on, static_cast<int>(seed));
        }
        EXPECT_TRUE(arena.run_until(move_on)) << "seed " << seed;
        EXPECT_EQ(arena.trouble(), "") << "seed " << seed;
    }
}

}  // namespace
}  // namespace forkpoint::rig
