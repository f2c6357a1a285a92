#pragma once

// The options that say what to read and how to compare it. `forkpoint` and `forkpoint-inspector` both take them.

#include "core/state/diff.hpp"
#include "formats/open/open.hpp"
#include "inspector/cli/options.hpp"
#include "inspector/intake/naming.hpp"
#include "inspector/views/scene_reader.hpp"

namespace forkpoint::cli {

/// --match, counted from 1.
Option match_option(std::optional<std::size_t>& match, const std::string& help);

/// --from.
Option from_option(Frame& from);

/// How to read a log, be it text or JSON.
Options log_options(formats::OpenOptions& reading);

/// --ignore, --key and --unordered.
Options rule_options(detail::DiffOptions& rules);
/// --scene-position and the rest. Each value is checked by itself as it is stored.
Options scene_options(analysis::SceneSettings& scene);
/// --symbols and --type.
Options naming_options(analysis::Naming& naming);

}  // namespace forkpoint::cli
