#pragma once

#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// Gives tracks that share a name an addition that says whose each is: its seat, or else its file's name, or else the
/// nearest folder that differs, or else a number. A home folder's name is never used, since reports are shared.
void name_apart(Tracks& tracks);

}  // namespace forkpoint::formats
