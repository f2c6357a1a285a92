#pragma once

#include <variant>

#include "samples/maze/match/settings.hpp"

namespace maze {

/// The settings, or the code to exit with once the help, the version or an error has been printed.
std::variant<Settings, int> parse_command_line(int argc, char** argv);

}  // namespace maze
