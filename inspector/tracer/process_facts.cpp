#include "inspector/tracer/process_facts.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

namespace forkpoint::blame {
namespace {

/// The fields of `stat`, counted from 1 as proc(5) does. The second, the name, may hold anything.
std::string stat_field(pid_t task, int number) {
    std::ifstream file(fmt::format("/proc/{}/stat", task));
    std::string line;
    std::getline(file, line);
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    std::string field;
    for (int each = 3; each <= number; ++each) fields >> field;
    return field;
}

}  // namespace

std::vector<Mapping> mappings_of(pid_t task) {
    std::vector<Mapping> mappings;
    std::ifstream file(fmt::format("/proc/{}/maps", task));
    for (std::string line; std::getline(file, line);) {
        std::istringstream fields(line);
        Mapping mapping;
        char dash = 0;
        std::string rights;
        std::string unused;
        fields >> std::hex >> mapping.span.begin >> dash >> mapping.span.end >> rights >> unused >> unused >> unused;
        std::getline(fields >> std::ws, mapping.name);
        mapping.is_writable = rights.find('w') != std::string::npos;
        mapping.is_code = rights.find('x') != std::string::npos;
        mappings.push_back(std::move(mapping));
    }
    return mappings;
}

std::vector<pid_t> threads_of(pid_t task) {
    std::vector<pid_t> threads;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", task), error), end; entry != end;
         entry.increment(error)) {
        threads.push_back(std::stoi(entry->path().filename()));
    }
    return threads;
}

Address first_break_of(pid_t task) {
    return std::strtoull(stat_field(task, 47).c_str(), nullptr, 10);
}

bool can_stop(pid_t task) {
    long call = -1;
    std::ifstream(fmt::format("/proc/{}/syscall", task)) >> call;
    const std::string state = stat_field(task, 3);
    return state != "Z" && (state != "D" || (call != SYS_vfork && call != SYS_clone && call != SYS_clone3));
}

bool waits_alone(pid_t task) {
    long call = -1;
    std::array<std::uint64_t, 4> arguments{};
    std::ifstream file(fmt::format("/proc/{}/syscall", task));
    file >> call >> std::hex;
    for (std::uint64_t& argument : arguments) file >> argument;
    const bool has_timeout = arguments[3] != 0;
    return file && call == SYS_futex && !has_timeout && threads_of(task).size() == 1 && stat_field(task, 3) == "S";
}

}  // namespace forkpoint::blame
