#pragma once

#include "inspector/diagnosis/lab.hpp"

namespace forkpoint::analysis {

/// Peers that state the same setup may still start apart, if building the start reads unset memory or addresses. Puts
/// that in place of `setup-differs` where replays show it in the same kind of field.
void examine_the_start(const Tracks& tracks, Comparison& comparison, Lab& lab);

}  // namespace forkpoint::analysis
