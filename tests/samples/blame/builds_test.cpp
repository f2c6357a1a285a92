// Blame on the ways in which a game is built, shipped and started.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/samples/blame/judge.hpp"

namespace forkpoint::test::blame {
namespace {

void expect_full_marks(const Bug& bug, const std::string& executable, const std::string& game = {}) {
    const std::unique_ptr<Match> match = desynced_match(bug, {executable});
    const Score score = judge(*match, match->diagnose(game));
    EXPECT_THAT(score.complaints, testing::IsEmpty()) << match->recipe();
    EXPECT_EQ(score.line, Line::right) << score.place;
}

void run_objcopy(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "objcopy");
    const Output output = run(arguments);
    ASSERT_EQ(output.exit_code, 0) << output.err;
}

void write_launcher(const std::filesystem::path& file, const std::string& body) {
    write_file(file, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
}

TEST(BlameGallery, ASeparateDebugFileIsFoundByItsLink) {
    const Scratch folder;
    const std::string debug_file = folder / "harvest.debug";
    run_objcopy({"--only-keep-debug", program("harvest"), debug_file});
    run_objcopy({"--strip-all", "--add-gnu-debuglink=" + debug_file, program("harvest"), folder / "harvest"});
    expect_full_marks(bug_named("harvest", "global"), folder / "harvest");
}

TEST(BlameGallery, AStrippedProgramGetsAModuleAndAnOffset) {
    const Scratch folder;
    run_objcopy({"--strip-all", program("harvest"), folder / "shipped"});
    const Bug& bug = bug_named("harvest", "global");
    const Output output = desynced_match(bug, {folder / "shipped"})->diagnose();
    ASSERT_EQ(output.exit_code, 1) << output.err;
    const nlohmann::json report = nlohmann::json::parse(output.out);
    EXPECT_EQ(report.at("verdict").at("cause"), bug.cause);
    nlohmann::json location = report["verdict"].at("location");
    ASSERT_TRUE(location.is_object());
    ASSERT_EQ(location.at("module"), "shipped");

    const nlohmann::json& offset = location.at("offset");
    const std::string address = offset.is_string() ? offset.get<std::string>() : fmt::format("{:x}", offset.get<int>());
    const std::string place = run({"addr2line", "-e", program("harvest"), address}).out;
    location["file"] = place.substr(0, place.find(':'));
    location["line"] = std::atoi(place.c_str() + place.find(':') + 1);
    EXPECT_THAT(judge_line(bug, location, report.at("fields")), testing::AnyOf(Line::right, Line::near)) << place;
}

TEST(BlameGallery, AProgramNeedNotBePositionIndependent) {
    expect_full_marks(bug_named("harvest", "function-static"), program("harvest-no-pie"));
}

TEST(BlameGallery, GccAndClangBothServe) {
    expect_full_marks(bug_named("harvest", "global"), program("harvest-other"));
    expect_full_marks(bug_named("convoy", "thread-local"), program("convoy-other"));
    expect_full_marks(bug_named("convoy", "left-out"), program("convoy-other"));
}

TEST(BlameGallery, BareLineTablesGiveTheLine) {
    for (const char* name : {"global", "local-seat"}) {
        const Bug& bug = bug_named("harvest", name);
        const std::unique_ptr<Match> match = desynced_match(bug, {program("harvest-other-g1")});
        const Score score = judge(*match, match->diagnose());
        EXPECT_TRUE(score.cause) << match->recipe();
        EXPECT_EQ(score.line, Line::right) << score.place;
    }
}

TEST(BlameGallery, TheGameMayBeAWrapperScript) {
    const Scratch folder;
    // One becomes the game, and the other stays as its parent.
    for (const char* start : {"exec ", ""}) {
        write_launcher(folder / "launch", fmt::format("here=$(dirname \"$0\")\n{}'{}' --fault global \"$@\"\nexit $?",
                                                      start, program("convoy")));
        expect_full_marks(bug_named("convoy", "global"), program("convoy"), folder / "launch");
    }
}

TEST(BlameGallery, TheGameMayStartThroughEnv) {
    expect_full_marks(bug_named("harvest", "unset-member"), program("harvest"),
                      fmt::format("env GALLERY_FAULT=unset-member \"{}\"", program("harvest")));
}

}  // namespace
}  // namespace forkpoint::test::blame
