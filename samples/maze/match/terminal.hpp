#pragma once

#include <string>

namespace maze {

/// Prints a line at once, also into a pipe.
void say(const std::string& line);

/// From now on, Ctrl+C or a request to terminate only raises a flag, so that the game can leave its match and finish
/// its recordings. A second one ends the program at once.
void catch_interrupts();
bool interrupted();

}  // namespace maze
