#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <random>

#include "formats/codec/block.hpp"
#include "tests/formats/recording/recording_test.hpp"
#include "tests/support/rounds.hpp"

namespace forkpoint::formats {
namespace {

using recording::Row;
using recording::Table;

/// Where `codec`, `size` and `data` stand in a row of `blocks`.
enum BlockColumn : std::uint8_t { block_codec = 6, block_size, block_data };

class Damaged : public RecordingTest {
protected:
    /// Three spans: 200 to 255, 256 to 511, and 512 to 539.
    void SetUp() override {
        test::write_matches(path_, {match_});
        bytes_ = test::read_file(path_);
    }

    Status refusal() const {
        return test::failure_of([&] { open_recording(path_); });
    }

    std::int64_t block_of_middle_span(const std::string& column) const {
        return std::stoll(test::Sql(path_)("SELECT " + column + " FROM spans WHERE first_frame = 256"));
    }

    /// Whatever the track gives must be right, and whatever it lacks must lie in a gap. Returns the frames read.
    std::size_t expect_no_wrong_data(const Track& track, Frame last_known = 539) const {
        EXPECT_EQ(listing(track.info()), listing(match_.info));
        std::map<Frame, detail::FrameRecord> frames;
        for (detail::FrameRecord& frame : test::frames_of(track)) frames[frame.head.frame] = std::move(frame);
        const std::vector<Gap> gaps = track.gaps();
        for (const detail::FrameRecord& right : match_.frames) {
            const Frame number = right.head.frame;
            const auto gap =
                std::find_if(gaps.begin(), gaps.end(), [&](const Gap& g) { return g.frames.contains(number); });
            const auto found = frames.find(number);
            if (found == frames.end()) {
                EXPECT_TRUE(number > last_known || gap != gaps.end()) << "frame " << number << " is silently missing";
                continue;
            }
            const detail::FrameRecord& frame = found->second;
            const bool state_stated_lost = !frame.state && gap != gaps.end();
            EXPECT_TRUE(frame.head == right.head && frame.inputs == right.inputs && same_steps(frame, right) &&
                        (state_stated_lost || (frame.state == right.state && frame.unmapped == right.unmapped)))
                << listing(frame) << "should be\n"
                << listing(right);
        }
        return frames.size();
    }

    /// Sites and the schemas of records are labels, and may be lost with a warning.
    static bool same_steps(const detail::FrameRecord& a, const detail::FrameRecord& b) {
        const auto same_record = [](const detail::TickRecord& x, const detail::TickRecord& y) {
            return x.name == y.name && x.value == y.value && x.data == y.data && (!x.site || *x.site == *y.site);
        };
        const auto same_step = [&](const detail::Step& x, const detail::Step& y) {
            return x.order == y.order && x.inputs == y.inputs &&
                   std::equal(x.records.begin(), x.records.end(), y.records.begin(), y.records.end(), same_record);
        };
        return std::equal(a.steps.begin(), a.steps.end(), b.steps.begin(), b.steps.end(), same_step);
    }

