#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace forkpoint::analysis {

/// Splits at spaces, except inside double quotes; three of them stand for one. No shell is involved.
std::vector<std::string> split_command(const std::string& text);

enum class ProcessEnd : std::uint8_t { not_started, exited, crashed, timed_out, stopped };

struct ProcessResult {
    ProcessEnd end = ProcessEnd::not_started;
    /// The exit code, or the signal of a crash where the system has signals.
    int code = 0;
    /// The end of what it wrote to stdout and stderr; or why it did not start.
    std::string output;
};

/// Set on top of our own environment.
using Variables = std::map<std::string, std::string>;

/// Runs a program with no input, and waits for it. `keep_waiting` is asked many times a second. If it says no or
/// throws, or at the time limit, the program is killed. However it ends, so is whatever it has started.
ProcessResult run_process(const std::vector<std::string>& command, const Variables& variables,
                          std::chrono::seconds time_limit, const std::function<bool()>& keep_waiting);

/// Hands the terminal to a program, such as a debugger, for as long as it takes.
ProcessResult run_in_terminal(const std::vector<std::string>& command, const Variables& variables);

}  // namespace forkpoint::analysis
