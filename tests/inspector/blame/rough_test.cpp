// Blame where the machine or the game stands in the tracer's way.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

class RoughGame : public testing::Test {
protected:
    std::vector<std::string> diff_of(const std::string& habit) const {
        const std::string game = test_program("rough-game");
        for (const char* peer : {"A", "B"}) EXPECT_EQ(run({game, habit, folder.path(), peer}).exit_code, 0);
        return {program("forkpoint"),
                "diff",
                folder / "A.fprec",
                folder / "B.fprec",
                "--json",
                "--game",
                fmt::format("\"{}\" {} \"{}\"", game, habit, folder.path().string())};
    }

    /// Whatever happens to the tracer, the frame, the cause and the peer stand.
    void diagnose(const std::vector<std::string>& command) {
        const Output output = run(command);
        ASSERT_EQ(output.exit_code, 1) << output.err;
        const nlohmann::json report = nlohmann::json::parse(output.out);
        verdict = report.at("verdict");
        EXPECT_EQ(report.at("first_diverging_frame"), 21);
        EXPECT_EQ(verdict.at("cause"), "snapshot-incomplete");
        EXPECT_EQ(verdict.at("suspects"), nlohmann::json::array({"B"}));
        expect_no_process_left();
    }

    void expect_no_process_left() const {
        std::ifstream list(folder / "processes");
        int count = 0;
        for (std::string id; list >> id; ++count) {
            std::string name;
            std::string state = "Z";
            std::ifstream("/proc/" + id + "/stat") >> name >> name >> state;
            EXPECT_TRUE(state == "Z" || name != "(rough-game)") << id;
        }
        EXPECT_GT(count, 2);
    }

    std::string finding(const std::string& code) const {
        for (const nlohmann::json& each : verdict.at("findings")) {
            if (each.at("code") == code) return each.at("text");
        }
        return "none in " + verdict.dump();
    }

    static std::ptrdiff_t line_of(const std::string& text) {
        const std::string source = read_file(source_dir() / "tests/inspector/blame/rough/game.c");
        return std::ranges::count(source.substr(0, source.find(text)), '\n') + 1;
    }

    void expect_the_wage_proven() const {
        ASSERT_EQ(verdict.at("variables").size(), 1U) << verdict;
        const nlohmann::json& variable = verdict["variables"][0];
        EXPECT_EQ(variable.at("name"), "wage");
        EXPECT_EQ(variable.at("proven"), true);
        EXPECT_EQ(variable.at("declared").at("line"), line_of("uint32_t wage"));
        EXPECT_EQ(verdict.at("location").at("line"), line_of("world.gold += wage"));
    }

    /// The lines that `forkpoint blame` lists for a field in the first tick that pays.
    std::vector<std::ptrdiff_t> writes_to(const std::string& path, const std::string& habit) const {
        std::vector<std::string> command = diff_of(habit);
        command[1] = "blame";
        command.insert(command.end(), {"--frame", "21", "--path", path});
        const nlohmann::json answer = nlohmann::json::parse(run(command).out);
        std::vector<std::ptrdiff_t> lines;
        for (const nlohmann::json& write : answer.at("writes")) lines.push_back(write.at("location").at("line"));
        return lines;
    }

    void expect_nothing_named(const std::string& reason) const {
        EXPECT_THAT(finding("blame-unavailable"), testing::HasSubstr(reason));
        EXPECT_TRUE(verdict.at("location").is_null());
        EXPECT_TRUE(verdict.at("variables").empty());
    }

    Scratch folder;
    nlohmann::json verdict;
};

TEST_F(RoughGame, ALayoutIsTracedToTheReadAndTheLastWrite) {
    diagnose(diff_of("none"));
    expect_the_wage_proven();
    EXPECT_EQ(verdict["variables"][0].at("written_at").at("line"), line_of("wage = 2 *"));
}

TEST_F(RoughGame, AStateInJsonIsTracedToo) {
    diagnose(diff_of("json"));
    expect_the_wage_proven();
}

TEST_F(RoughGame, RawBytesAreTracedToo) {
    diagnose(diff_of("raw"));
    expect_the_wage_proven();
}

TEST_F(RoughGame, TheSeedOfRandIsFoundPastAHarmlessBranchAndAShortMemset) {
    diagnose(diff_of("lottery"));
    EXPECT_EQ(verdict.at("location").at("line"), line_of("rand() % 1000"));
    EXPECT_THAT(finding("blame-library-state"), testing::HasSubstr("data of libc.so.6 itself"));
    EXPECT_TRUE(verdict.at("variables").empty()) << verdict;
}

TEST_F(RoughGame, ACopyOfTheWorldIsFollowedToTheWorld) {
    EXPECT_THAT(writes_to("gold", "staging"), testing::ElementsAre(line_of("world.gold += wage")));
}

TEST_F(RoughGame, AFieldThatIsCopiedFromAnotherHasItsOwnWrite) {
    EXPECT_THAT(writes_to("best", "none"), testing::ElementsAre(line_of("world.best =")));
}

TEST_F(RoughGame, WithoutPtraceTheRestOfTheVerdictStands) {
    std::vector<std::string> command = diff_of("none");
    command.insert(command.begin(), {test_program("without-ptrace"), "all"});
    diagnose(command);
    expect_nothing_named("refuses ptrace");
}

TEST_F(RoughGame, WithoutWatchpointsOnlyTheWritesAreLost) {
    std::vector<std::string> command = diff_of("none");
    command.insert(command.begin(), {test_program("without-ptrace"), "watchpoints"});
    diagnose(command);
    expect_the_wage_proven();
    EXPECT_THAT(finding("blame-rung-lost"), testing::HasSubstr("no hardware watchpoints"));
}

TEST_F(RoughGame, AGameThatRefusesToBeTracedCostsOnlyTheLine) {
    diagnose(diff_of("quit"));
    expect_nothing_named("exited with code 7");
}

TEST_F(RoughGame, ACrashCostsOnlyTheLine) {
    diagnose(diff_of("crash"));
    expect_nothing_named(fmt::format("crashed (signal {})", SIGABRT));
}

TEST_F(RoughGame, AHangCostsOnlyTheLine) {
    std::vector<std::string> command = diff_of("hang");
    command.insert(command.end(), {"--time-limit", "5"});
    diagnose(command);
    expect_nothing_named("--time-limit");
}

TEST_F(RoughGame, ATickThatComesOutOtherwiseUnderTheTracerIsNotBelieved) {
    diagnose(diff_of("cheat"));
    expect_nothing_named("does not come out as it does in a replay");
}

TEST_F(RoughGame, ATickMayForkAndLeaveADaemon) {
    diagnose(diff_of("fork"));
    expect_the_wage_proven();
    EXPECT_TRUE(std::filesystem::exists(folder / "hanging"));
}

TEST_F(RoughGame, TracingCanBeCancelled) {
    std::vector<std::string> command = diff_of("hang");
    // A job in the background would ignore the signal, so it is the one that sends it.
    command.insert(
        command.begin(),
        {"sh", "-c", R"((until [ -f "$0" ]; do sleep 0.05; done; kill -INT $$) & exec "$@")", folder / "hanging"});
    const Output output = run(command);
    EXPECT_EQ(output.out, "");
    EXPECT_THAT(output.err, testing::HasSubstr("cancelled"));
    expect_no_process_left();
}

}  // namespace
}  // namespace forkpoint::test
