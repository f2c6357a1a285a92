#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "samples/maze/game/effects.hpp"
#include "samples/maze/match/local_match.hpp"
#include "tests/support/rounds.hpp"

namespace maze {
namespace {

using namespace std::chrono_literals;

std::unique_ptr<LocalMatch> opened(Settings settings) {
    settings.headless = true;
    auto match = LocalMatch::open(settings);
    if (!match) throw std::runtime_error(match.status().message());
    return std::move(*match);
}

struct Played {
    std::int64_t rollbacks = 0;
    std::int64_t longest_rollback = 0;
    std::optional<std::uint64_t> hash;
};

Played played(const Settings& settings, forkpoint::Frame frames) {
    const auto match = opened(settings);
    EXPECT_EQ(match->play_to(frames).message(), "");
    EXPECT_EQ(match->desync(), std::nullopt);
    Played result{.hash = match->peers().front()->session().hash_at(frames)};
    EXPECT_TRUE(result.hash);
    for (const auto& peer : match->peers()) {
        EXPECT_EQ(peer->session().hash_at(frames), result.hash);
        result.rollbacks += peer->session().stats().rollbacks;
        result.longest_rollback = std::max(result.longest_rollback, peer->session().stats().longest_rollback);
    }
    return result;
}

/// The measurement of docs/maze.md.
double share_of_rollbacks_avoided(BotKind bot) {
    std::int64_t with_queries = 0;
    std::int64_t with_raw_input = 0;
    for (std::uint64_t seed = 1; seed <= forkpoint::test::rounds(8); ++seed) {
        const Played asking = played({.bot = bot, .seed = seed}, 3600);
        const Played reading = played({.bot = bot, .seed = seed, .rules = {.raw_input = true}}, 3600);
        EXPECT_EQ(asking.hash, reading.hash) << "both ways must play the same match, seed " << seed;
        EXPECT_EQ(reading.longest_rollback, 4) << "the link's latency is four frames";
        EXPECT_GT(asking.rollbacks, 0);
        with_queries += asking.rollbacks;
        with_raw_input += reading.rollbacks;
    }
    std::printf("%s rollbacks with queries, %s with raw input\n", std::to_string(with_queries).c_str(),
                std::to_string(with_raw_input).c_str());
    return 1 - static_cast<double>(with_queries) / static_cast<double>(with_raw_input);
}

/// Player 0 at the keyboard, and player 1 remote.
struct Table {
    Peer peer{{.humans = 1}, {.players = {0, 1}, .local_players = {0}}};
    Session& session = peer.session();
    forkpoint::Frame confirmed = 0;

