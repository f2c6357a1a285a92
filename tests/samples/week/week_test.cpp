// From a week of the fault gallery's matches to the proven fix.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

class Week : public testing::Test {
protected:
    std::string play(const std::string& name, const std::string& fault, int tick, int frames, int seed = 1,
                     int peers = 2) const {
        std::string place = (folder / "reports" / name).string();
        const Output output =
            run({game, "--fault", fault, "--tick", std::to_string(tick), "--frames", std::to_string(frames), "--seed",
                 std::to_string(seed), "--peers", std::to_string(peers), "--out", place});
        EXPECT_EQ(output.exit_code, 0) << output.err;
        return place;
    }

    static nlohmann::json tool(std::vector<std::string> words, int exit_code) {
        words.insert(words.begin(), program("forkpoint"));
        words.emplace_back("--json");
        const Output output = run(words);
        EXPECT_EQ(output.exit_code, exit_code) << output.out << output.err;
        return nlohmann::json::parse(output.out);
    }

    Scratch folder;
    const std::string game = program("fault-gallery");
    const std::string mended = fmt::format("\"{}\" --mended", game);
};

TEST_F(Week, VerifyFailsEachBugThatOneBuildShowsAndPassesItsFix) {
    const std::pair<const char*, const char*> bugs[] = {
        {"stray-draw", "seat-dependent"},        {"local-seat", "seat-dependent"},
        {"unsaved-flag", "snapshot-incomplete"}, {"unsaved-counter", "snapshot-incomplete"},
        {"stale-cache", "snapshot-incomplete"},  {"wall-clock", "nondeterministic"},
        {"pointer-order", "nondeterministic"},   {"impure-query", "unsafe-query"}};
    for (const auto& [fault, cause] : bugs) {
        SCOPED_TRACE(fault);
        const std::string match = play(fault, fault, 70, 200, 3, 3);
        EXPECT_EQ(tool({"verify", match, "--game", game}, 1)["verdict"]["cause"], cause);
        EXPECT_EQ(tool({"verify", match, "--game", mended}, 0)["status"], "passed");
    }
}

TEST_F(Week, AMinutesMatchShrinksToTheOneRollbackThatItsBugNeeds) {
    const std::string match = play("long", "unsaved-flag", 3400, 3600);
    const std::string small = (folder / "small.fprec").string();
    const nlohmann::json shrunk =
        tool({"shrink", match + "/A.fprec", match + "/B.fprec", "--game", game, "-o", small}, 0);
    EXPECT_EQ(shrunk["before"]["frames"], 3600);
    EXPECT_GT(shrunk["before"]["rollbacks"], 500);
    EXPECT_EQ(shrunk["after"]["rollbacks"], 1);
    EXPECT_LT(shrunk["after"]["frames"], 10);
    for (const auto& diff : {tool({"diff", small, "--game", game}, 1),
                             tool({"diff", match + "/A.fprec", match + "/B.fprec", "--game", game}, 1)})
        EXPECT_EQ(diff["verdict"]["signature"], shrunk["signature"]);
    EXPECT_EQ(tool({"check", small}, 0)["status"], "sound");
    tool({"verify", small, "--game", game}, 1);
    tool({"verify", small, "--game", mended}, 0);
}

// The bugs that take a diagnosis are the rarer ones, which keeps the test short.
TEST_F(Week, ThreeHundredMatchesWithSixBugsAreSixGroups) {
    const std::map<std::string, std::size_t> planted{
        {"draw-writes", 120}, {"late-command", 90},    {"none", 30},         {"stray-draw", 18},
        {"unsaved-flag", 16}, {"unsaved-counter", 14}, {"pointer-order", 12}};
    std::mt19937 random(14);
    for (const auto& [fault, count] : planted) {
        for (std::size_t number = 0; number < count; ++number) {
            const int tick = 20 + static_cast<int>(random() % 120);
            play(fmt::format("day {}/{} {}", number % 7, fault, number), fault, tick, tick + 120,
                 1 + static_cast<int>(random() % 9999), 2 + static_cast<int>(random() % 3));
        }
    }
    const std::string whole = read_file(folder / "reports/day 0/none 0/A.fprec");
    for (const std::size_t size : {std::size_t{0}, std::size_t{60}, whole.size() / 2})
        write_file(folder / fmt::format("reports/day 1/cut at {}.fprec", size), whole.substr(0, size));

    const nlohmann::json result =
        tool({"triage", (folder / "reports").string(), "--game", game, "-o", (folder / "out").string()}, 1);
    EXPECT_EQ(result["matches"], 300);
    EXPECT_EQ(result["healthy"], 30);
    EXPECT_EQ(result["unreadable"].size(), 3U);
    std::map<std::string, std::size_t> found{{"none", result["healthy"]}};
    for (const nlohmann::json& group : result["groups"]) {
        std::set<std::string> faults;
        for (const nlohmann::json& match : group["matches"]) {
            const std::string name = match["name"];
            faults.insert(name.substr(6, name.rfind(' ') - 6));
        }
        EXPECT_EQ(faults.size(), 1U) << group["signature"];
        found[*faults.begin()] = group["count"];
    }
    EXPECT_EQ(result["groups"].size(), 6U);
    EXPECT_EQ(found, planted);
}

}  // namespace
}  // namespace forkpoint::test
