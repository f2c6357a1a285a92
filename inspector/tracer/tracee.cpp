#include "inspector/tracer/tracee.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstddef>

#include "inspector/tracer/process_facts.hpp"
#include "inspector/tracer/system_calls.hpp"

namespace forkpoint::blame {
namespace {

constexpr std::uint64_t long_mode_segment = 0x33;

std::size_t debug_register(std::size_t number) {
    return offsetof(user, u_debugreg) + 8 * number;
}

std::optional<int> status_of(pid_t task) {
    int status = 0;
    const pid_t found = waitpid(task, &status, __WALL | WNOHANG);
    // A thread that another's exec has ended is just gone, which reads as an exit.
    return found == 0 ? std::nullopt : std::optional(status);
}

}  // namespace

Watch Watch::over(Address address, std::size_t size, bool reads_too) {
    std::size_t length = 8;
    while (length > 1 && (length > size || address % length != 0)) length /= 2;
    return {address, length, reads_too};
}

LiveMemory::LiveMemory(pid_t task) : file_(open(fmt::format("/proc/{}/mem", task).c_str(), O_RDWR | O_CLOEXEC)) {
    if (file_ < 0) throw system_error("the game's memory cannot be opened");
}

LiveMemory::~LiveMemory() {
    close(file_);
}

std::size_t LiveMemory::read(Address address, std::span<std::byte> out) const {
    return static_cast<std::size_t>(
        std::max<ssize_t>(pread(file_, out.data(), out.size(), static_cast<off_t>(address)), 0));
}

void LiveMemory::write(Address address, ByteView bytes) const {
    if (pwrite(file_, bytes.data(), bytes.size(), static_cast<off_t>(address)) != std::ssize(bytes))
        throw formats::Error(Code::io, "the game's memory cannot be written");
}

Tracee::Tracee(const analysis::Launch& launch, std::uint64_t heap_gap) : heap_gap_(heap_gap) {
    tasks_[start_traced(launch)];
}

Tracee::~Tracee() {
    while (!tasks_.empty()) {
        for (auto each = tasks_.begin(); each != tasks_.end();) {
            auto& [task, state] = *each;
            const std::optional<int> status = state.status ? std::exchange(state.status, {}) : status_of(task);
            if (status && !WIFSTOPPED(*status)) {
                each = tasks_.erase(each);
                continue;
            }
            // A process that is just being born is known only from its parent's last report.
            if (const pid_t child = status ? child_told_of(task, *status) : 0) tasks_[child];
            kill(task, SIGKILL);
            ++each;
        }
        if (!tasks_.empty()) usleep(50);
    }
}

std::optional<Stop> Tracee::poll() {
    for (auto next = tasks_.begin(); next != tasks_.end();) {
        auto& [task, state] = *next++;
        if (!state.is_running && !state.status) continue;
        const std::optional<int> status = state.status ? std::exchange(state.status, {}) : status_of(task);
        if (const std::optional<Stop> stop = status ? handle(task, *status) : std::nullopt) return stop;
    }
    if (tasks_.empty() || (main_ != 0 && !tasks_.contains(main_))) throw formats::Error(Code::io, end_);
    return {};
}

std::optional<Stop> Tracee::handle(pid_t task, int status) {
    if (!WIFSTOPPED(status)) {
        end_ = WIFSIGNALED(status) ? fmt::format("the game crashed (signal {})", WTERMSIG(status))
                                   : fmt::format("the game exited with code {}", WEXITSTATUS(status));
        tasks_.erase(task);
        return {};
    }
    Task& state = tasks_.at(task);
    state.is_running = false;
    if (std::exchange(state.is_new, false)) {
        arm(task);
        if (on_birth) on_birth(task);
    }
    const int event = status >> 16;
    const int signal = event == 0 ? WSTOPSIG(status) : 0;
    if (const pid_t child = child_told_of(task, status)) tasks_[child].is_new = true;
    if (event == PTRACE_EVENT_EXEC) after_exec(task);
    if (siginfo_t info; (signal == SIGTRAP || signal == SIGSEGV) && trace(PTRACE_GETSIGINFO, task, 0, &info))
        return Stop{task, signal, info.si_code, reinterpret_cast<Address>(info.si_addr)};
    resume(task, signal);
    return {};
}

void Tracee::after_exec(pid_t task) {
    arm(task);
    if (heap_gap_ == 0 || registers_of(task).cs != long_mode_segment) return;
    const Patience patience(std::chrono::seconds(10), {});
    finish_system_call(task, patience);
    const Address instruction = find_system_call(task, LiveMemory(task));
    const auto start = static_cast<Address>(inject(task, instruction, SYS_brk, {}, patience));
    inject(task, instruction, SYS_brk, {start + heap_gap_}, patience);
}

Stop Tracee::wait(const Patience& patience) {
    std::optional<Stop> stop;
    wait_until([&] { return (stop = poll()).has_value(); }, patience);
    return *stop;
}

void Tracee::resume(pid_t task, int signal) {
    // If this fails the thread has been killed, which the next poll tells.
    trace(PTRACE_CONT, task, 0, signal);
    tasks_.at(task).is_running = true;
}

void Tracee::hold(pid_t task, const Patience& patience) {
    Task& state = tasks_.at(task);
    if (!state.is_running || state.status || !trace(PTRACE_INTERRUPT, task, 0, 0)) return;
    wait_until([&] { return (state.status = status_of(task)) || !can_stop(task); }, patience);
}

void Tracee::settle_on(pid_t task, const Patience& patience) {
    main_ = task;
    memory_ = std::make_unique<LiveMemory>(task);
    for (const pid_t thread : threads_of(task)) {
        if (tasks_.contains(thread)) hold(thread, patience);
    }
    system_call_ = find_system_call(task, *memory_);
}

bool Tracee::has_threads() const {
    return threads_of(main_).size() > 1;
}

Registers Tracee::registers(pid_t task) {
    const user_regs_struct r = registers_of(task);
    return {{r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp, r.r8, r.r9, r.r10, r.r11, r.r12, r.r13, r.r14,
             r.r15, r.rip},
            r.fs_base};
}

Bytes Tracee::vector_register(pid_t task, int number) {
    constexpr int count = 16;
    constexpr std::size_t width = 16;
    user_fpregs_struct floats{};
    if (number < 0 || number >= count || !trace(PTRACE_GETFPREGS, task, 0, &floats)) return {};
    const ByteView bytes = std::as_bytes(std::span(floats.xmm_space)).subspan(width * number, width);
    return {bytes.begin(), bytes.end()};
}

std::int64_t Tracee::call(long number, std::array<std::uint64_t, 6> arguments, const Patience& patience) {
    return inject(main_, system_call_, number, arguments, patience);
}

std::unique_ptr<Tracee> Tracee::fork(const Patience& patience) {
    patience.check();
    // Nothing may end the wait halfway, or the copy would have no owner. As the game's sibling it can be reaped while
    // the game stands still.
    const Patience briefly(std::chrono::seconds(60), {});
    const std::int64_t child = call(SYS_clone, {CLONE_PARENT}, briefly);
    if (child <= 0) throw system_error("the game cannot be copied", static_cast<int>(-child));
    std::unique_ptr<Tracee> copy(new Tracee);
    copy->main_ = static_cast<pid_t>(child);
    copy->tasks_[copy->main_].is_running = false;
    copy->system_call_ = system_call_;
    wait_until([&] { return status_of(copy->main_).has_value(); }, briefly);
    set_registers_of(copy->main_, registers_of(main_));
    copy->memory_ = std::make_unique<LiveMemory>(copy->main_);
    return copy;
}

void Tracee::watch(std::vector<Watch> watches, const Patience& patience) {
    watches_ = std::move(watches);
    for (const auto& [task, state] : tasks_) {
        hold(task, patience);
        if (!state.is_running || (state.status && WIFSTOPPED(*state.status))) arm(task);
    }
}

void Tracee::arm(pid_t task) const {
    if (watches_.empty()) return;
    std::uint64_t control = 0;
    bool is_set = true;
    for (std::size_t slot = 0; slot < watches_.size(); ++slot) {
        const Watch& watch = watches_[slot];
        const std::uint64_t length = watch.size == 8 ? 2 : watch.size - 1;
        const std::uint64_t kind = watch.is_code ? 0 : watch.reads_too ? 3 : 1;
        control |= std::uint64_t{1} << (2 * slot) | (length << 2 | kind) << (16 + 4 * slot);
        is_set = is_set && trace(PTRACE_POKEUSER, task, debug_register(slot), watch.address);
    }
    if (is_set && trace(PTRACE_POKEUSER, task, debug_register(7), control)) return;
    if (errno != ESRCH) throw system_error("this machine has no hardware watchpoints to give");
}

unsigned Tracee::take_hits(pid_t task) {
    const long status = ptrace(PTRACE_PEEKUSER, task, debug_register(6), 0);
    trace(PTRACE_POKEUSER, task, debug_register(6), 0);
    return status == -1 ? 0 : static_cast<unsigned>(status) & 0xF;
}

}  // namespace forkpoint::blame
