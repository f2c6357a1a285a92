// How a game is started, and what is left of it afterwards.

#include <csignal>
#include <fstream>
#include <thread>

#include "inspector/process/child.hpp"
#include "tests/inspector/diagnosis/toy_match.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::analysis {
namespace {

/// Whether the process whose id is in the file ends. One that does not is ended here.
bool comes_to_an_end(const std::filesystem::path& id_file) {
    const int id = std::stoi(test::read_file(id_file));
    for (int look = 0; look < 2000; ++look) {
        std::string status;
        std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), status);
        if (status.empty() || status.find(") Z ") != std::string::npos) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    kill(id, SIGKILL);
    return false;
}

/// A launcher that leaves a helper running beside the game, in a session and an environment of its own.
std::string write_launcher(const test::Scratch& folder, const std::string& words) {
    const std::string id = "'" + (folder / "id").string() + "'";
    test::write_file(folder / "launch", "env -i setsid sleep 600 &\necho $! >" + id + ".new\nmv " + id + ".new " + id +
                                            "\nexec '" + toy_game().command[0] + "' " + words + " \"$@\"\n");
    return (folder / "launch").string();
}

TEST(Launch, WhatAGameStartsEndsWithIt) {
    NEEDS_PLAIN_LINUX("a process that inherits orphans, which qemu does not offer");
    const ToyMatch match;
    const Games games{.command = {"sh", write_launcher(match.folder, "")}};
    EXPECT_EQ(replay(match.tracks, 0, games).comparison.last_equal_frame, 60);
    EXPECT_TRUE(comes_to_an_end(match.folder / "id"));
}

TEST(Launch, WhatAGameStartsEndsWhenTheToolIsKilled) {
    NEEDS_PLAIN_LINUX("a process that inherits orphans, which qemu does not offer");
    const ToyMatch match;
    process::Child tool({test::program("forkpoint"), "replay", (match.folder / "A.fprec").string(), "--game",
                         "sh \"" + write_launcher(match.folder, "hang") + "\""},
                        {.variables = {{"TMPDIR", match.folder.path().string()}}});
    while (!std::filesystem::exists(match.folder / "id")) {
        ASSERT_FALSE(tool.wait_for_exit(std::chrono::milliseconds(100))) << tool.out();
    }
    tool.kill();
    EXPECT_TRUE(comes_to_an_end(match.folder / "id"));
}

// Other programs may have come to rely on it meanwhile.
TEST(Launch, WinesServerOutlivesTheGameThatStartedIt) {
    const test::Scratch folder;
    const std::string script = R"(setsid bash -c 'echo $$ >id; exec -a /usr/lib/wine/wineserver64 sleep 600' &
        until grep -qs ^/usr/lib/wine /proc/$(cat id)/cmdline; do sleep 0.01; done)";
    EXPECT_EQ(test::run_in(folder.path(), {}, {"sh", "-c", script}).exit_code, 0);
    EXPECT_EQ(kill(std::stoi(test::read_file(folder / "id")), SIGKILL), 0);
}

TEST(Launch, AProgramAndItsArgumentsNeedNotBeUtf8) {
    const ToyMatch match({"seat"});
    const std::string game = (match.folder / "j\xE9u").string();
    std::filesystem::create_symlink(toy_game().command[0], game);
    for (const std::string& command : {game, '"' + game + "\" \xFF"}) {
        const test::Output output = test::run({test::program("forkpoint"), "diff", (match.folder / "A.fprec").string(),
                                               (match.folder / "B.fprec").string(), "--json", "--game", command});
        EXPECT_TRUE(mentions(output.out, R"("cause": "seat-dependent")")) << output.err;
    }
}

TEST(Launch, QuotesHoldWordsTogetherAndThreeStandForOne) {
    EXPECT_EQ(split_command(R"( a  "b c"d "" """e""" "f """g"""" )"), (Words{"a", "b cd", "\"e\"", "f \"g\""}));
}

}  // namespace
}  // namespace forkpoint::analysis
