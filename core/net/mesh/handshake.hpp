#pragma once

#include "core/net/mesh/match.hpp"

namespace forkpoint::net {

/// How this peer introduces itself.
Hello own_hello(Match& match);

/// Why this peer cannot play with the sender, in words for the sender. Nothing if it can.
std::optional<Refusal> judge_hello(Match& match, const Hello& hello);

}  // namespace forkpoint::net