    Match match_ = test::make_match(1, 200, 340);
    std::string bytes_;
};

TEST_F(Damaged, FilesThatAreNoRecordingEachGetOneClearSentence) {
    const auto expect_refusal = [](const std::filesystem::path& file, Code code, std::string_view cause) {
        for (const Status& status :
             {test::failure_of([&] { open_recording(file); }), test::failure_of([&] { check_recording(file); })}) {
            EXPECT_EQ(status.code(), code);
            EXPECT_TRUE(status.message().starts_with(file.string() + ": ")) << status.message();
            EXPECT_TRUE(mentions(status.message(), cause));
        }
    };
    test::write_file(scratch_ / "empty", "");
    test::write_file(scratch_ / "text", "hello");
    test::Sql(scratch_ / "other")("PRAGMA journal_mode = WAL; CREATE TABLE t (x)");
    test::write_file(scratch_ / "new", bytes_);
    test::Sql(scratch_ / "new")("PRAGMA user_version = 3");
    test::write_file(scratch_ / "wal", bytes_);
    test::Sql(scratch_ / "wal")("PRAGMA journal_mode = WAL");

    expect_refusal(scratch_ / "missing", Code::not_found, "there is no such file");
    expect_refusal(scratch_.path(), Code::invalid_argument, "this is a folder");
    expect_refusal(scratch_ / "empty", Code::unsupported, "the file is empty");
    expect_refusal(scratch_ / "text", Code::unsupported, "this is not a Forkpoint recording");
    expect_refusal(scratch_ / "other", Code::unsupported, "this SQLite database is not a Forkpoint recording");
    expect_refusal(scratch_ / "new", Code::unsupported, "format 3, this build reads up to 2; update Forkpoint");
    expect_refusal(scratch_ / "wal", Code::unsupported, "WAL mode");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch_.path()), {}), 6) << "reading made files";
    EXPECT_TRUE(mentions(test::failure_of([&] { recover_recording(scratch_ / "text", scratch_ / "out"); }).message(),
                         "not a Forkpoint recording"));
}

TEST_F(Damaged, ARecordingWithNoTrackSaysSo) {
    Writer(path_, true).finish();
    EXPECT_TRUE(mentions(refusal().message(), "holds no track"));
}

TEST_F(Damaged, ASoundFilePassesTheCheckAndIsNotChangedByIt) {
    const CheckResult result = check_recording(path_);
    EXPECT_TRUE(result.findings.empty() && result.warnings.empty());
    EXPECT_EQ(result.tracks, 1);
    EXPECT_EQ(result.frames, 340);
    EXPECT_EQ(result.states, 339);
    EXPECT_TRUE(recover_recording(path_, scratch_ / "out").findings.empty());
    EXPECT_EQ(listing(only_track(scratch_ / "out")), listing(only_track(path_)));
    EXPECT_TRUE(test::read_file(path_) == bytes_);
}

TEST_F(Damaged, RecoverKeepsEverythingOfAFileWhosePagesHaveReservedBytes) {
    for (const int page_size : {static_cast<int>(recording::page_bytes), 512}) {
        test::write_file(path_, bytes_);
        sqlite3* database = nullptr;
        int reserved = 8;
        sqlite3_open(path_.string().c_str(), &database);
        sqlite3_exec(database, fmt::format("PRAGMA page_size = {}", page_size).c_str(), nullptr, nullptr, nullptr);
        sqlite3_file_control(database, "main", SQLITE_FCNTL_RESERVE_BYTES, &reserved);
        sqlite3_exec(database, "VACUUM", nullptr, nullptr, nullptr);
        sqlite3_close(database);
        ASSERT_EQ(test::read_file(path_).at(20), 8);
        const std::filesystem::path out = scratch_ / std::to_string(page_size);
        EXPECT_TRUE(recover_recording(path_, out).findings.empty());
        EXPECT_TRUE(listing(only_track(out)) == listing(only_track(path_)));
    }
}

TEST_F(Damaged, FlippedBitsNeverGiveWrongData) {
    const Track sound = only_track(test::write_matches(scratch_ / "sound", {match_}));
    const std::vector<BlockDigest> digests = sound.digests();
    const auto rows = [](const Track& track) {
        return listing(track.input_changes(test::whole_track)) + listing(track.notes()) +
               std::to_string(track.events(test::whole_track).size() + track.rollbacks(test::whole_track).size());
    };
    const std::string sound_rows = rows(sound);
    std::mt19937_64 random(1);
    std::map<std::string, int> outcomes;
    for (int round = 0; round < test::rounds(600) && !HasFailure(); ++round) {
        std::string bytes = bytes_;
        // Most zeros are free space. Every third flip hits the start of a page, where its structure is.
        std::size_t at = random() % bytes.size();
        while (bytes[at] == 0) at = random() % bytes.size();
        if (round % 3 == 0) at = at / recording::page_bytes * recording::page_bytes + random() % 24;
        bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
        test::write_file(path_, bytes);
        SCOPED_TRACE(at);
        if (const Status status = refusal(); !status) {
            EXPECT_TRUE(status.code() == Code::damaged || status.code() == Code::unsupported) << status.message();
            ++outcomes["refused"];
            continue;
        }
        const Track track = only_track(path_);
        for (const BlockDigest& digest : track.digests())
            EXPECT_EQ(std::count(digests.begin(), digests.end(), digest), 1);
        const bool all_frames = expect_no_wrong_data(track) == match_.frames.size();
        EXPECT_TRUE(!all_frames || rows(track) == sound_rows);
        const bool all_conflicts = listing(track.conflicts()) == listing(match_.conflicts);
        const bool warned = !track.warnings().empty();
        EXPECT_TRUE(warned || (all_frames && all_conflicts && track.gaps().empty()));
        ++outcomes[!track.gaps().empty() ? "gap" : warned ? "warned" : "harmless"];
    }
    for (const char* outcome : {"refused", "gap", "warned"}) EXPECT_GT(outcomes[outcome], test::rounds(20)) << outcome;
}

