#pragma once

#include <forkpoint/detail/record.hpp>

namespace forkpoint::detail {

/// The linker's build id of the running executable, in hex. Empty where there is none.
std::string executable_build_id();

/// "compiler", "standard_library", "cpu" and "floating_point". The first two are those that built this library; the
/// last is the calling thread's mode, so call it on the game thread. Never a user name, host name or address.
std::map<std::string, std::string> current_environment();

/// Adds current_environment() and the executable's build id to a track, keeping whatever it states already.
void add_environment(TrackInfo& info);

}  // namespace forkpoint::detail
