#pragma once

#include <csignal>
#include <regex>

#include "inspector/process/child.hpp"
#include "tests/samples/maze/fixture.hpp"

namespace forkpoint::test {

/// A maze that plays on while the test watches its output.
class Running {
public:
    explicit Running(const Words& arguments, const Words& maze = {program("maze")}, const char* listen = "127.0.0.1:0")
        : process_(joined(joined(maze, {"--headless", "--listen", listen}), arguments)) {}

    /// The pattern's first group in the first line that has it and that `wanted` accepts. Throws if none comes.
    std::string wait_for(const char* pattern, const std::function<bool(const std::string&)>& wanted = {}) {
        const std::regex expression(std::string(pattern) + ".*\r?\n");
        const auto deadline = std::chrono::steady_clock::now() + patience;
        for (; std::chrono::steady_clock::now() < deadline; process_.wait_for_news(std::chrono::milliseconds(100))) {
            const std::string& out = process_.out();
            for (std::sregex_iterator match(out.begin(), out.end(), expression), end; match != end; ++match) {
                if (!wanted || wanted(match->str(1))) return match->str(1);
            }
            if (!process_.running()) break;
        }
        throw std::runtime_error(std::string("no line with /") + pattern + "/ in:\n" + process_.out());
    }
    std::string address() { return "127.0.0.1:" + wait_for("listening on port (\\d+)"); }
    void wait_until_in_sync_to(int frame) {
        wait_for("in sync to frame (\\d+)", [=](const std::string& number) { return std::stoi(number) >= frame; });
    }

    /// Waits for a clean exit, and gives "frame N, hash H".
    std::string result() {
        expect_exit(0);
        return wait_for(": (frame \\d+, hash [0-9a-f]{16})");
    }
    /// Waits for it to give up with a message that has this pattern.
    void expect_trouble(const char* pattern) {
        expect_exit(2);
        wait_for(pattern);
    }
    /// As Ctrl+C does.
    void stop() {
        process_.send_signal(SIGTERM);
        result();
    }
    void kill() {
        process_.kill();
        process_.wait_for_exit(patience);
    }

private:
    void expect_exit(int code) {
        process_.wait_for_exit(patience);
        const process::Exit exit = process_.exit().value_or(process::Exit{.code = -1});
        EXPECT_TRUE(exit.code == code && exit.signal == 0) << process_.out();
    }

    static constexpr std::chrono::seconds patience{120};
    process::Child process_;
};

}  // namespace forkpoint::test
