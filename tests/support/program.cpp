#include "tests/support/program.hpp"

#include "inspector/process/child.hpp"
#include "tests/support/beside_wine.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {

namespace {

std::string built_program([[maybe_unused]] const char* folder, const std::string& name) {
#if defined(FORKPOINT_EMULATED)
    return (binary_dir() / "emulated" / name).string();
#elif defined(_WIN32)
    return (binary_dir() / folder / (name + ".exe")).make_preferred().string();
#else
    return (binary_dir() / folder / name).string();
#endif
}

Output run_with(const std::vector<std::string>& command, process::ChildOptions options, int timeout_seconds) {
#if defined(_WIN32)
    if (std::optional<Output> helped = run_beside_wine(command, options.folder)) return std::move(*helped);
#endif
    options.streams = process::Streams::apart;
    process::Child child(command, options);
    const bool ended = child.wait_for_exit(std::chrono::seconds(timeout_seconds));
    Output output{-1, std::move(child.out()), child.err() + (ended ? child.start_error() : "it timed out")};
    if (child.exit() && child.exit()->signal == 0) output.exit_code = child.exit()->code;
    return output;
}

}  // namespace

std::string program(const std::string& name) {
    return built_program("bin", name);
}

std::string test_program(const std::string& name) {
    return built_program("tests/bin", name);
}

Output run(const std::vector<std::string>& command, int timeout_seconds) {
    return run_with(command, {}, timeout_seconds);
}

Output run_in(const std::filesystem::path& folder, const std::map<std::string, std::string>& variables,
              const std::vector<std::string>& command) {
    return run_with(command, {.folder = folder.string(), .variables = variables}, 600);
}

}  // namespace forkpoint::test
