#pragma once

// What the console needs of the system.

#include <cstddef>
#include <cstdio>

namespace forkpoint::cli {

/// Until the process ends, the standard streams take UTF-8 and escape sequences, and pass bytes on as they are.
void prepare_terminal();
/// Whether the stream goes to a terminal that follows escape sequences.
bool takes_escapes(std::FILE* stream);
/// Of the terminal on stdout. 0 if that is not known.
std::size_t terminal_columns();
/// Ends the process as that signal does where nobody handles it.
void end_by_signal(int signal);

}  // namespace forkpoint::cli
