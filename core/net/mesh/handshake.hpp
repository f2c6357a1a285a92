#pragma once

#include "core/net/mesh/match.hpp"

namespace forkpoint::net {

/// How this peer introduces itself.
Hello own_hello(Match& match);

/// Why this peer cannot play with the sender, in words for the sender. Nothing if it can, or if only its terms differ.
std::optional<Refusal> judge_hello(Match& match, const Hello& hello);

/// What to answer a sender whose terms are not ours. Nothing if they are.
std::optional<Message> judge_terms(Match& match, const Hello& hello);

/// The refusal that another peer's terms stand for.
Refusal refusal_by(Match& match, const Terms& theirs);

}  // namespace forkpoint::net
