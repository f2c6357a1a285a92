#include "inspector/tracer/system_calls.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "inspector/tracer/process_facts.hpp"

namespace forkpoint::blame {
namespace {

constexpr long tracing_options = PTRACE_O_EXITKILL | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                                 PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD;

std::vector<std::string> environment_of(std::map<std::string, std::string> variables) {
    for (char** entry = environ; *entry; ++entry) {
        const std::string_view text(*entry);
        if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
            variables.try_emplace(std::string(text.substr(0, equals)), text.substr(equals + 1));
    }
    std::vector<std::string> entries;
    for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

/// Between fork and exec, where only calls that are safe in a signal handler may be made.
[[noreturn]] void become(char* const* arguments, char* const* environment, std::array<int, 2> gate) {
    setsid();
    personality(static_cast<unsigned>(personality(0xFFFFFFFF)) | ADDR_NO_RANDOMIZE);
    // Trials that crash are part of the work.
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    close(gate[1]);
    char go = 0;
    if (read(gate[0], &go, 1) != 1) _exit(127);
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = 0; stream < 3; ++stream) dup2(nothing, stream);
    execvpe(arguments[0], arguments, environment);
    _exit(127);
}

void await_stop(pid_t task, const Patience& patience) {
    siginfo_t info{};
    // An end is only looked at, and left for the thread's owner to reap.
    wait_until(
        [&] {
            return waitid(P_PID, static_cast<id_t>(task), &info, WEXITED | WSTOPPED | WNOWAIT | WNOHANG | __WALL) !=
                       0 ||
                   info.si_pid != 0;
        },
        patience);
    if (info.si_code != CLD_TRAPPED) throw formats::Error(Code::io, "the game has ended");
    waitpid(task, nullptr, __WALL);
}

}  // namespace

formats::Error system_error(std::string_view what, int number) {
    return {Code::unsupported, fmt::format("{} ({})", what, std::generic_category().message(number))};
}

pid_t start_traced(const analysis::Launch& launch) {
    std::vector<std::string> command = launch.command;
    std::vector<std::string> environment = environment_of(launch.variables);
    const std::vector<char*> arguments = pointers_to(command);
    const std::vector<char*> variables = pointers_to(environment);
    std::array<int, 2> gate{};
    if (pipe2(gate.data(), O_CLOEXEC) != 0) throw system_error("the game cannot be started");
    const pid_t child = fork();
    if (child == 0) become(arguments.data(), variables.data(), gate);
    const bool is_traced = child > 0 && trace(PTRACE_SEIZE, child, 0, tracing_options) && write(gate[1], "", 1) == 1;
    const int error = errno;
    close(gate[0]);
    close(gate[1]);
    if (is_traced) return child;
    if (child < 0) throw system_error("the game cannot be started", error);
    kill(child, SIGKILL);
    waitpid(child, nullptr, __WALL);
    throw system_error("the system refuses ptrace", error);
}

pid_t child_told_of(pid_t task, int status) {
    const int event = WIFSTOPPED(status) ? status >> 16 : 0;
    unsigned long child = 0;
    if (event == PTRACE_EVENT_CLONE || event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK)
        trace(PTRACE_GETEVENTMSG, task, 0, &child);
    return static_cast<pid_t>(child);
}

user_regs_struct registers_of(pid_t task) {
    user_regs_struct registers{};
    if (!trace(PTRACE_GETREGS, task, 0, &registers)) throw formats::Error(Code::io, "the game has ended");
    return registers;
}

void set_registers_of(pid_t task, const user_regs_struct& registers) {
    if (!trace(PTRACE_SETREGS, task, 0, &registers)) throw formats::Error(Code::io, "the game has ended");
}

void finish_system_call(pid_t task, const Patience& patience) {
    trace(PTRACE_SYSCALL, task, 0, 0);
    await_stop(task, patience);
}

Address find_system_call(pid_t task, const Memory& memory) {
    constexpr std::array code{std::byte{0x0F}, std::byte{0x05}};
    for (const Mapping& mapping : mappings_of(task)) {
        if (mapping.name != "[vdso]") continue;
        const Bytes bytes = memory.bytes(mapping.span.begin, mapping.span.size());
        if (const auto found = std::ranges::search(bytes, code))
            return mapping.span.begin + static_cast<Address>(found.begin() - bytes.begin());
    }
    throw formats::Error(Code::unsupported, "the game has no vDSO");
}

std::int64_t inject(pid_t task, Address instruction, long number, std::array<std::uint64_t, 6> arguments,
                    const Patience& patience) {
    const user_regs_struct saved = registers_of(task);
    user_regs_struct call = saved;
    call.rip = instruction;
    call.rax = static_cast<std::uint64_t>(number);
    call.orig_rax = ~std::uint64_t{0};
    std::tie(call.rdi, call.rsi, call.rdx, call.r10, call.r8, call.r9) = std::tuple_cat(arguments);
    set_registers_of(task, call);
    // A signal may come first, and a birth is told of in the middle. The step's own trap comes last.
    for (siginfo_t info{}; call.rip == instruction || info.si_signo != SIGTRAP || info.si_code > 0xFF;) {
        trace(PTRACE_SINGLESTEP, task, 0, 0);
        await_stop(task, patience);
        call = registers_of(task);
        trace(PTRACE_GETSIGINFO, task, 0, &info);
    }
    set_registers_of(task, saved);
    return static_cast<std::int64_t>(call.rax);
}

}  // namespace forkpoint::blame
