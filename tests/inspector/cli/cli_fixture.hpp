#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {

inline testing::AssertionResult holds(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos)
        return testing::AssertionSuccess() << "found " << part << " in:\n" << text;
    return testing::AssertionFailure() << "no " << part << " in:\n" << text;
}

/// Runs the real program in a folder whose name has a space and letters beyond ASCII.
class Cli : public testing::Test {
protected:
    Cli() { std::filesystem::create_directory(folder); }

    std::string path(const std::string& name) const { return (folder / name).make_preferred().string(); }

    std::string write(const std::string& name, const std::string& content) const {
        write_file(folder / name, content);
        return path(name);
    }

    /// Records the coin chase as `a` and `b`. With the stray draw, state 41 is the first to differ.
    void record(bool stray_draw = true) const {
        std::vector<std::string> command{program("coin-chase"), "--out", folder.string()};
        if (stray_draw) command.insert(command.end(), {"--stray-draw", "40"});
        const Output output = run(command);
        ASSERT_EQ(output.exit_code, 0) << output.err;
    }

    static Output forkpoint(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), program("forkpoint"));
        return run(arguments);
    }

    /// The standard output of a command that must end with `exit_code`.
    static std::string out(std::vector<std::string> arguments, int exit_code = 0) {
        const Output output = forkpoint(std::move(arguments));
        EXPECT_EQ(output.exit_code, exit_code) << output.out << output.err;
        return output.out;
    }

    /// The one line that a command must put on stderr as it exits with 2.
    static std::string trouble(std::vector<std::string> arguments) {
        const Output output = forkpoint(std::move(arguments));
        EXPECT_EQ(output.exit_code, 2) << output.out << output.err;
        EXPECT_EQ(output.out, "");
        EXPECT_EQ(std::count(output.err.begin(), output.err.end(), '\n'), 1) << output.err;
        return output.err;
    }

    std::ptrdiff_t file_count() const { return std::distance(std::filesystem::directory_iterator(folder), {}); }

    Scratch scratch;
    const std::filesystem::path folder = scratch / "Zoë's matches";
    const std::string a = path("A.fprec");
    const std::string b = path("B.fprec");
};

}  // namespace forkpoint::test