TEST_F(Damaged, LosingAnyRowIsFound) {
    match_.gaps = {{{0, 199}, false, "late"}};
    std::filesystem::remove(path_);
    bytes_ = test::read_file(test::write_matches(path_, {match_}));
    for (std::size_t i = 0; i < recording::all_tables; ++i) {
        const std::string table(name_of(static_cast<Table>(i)));
        const std::string key = i < recording::numbered_tables ? "id" : "frame";
        for (const char* end : {"min", "max"}) {
            SCOPED_TRACE(table + " " + end);
            test::write_file(path_, bytes_);
            test::Sql{path_}(fmt::format("DELETE FROM {0} WHERE {1} = (SELECT {2}({1}) FROM {0})", table, key, end));
            EXPECT_FALSE(check_recording(path_).findings.empty());
            if (refusal().ok()) expect_no_wrong_data(only_track(path_));
        }
    }
}

TEST_F(Damaged, ALostSettingOrNoteIsRefusedSinceItCouldPassForADesync) {
    for (const char* statement : {"DELETE FROM settings WHERE name = 'map'", "UPDATE notes SET frame = 7"}) {
        test::write_file(path_, bytes_);
        test::Sql{path_}(statement);
        EXPECT_TRUE(mentions(refusal().message(), "forkpoint recover"));
    }
}

TEST_F(Damaged, ARecoveredFileThatLostANoteWarnsOfItForGood) {
    test::Sql{path_}("DELETE FROM notes WHERE id = 1");
    recover_recording(path_, scratch_ / "out");
    pack(open_recording(scratch_ / "out"), scratch_ / "packed");
    const std::vector<std::string> warnings = only_track(scratch_ / "packed").warnings();
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(mentions(warnings[0], "some of its notes, so a peer that played on alone may pass for a desync"));
}

TEST_F(Damaged, ALostSpanIsAGapAndRecoverBringsItBack) {
    test::Sql{path_}("DELETE FROM spans WHERE first_frame = 256");
    const std::vector<Gap> gaps = only_track(path_).gaps();
    ASSERT_EQ(gaps.size(), 1U);
    EXPECT_EQ(gaps[0].frames, (FrameRange{256, 511}));
    recover_recording(path_, scratch_ / "out");
    EXPECT_EQ(listing(test::frames_of(only_track(scratch_ / "out"))), listing(match_.frames));
}

TEST_F(Damaged, DamagedPlainRowsAreMadeAgainFromTheBlocks) {
    const std::string before = listing(only_track(path_));
    test::Sql{path_}(
        "UPDATE events SET name = 'bang' WHERE frame > 300; DELETE FROM inputs WHERE frame > 255;"
        "UPDATE rollbacks SET from_frame = 9999");
    const Track track = only_track(path_);
    EXPECT_EQ(listing(track), before);
    EXPECT_TRUE(mentions(track.warnings().at(0), "`inputs` is damaged"));
}

