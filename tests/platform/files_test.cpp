// Names, locks and renaming, which each system does in its own way.

#include <fstream>

#include "formats/base/claim.hpp"
#include "formats/base/platform.hpp"
#include "formats/base/replace_file.hpp"
#include "formats/base/shell_word.hpp"
#include "formats/recording/track.hpp"
#include "tests/platform/fixture.hpp"

namespace forkpoint::test {
namespace {

using PlatformFiles = OnThisPlatform;

std::size_t files_in(const std::filesystem::path& folder) {
    return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator(folder), {}));
}

TEST_F(PlatformFiles, NamesInAnyScriptPassThroughTheToolAndReachTheGame) {
    const std::string file = path("Jörg 試合 🎲.fprec");
    const std::string temporary = path("временные файлы");
    std::filesystem::rename(record("plain.fprec"), formats::path_from_text(file));
    std::filesystem::create_directory(formats::path_from_text(temporary));

    EXPECT_EQ(tool({"diff", file})["tracks"][0]["file"], "Jörg 試合 🎲.fprec");
    const Output replayed =
        run_in({}, {{temporary_variable, temporary}},
               {program("forkpoint"), "replay", file, "--game", pocket(), "-o", path("再生.fprec")});
    EXPECT_EQ(replayed.exit_code, 0) << replayed.err;
    EXPECT_EQ(formats::open_recording(formats::path_from_text(path("再生.fprec"))).at(0).summary().frames->last, 100);
    EXPECT_EQ(files_in(formats::path_from_text(temporary)), 0U);
}

TEST_F(PlatformFiles, AGameThatPassesItsCodePageIsToldSo) {
    // Windows gives this program its arguments in a code page, and Linux as they are.
    const Output played = run({pocket(), path("Jörg.fprec")});
    EXPECT_EQ(played.out.find("not UTF-8") != std::string::npos, formats::on_windows) << played.out;
    EXPECT_EQ(files_in(folder.path()), formats::on_windows ? 0U : 1U);
}

TEST_F(PlatformFiles, AZipGivesItsNamesInAnyScriptAndNoneBecomesADevice) {
    const std::string zip = path("отчёт.zip");
    std::filesystem::copy_file(source_dir() / "tests/platform/names.zip", formats::path_from_text(zip));
    const nlohmann::json report = tool({"diff", zip}, 1);
    EXPECT_EQ(report["first_diverging_frame"], 2);
    EXPECT_THAT(report["tracks"].dump(), testing::AllOf(HasSubstr("Jörg 試合"), HasSubstr("aux")));
}

TEST_F(PlatformFiles, ARunningGamesFileIsReadAndNeverReplaced) {
    const std::string file = path("match.fprec");
    const std::string other = record("other.fprec");
    process::Child first({pocket(), file, "stay"});
    ASSERT_TRUE(says(first, "played")) << first.out();
    EXPECT_TRUE(formats::is_being_written(file));
    EXPECT_FALSE(formats::is_being_written(other));
    const auto id = formats::open_recording(file).at(0).info().id;

    const std::size_t before = files_in(folder.path());
    record("match.fprec");
    EXPECT_EQ(files_in(folder.path()), before + 1);
    EXPECT_THAT(run({program("forkpoint"), "pack", other, "-o", file, "--force"}).err, HasSubstr("a running game"));
    EXPECT_EQ(formats::open_recording(file).at(0).info().id, id);
}

TEST_F(PlatformFiles, AGameThatIsKilledLosesNoFrameAndFreesItsFile) {
    const std::string file = path("match.fprec");
    {
        process::Child game({pocket(), file, "stay"});
        ASSERT_TRUE(says(game, "played")) << game.out();
    }
    EXPECT_TRUE(comes_true([&] { return !formats::is_being_written(file); }));
    EXPECT_TRUE(std::filesystem::exists(file + "-queue"));
    EXPECT_EQ(tool({"diff", file, record("whole.fprec")})["last_equal_frame"], 100);

    record("match.fprec");
    EXPECT_EQ(files_in(folder.path()), 2U) << "the next match takes its place, and leaves no queue file";
}

TEST_F(PlatformFiles, AMatchIsRecordedWhileTheLastOneIsOpenInATool) {
    const formats::Tracks open = formats::open_recording(record("match.fprec"));
    record("match.fprec");
    EXPECT_EQ(files_in(folder.path()), formats::on_windows ? 2U : 1U);
    EXPECT_TRUE(open.at(0).read(100).value().state);
}

TEST_F(PlatformFiles, AFileIsReplacedOnceItsReaderLetsGo) {
    write_file(folder / "old", "old");
    write_file(folder / "new", "new");
    auto reader = std::make_unique<std::ifstream>(folder / "old");
    const std::jthread letting_go([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        reader.reset();
    });
    EXPECT_FALSE(formats::replace_file(folder / "new", folder / "old"));
    EXPECT_EQ(read_file(folder / "old"), "new");
    EXPECT_TRUE(formats::replace_file(folder / "new", folder / "old"));
}

TEST(PlatformWords, AWordStaysOneWordOfTextInPowerShell) {
    using formats::windows_word;
    EXPECT_EQ(windows_word(R"(C:\games\a.fprec)"), R"(C:\games\a.fprec)");
    EXPECT_EQ(windows_word("B=my game.exe & it's [1], @x"), R"("B=my game.exe & it's [1], @x")");
    EXPECT_EQ(windows_word("$(calc) it's"), "'$(calc) it''s'");
    EXPECT_EQ(windows_word("a’; calc; ‘b"), "'a’’; calc; ‘‘b'");
    EXPECT_EQ(windows_word("a b\\"), "'a b\\'");
    EXPECT_EQ(windows_word(""), R"("")");
}

}  // namespace
}  // namespace forkpoint::test
