#pragma once

#include <string_view>

namespace forkpoint::preload {

/// The bytes of the preloaded library. Empty on a system that has none.
std::string_view library_image();

}  // namespace forkpoint::preload
