#include "tests/fuzz/targets/targets.hpp"

#include <gtest/gtest.h>

#include <random>

namespace forkpoint::test {
namespace {

/// The seeds must be accepted, and seeded mutations of them must do no harm and must sometimes be refused.
void exercise(const FuzzTarget& target, std::size_t rounds = 1000) {
    const std::vector<Bytes> seeds = target.seeds();
    ASSERT_FALSE(seeds.empty());
    for (const Bytes& seed : seeds) EXPECT_TRUE(target.run(seed));

    std::mt19937_64 random(1);
    int refused = 0;
    for (std::size_t round = 0; round < rounds; ++round) {
        Bytes input = seeds[round % seeds.size()];
        for (std::size_t edits = 1 + round % 3; edits > 0; --edits) {
            input[random() % input.size()] = static_cast<std::byte>(random() % 2 ? random() : random() % 4);
        }
        if (round % 5 == 0) input.resize(random() % input.size());
        refused += target.run(input) ? 0 : 1;
    }
    EXPECT_GT(refused, 10);
}

TEST(FuzzTargets, Blocks) {
    exercise(blocks_target);
}

TEST(FuzzTargets, Pages) {
    exercise(pages_target);
}

TEST(FuzzTargets, Queue) {
    exercise(queue_target, 400);
}

TEST(FuzzTargets, Schema) {
    exercise(schema_target);
}

TEST(FuzzTargets, State) {
    exercise(state_target);
}

TEST(FuzzTargets, Unmapped) {
    exercise(unmapped_target);
}

TEST(FuzzTargets, Layout) {
    exercise(layout_target);
}

TEST(FuzzTargets, Triage) {
    exercise(triage_target);
    const auto takes = [](const std::string& number) {
        return triage_target.run(
            owned(R"({"key":"0123456789abcdef","name":"","copies":[],"files":[[[65],"",)" + number + "]]}"));
    };
    EXPECT_TRUE(takes("2"));
    EXPECT_FALSE(takes("2e29"));
}

TEST(FuzzTargets, Archive) {
    exercise(archive_target, 300);
}

TEST(FuzzTargets, Image) {
    exercise(image_target);
}

TEST(FuzzTargets, Paths) {
    exercise(paths_target);
}

TEST(FuzzTargets, Rows) {
    exercise(rows_target, 100);
}

TEST(FuzzTargets, Lines) {
    exercise(lines_target, 100);
}

TEST(FuzzTargets, Text) {
    exercise(text_target, 200);
}

TEST(FuzzTargets, Project) {
    exercise(project_target, 200);
}

TEST(FuzzTargets, Job) {
    exercise(job_target);
}

#if defined(FORKPOINT_HAS_WEBRTC)
TEST(FuzzTargets, WebRtc) {
    exercise(webrtc_target);
}
#endif

TEST(FuzzTargets, Network) {
    exercise(network_target);
}

TEST(FuzzFindings, AStatusWhoseNumberFitsNoIntegerIsRefused) {
    const auto accepted = [](const std::string& until) {
        return job_target.run(owned(R"({"code":0,"finished":false,"frame":2,"message":"","until":)" + until + "}"));
    };
    EXPECT_TRUE(accepted("50"));
    EXPECT_FALSE(accepted("5e35"));
}

}  // namespace
}  // namespace forkpoint::test
