#pragma once

#include <string>
#include <vector>

namespace faults {

/// Whether fault-gallery-fma is built for this kind of CPU, and this CPU can run it.
bool can_run_fused_build();

/// Runs a program with no shell, waits for it and gives its exit code. Throws if it cannot start or is killed.
int run_and_wait(std::vector<std::string> command);

}  // namespace faults
