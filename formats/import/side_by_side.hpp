#pragma once

#include "formats/base/error.hpp"

namespace forkpoint::formats {

/// Calls `job` with each number below `count`, on so many threads. The calling thread reports
/// the progress, and a job hears from its own only whether to stop. The first exception ends all, and is thrown on.
void side_by_side(std::size_t count, unsigned threads, std::string_view activity, const Progress& progress,
                  const std::function<void(std::size_t, const Progress&)>& job);

}  // namespace forkpoint::formats
