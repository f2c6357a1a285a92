#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>

#include "inspector/cli/terminal.hpp"

namespace forkpoint::cli {

void prepare_terminal() {}

bool takes_escapes(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void end_by_signal(int signal) {
    std::raise(signal);
}

}  // namespace forkpoint::cli
