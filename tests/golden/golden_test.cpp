// Each .fprec here was written by the release that brought what it holds, and the .txt beside it lists what it holds.
// They are never made anew: if one of these tests fails, users' recordings no longer open as they did.

#include <forkpoint/detail/hash.hpp>
#include <forkpoint/detail/pass_log.hpp>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "core/state/left_out.hpp"
#include "core/state/value.hpp"
#include "formats/job/replay_job.hpp"
#include "tests/formats/recording/recording_test.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::formats {
namespace {

std::filesystem::path golden(const std::string& name) {
    return test::source_dir() / "tests/golden" / name;
}

class Golden : public testing::TestWithParam<std::string> {
protected:
    std::filesystem::path recording_ = golden(GetParam() + ".fprec");
    std::string expected_ = test::read_file(golden(GetParam() + ".txt"));
};

TEST_P(Golden, ReadsAsItAlwaysHas) {
    EXPECT_EQ(listing(open_recording(recording_)), expected_);
    EXPECT_TRUE(check_recording(recording_).findings.empty());
}

TEST_P(Golden, HoldsTheSameWhenWrittenAgain) {
    const test::Scratch scratch;
    recover_recording(recording_, scratch / "again");
    EXPECT_EQ(listing(open_recording(scratch / "again")), expected_);
}

INSTANTIATE_TEST_SUITE_P(Version1, Golden,
                         testing::Values("v1_full", "v1_unfinished", "v1_light", "v1_mesh", "v1_plain_c", "v1_pair_a",
                                         "v1_pair_b", "v1_import", "v1_replay", "v1_open"),
                         [](const auto& test) { return test.param; });

INSTANTIATE_TEST_SUITE_P(Version2, Golden,
                         testing::Values("v2_columns", "v2_brief", "v2_crashed_hooks", "v2_crashed_session"),
                         [](const auto& test) { return test.param; });

// Its listing is long, so only the hash of that is kept.
TEST(GoldenFiles, AThinnedRecordingReadsAsItAlwaysHas) {
    const Tracks tracks = open_recording(golden("v2_thinned.fprec"));
    EXPECT_EQ(detail::hash_bytes(detail::bytes_of(listing(tracks))), 0x69ACAEC94ECB2B6DU);
    EXPECT_EQ(tracks.at(0).state_ranges(), (std::vector<FrameRange>{{0, 0}, {512, 800}}));
    EXPECT_TRUE(check_recording(golden("v2_thinned.fprec")).findings.empty());
    const test::Scratch scratch;
    std::filesystem::copy_file(golden("v2_thinned.fprec"), scratch / "copy");
    EXPECT_EQ(test::Sql(scratch / "copy")("SELECT DISTINCT codec FROM blocks ORDER BY codec"), "1\n2\n3\n4\n5\n6");
}

// v1_mesh is one peer's file from a real match of three, with a desync, a resync, and a late joiner who is cut off.
TEST(GoldenFiles, StatesOfEveryKindOfTypeDecodeAsTheyAlwaysHave) {
    const Track track = open_recording(golden("v1_mesh.fprec")).at(0);
    const detail::Schema& schema = *track.info().state_schema;
    std::set<detail::Kind> kinds;
    for (detail::TypeId id = 0; id < schema.type_count(); ++id) kinds.insert(schema.type(id).kind);
    EXPECT_EQ(kinds.size(), 14U);

    const auto expected = nlohmann::json::parse(test::read_file(golden("v1_mesh.states.json")));
    ASSERT_EQ(expected.size(), 5U);
    for (const auto& [frame, state] : expected.items()) {
        const Bytes bytes = track.read(std::stoll(frame)).value().state.value();
        const auto value = detail::Value::open(schema, bytes);
        ASSERT_TRUE(value) << value.status().message();
        EXPECT_EQ(nlohmann::json::parse(value->json()), state) << "frame " << frame;
    }
}

TEST(GoldenFiles, CoverEveryTableAndCodec) {
    const test::Scratch scratch;
    std::filesystem::copy_file(golden("v1_full.fprec"), scratch / "copy");
    test::Sql sql(scratch / "copy");
    for (std::size_t i = 0; i < recording::all_tables; ++i) {
        const std::string table(name_of(static_cast<recording::Table>(i)));
        EXPECT_NE(sql("SELECT count(*) FROM " + table), "0") << table;
    }
    EXPECT_EQ(sql("SELECT DISTINCT codec FROM blocks ORDER BY codec"), "1\n2\n3\n4");
}

// v1_open is the file of a game that was still running, with what was added to version 1 after its first release.
TEST(GoldenFiles, CoverTheAdditionsToVersion1) {
    const Track track = open_recording(golden("v1_open.fprec")).at(0);
    EXPECT_EQ(track.summary().frames, (FrameRange{0, 8}));
    const detail::FrameRecord guess = track.read(12).value();
    EXPECT_TRUE(guess.state && !guess.head.final);
    EXPECT_EQ(track.conflicts().at(0).second_pass.kind, detail::StepKind::save);
    EXPECT_EQ(track.conflicts().at(1).second_pass.kind, detail::StepKind::load);
    EXPECT_TRUE(detail::is_outside_draw(track.read(3)->last_pass()->records.at(0)));
    EXPECT_EQ(detail::unpack_left_out(guess.unmapped).value().runs.at(0).offset, 4U);

    // Peers on different releases must come to the same digests.
    const test::Scratch scratch;
    std::filesystem::copy_file(golden("v1_open.fprec"), scratch / "copy");
    test::Sql{scratch / "copy"}("DELETE FROM tail");
    const Track stored = open_recording(scratch / "copy").at(0);
    pack({stored}, scratch / "again");
    const TickDigest then = stored.tick_digest(0).value();
    const TickDigest now = open_recording(scratch / "again").at(0).tick_digest(0).value();
    EXPECT_EQ(std::tie(now.inputs, now.checkpoints, now.unmapped),
              std::tie(then.inputs, then.checkpoints, then.unmapped));
    EXPECT_TRUE(then.inputs != 0 && then.checkpoints != 0 && then.unmapped != 0);
}

// Its paths were made relative; the rest is as the first release wrote it.
TEST(GoldenFiles, AJobKeepsEveryMemberWhenItIsReadAndWrittenAgain) {
    const test::Scratch scratch;
    const ReplayJob job = read_replay_job(golden("v1_job.json"));
    EXPECT_EQ(job.track, track_key(open_recording(job.recording).at(0).info()));
    write_replay_job(scratch / "job.json", job);

    auto expected = nlohmann::json::parse(test::read_file(golden("v1_job.json")));
    for (nlohmann::json* path : {&expected["recording"], &expected["output"], &expected["lenders"][0]}) {
        *path = golden(path->get<std::string>()).string();
    }
    const auto written = nlohmann::json::parse(test::read_file(scratch / "job.json"));
    for (const auto& [name, value] : expected.items()) EXPECT_EQ(written.value(name, nlohmann::json()), value) << name;
}

// A report may gain members and change its sentences. All else that a script reads must stay.
TEST(GoldenFiles, AReportSaysAllThatTheFirstReleaseSaid) {
    const test::Output diff = test::run({test::program("forkpoint"), "diff", "--json",
                                         golden("v1_pair_a.fprec").string(), golden("v1_pair_b.fprec").string()});
    ASSERT_EQ(diff.exit_code, 1) << diff.err;
    const auto now = nlohmann::json::parse(diff.out);
    const auto then = nlohmann::json::parse(test::read_file(golden("v1_report.json"))).flatten();
    const std::regex wording(R"(/(headline|warnings|verdict/(evidence|usual_fix|next_step)|tracks/\d+/file)(/.*)?)");
    for (const auto& [path, value] : then.items()) {
        const nlohmann::json::json_pointer place(path);
        ASSERT_TRUE(now.contains(place)) << path;
        // Flattening makes null of an empty list.
        const bool same = now[place] == value || (value.is_null() && now[place].empty());
        EXPECT_TRUE(same || std::regex_match(path, wording)) << path << ": " << now[place] << ", and was " << value;
    }
}

}  // namespace
}  // namespace forkpoint::formats
