#pragma once

#include <optional>

#include "tests/support/program.hpp"

namespace forkpoint::test {

/// Under Wine, runs a helper such as Python or sqlite3 on the system beneath. Absent for any other program, and on
/// Windows itself.
std::optional<Output> run_beside_wine(const std::vector<std::string>& command, const std::string& folder);

}  // namespace forkpoint::test