    const Firefly& firefly(forkpoint::Player player) const { return *firefly_of(session.world(), player); }
    /// Runs ticks for which player 1's input is guessed.
    void guess(int frames) {
        for (int i = 0; i < frames; ++i) ASSERT_EQ(peer.step({0}).message(), "");
    }
    void confirm(Dir stick) { ASSERT_TRUE(session.confirm_input(1, confirmed++, {stick})); }
    /// Says what player 1 held in the ticks that were guessed.
    void correct(Dir stick) {
        while (confirmed < session.frame()) confirm(stick);
        ASSERT_TRUE(session.settle());
    }
    /// Plays with player 1's input known in time, until that player is at a tile.
    void walk(Dir stick, int column, int row) {
        do {
            ASSERT_LT(session.frame(), 1000);
            confirm(stick);
            guess(1);
        } while (firefly(1).at != middle_of(column, row));
    }
};

TEST(MazeLayout, EveryPathCanBeReachedAndNoneIsADeadEnd) {
    std::vector<Point> reached{well()};
    for (std::size_t i = 0; i < reached.size(); ++i) {
        const Point at = reached[i];
        int ways = 0;
        for (const Dir dir : directions) {
            if (!is_open(at, dir)) continue;
            ++ways;
            const Point next = moved(at, dir, tile);
            if (std::ranges::find(reached, next) == reached.end()) reached.push_back(next);
        }
        EXPECT_GE(ways, 2) << at.x / tile << ',' << at.y / tile;
    }
    std::size_t paths = 0;
    for (int i = 0; i < rows * columns; ++i) paths += tile_at(i % columns, i / columns) != Tile::hedge ? 1 : 0;
    EXPECT_EQ(reached.size(), paths);

    std::set<std::pair<int, int>> starts;
    for (forkpoint::Player player = 0; player < 2 * max_players; ++player) {
        EXPECT_NE(std::ranges::find(reached, start_of(player)), reached.end());
        starts.emplace(start_of(player).x, start_of(player).y);
    }
    EXPECT_EQ(starts.size(), max_players);
}

TEST(MazeRules, APlayerCrossesATileInEightFramesAndScoresItsDew) {
    Table table;
    table.walk(Dir::right, 18, 17);
    const forkpoint::Frame before = table.session.frame();
    table.walk(Dir::right, 19, 17);
    EXPECT_EQ(table.session.frame() - before, 8);
    EXPECT_EQ(table.firefly(1).score, 20);
    EXPECT_EQ(table.firefly(0).at, start_of(0));
}

TEST(MazeRules, AWrongGuessAboutABlockedWayCostsNoRollback) {
    Table table;
    table.walk(Dir::right, 18, 17);
    table.guess(4);
    table.correct(Dir::up);
    EXPECT_EQ(table.session.stats().rollbacks, 0);
    EXPECT_GT(table.session.stats().rollbacks_avoided, 0);

    table.guess(8);  // Past the opening at column 19, with "up" as the guess.
    EXPECT_EQ(table.firefly(1).heading, Dir::up);
    table.correct(Dir::right);
    EXPECT_EQ(table.session.stats().rollbacks, 1);
    EXPECT_EQ(table.firefly(1).heading, Dir::right);
}

TEST(MazeEffects, DewTakenOnAWrongGuessIsShownAndThenWithdrawn) {
    Table table;
    const Effects effects(table.session);
    table.walk(Dir::right, 19, 17);
    table.guess(8);
    ASSERT_EQ(effects.latest().size(), 3);
    const Effect guessed = effects.latest().back();
    EXPECT_EQ(guessed.deed.at, middle_of(20, 17));
    EXPECT_FALSE(guessed.withdrawn);

    table.correct(Dir::up);
    ASSERT_EQ(effects.latest().size(), 4);
    for (const Effect& effect : effects.latest()) EXPECT_EQ(effect.withdrawn, effect.handle == guessed.handle);
    EXPECT_EQ(table.firefly(1).at, middle_of(19, 16));
}

TEST(MazeHints, MovementIsSmoothBetweenTicksEvenInTheTunnel) {
    const auto match = opened({.players = 1});
    const Session& session = match->peers().front()->session();
    int through_tunnel = 0;
    for (forkpoint::Frame frame = 1; frame <= 7200; ++frame) {
        ASSERT_TRUE(match->play_to(frame));
        for (const Ghost& ghost : session.world().ghosts) {
            const auto look =
                session.hints().sample<Look>({"ghost", ghost.id}, (static_cast<double>(frame) - 0.5) / 60);
            ASSERT_TRUE(look);
            if (ghost.asleep > 0) continue;
            const float behind =
                std::abs(look->x - static_cast<float>(ghost.at.x)) + std::abs(look->y - static_cast<float>(ghost.at.y));
            ASSERT_TRUE(behind == 0 || std::abs(behind - 0.5F) < 0.01F) << "frame " << frame << ": " << behind;
            if (look->x < 0) ++through_tunnel;
        }
    }
    EXPECT_GT(through_tunnel, 0);
}

TEST(MazeBots, EarlyBotsMeetEveryEventAndClearTheMaze) {
    const auto match = opened({.players = 4});
    Session& session = match->peers().front()->session();
    std::set<std::string> heard;
    for (const char* type : {event::dew, event::moonflower, event::caught, event::banished, event::cleared}) {
        session.events().subscribe<Deed>(type, {.heard = [&heard, type](const auto&) { heard.insert(type); }});
    }
    ASSERT_TRUE(match->play_to(3600));
    EXPECT_EQ(heard.size(), 5);
    EXPECT_GT(session.world().round, 1);
}

TEST(MazeQueries, AvoidAtLeast85PercentOfRollbacksWithTheEarlyBot) {
    EXPECT_GE(share_of_rollbacks_avoided(BotKind::early), 0.85);
}

TEST(MazeQueries, AvoidAtLeast40PercentOfRollbacksWithTheRandomBot) {
    EXPECT_GE(share_of_rollbacks_avoided(BotKind::random), 0.40);
}

TEST(MazeMatch, PeersAgreeOverTheWorstLink) {
    for (int players = 2; players <= max_local_players; ++players) {
        const forkpoint::LinkOptions link{.latency = 400ms, .jitter = 200ms, .loss = 0.5, .resend = true};
        EXPECT_GT(played({.players = players, .bot = BotKind::random, .link = link}, 600).rollbacks, 10);
    }
}

TEST(MazeMatch, TheSyncTestRollsBackAndPasses) {
    EXPECT_GT(played({.players = 4, .sync_test = true}, 1200).longest_rollback, 1);
}

TEST(MazeMatch, AStrayDrawIsNoticedInTheNextState) {
    const auto match = opened({.rules = {.stray_draw = 100}});
    ASSERT_TRUE(match->play_to(200));
    EXPECT_EQ(match->desync(), 101);
    EXPECT_TRUE(match->status_line().ends_with("DESYNC at frame 101"));
}

}  // namespace
}  // namespace maze
