#pragma once

#include <string>
#include <vector>

namespace forkpoint::test {

struct Output {
    int exit_code = -1;  ///< -1 if the program crashed, timed out or did not start.
    std::string out;
    std::string err;
};

/// The path of one of our programs, such as "forkpoint".
std::string program(const std::string& name);

/// The path of a helper program built under tests/.
std::string test_program(const std::string& name);

/// Runs `command[0]` with the remaining arguments, with no shell, and waits for it.
Output run(const std::vector<std::string>& command, int timeout_seconds = 600);

}  // namespace forkpoint::test
