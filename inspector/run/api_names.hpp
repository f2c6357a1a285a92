#pragma once

#include <forkpoint/detail/record.hpp>
#include <string_view>

namespace forkpoint::analysis {

/// What things are called in the API through which a game was recorded, so that advice names what its author knows.
struct ApiNames {
    /// Completes "its main() must first ...".
    std::string_view take_up_replay;
    std::string_view options;
    std::string_view build_id;
    std::string_view seat;
    std::string_view alarm;
    /// Completes "recording with ...".
    std::string_view guard;
    /// Whether the game's code is the program's own, so that the tracer and gdb can see it.
    bool is_native = true;
};

const ApiNames& api_names(const detail::TrackInfo& track);

}  // namespace forkpoint::analysis
