#pragma once

// What /proc tells of a thread and its process.

#include <sys/types.h>

#include "inspector/symbols/memory.hpp"

namespace forkpoint::blame {

struct Mapping {
    Span span;
    bool is_writable = false;
    bool is_code = false;
    /// A file, a name such as "[stack]", or nothing.
    std::string name;
    bool operator==(const Mapping&) const = default;
};

std::vector<Mapping> mappings_of(pid_t task);
std::vector<pid_t> threads_of(pid_t task);
/// Where the program's break first stood.
Address first_break_of(pid_t task);
/// A thread that has ended before its siblings cannot stop, and nor can one that waits for its vfork child.
bool can_stop(pid_t task);
/// Whether it waits for another thread, and has none.
bool waits_alone(pid_t task);

}  // namespace forkpoint::blame
