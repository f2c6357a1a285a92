#pragma once

#include <forkpoint/detail/record.hpp>

namespace forkpoint::detail {

enum class ReplayAction : std::uint8_t {
    save,    ///< Save the world into `slot`.
    load,    ///< Load the world from `slot`, which an earlier step has saved.
    adopt,   ///< Load `state` (and `unmapped`), which another process recorded. Only for loadable tracks.
    pass,    ///< Run one tick on `inputs` and `context`.
    report,  ///< Show the world as it is.
};

struct ReplayStep {
    ReplayAction action = ReplayAction::report;
    /// The tick to run, or the state that is saved, loaded, adopted or reported.
    Frame frame = 0;
    std::uint32_t slot = 0;
    /// As recorded, so an entry for shared_input comes last if there is one.
    Inputs inputs;
    Bytes context;
    Bytes state;
    Bytes unmapped;
    /// If not empty, a game with queries runs the pass on these first, and on `inputs` only if an answer changes.
    Inputs guess{};
};

}  // namespace forkpoint::detail
