#include "tests/support/program.hpp"

#include "inspector/process/child.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {

std::string program(const std::string& name) {
    return (binary_dir() / "bin" / name).string();
}

std::string test_program(const std::string& name) {
    return (binary_dir() / "tests" / "bin" / name).string();
}

Output run(const std::vector<std::string>& command, int timeout_seconds) {
    process::Child child(command, {.streams = process::Streams::apart});
    const bool ended = child.wait_for_exit(std::chrono::seconds(timeout_seconds));
    Output output{-1, std::move(child.out()), child.err() + (ended ? child.start_error() : "it timed out")};
    if (child.exit() && child.exit()->signal == 0) output.exit_code = child.exit()->code;
    return output;
}

}  // namespace forkpoint::test
