#include "tests/inspector/diagnosis/toy_match.hpp"

namespace forkpoint::analysis {
namespace {

/// Runs a sample whose last word is the flag for its folder, and opens what it wrote.
struct SampleMatch {
    explicit SampleMatch(Words command) : game(test::program(command[0])) {
        command[0] = game;
        command.push_back(folder.path().string());
        const test::Output output = test::run(command);
        EXPECT_EQ(output.exit_code, 0) << output.err;
        for (const char* name : {"A.fprec", "B.fprec"}) tracks.push_back(formats::open_recording(folder / name).at(0));
    }

    Comparison diagnosed() { return diagnose(tracks, {.command = {game}, .time_limit = std::chrono::seconds(600)}); }

    std::string game;
    test::Scratch folder;
    Tracks tracks;
};

TEST(Samples, EachIsReproducedInEveryMode) {
    const std::vector<Words> samples{{"coin-chase", "--mode", "straight", "--out"},
                                     {"coin-chase", "--mode", "by-hand", "--out"},
                                     {"coin-chase", "--mode", "peers", "--out"},
                                     {"swarm", "--units", "200", "--frames", "90", "--out"},
                                     {"maze", "--headless", "--frames", "240", "--record"},
                                     {"plain-c", "--fixed", "--frames", "200", "--out"},
                                     {"fault-gallery", "--frames", "90", "--out"}};
    for (const Words& command : samples) {
        const SampleMatch match(command);
        for (const std::string mode : {"straight", "guessed", "as-played", "cold"}) {
            SCOPED_TRACE(lines_of(command) + mode);
            const test::Output output =
                test::run({test::program("forkpoint"), "replay", match.tracks[1].source().string(), "--game",
                           match.game, "--mode", mode, "--time-limit", "600"});
            const bool skipped = mode == "cold" && !match.tracks[1].info().loadable;
            EXPECT_EQ(output.exit_code, skipped ? 2 : 0) << output.out << output.err;
            if (skipped) {
                EXPECT_TRUE(mentions(output.err, "not loadable"));
            }
        }
    }
}

TEST(Samples, APlantedStrayDrawIsSeatDependent) {
    for (const Words& command : {Words{"coin-chase", "--mode", "by-hand", "--stray-draw", "40", "--out"},
                                 Words{"coin-chase", "--stray-draw", "40", "--light", "--out"}}) {
        const Comparison result = SampleMatch(command).diagnosed();
        SCOPED_TRACE(lines_of(command) + lines_of(evidence_of(result.verdict)));
        EXPECT_EQ(result.first_diverging_frame, 41);
        EXPECT_EQ(result.verdict.cause, Cause::seat_dependent);
        EXPECT_FALSE(result.fields.empty());
    }
}

TEST(Samples, TheMazesStrayDrawIsTracedToTheOptionThatPlantsIt) {
    const Comparison result =
        SampleMatch({"maze", "--headless", "--frames", "120", "--stray-draw", "40", "--record"}).diagnosed();
    EXPECT_EQ(result.first_diverging_frame, 41);
    EXPECT_TRUE(mentions(result.verdict.next_step, "stray_draw"));
}

TEST(Samples, TheCGamesUnsavedVariableIsAnIncompleteSnapshot) {
    EXPECT_EQ(SampleMatch({"plain-c", "--out"}).diagnosed().verdict.cause, Cause::snapshot_incomplete);
}

}  // namespace
}  // namespace forkpoint::analysis
