#include "core/net/mesh/handshake.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>

namespace forkpoint::net {
namespace {

std::uint64_t key_proof(const Match& match, Token token) {
    return detail::hash_bytes(detail::bytes_of(match.options.room_key), token);
}

std::uint64_t content_hash(const Setup& setup) {
    std::uint64_t hash = 0;
    for (const auto& [name, value] : setup.content) {
        hash = detail::hash_bytes(detail::bytes_of(value), detail::hash_bytes(detail::bytes_of(name), hash));
    }
    return hash;
}

std::string mismatch(const Hello& own, const Hello& theirs) {
    if (theirs.game != own.game) {
        return fmt::format("it plays another game: \"{}\", not \"{}\"", own.game, printable(theirs.game));
    }
    if (theirs.state_schema != own.state_schema) return "its state has another schema; use the same build of the game";
    if (theirs.input_schema != own.input_schema) return "its input has another schema; use the same build of the game";
    if (theirs.tick_rate != own.tick_rate) {
        return fmt::format("its tick rate is {}, not {}", own.tick_rate, theirs.tick_rate);
    }
    if (theirs.content != own.content) return "it has loaded other content";
    if (theirs.seed != own.seed) return fmt::format("its session's seed is {}, not {}", own.seed, theirs.seed);
    return {};
}

}  // namespace

Hello own_hello(Match& match) {
    const detail::TrackInfo& info = match.engine.info();
    return {.token = match.token,
            .game = info.setup.game,
            .state_schema = info.state_schema->id(),
            .input_schema = info.input_schema ? info.input_schema->id() : 0,
            .tick_rate = info.tick_rate,
            .content = content_hash(info.setup),
            .seed = info.seed,
            .key = key_proof(match, match.token),
            .players = match.options.local_players,
            .leader = match.peers.empty() ? 0 : match.leader().seat.token};
}

std::optional<Refusal> judge_hello(Match& match, const Hello& hello) {
    if (hello.version != protocol_version) {
        return Refusal{Refusal::Reason::version,
                       fmt::format("it speaks protocol version {}, not {}", protocol_version, hello.version)};
    }
    if (hello.token == match.token) return Refusal{Refusal::Reason::self, "that is this peer's own address"};
    // The key comes first, so that a stranger learns nothing about the match.
    if (hello.key != key_proof(match, hello.token)) return Refusal{Refusal::Reason::mismatch, "the room key is wrong"};
    std::string why = mismatch(own_hello(match), hello);
    if (!why.empty()) return Refusal{Refusal::Reason::mismatch, std::move(why)};
    for (const auto& [id, link] : match.links.all()) {
        if (link.token == hello.token && !link.dialled) return Refusal{Refusal::Reason::duplicate, "already linked"};
    }
    return std::nullopt;
}

}  // namespace forkpoint::net
