// The budgets of a file and of a folder, as a game and the tools meet them.

#include <gmock/gmock.h>

#include <forkpoint/hooks.hpp>
#include <nlohmann/json.hpp>

#include "formats/recording/track.hpp"
#include "tests/formats/recording/fixtures/match.hpp"
#include "tests/recorder/toy/flock.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace budgets {

using std::filesystem::exists;
using std::filesystem::file_size;
using Path = std::filesystem::path;

TEST(FileBudget, IsTheSameByDefaultInCAndCpp) {
    EXPECT_EQ(forkpoint_make_options().max_bytes, RecorderOptions().max_bytes);
    EXPECT_NE(RecorderOptions().max_bytes, 0U);
}

TEST(FileBudget, OfNoneKeepsEveryStateOfTheFlockInUnder9000Bytes) {
    const test::Scratch scratch;
    for (const toy::FlockForm form : {toy::FlockForm::layout, toy::FlockForm::raw, toy::FlockForm::described}) {
        const Path file = scratch / std::to_string(static_cast<int>(form));
        const auto hooks = toy::record_flock(file, {form, {.offline = true, .max_bytes = 0}});
        toy::Flock(*hooks).play_to(1800);
        ASSERT_TRUE(hooks->close());
        EXPECT_LE(file_size(file), 1800U * 9000);
        EXPECT_EQ(formats::open_recording(file).at(0).state_ranges(), (std::vector<formats::FrameRange>{{0, 1800}}));
    }
}

TEST(FileBudget, LeavesTheFrameOfAnOldDesyncAndTheGameGivesTheRest) {
    const test::Scratch scratch;
    const std::string tool = test::program("forkpoint");
    const std::string game = test::program("flock");
    const Path a = scratch / "A.fprec";
    const Path b = scratch / "B.fprec";
    ASSERT_EQ(test::run({game, "--full", "4000000", scratch.path(), "2400", "900"}).exit_code, 0);
    EXPECT_LE(std::max(file_size(a), file_size(b)), 4'000'000U);

    const auto alone = nlohmann::json::parse(test::run({tool, "diff", "--json", a, b}).out);
    EXPECT_EQ(alone["first_diverging_frame"], 906);
    EXPECT_FALSE(formats::open_recording(a).at(0).read(906).value().state);
    const auto expect_the_variable = [&](std::vector<std::string> command) {
        command.insert(command.end(), {"--json", "--game", game});
        const auto filled = nlohmann::json::parse(test::run(command).out);
        EXPECT_EQ(filled["fields_frame"], 906);
        EXPECT_EQ(filled["verdict"]["cause"], "snapshot-incomplete");
        EXPECT_EQ(filled["verdict"]["variables"][0]["name"], "gusts");
        return filled["verdict"]["findings"].dump();
    };
    EXPECT_THAT(expect_the_variable({tool, "diff", a, b}), testing::HasSubstr("filled-in"));
    const Path packed = scratch / "packed";
    ASSERT_EQ(test::run({tool, "pack", a, b, "--around-divergence", "-o", packed}).exit_code, 0);
    expect_the_variable({tool, "diff", packed});
}

class FolderBudget : public testing::Test {
protected:
    using Game = HookRecorder<ByteView>;

    std::unique_ptr<Game> open(const std::string& game, std::uint64_t budget) const {
        auto recorder = std::make_unique<Game>(
            scratch.path() / "", HookOptions{.setup = {game, "A"}, .recording = {.max_folder_bytes = budget}});
        recorder->observe(test::random_bytes(1, 950'000));
        EXPECT_TRUE(recorder->flush(std::chrono::minutes(10)));
        return recorder;
    }

    /// A recording of about 1 MB.
    Path record(const std::string& name, const std::string& game = "ours", bool alarm = false) const {
        const auto recorder = open(game, 0);
        if (alarm) recorder->alarm(0);
        EXPECT_TRUE(recorder->close());
        std::filesystem::rename(recorder->path(), scratch / name);
        return scratch / name;
    }

    test::Scratch scratch;
};

TEST_F(FolderBudget, DeletesTheOldestAndThoseWithAnAlarmLast) {
    const std::array old{record("2020-01-01T000000Z-A.fprec", "ours", true), record("2020-01-02T000000Z-A-2.fprec"),
                         record("2020-01-03T000000Z-A.fprec")};
    const Path queue = old[1].string() + "-queue";
    test::write_file(queue, "left by a crash");
    const auto left_after = [&](std::uint64_t budget) {
        const auto recorder = open("ours", budget);
        EXPECT_TRUE(recorder->close());
        EXPECT_TRUE(std::filesystem::remove(recorder->path()));
        return std::vector{exists(old[0]), exists(old[1]), exists(old[2])};
    };
    EXPECT_THAT(left_after(0), testing::ElementsAre(true, true, true));
    EXPECT_THAT(left_after(4'500'000), testing::ElementsAre(true, true, true));
    EXPECT_THAT(left_after(3'500'000), testing::ElementsAre(true, false, true));
    EXPECT_FALSE(exists(queue));
    EXPECT_THAT(left_after(2'500'000), testing::ElementsAre(true, false, false));
    EXPECT_THAT(left_after(1), testing::ElementsAre(false, false, false));
}

TEST_F(FolderBudget, HoldsOnceTwoCopiesOfTheGameHaveClosed) {
    const auto first = open("ours", 1'500'000);
    const auto second = open("ours", 1'500'000);
    ASSERT_TRUE(second->close() && first->close());
    EXPECT_TRUE(exists(first->path()));
    EXPECT_FALSE(exists(second->path()));
}

TEST_F(FolderBudget, DeletesNothingThatIsNotTheGamesOwn) {
    const Path renamed = record("2020-01-04T000000Z-A-keep.fprec");
    const Path link = scratch / "2020-01-03T000000Z-A.fprec";
    const Path foreign = scratch / "2020-01-02T000000Z-A.fprec";
    std::filesystem::create_symlink(renamed, link);
    test::write_file(foreign, "no recording");
    const Path of_another_game = record("2020-01-01T000000Z-A.fprec", "theirs");
    const auto running = open("ours", 0);
    ASSERT_TRUE(open("ours", 1)->close());
    for (const Path& file : {renamed, link, foreign, of_another_game, running->path()})
        EXPECT_TRUE(exists(file)) << file;
}

}  // namespace budgets
}  // namespace forkpoint
