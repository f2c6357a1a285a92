// What a recording says about its build, and what must be the same in every build.

#include <cfenv>

#include "formats/base/platform.hpp"
#include "formats/recording/track.hpp"
#include "recorder/platform/environment.hpp"
#include "recorder/platform/fingerprint.hpp"
#include "recorder/platform/float_mode.hpp"
#include "tests/platform/fixture.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::test {
namespace {

using PlatformBuilds = OnThisPlatform;

std::string golden_kites(const std::string& name) {
    return (source_dir() / "tests/golden" / ("v2_kites_" + name + ".fprec")).string();
}

TEST_F(PlatformBuilds, PinnedHashesAreTheSameHere) {
    EXPECT_EQ(run({test_program("pinned-hashes")}).out, "02701a6fd424c1d5 2c4e09b990adb25a");
}

TEST_F(PlatformBuilds, RecordingsFromEveryPlatformOpenAndAgreeHere) {
    const nlohmann::json report = tool({"diff", golden_kites("linux"), golden_kites("windows"), golden_kites("arm64")});
    EXPECT_EQ(report["status"], "identical");
    EXPECT_EQ(report["last_equal_frame"], 300);
    EXPECT_THAT(report["setup"].dump(), testing::AllOf(HasSubstr("Windows"), HasSubstr("arm64"), HasSubstr("x86-64")));
}

TEST_F(PlatformBuilds, ACGameStatesItsPlatformAndItsArithmetic) {
    const detail::TrackInfo info = formats::open_recording(record("A.fprec")).at(0).info();
    const auto& stated = info.environment;
    const bool on_arm = formats::own_processor == "arm64";
    EXPECT_TRUE(stated.at("os").starts_with(std::string(formats::own_system) + ' ')) << stated.at("os");
    EXPECT_TRUE(stated.at("cpu").starts_with(formats::own_processor)) << stated.at("cpu");
    EXPECT_THAT(stated.at("libraries"), HasSubstr("forkpoint_c"));
    EXPECT_EQ(stated.at("long"), formats::on_windows ? "32 bits" : "64 bits");
    EXPECT_EQ(stated.at("char"), on_arm ? "unsigned" : "signed");
    EXPECT_EQ(stated.at("nan_sign"), on_arm ? "positive" : "negative");
    EXPECT_EQ(stated.at("float_to_int"), on_arm ? "(int)3e9 is 2147483647, (unsigned)-1.0 is 0"
                                                : "(int)3e9 is -2147483648, (unsigned)-1.0 is 4294967295");
    EXPECT_EQ(stated.at("fused_multiply_add"), "off");
    EXPECT_EQ(stated.at("float_expressions"), "as written");
    EXPECT_NE(stated.at("math.sin"), stated.at("math.cos"));

    detail::TrackInfo own;
    detail::add_environment(own);
    EXPECT_EQ(own.environment.at("math.powf"), stated.at("math.powf"));
    EXPECT_GE(info.setup.build_id.size(), 32U);
    EXPECT_NE(own.setup.build_id, info.setup.build_id);
}

TEST_F(PlatformBuilds, AProgramIsFoundByItsBuildId) {
    NEEDS_REAL_PROGRAMS();
    const std::string programs = std::filesystem::path(pocket()).parent_path().string();
    EXPECT_EQ(tool({"replay", record("A.fprec"), "--builds", programs})["last_equal_frame"], 100);
}

TEST_F(PlatformBuilds, TheFloatModeIsRecordedAndHasNoPartInTheFingerprint) {
    const auto fingerprint = [] {
        return std::pair(detail::arithmetic_of(forkpoint_detail_arithmetic),
                         detail::math_functions_of(forkpoint_detail_arithmetic));
    };
    const auto usual = fingerprint();
    EXPECT_EQ(detail::FloatMode::current().text(), "round to nearest, denormals kept");
    std::fesetround(FE_UPWARD);
    std::feclearexcept(FE_ALL_EXCEPT);
    const auto upward = fingerprint();
    const bool raised = std::fetestexcept(FE_INVALID) != 0;
    const std::string_view mode = detail::FloatMode::current().text();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(mode, "round up, denormals kept");
    EXPECT_EQ(upward, usual);
    EXPECT_FALSE(raised);
}

}  // namespace
}  // namespace forkpoint::test
