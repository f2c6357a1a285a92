#pragma once

#include <forkpoint/hook_options.hpp>

#include "formats/queue/state_form.hpp"

namespace forkpoint::detail {

/// What a game with these options and this form says about its track.
TrackInfo track_info_of(const HookOptions& options, const StateForm& form, SchemaPtr input_schema);

}  // namespace forkpoint::detail
