#include <gtest/gtest.h>

#include "samples/coin_chase/matches.hpp"
#include "samples/swarm/game.hpp"

namespace {

using coin_chase::Outcome;
using Rollbacks = std::vector<Outcome::Rollback>;

void expect_published_states(const Outcome& outcome) {
    struct Row {
        forkpoint::Frame frame;
        std::array<std::uint32_t, 2> scores;
        int coin_x, coin_y;
        std::uint64_t checksum;
    };
    for (const Row& row : {Row{30, {3, 2}, 1, 4, 0xcebe073e1ad283af}, Row{60, {3, 2}, 1, 4, 0x5142a4b8e9fa52c2},
                           Row{90, {4, 3}, 1, 7, 0xeea36a5acff71351}, Row{120, {5, 4}, 1, 5, 0x520456573a131401}}) {
        SCOPED_TRACE(row.frame);
        const coin_chase::World& world = outcome.milestones.at(row.frame);
        EXPECT_EQ(world.scores, row.scores);
        EXPECT_EQ(world.coin.x.to_int(), row.coin_x);
        EXPECT_EQ(world.coin.y.to_int(), row.coin_y);
        EXPECT_EQ(checksum(world), row.checksum);
    }
}

TEST(CoinChase, StraightPlayGivesThePublishedStates) {
    for (const Outcome& outcome : coin_chase::play_peers({}, 120, {})) {
        expect_published_states(outcome);
        EXPECT_TRUE(outcome.rollbacks.empty());
    }
}

TEST(CoinChase, ByHandRollsBackFourFramesAtEveryTurn) {
    const Outcome outcome = coin_chase::play_by_hand({}, 125)[0];
    expect_published_states(outcome);
    EXPECT_EQ(outcome.rollbacks,
              (Rollbacks{{4, 4}, {19, 4}, {34, 4}, {49, 4}, {64, 4}, {79, 4}, {94, 4}, {109, 4}, {124, 4}}));
}

TEST(CoinChase, TwoPeersMakeThePublishedRollbacks) {
    const auto [a, b] = coin_chase::play_peers({}, 132, samples::duel_link());
    expect_published_states(a);
    expect_published_states(b);
    EXPECT_EQ(a.rollbacks,
              (Rollbacks{{4, 4}, {19, 4}, {34, 4}, {50, 5}, {65, 5}, {80, 5}, {95, 5}, {110, 5}, {124, 4}}));
    EXPECT_EQ(b.rollbacks,
              (Rollbacks{{6, 6}, {19, 4}, {35, 5}, {49, 4}, {66, 6}, {80, 5}, {94, 4}, {110, 5}, {125, 5}}));
}

TEST(CoinChase, TheStrayDrawShowsInTheGeneratorAt41AndInTheChecksumAt87) {
    const coin_chase::Rules rules{.stray_draw = 40};
    std::array worlds = {coin_chase::new_world(rules.seed), coin_chase::new_world(rules.seed)};
    for (forkpoint::Frame tick = 0; tick < 87; ++tick) {
        for (const forkpoint::Player seat : {0, 1}) {
            simulate(worlds[seat], {samples::scripted_stick(0, tick), samples::scripted_stick(1, tick)});
            add_effects(worlds[seat], rules, seat, tick);
        }
        EXPECT_EQ(worlds[0].rng == worlds[1].rng, tick + 1 < 41) << tick;
        EXPECT_EQ(checksum(worlds[0]) == checksum(worlds[1]), tick + 1 < 87) << tick;
    }
}

TEST(Swarm, TwoPeersReachThePublishedDigests) {
    swarm::Peer a({}, 0);
    swarm::Peer b({}, 1);
    EXPECT_EQ(digest(a.world), 0xe02520a7151c51f9);
    samples::Duel duel(a.session, b.session, samples::duel_link());
    for (const auto& [frame, expected] : {std::pair{600, 0x9aff0dbe9bd29862UL}, {3600, 0x52de6fdb9fe47bc4UL}}) {
        while (a.session.frame() < frame) ASSERT_TRUE(duel.step());
        ASSERT_TRUE(duel.finish());
        EXPECT_EQ(digest(a.world), expected);
        EXPECT_EQ(digest(b.world), expected);
        EXPECT_EQ(a.session.hash_at(frame), b.session.hash_at(frame));
    }
    EXPECT_GT(a.session.stats().rollbacks, 200);
}

TEST(SampleOptions, NumbersAreDecimalOrHex) {
    EXPECT_EQ(samples::parse_number("010"), 10U);
    EXPECT_EQ(samples::parse_number("0x5EED"), 0x5EEDU);
    for (const char* bad : {"", "0x", "-1", "1e3", "18446744073709551616"}) EXPECT_FALSE(samples::parse_number(bad));
}

}  // namespace
