#include <windows.h>
// It needs the one above.
#include <tlhelp32.h>

#include <bit>

#include "inspector/process/family.hpp"

namespace forkpoint::process {
namespace {

/// 0 if that is not known.
std::uint64_t birth_of(HANDLE process) {
    FILETIME birth{};
    FILETIME other{};
    GetProcessTimes(process, &birth, &other, &other, &other);
    return std::bit_cast<std::uint64_t>(birth);
}

/// Puts a process into the job, with the children that it had the time to start before that. A process that is older
/// than its supposed parent had another, whose id has been given out again.
void take_in(HANDLE job, DWORD id, std::uint64_t parents_birth) {
    HANDLE process = OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE | PROCESS_QUERY_INFORMATION, FALSE, id);
    if (!process) return;
    const std::uint64_t birth = birth_of(process);
    if (birth != 0 && birth >= parents_birth) {
        AssignProcessToJobObject(job, process);
        HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
        PROCESSENTRY32W each{.dwSize = sizeof each};
        for (BOOL more = Process32FirstW(all, &each); more != 0; more = Process32NextW(all, &each)) {
            if (each.th32ParentProcessID == id && each.th32ProcessID != id) take_in(job, each.th32ProcessID, birth);
        }
        CloseHandle(all);
    }
    CloseHandle(process);
}

}  // namespace

bool Family::needs_process_group() {
    return false;
}

Family::Family(int program) : id_(std::bit_cast<std::intptr_t>(CreateJobObjectW(nullptr, nullptr))) {
    auto* const job = std::bit_cast<HANDLE>(id_);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // Without the second, a game that crashes would wait for someone to close a dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    take_in(job, static_cast<DWORD>(program), 0);
}

Family::~Family() {
    constexpr int longest_wait_ms = 5000;
    auto* const job = std::bit_cast<HANDLE>(id_);
    TerminateJobObject(job, 1);
    // Their files cannot be removed until they are gone.
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count{};
    for (int waited = 0; waited < longest_wait_ms; waited += 10) {
        if (QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &count, sizeof count, nullptr) == 0 ||
            count.ActiveProcesses == 0)
            break;
        Sleep(10);
    }
    CloseHandle(job);
}

}  // namespace forkpoint::process
