#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/core/net/rig/ordeal.hpp"
#include "tests/support/rounds.hpp"

namespace forkpoint::rig {
namespace {

constexpr int usual_seeds = test::rounds(40);

/// Runs the usual seeds, or as many as FORKPOINT_SWEEP_SEEDS says, from FORKPOINT_SWEEP_FIRST on.
Outcome sweep(Hardship hardship) {
    const auto setting = [](const char* name, std::uint64_t usual) -> std::uint64_t {
        const char* text = std::getenv(name);
        return text ? std::stoull(text) : usual;
    };
    const std::uint64_t first = setting("FORKPOINT_SWEEP_FIRST", 1);
    Outcome total;
    for (std::uint64_t seed = first; seed < first + setting("FORKPOINT_SWEEP_SEEDS", usual_seeds); ++seed) {
        const Outcome outcome = run_ordeal(seed, hardship);
        EXPECT_TRUE(outcome.trouble.empty()) << "seed " << seed << ": " << outcome.trouble << "\n" << outcome.log;
        total.joins += outcome.joins;
        total.departures += outcome.departures;
        total.disconnects += outcome.disconnects;
        total.resyncs += outcome.resyncs;
        total.rollbacks += outcome.rollbacks;
    }
    EXPECT_GT(total.joins, usual_seeds);
    EXPECT_GT(total.departures, usual_seeds);
    EXPECT_GT(total.rollbacks, 100 * usual_seeds);
    return total;
}

TEST(Sweep, JoinsAndPoliteLeavesDropNobody) {
    sweep(Hardship::mild);
}

TEST(Sweep, CrashesAndPartitionsEndInAgreementOrAClearDisconnect) {
    EXPECT_GT(sweep(Hardship::harsh).disconnects, usual_seeds / 4);
}

TEST(Sweep, DesyncsAreRepairedAmidAllThat) {
    EXPECT_GT(sweep(Hardship::desyncs).resyncs, usual_seeds / 4);
}

}  // namespace
}  // namespace forkpoint::rig
