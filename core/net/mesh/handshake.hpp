#pragma once

#include "core/net/mesh/match.hpp"

namespace forkpoint::net {

/// Those that must be the same on every peer.
std::map<std::string, std::string> shared_options(const Setup& setup, const MeshOptions& options);

Refusal other_game(const std::string& refusers, const std::string& diallers);

/// Sends a Refusal in their place if they are too large.
void send_particulars(Links& links, LinkId id, const Particulars& particulars);

/// How this peer introduces itself.
Hello own_hello(Match& match);

/// Why this peer cannot play with the sender, in words for the sender. Nothing if it can, or if only its terms differ.
std::optional<Refusal> judge_hello(Match& match, const Hello& hello);

/// What to answer a sender whose terms are not ours. Nothing if they are.
std::optional<Message> judge_terms(Match& match, const Hello& hello);

/// The refusal that another peer's terms stand for.
Refusal refusal_by(Match& match, const Terms& theirs);

}  // namespace forkpoint::net
