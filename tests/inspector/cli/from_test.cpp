// --from, on real matches with two desyncs and a resync between them.

#include <nlohmann/json.hpp>

#include "tests/inspector/cli/cli_fixture.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::test {

class TwoDesyncs : public Cli {
protected:
    void play(std::vector<std::string> words) const {
        words.insert(words.begin(), {game, folder.string()});
        const Output output = run(words);
        ASSERT_EQ(output.exit_code, 0) << output.err;
    }

    static nlohmann::json diverged(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"diff", "--json"});
        return nlohmann::json::parse(out(std::move(arguments), 1));
    }

    static void expect_the_later(const nlohmann::json& report, const std::string& cause) {
        SCOPED_TRACE(report["verdict"].dump(1) + report["warnings"].dump(1));
        EXPECT_EQ(report["first_diverging_frame"], 61);
        EXPECT_EQ(report["fields"][0]["path"], "late");
        EXPECT_EQ(report["verdict"]["cause"], cause);
        EXPECT_EQ(report["verdict"]["runs"]["tick"], 60);
        EXPECT_EQ(report["warnings"], nlohmann::json::array());
    }

    const std::string game = test_program("twice-game");
};

TEST_F(TwoDesyncs, EachGetsItsOwnCause) {
    play({"seat", "unsaved"});
    const nlohmann::json first = diverged({a, b, "--game", game});
    EXPECT_EQ(first["first_diverging_frame"], 21);
    EXPECT_EQ(first["verdict"]["cause"], "seat-dependent");
    ASSERT_EQ(first["later_desync"], nlohmann::json({{"frame", 61}, {"from", 40}}));
    expect_the_later(diverged({a, b, "--game", game, "--from", "40"}), "snapshot-incomplete");
}

// A never takes another's state, so no straight replay of it comes back by itself.
TEST_F(TwoDesyncs, AnEarlierRollbackFaultOfBothPeersDoesNotMislead) {
    play({"unsaved", "seat"});
    EXPECT_TRUE(holds(out({"replay", a, "--game", game}, 1), "State 21 is the first"));
    EXPECT_TRUE(holds(out({"replay", a, "--game", game, "--from", "40"}), "identical in frames 40-80"));
    expect_the_later(diverged({a, b, "--game", game, "--from", "61"}), "seat-dependent");
    expect_the_later(diverged({a, "--game", game, "--from", "40"}), "seat-dependent");
}

TEST_F(TwoDesyncs, AnEarlierLookAtTheClockDoesNotMislead) {
    play({"clock", "unsaved"});
    const nlohmann::json report = diverged({a, b, "--game", game, "--from", "40"});
    expect_the_later(report, "snapshot-incomplete");
    EXPECT_EQ(report["verdict"]["mechanism"], nullptr);
}

TEST_F(TwoDesyncs, TheLaterOneGetsItsMechanism) {
    NEEDS_PLAIN_LINUX("the preloaded library");
    play({"unsaved", "clock"});
    const nlohmann::json report = diverged({a, b, "--game", game, "--from", "40"});
    expect_the_later(report, "nondeterministic");
#ifndef FORKPOINT_SANITIZED
    EXPECT_EQ(report["verdict"]["mechanism"], "clock-dependent");
#endif
}

TEST_F(TwoDesyncs, AGameThatCannotCatchUpStillNamesNoWrongCause) {
    NEEDS_UNIX("a shell");
    play({"unsaved", "seat"});
    // As a game of release 1 does, it refuses a job with a member that it does not know.
    const std::string old =
        write("old-game", "#!/bin/sh\nsed -i 's/\"from\"/\"new\"/' \"$2\"\nexec '" + game + "' \"$@\"\n");
    std::filesystem::permissions(old, std::filesystem::perms::owner_all);
    const nlohmann::json report = diverged({a, b, "--game", old, "--from", "40"});
    EXPECT_EQ(report["verdict"]["cause"], "seat-dependent");
    EXPECT_TRUE(holds(report["warnings"].dump(), "the replay has left A by state 40"));
}

TEST_F(TwoDesyncs, LightRecordingsAndPacksHoldWhatTheLaterOneNeeds) {
    play({"unsaved", "seat", "light"});
    expect_the_later(diverged({a, b, "--game", game, "--from", "40"}), "seat-dependent");
    std::filesystem::remove(a);
    std::filesystem::remove(b);
    play({"unsaved", "cheat"});
    out({"pack", a, b, "--from", "45", "-o", path("cut.fprec")});
    const nlohmann::json report = diverged({path("cut.fprec"), "--game", game, "--from", "45"});
    expect_the_later(report, "unrecorded-influence");
    EXPECT_EQ(report["verdict"]["suspects"], nlohmann::json({"B"}));
}

TEST_F(TwoDesyncs, AFromInsideTheEarlierOneNamesNothing) {
    play({"unsaved", "seat"});
    const nlohmann::json verdict = diverged({a, b, "--game", game, "--from", "30"})["verdict"];
    EXPECT_EQ(verdict["cause"], "undetermined");
    EXPECT_EQ(verdict["experiments"], nlohmann::json::array());
    EXPECT_TRUE(holds(out({"report", a, b, "-o", path("r.md")}), "add --from 40"));
    EXPECT_TRUE(holds(out({"report", a, b, "--from", "40", "-o", path("r.md")}), "state 61 is the first"));
    EXPECT_TRUE(holds(trouble({"diff", a, b, "--from", "500"}), "from 500 on"));
}

TEST_F(Cli, SourceShowsTheLineOfARecord) {
    record();
    EXPECT_TRUE(holds(out({"diff", a, b, "--source", source_dir().string()}, 1), "rng.below(4)"));
    EXPECT_TRUE(holds(trouble({"diff", a, b, "--source", a}), "--source needs a folder"));
}

}  // namespace forkpoint::test