TEST_F(Damaged, DamagedStatesCostOnlyTheStatesOfTheirSpan) {
    test::Sql{path_}(fmt::format("UPDATE blocks SET data = zeroblob(9) WHERE id = {}", block_of_middle_span("states")));
    const Track track = only_track(path_);
    EXPECT_EQ(expect_no_wrong_data(track), 340U);
    EXPECT_EQ(track.state_ranges(), (std::vector<FrameRange>{{200, 255}, {512, 538}}));
    const CheckResult result = check_recording(path_);
    ASSERT_EQ(result.findings.size(), 1U);
    EXPECT_EQ(result.findings[0].track, "A");
    EXPECT_EQ(result.findings[0].text, "the states of frames 256 to 511 cannot be read: a block's checksum is wrong");
}

TEST_F(Damaged, AStateThatMissesItsHashIsNotReturned) {
    match_.frames[3].state->front() ^= std::byte{1};
    const Track track = only_track(test::write_matches(scratch_ / "wrong", {match_}));
    EXPECT_FALSE(track.read(203)->state);
    EXPECT_TRUE(mentions(track.gaps().at(0).reason, "does not match its hash"));
}

TEST_F(Damaged, ForgedBlocksBecomeGapsThatNameTheCause) {
    const std::int64_t id = block_of_middle_span("records");
    const auto reason_after = [&](BlockColumn column, const recording::Cell& value) {
        test::write_file(path_, bytes_);
        test::forge(path_, Table::blocks, id, [&](Row& row) { row[column] = value; });
        const Track track = only_track(path_);
        EXPECT_EQ(expect_no_wrong_data(track), 340U - 256);
        return track.gaps().at(0).reason;
    };
    EXPECT_TRUE(mentions(reason_after(block_size, INT64_MAX), "impossible size"));
    EXPECT_TRUE(mentions(reason_after(block_size, std::int64_t{-1}), "impossible size"));
    EXPECT_TRUE(mentions(reason_after(block_size, std::int64_t{5}), "does not expand to its stated size"));
    EXPECT_TRUE(mentions(reason_after(block_data, std::string("text")), "wrong type"));
    EXPECT_TRUE(
        mentions(reason_after(block_codec, std::int64_t{99}), "codec 99, which this build cannot read; update"));
}

