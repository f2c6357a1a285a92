#include <gtest/gtest.h>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

TEST(PublicHeaders, CompileBeforeAndAfterXlib) {
    const Scratch scratch;
    const std::string file = (scratch / "game.cpp").string();
    std::vector<std::string> command{GCC_PROGRAM, "-std=c++20", "-fsyntax-only", file};
    std::string ours;
    for (const char* name : {"core/include", "core/net/include", "recorder/include"}) {
        const std::filesystem::path folder = source_dir() / name;
        command.push_back("-I" + folder.string());
        for (const auto& entry : std::filesystem::directory_iterator(folder / "forkpoint")) {
            if (entry.is_regular_file()) ours += "#include <forkpoint/" + entry.path().filename().string() + ">\n";
        }
    }
    const std::string xlib = "#include <X11/Xlib.h>\n";
    const std::string game = R"(
        Status of_xlib = 0;
        bool play(forkpoint::HookRecorder<int, int>& recorder) {
            const auto status = recorder.save(0, 1);
            return status.ok();
        })";
    for (const std::string& includes : {xlib + ours, ours + xlib}) {
        write_file(file, includes + game);
        const Output output = run(command);
        EXPECT_EQ(output.exit_code, 0) << output.err;
    }
}

}  // namespace
}  // namespace forkpoint::test
