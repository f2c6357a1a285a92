#include <gmock/gmock.h>

#include "tests/support/manual.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

TEST(Demo, SaysWhatTheReadmeQuotes) {
    namespace fs = std::filesystem;
    const Scratch folder;
    fs::copy_file(source_dir() / "run", folder / "run");
    fs::copy(source_dir() / "samples", folder / "samples", fs::copy_options::recursive);
    fs::create_directory(folder / "build");
    fs::create_directory_symlink(binary_dir() / "bin", folder / "build/bin");
    // The programs are built already.
    for (const char* tool : {"cmake", "dpkg-query"}) {
        write_file(folder / tool, "#!/bin/sh\necho installed\n");
        fs::permissions(folder / tool, fs::perms::owner_all);
    }
    const Output output =
        run({"sh", "-c", R"(PATH="$0:$PATH" DISPLAY= WAYLAND_DISPLAY= bash "$0/run" demo)", folder.path()});
    ASSERT_EQ(output.exit_code, 0) << output.err;

    const std::string quoted = code_on_page("README.md", "text");
    EXPECT_THAT(quoted, testing::HasSubstr("`next_mine`"));
    EXPECT_THAT(output.out, testing::HasSubstr(quoted));
    EXPECT_THAT(output.out, testing::HasSubstr("worker->mine = next_mine;"));
    EXPECT_THAT(read_file(folder / "build/demo/report.html"), testing::HasSubstr("worker-&gt;mine = next_mine;"));
}

}  // namespace
}  // namespace forkpoint::test
