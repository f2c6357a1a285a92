// Where a recording goes, what it is called, and what the game is told.

#include <gmock/gmock.h>

#include <cfenv>
#include <forkpoint/hooks.hpp>

#include "formats/recording/pack.hpp"
#include "formats/recording/writer.hpp"
#include "tests/recorder/toy/soloist.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace {

using Counter = HookRecorder<std::int32_t, std::int32_t>;

class Files : public testing::Test {
protected:
    static void count(Counter& recorder, int ticks) {
        for (int i = 0; i < ticks; ++i) {
            recorder.advance({});
            recorder.save(recorder.frame(), static_cast<std::int32_t>(recorder.frame()));
        }
    }

    static formats::Track track_in(const std::filesystem::path& path) { return formats::open_recording(path).at(0); }

    /// Records a file at each place under the scratch folder, and gives the tracks as they are opened together.
    formats::Tracks namesakes(const std::vector<std::pair<std::string, std::vector<Player>>>& places) const {
        formats::Tracks tracks;
        for (const auto& [place, seat] : places) {
            EXPECT_TRUE(Counter(scratch / place, {.local_players = seat}).close());
            tracks.push_back(track_in(scratch / place));
        }
        return formats::merge_copies(std::move(tracks));
    }

    static std::string names(const formats::Tracks& tracks) { return tracks.at(0).name() + "|" + tracks.at(1).name(); }

    test::Scratch scratch;
    std::filesystem::path file = scratch / "match.fprec";
};

TEST_F(Files, InAFolderAreNewAndNamedByTimeAndPeer) {
    toy::Soloist game;
    const Recorder session(game.session, scratch / "matches/");
    EXPECT_THAT(session.path().filename().string(), testing::MatchesRegex("20..-..-..T......Z-A.fprec"));
    const Counter first(scratch / "matches/", {.setup = {.peer = "../x"}, .recording = {.overwrite = true}});
    const Counter second(scratch / "matches/", {.setup = {.peer = "../x"}, .recording = {.overwrite = true}});
    EXPECT_TRUE(first.status() && second.status());
    EXPECT_NE(first.path(), second.path());
    EXPECT_EQ(first.path().parent_path(), scratch / "matches");
}

TEST_F(Files, ThatAreBeingWrittenAreNeverReplaced) {
    Counter first(file, {.recording = {.overwrite = true}});
    count(first, 10);
    Counter second(file, {.recording = {.overwrite = true}});
    count(second, 20);
    EXPECT_THROW(formats::Writer(file, true), formats::Error);
    ASSERT_TRUE(first.close());
    ASSERT_TRUE(second.close());
    EXPECT_EQ(track_in(file).summary().last_recorded, 10);
    EXPECT_EQ(track_in(second.path()).summary().last_recorded, 20);
    EXPECT_EQ(Counter(file, {.recording = {.overwrite = true}}).path(), file);
}

TEST_F(Files, ThatExistStayAndTheMatchIsRecordedBesideThem) {
    test::write_file(file, "precious");
    Counter recorder(file, {});
    count(recorder, 10);
    EXPECT_EQ(recorder.close().code(), Code::already_exists);
    EXPECT_EQ(test::read_file(file), "precious");
    EXPECT_EQ(track_in(recorder.path()).summary().last_recorded, 10);
}

TEST_F(Files, ThatAreRenamedAreRecordedToTheEnd) {
    NEEDS_UNIX("a file that can be moved or removed while it is open");
    Counter recorder(file, {});
    count(recorder, 50);
    ASSERT_TRUE(recorder.flush(std::chrono::minutes(10)));
    std::filesystem::rename(file, scratch / "kept.fprec");
    count(recorder, 50);
    ASSERT_TRUE(recorder.close());
    EXPECT_TRUE(track_in(scratch / "kept.fprec").summary().complete);
    EXPECT_EQ(track_in(scratch / "kept.fprec").summary().last_recorded, 100);
}

TEST_F(Files, ThatAreDeletedSaySoEvenAfterAHarmlessMistake) {
    NEEDS_UNIX("a file that can be moved or removed while it is open");
    Counter recorder(file, {});
    EXPECT_FALSE(recorder.event("too early"));
    EXPECT_EQ(recorder.status().code(), Code::out_of_order);
    std::filesystem::remove(file);
    count(recorder, 50);
    EXPECT_THAT(recorder.close().message(), testing::HasSubstr("deleted"));
}

TEST_F(Files, WhosePathIsTooLongForSqliteSaySo) {
    const std::string part(200, 'x');
    const std::filesystem::path folder = scratch / part / part / part / part / part / part;
    EXPECT_THAT(Counter(folder / "A.fprec", {}).status().message(), testing::HasSubstr("shorter path"));
    EXPECT_FALSE(std::filesystem::exists(folder / "A.fprec"));
}

TEST_F(Files, NoteAChangeOfTheFloatingPointMode) {
    Counter recorder(file, {});
    count(recorder, 5);
    std::fesetround(FE_UPWARD);
    count(recorder, 5);
    std::fesetround(FE_TONEAREST);
    ASSERT_TRUE(recorder.close());
    const std::vector<detail::Note> notes = track_in(file).notes();
    ASSERT_EQ(notes.size(), 1U);
    EXPECT_EQ(notes[0].frame, 5);
    EXPECT_EQ(notes[0].kind, "float-mode");
    EXPECT_EQ(notes[0].text, "round up, denormals kept");
}

TEST_F(Files, OfOneNameAreToldApartBySeatOrFolder) {
    EXPECT_EQ(names(namesakes({{"a/match.fprec", {1}}, {"b/match.fprec", {0, 2}}})),
              "match (player 1)|match (players 0, 2)");
    const formats::Tracks tracks = namesakes({{"host/logs/match.fprec", {}}, {"guest/logs/match.fprec", {}}});
    EXPECT_EQ(names(tracks), "match (host)|match (guest)");
    formats::pack(tracks, file);
    EXPECT_EQ(names(formats::open_recording(file)), names(tracks));
    EXPECT_EQ(names(namesakes({{"home/alice/match.fprec", {}}, {"home/bob/match.fprec", {}}})), "match|match (2)");
}

}  // namespace
}  // namespace forkpoint
