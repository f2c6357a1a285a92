#pragma once

// The single steps of ptrace. Calls throw formats::Error.

#include <sys/ptrace.h>
#include <sys/user.h>

#include <cerrno>

#include "inspector/run/launcher.hpp"
#include "inspector/symbols/memory.hpp"
#include "inspector/tracer/patience.hpp"

namespace forkpoint::blame {

/// Code::unsupported, with the system's own words for the error.
formats::Error system_error(std::string_view what, int number = errno);

/// Whether the request succeeded.
template <class Data>
bool trace(__ptrace_request request, pid_t task, std::uint64_t address, Data data) {
    if constexpr (std::is_pointer_v<Data>) {
        return ptrace(request, task, address, data) == 0;
    } else {
        return ptrace(request, task, address, static_cast<std::uint64_t>(data)) == 0;
    }
}

/// With no input or output, in a session of its own.
pid_t start_traced(const analysis::Launch& launch);
/// The thread or process whose birth this status of waitpid tells of, or 0.
pid_t child_told_of(pid_t task, int status);

user_regs_struct registers_of(pid_t task);
void set_registers_of(pid_t task, const user_regs_struct& registers);

/// Takes a thread that is stopped inside a system call to its end.
void finish_system_call(pid_t task, const Patience& patience);
/// Where the process has a `syscall` instruction.
Address find_system_call(pid_t task, const Memory& memory);
/// Runs that instruction in a stopped thread, and puts its registers back.
std::int64_t inject(pid_t task, Address instruction, long number, std::array<std::uint64_t, 6> arguments,
                    const Patience& patience);

}  // namespace forkpoint::blame
