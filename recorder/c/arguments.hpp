#pragma once

// Turns the C API's structs into C++ ones, and checks them on the way.

#include <forkpoint/forkpoint.h>

#include <forkpoint/hook_options.hpp>

#include "formats/queue/state_form.hpp"

namespace forkpoint::detail {

struct COptions {
    HookOptions options;
    StateForm form;
    std::string language;
};

/// Null stands for the defaults.
Result<COptions> read_options(const forkpoint_options* given);

/// One tick's arguments. It keeps its capacity from tick to tick.
struct CTick {
    std::vector<ByteView> inputs;
    ByteView shared;
    ByteView context;

    Status read(const forkpoint_tick* given);
};

/// Fails for NULL with a size, and for a size beyond the limit. `what` names the argument.
Result<ByteView> read_bytes(const void* data, std::size_t size, std::string_view what);

}  // namespace forkpoint::detail
