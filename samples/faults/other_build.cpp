#include "samples/faults/other_build.hpp"

#include <stdexcept>
#include <system_error>

#if !defined(_WIN32)
#include <spawn.h>
#include <sys/wait.h>

extern char** environ;
#endif

namespace faults {

bool can_run_fused_build() {
#if defined(_WIN32)
    return false;
#elif defined(__x86_64__)
    return __builtin_cpu_supports("fma");
#elif defined(__aarch64__)
    return true;
#else
    return false;
#endif
}

int run_and_wait(std::vector<std::string> command) {
#if defined(_WIN32)
    throw std::runtime_error(command.front() + " is not built on Windows");
#else
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
        throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || !WIFEXITED(status)) throw std::runtime_error(command.front() + " died");
    return WEXITSTATUS(status);
#endif
}

}  // namespace faults
