#include "inspector/process/keeper.hpp"

#if defined(__linux__)

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <span>
#include <string_view>

namespace forkpoint::process {
namespace {

// Up the line go the errno of the start and then the wait status; down it, signals for the program.

void send_number(int line, int number) {
    send(line, &number, sizeof number, MSG_NOSIGNAL);
}

std::optional<int> receive_number(int line) {
    int number = 0;
    ssize_t size = 0;
    // A reset only says that the other end left a signal unread. What it sent is still there.
    while ((size = recv(line, &number, sizeof number, 0)) < 0 && (errno == EINTR || errno == ECONNRESET)) continue;
    return size == sizeof number ? std::optional(number) : std::nullopt;
}

// What follows runs in the fork of a process with threads, and so may not allocate.

/// As execvp(), which would hand a program for another system to the shell as a script, and take an empty entry of
/// PATH for the working folder.
void execute(char* const* arguments) {
    const std::string_view name = arguments[0];
    const char* path = getenv("PATH");
    if (name.find('/') != std::string_view::npos) return static_cast<void>(execv(arguments[0], arguments));
    int error = ENOENT;
    for (std::string_view folders = path ? path : "/bin:/usr/bin"; !folders.empty();) {
        const std::string_view folder = folders.substr(0, folders.find(':'));
        folders.remove_prefix(std::min(folder.size() + 1, folders.size()));
        std::array<char, PATH_MAX> file{};
        if (folder.empty() || folder.size() + name.size() + 2 > file.size()) continue;
        file[folder.copy(file.data(), folder.size())] = '/';
        name.copy(&file[folder.size() + 1], name.size());
        execv(file.data(), arguments);
        if (errno != ENOENT && errno != ENOTDIR) error = errno;
    }
    errno = error;
}

[[noreturn]] void become_program(const Keeper::Program& program, int errors) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // By way of higher numbers, in case one of ours is itself a standard stream.
    std::array streams{open("/dev/null", O_RDONLY | O_CLOEXEC), program.out, program.err, errors};
    for (int& stream : streams) stream = fcntl(stream, F_DUPFD_CLOEXEC, 3);
    for (int number = 0; number < 3; ++number) dup2(streams[number], number);
    for (int number = 1; number < 32; ++number) std::signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    environ = program.variables;
    if (!program.folder || chdir(program.folder) == 0) execute(program.arguments);
    send_number(streams.back(), errno);
    _exit(127);
}

/// Others' pipes and lines must not stay open for as long as this program runs.
void close_all_from(int first) {
#ifdef SYS_close_range
    if (syscall(SYS_close_range, first, ~0U, 0) == 0) return;
#endif
    for (int file = first; file < 4096; ++file) close(file);
}

/// Wine's server and services are started by whichever Windows program comes first. All others share them, and they end
/// by themselves after the last.
bool serves_wine(int id) {
    std::array<char, 512> text{"/proc/"};
    std::ranges::copy(std::string_view("/cmdline"), std::to_chars(&text[6], &text[20], id).ptr);
    const int file = open(text.data(), O_RDONLY);
    text.fill('\0');
    const bool is_read = read(file, text.data(), text.size() - 1) > 0;
    close(file);
    const std::string_view program = is_read ? text.data() : "";
    return program.starts_with("C:\\windows\\system32\\") ||
           program.substr(program.rfind('/') + 1).starts_with("wineserver");
}

/// Whether there was one that could be killed.
bool kill_children() {
    std::array<char, 4096> text{};
    const int file = open("/proc/thread-self/children", O_RDONLY);
    const ssize_t size = read(file, text.data(), text.size());
    close(file);
    bool killed = false;
    int id = 0;
    for (const char c : std::span(text).first(size > 0 ? size : 0)) {
        if (c == ' ' && id > 0 && !serves_wine(id) && kill(id, SIGKILL) == 0) killed = true;
        id = c == ' ' ? 0 : 10 * id + (c - '0');
    }
    return killed;
}

/// Until the program has ended or the line is closed. The program is not reaped, so that its id stays its own.
void watch_over(int program, int line) {
    sigset_t child_ends;
    sigemptyset(&child_ends);
    sigaddset(&child_ends, SIGCHLD);
    std::array<pollfd, 2> news{{{line, POLLIN, 0}, {signalfd(-1, &child_ends, SFD_NONBLOCK), POLLIN, 0}}};
    while (true) {
        siginfo_t ended{};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == program) return;
        if (ended.si_pid != 0) {
            waitpid(ended.si_pid, nullptr, 0);
            continue;
        }
        poll(news.data(), news.size(), 1000);
        signalfd_siginfo heard{};
        while (read(news[1].fd, &heard, sizeof heard) > 0) continue;
        if (news[0].revents == 0) continue;
        const std::optional<int> signal = receive_number(line);
        if (!signal) return;
        kill(program, *signal);
    }
}

[[noreturn]] void keep(const Keeper::Program& program, int line) {
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "fp-keeper");
    std::signal(SIGCHLD, SIG_DFL);
    std::array<int, 2> errors{};
    const int id = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, errors.data()) == 0 ? fork() : -1;
    if (id == 0) become_program(program, errors[1]);
    if (id < 0) {
        send_number(line, errno);
        _exit(0);
    }
    close(errors[1]);
    const int error = receive_number(errors[0]).value_or(0);
    line = dup2(line, 0);
    close_all_from(1);
    send_number(line, error);

    watch_over(id, line);
    kill(-id, SIGKILL);
    int status = 0;
    waitpid(id, &status, 0);
    while (kill_children()) waitpid(-1, nullptr, 0);
    send_number(line, status);
    _exit(0);
}

}  // namespace

int Keeper::start(const Program& program) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
    // Our handlers must never run in the keeper.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    id_ = fork();
    if (id_ == 0) keep(program, ends[1]);
    const int error = errno;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    close(ends[1]);
    line_ = ends[0];
    return id_ < 0 ? error : receive_number(line_).value_or(ECHILD);
}

Keeper::~Keeper() {
    if (line_ < 0) return;
    shutdown(line_, SHUT_WR);
    while (id_ > 0 && waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
    close(line_);
}

Exit Keeper::take_exit() const {
    // A keeper that is killed takes the program with it.
    const std::optional<int> status = receive_number(line_);
    if (!status || WIFSIGNALED(*status)) return {.signal = status ? WTERMSIG(*status) : SIGKILL};
    return {.code = WEXITSTATUS(*status)};
}

void Keeper::send_signal(int number) const {
    send_number(line_, number);
}

}  // namespace forkpoint::process

#endif