TEST_F(Damaged, AManifestThatClaimsBillionsOfRowsIsRefused) {
    test::forge(path_, Table::manifest, 1, [](Row& row) { row.back() = std::int64_t{4'000'000'000}; });
    EXPECT_TRUE(mentions(refusal().message(), "more rows than the file can hold"));
}

TEST_F(Damaged, ViewsAndGeneratedColumnsCannotPoseAsOurTables) {
    const std::string endless = "WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM r) SELECT * FROM r";
    const std::vector<std::pair<std::string, std::string>> impostors{
        {"DROP TABLE spans; CREATE VIEW spans AS " + endless, "`spans` is missing or is not an ordinary table"},
        {"DROP TABLE notes; PRAGMA writable_schema = ON; INSERT INTO sqlite_schema VALUES "
         "('table', 'notes', 'notes', 0, 'CREATE VIRTUAL TABLE notes USING fts5 (id)')",
         "`notes` is missing or is not an ordinary"},
        {"ALTER TABLE blocks ADD bomb AS (zeroblob(1000000000))", "`blocks` has generated or missing columns"},
        {"DROP TABLE sites; CREATE TABLE sites (id INTEGER PRIMARY KEY, file AS (hex(zeroblob(1e8))), line, sum)",
         "`sites` has generated or missing columns"},
        {"DROP TABLE gaps; CREATE TABLE gaps (id INTEGER PRIMARY KEY)", "`gaps` has generated or missing columns"}};
    for (const auto& [statements, cause] : impostors) {
        test::write_file(path_, bytes_);
        test::Sql{path_}(statements);
        EXPECT_TRUE(mentions(refusal().message(), cause));
    }
}

TEST_F(Damaged, AFileCutShortIsRefusedAndRecoverSavesItsEarlierFrames) {
    match_ = test::make_match(1, 200, 1500);
    {
        Writer writer(path_, true);
        test::add_match(writer, match_, 200);
        writer.finish();
    }
    bytes_ = test::read_file(path_);
    for (const std::size_t tenths : {4, 6, 9}) {
        test::write_file(path_, bytes_.substr(0, bytes_.size() * tenths / 10));
        EXPECT_TRUE(mentions(refusal().message(), "it is cut short"));
        EXPECT_EQ(check_recording(path_).findings.size(), 1U);

        const std::filesystem::path out = scratch_ / std::to_string(tenths);
        const CheckResult saved = recover_recording(path_, out);
        EXPECT_FALSE(saved.findings.empty());
        EXPECT_EQ(std::ssize(test::frames_of(only_track(out))), saved.frames);
        EXPECT_GE(expect_no_wrong_data(only_track(out), 1699), (tenths - 3) * 150 - 100) << tenths;
        EXPECT_TRUE(check_recording(out).findings.empty());
    }
    for (const std::size_t size : {50, 3000}) {
        test::write_file(path_, bytes_.substr(0, size));
        EXPECT_TRUE(mentions(refusal().message(), "it is cut short"));
        EXPECT_TRUE(mentions(test::failure_of([&] { recover_recording(path_, scratch_ / "none"); }).message(),
                             "nothing can be saved"));
    }
}

TEST_F(Damaged, RecoverNeedsNeitherTheHeaderNorTheListOfTables) {
    test::write_file(path_, std::string(bytes_).replace(0, recording::page_bytes, recording::page_bytes, '\0'));
    recover_recording(path_, scratch_ / "out");
    EXPECT_EQ(listing(test::frames_of(only_track(scratch_ / "out"))), listing(match_.frames));
}

class Interrupted : public Damaged {
protected:
    /// Leaves what a kill in the middle of a commit does: changed pages, and the journal that undoes them.
    void SetUp() override {
        Damaged::SetUp();
        const std::filesystem::path victim = scratch_ / "victim";
        test::write_file(victim, bytes_);
        test::Sql sql(victim);
        sql("PRAGMA cache_size = 1; BEGIN; UPDATE blocks SET data = zeroblob(50000)");
        test::write_file(path_, test::read_file(victim));
        test::write_file(journal_, test::read_file(scratch_ / "victim-journal"));
    }

    std::filesystem::path journal_ = std::filesystem::path(path_) += "-journal";
};

TEST_F(Interrupted, TheJournalIsPlayedBackOnACopy) {
    const std::string before = test::read_file(path_) + test::read_file(journal_);
    const Track track = only_track(path_);
    EXPECT_EQ(listing(test::frames_of(track)), listing(match_.frames));
    EXPECT_TRUE(mentions(track.warnings().at(0), "journal"));
    EXPECT_EQ(track.source(), path_);
    EXPECT_EQ(track.recording(), path_) << "a replay needs the files beside it too";
    EXPECT_TRUE(test::read_file(path_) + test::read_file(journal_) == before);
}

TEST_F(Interrupted, WithoutTheJournalThereIsStillNoWrongData) {
    std::filesystem::remove(journal_);
    EXPECT_FALSE(check_recording(path_).findings.empty());
    if (refusal().ok()) expect_no_wrong_data(only_track(path_));
}

TEST_F(Interrupted, AJournalThatNamesAnotherFileIsRefused) {
    const std::string bystander = (scratch_ / "bystander").string();
    test::write_file(bystander, "keep me");
    const auto big_endian = [](std::size_t value) {
        return std::string{0, 0, static_cast<char>(value >> 8), static_cast<char>(value)};
    };
    std::size_t sum = 0;
    for (const char letter : bystander) sum += letter;
    const std::string journal = test::read_file(journal_);
    test::write_file(journal_,
                     journal + bystander + big_endian(bystander.size()) + big_endian(sum) + journal.substr(0, 8));
    EXPECT_TRUE(mentions(refusal().message(), "the -journal file beside it is not this recording's"));
    EXPECT_EQ(test::read_file(bystander), "keep me");
}

}  // namespace
}  // namespace forkpoint::formats
