// Matches between this machine and another platform.

#include "tests/crossplay/fixture.hpp"

namespace forkpoint::test {
namespace {

class Matches : public CrossPlay {
protected:
    static std::ptrdiff_t line_with(std::string_view text) {
        const std::string source = read_file(source_dir() / "samples/kites/in_floats.cpp");
        return 1 + std::count(source.begin(), source.begin() + static_cast<std::ptrdiff_t>(source.find(text)), '\n');
    }

    /// Either peer may be the one that cannot be traced.
    void expect_named(const std::string& rule, const std::string& difference, const std::string& words,
                      std::string_view statement) const {
        for (const char* foreign_peer : {"A", "B"}) {
            SCOPED_TRACE(rule + ", with " + foreign_peer + " on " + GetParam());
            const Words games = fly_kites(foreign_peer, {"--rule", rule});
            const auto report = tool(joined({"diff", file("A"), file("B")}, games), 1);
            const auto& verdict = report.at("verdict");
            EXPECT_EQ(verdict.at("cause"), "build-differs");
            ASSERT_EQ(verdict.at("build_differences").size(), 1U) << verdict.dump(2);
            EXPECT_EQ(verdict["build_differences"][0].at("name"), difference);
            EXPECT_EQ(verdict["build_differences"][0].at("location").at("line"), line_with(statement));
            EXPECT_THAT(report.at("headline").get<std::string>(), HasSubstr(words));
            EXPECT_THAT(verdict.at("location").at("file").get<std::string>(), testing::EndsWith("in_floats.cpp"));
            EXPECT_EQ(verdict.at("location").at("line"), line_with(statement));
            EXPECT_EQ(report.at("warnings").size(), 0U) << report.at("warnings");
            EXPECT_THAT(verdict.at("next_step").get<std::string>(), testing::Not(HasSubstr(foreign("").front())));
        }
    }
};

TEST_P(Matches, ARealDesyncIsBuildDiffersWithItsDifferenceAndItsLine) {
    if (is_windows()) return expect_named("wind", "math.sin", "the results of sin", "std::sin(");
    expect_named("drag", "fused_multiply_add", "fused multiply-add", "* 0.97 + pull");
    expect_named("bonus", "float_to_int", "float-to-int casts", "static_cast<std::int32_t>");
}

TEST_P(Matches, TheSameGameInFixedPointIsIdentical) {
    const Words games = fly_kites("B", {"--fixed"});
    const auto report = tool(joined({"diff", file("A"), file("B")}, games), 0);
    EXPECT_EQ(report.at("status"), "identical");
    EXPECT_EQ(report.at("last_equal_frame"), 1200);
    EXPECT_EQ(report.at("warnings").size(), 0U) << report.at("warnings");
    const Output there = run(joined(foreign("forkpoint"), {"diff", file("A"), file("B")}));
    EXPECT_THAT(there.out, HasSubstr("A and B are identical in frames 0")) << there.err;
}

TEST_P(Matches, WithOnlyOurOwnBuildTheDifferenceIsNamedAndTheCauseLeftOpen) {
    fly_kites("B", {"--rule", is_windows() ? "wind" : "drag"});
    const auto verdict = tool({"diff", file("A"), file("B"), "--game", program("kites")}, 1).at("verdict");
    EXPECT_EQ(verdict.at("cause"), "undetermined");
    ASSERT_EQ(verdict.at("build_differences").size(), 1U) << verdict.dump(2);
    EXPECT_EQ(verdict["build_differences"][0].at("name"), is_windows() ? "math.sin" : "fused_multiply_add");
}

TEST_P(Matches, AProgramWithoutItsLauncherGetsAdviceAndIsNeverVariedFromOutside) {
    const Words games = fly_kites("B", {"--frames", "20"});
    const Words replay{program("forkpoint"), "replay", file("B")};
    // A system may have been taught to start such programs by itself.
    const Output bare = run(joined(replay, {"--game", foreign_file("kites")}));
    EXPECT_TRUE(bare.exit_code == 0 || bare.err.find("B=" + foreign("").front()) != std::string::npos) << bare.err;
    EXPECT_THAT(bare.err, testing::Not(HasSubstr("last printed"))) << "no shell may take it for a script";
    const Output varied = run(joined(replay, {games[2], games[3], "--cores", "3"}));
    EXPECT_EQ(varied.exit_code, 2);
    EXPECT_THAT(varied.err, HasSubstr("from outside"));
}

TEST_P(Matches, VerifyNamesTheDifferenceToo) {
    const Words games = fly_kites("B", {"--rule", is_windows() ? "wind" : "drag", "--frames", "200"});
    const auto verdict = tool(joined({"verify", file("A"), file("B")}, games), 1).at("verdict");
    ASSERT_EQ(verdict.at("build_differences").size(), 1U) << verdict.dump(2);
    EXPECT_EQ(verdict["build_differences"][0].at("name"), is_windows() ? "math.sin" : "fused_multiply_add");
}

TEST_P(Matches, ARollbackBugOfTheOtherPlatformIsTracedInOurOwnBuild) {
    const Words games = fly_kites("A", {"--rule", "streak", "--frames", "100"});
    const auto verdict = tool(joined({"diff", file("A"), file("B")}, games), 1).at("verdict");
    EXPECT_EQ(verdict.at("cause"), "snapshot-incomplete");
    EXPECT_THAT(verdict.at("findings").dump(), HasSubstr("traced-in-own-build"));
    EXPECT_THAT(verdict.at("variables").at(0).at("name").get<std::string>(), HasSubstr("ticks_flown"));
}

TEST_P(Matches, PeersOnBothPlayTheMazeOverLoopbackAndStayInSync) {
    const Words match{"--frames", "300", "--bot", "random", "--raw-input", "--record", folder(), "--timeout", "60000"};
    Running here(match);
    Running there(joined(match, {"--join", here.address()}), foreign("maze"));
    const std::string end = here.result();
    EXPECT_TRUE(end.starts_with("frame 300,")) << end;
    EXPECT_EQ(there.result(), end);
    const char* rollbacks = "hash \\w+, rollbacks (\\d+)";
    EXPECT_GT(std::stoi(here.wait_for(rollbacks)) + std::stoi(there.wait_for(rollbacks)), 0);
    expect_identical({"A", "B"}, 300);
    expect_replays("B");
}

INSTANTIATE_TEST_SUITE_P(With, Matches, testing::Values("windows", "arm64"), name_of_platform);

}  // namespace
}  // namespace forkpoint::test
