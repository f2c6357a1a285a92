#include <fstream>

#include "tests/inspector/cli/cli_fixture.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::test {
namespace {

using Memory = Cli;

TEST_F(Memory, ImportStreamsALogLargerThanItsMemoryThoughItGoesBackToTheStart) {
    NEEDS_PLAIN_LINUX("a limit on memory");
    constexpr int cap = 40 << 20;
    const std::string filler(20000, 'x');
    std::ofstream log(path("A.jsonl"));
    log << "{\"forkpoint\":1,\"prediction_window\":0}\n";
    for (const int frames : {200, 2500}) {
        for (int frame = 0; frame < frames; ++frame) {
            log << "{\"frame\":" << frame << ",\"state\":[" << frames << ",\"" << filler << "\"]}\n";
        }
    }
    log.close();
    ASSERT_GT(std::filesystem::file_size(path("A.jsonl")), std::uintmax_t{cap});
    const Output output =
        run({"prlimit", "--data=" + std::to_string(cap), program("forkpoint"), "import", path("A.jsonl"), "-o", a});
    ASSERT_EQ(output.exit_code, 0) << output.err;
    EXPECT_TRUE(holds(out({"show", a, "--match", "2", "--frame", "100"}), "[0] = 2500"));
}

}  // namespace
}  // namespace forkpoint::test
