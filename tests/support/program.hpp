#pragma once

#include <filesystem>
#include <map>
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

/// The same in another working folder, unless that is empty, and with these variables set.
Output run_in(const std::filesystem::path& folder, const std::map<std::string, std::string>& variables,
              const std::vector<std::string>& command);

/// What tells a program where to keep its temporary files.
#if defined(_WIN32)
inline constexpr const char* temporary_variable = "TMP";
#else
inline constexpr const char* temporary_variable = "TMPDIR";
#endif

}  // namespace forkpoint::test
