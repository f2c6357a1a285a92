// Each .fprec here was written by the first release of its format, and the .txt beside it lists what it holds.
// They are never made anew: if one of these tests fails, users' recordings no longer open as they did.

#include <nlohmann/json.hpp>
#include <set>

#include "core/state/value.hpp"
#include "tests/formats/recording/recording_test.hpp"

namespace forkpoint::formats {
namespace {

std::filesystem::path golden(const std::string& name) {
    return test::source_dir() / "tests/golden" / name;
}

class Golden : public testing::TestWithParam<std::string> {
protected:
    std::filesystem::path recording_ = golden("v1_" + GetParam() + ".fprec");
    std::string expected_ = test::read_file(golden("v1_" + GetParam() + ".txt"));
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

INSTANTIATE_TEST_SUITE_P(Version1, Golden, testing::Values("full", "unfinished", "light", "mesh"),
                         [](const auto& test) { return test.param; });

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

}  // namespace
}  // namespace forkpoint::formats
