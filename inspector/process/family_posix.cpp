#include <csignal>

#include "inspector/process/family.hpp"

namespace forkpoint::process {

bool Family::needs_process_group() {
    return true;
}

Family::Family(int program) : id_(program) {}

Family::~Family() {
    kill(static_cast<pid_t>(-id_), SIGKILL);
}

}  // namespace forkpoint::process
