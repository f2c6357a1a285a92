#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace forkpoint::analysis {

enum class ProcessEnd : std::uint8_t { not_started, exited, crashed, timed_out, stopped };

struct ProcessResult {
    ProcessEnd end = ProcessEnd::not_started;
    /// The exit code, or the signal of a crash. An exception of Windows is negative.
    int code = 0;
    /// The end of what it wrote to stdout and stderr; or why it did not start.
    std::string output;
};

/// A program to be run.
struct Launch {
    std::vector<std::string> command;
    /// Set on top of our own environment.
    std::map<std::string, std::string> variables;
    std::chrono::seconds time_limit{};
    /// Asked many times a second. If it says no or throws, the program is killed.
    std::function<bool()> keep_waiting;
};

/// A way to run a program and wait for it.
using Launcher = std::function<ProcessResult(const Launch&)>;

/// With no input. At the time limit the program is killed. However it ends, so is whatever it has started.
ProcessResult launch_plain(const Launch& launch);

/// Hands the terminal to the program, such as a debugger, for as long as it takes.
ProcessResult launch_in_terminal(const Launch& launch);

}  // namespace forkpoint::analysis
