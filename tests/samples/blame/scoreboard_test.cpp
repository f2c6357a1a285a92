// Scores `forkpoint diff --game` on every bug of samples/blame.
//
// FORKPOINT_BLAME_SEEDS=N  plays N matches of each bug in each build, and adds the other compiler's build.
// FORKPOINT_BLAME_BUGS=RE  takes only the bugs whose "game/name" holds this regular expression.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <atomic>
#include <regex>
#include <thread>

#include "tests/samples/blame/judge.hpp"

namespace forkpoint::test::blame {
namespace {

struct Round {
    const Bug* bug = nullptr;
    Setting setting;
    Score score;
    std::string recipe;
    double seconds = 0;
};

/// Every match of a bug has another seed, and convoy's alternate between its two netcodes.
std::vector<Round> rounds_of(const Bug& bug) {
    const char* asked = std::getenv("FORKPOINT_BLAME_SEEDS");
    const int seeds = asked ? std::max(std::stoi(asked), 1) : 2;
    std::vector<std::string> builds{"-O0", ""};
    if (asked && bug.needs != Needs::other_compiler) builds.emplace_back("-other");
    const bool has_session = bug.game == "convoy" && bug.needs != Needs::own_netcode && bug.needs != Needs::late_join;
    std::vector<Round> rounds;
    for (int turn = 0; turn < seeds; ++turn) {
        for (int build = 0; build < std::ssize(builds); ++build) {
            const bool session = has_session && (turn + build) % 2 == 1;
            rounds.push_back({&bug, {program(bug.game + builds[build]), 1 + turn * 3 + build, session}});
        }
    }
    return rounds;
}

void play_round(Round& round) {
    try {
        const std::unique_ptr<Match> match = desynced_match(*round.bug, round.setting);
        round.recipe = match->recipe();
        const auto began = std::chrono::steady_clock::now();
        const Output diagnosis = match->diagnose();
        round.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
        round.score = judge(*match, diagnosis);
    } catch (const std::exception& error) {
        round.score.complaints.emplace_back(error.what());
    }
}

void play_rounds(std::vector<Round>& rounds) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> players(std::clamp(std::thread::hardware_concurrency(), 1U, 4U));
    for (std::jthread& player : players) {
        player = std::jthread([&] {
            for (std::size_t index = next++; index < rounds.size(); index = next++) play_round(rounds[index]);
        });
    }
}

struct Tally {
    int matches = 0;
    int causes = 0;
    int mechanisms = 0;
    int lines = 0;
    int variables = 0;
    double slowest = 0;
    std::set<std::string> places;
    std::set<std::string> signatures;

    void add(const Round& round) {
        ++matches;
        signatures.insert(round.score.signature);
        causes += round.score.cause;
        mechanisms += round.score.mechanism;
        lines += round.score.line == Line::right;
        variables += round.score.variable;
        slowest = std::max(slowest, round.seconds);
        constexpr const char* remarks[] = {"", " (near)", "", " (WRONG)"};
        places.insert(round.score.place + remarks[static_cast<int>(round.score.line)]);
    }
};

TEST(BlameGallery, TheScoreboardHasNineLinesInTenAndNothingWrong) {
    const char* only = std::getenv("FORKPOINT_BLAME_BUGS");
    const std::regex wanted(only ? only : "");
    std::vector<Round> rounds;
    for (const Bug& bug : all_bugs()) {
        if (!std::regex_search(bug.game + "/" + bug.name, wanted)) continue;
        std::ranges::move(rounds_of(bug), std::back_inserter(rounds));
    }
    ASSERT_FALSE(rounds.empty());
    play_rounds(rounds);

    std::map<const Bug*, Tally> tallies;
    for (const Round& round : rounds) {
        tallies[round.bug].add(round);
        if (round.score.complaints.empty()) continue;
        ADD_FAILURE() << fmt::format("{}/{}: {}\n  {}", round.bug->game, round.bug->name,
                                     fmt::join(round.score.complaints, "; "), round.recipe);
    }

    std::set<std::pair<std::string, std::string>> taken;
    for (const auto& [bug, tally] : tallies) {
        EXPECT_EQ(tally.signatures.size(), 1U)
            << fmt::format("{}/{}: {}", bug->game, bug->name, fmt::join(tally.signatures, ", "));
        EXPECT_TRUE(taken.emplace(bug->game, *tally.signatures.begin()).second)
            << bug->name << " has another's signature";
    }

    int kinds = 0;
    int always_right = 0;
    fmt::print("{:24} Matches Cause Mechanism Line Variable Slowest  Named\n", "Bug");
    for (const auto& [bug, tally] : tallies) {
        kinds += bug->has_line;
        always_right += bug->has_line && tally.lines == tally.matches;
        fmt::print("{:24} {:7} {:5} {:9} {:>4} {:>8} {:5.1f} s  {}\n", bug->game + "/" + bug->name, tally.matches,
                   tally.causes, tally.mechanisms, bug->has_line ? std::to_string(tally.lines) : "-",
                   bug->naming == Naming::optional ? "-" : std::to_string(tally.variables), tally.slowest,
                   fmt::join(tally.places, ", "));
    }
    fmt::print("The line is right in every match for {} of {} bugs.\n", always_right, kinds);
    EXPECT_GE(always_right * 10, kinds * 9);
}

void expect_nothing_named(const Bug& healthy, const Setting& setting) {
    const Match match(healthy, setting);
    SCOPED_TRACE(match.recipe());
    const Output output = match.diagnose();
    ASSERT_EQ(output.exit_code, 0) << output.out << output.err;
    const nlohmann::json report = nlohmann::json::parse(output.out);
    EXPECT_EQ(report.at("status"), "identical");
    EXPECT_EQ(report.at("verdict").at("cause"), "undetermined");
    for (const char* member : {"mechanism", "location", "variables", "suspects"}) {
        EXPECT_TRUE(report["verdict"].at(member).empty()) << member << ": " << report["verdict"][member];
    }
    EXPECT_TRUE(report.at("warnings").empty()) << report["warnings"];
}

TEST(BlameGallery, HealthyMatchesNameNothing) {
    for (const char* game : {"harvest", "convoy"}) {
        for (const Needs needs : {Needs::late_join, Needs::other_cores, Needs::other_compiler}) {
            const Bug healthy{.game = game, .name = "none", .needs = needs};
            for (const Round& round : rounds_of(healthy)) expect_nothing_named(healthy, round.setting);
        }
    }
}

}  // namespace
}  // namespace forkpoint::test::blame
