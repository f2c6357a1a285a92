// What a game starts must end with it. A helper that lives on shows in the mark on its file.

#include "formats/base/claim.hpp"
#include "tests/platform/fixture.hpp"

namespace forkpoint::test {
namespace {

class PlatformProcesses : public OnThisPlatform {
protected:
    std::vector<std::string> replay_with_helper(const std::string& more = "") const {
        return {program("forkpoint"), "replay", record("A.fprec"), "--game",
                '"' + pocket() + "\" --helper " + helpers_file_ + more};
    }
    bool helper_has_started() const { return std::filesystem::exists(helpers_file_ + "-queue"); }
    bool helper_ends() const {
        return comes_true([&] { return !formats::is_being_written(helpers_file_); });
    }

    std::string helpers_file_ = path("helper.fprec");
};

TEST_F(PlatformProcesses, AHelperEndsWithTheGame) {
    const Output output = run(replay_with_helper());
    EXPECT_EQ(output.exit_code, 0) << output.err;
    EXPECT_TRUE(helper_has_started());
    EXPECT_TRUE(helper_ends());
}

TEST_F(PlatformProcesses, AHelperEndsWithAGameThatHangs) {
    std::vector<std::string> command = replay_with_helper(" hang");
    command.insert(command.end(), {"--time-limit", "3"});
    EXPECT_THAT(run(command).err, HasSubstr("stopped at the time limit"));
    EXPECT_TRUE(helper_ends());
}

TEST_F(PlatformProcesses, AHelperEndsWhenTheToolIsKilled) {
    process::Child tool(replay_with_helper(" hang"), {.variables = {{temporary_variable, path("")}}});
    ASSERT_TRUE(comes_true([&] { return helper_has_started(); }));
    EXPECT_TRUE(formats::is_being_written(helpers_file_));
    tool.kill();
    EXPECT_TRUE(helper_ends());
}

}  // namespace
}  // namespace forkpoint::test
