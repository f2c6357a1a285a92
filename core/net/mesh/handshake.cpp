#include "core/net/mesh/handshake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

namespace forkpoint::net {
namespace {

using TermMap = std::map<std::string, std::string>;

constexpr const char* other_terms = "it has other content or options";
/// A longer value travels as its start and its hash, so that a refusal has room for two.
constexpr std::size_t longest_term = 40;

Terms own_terms(Match& match) {
    const Setup& setup = match.engine.info().setup;
    Terms terms{setup.content, shared_options(setup, match.options)};
    for (TermMap* map : {&terms.content, &terms.options}) {
        for (auto& [name, value] : *map) {
            if (value.size() <= longest_term) continue;
            value = fmt::format("{}...#{:016x}", value.substr(0, longest_term),
                                detail::hash_bytes(detail::bytes_of(value)));
        }
    }
    return terms;
}

std::uint64_t terms_hash(Match& match) {
    return detail::hash_bytes(write_message(own_terms(match)));
}

/// Empty if the two are equal.
std::string first_other_term(std::string_view what, const TermMap& theirs, const TermMap& own) {
    const auto [there, here] = std::ranges::mismatch(theirs, own);
    if (there == theirs.end() && here == own.end()) return {};
    const bool theirs_first = here == own.end() || (there != theirs.end() && there->first < here->first);
    const std::string& name = theirs_first ? there->first : here->first;
    const auto shown = [&](const TermMap& map) {
        const auto found = map.find(name);
        return found == map.end() ? "unset" : '"' + printable(found->second) + '"';
    };
    return fmt::format("{} \"{}\" is {}, not {}", what, printable(name), shown(theirs), shown(own));
}

std::string mismatch(const Hello& own, const Hello& theirs) {
    if (theirs.game != own.game) return other_game(own.game, theirs.game).text;
    if (theirs.state_schema != own.state_schema) return "its state has another schema; use the same build of the game";
    if (theirs.input_schema != own.input_schema) return "its input has another schema; use the same build of the game";
    if (theirs.tick_rate != own.tick_rate) {
        return fmt::format("its tick rate is {}, not {}", own.tick_rate, theirs.tick_rate);
    }
    if (theirs.seed != own.seed) return fmt::format("its session's seed is {}, not {}", own.seed, theirs.seed);
    return {};
}

}  // namespace

TermMap shared_options(const Setup& setup, const MeshOptions& options) {
    TermMap shared = setup.options;
    for (const std::string& name : options.local_options) shared.erase(name);
    return shared;
}

Refusal other_game(const std::string& refusers, const std::string& diallers) {
    return {Refusal::Reason::mismatch,
            fmt::format("it plays another game: \"{}\", not \"{}\"", printable(refusers), printable(diallers))};
}

void send_particulars(Links& links, LinkId id, const Particulars& particulars) {
    if (write_message(particulars).size() <= max_control_bytes) return links.send(id, particulars);
    links.send(id,
               Refusal{Refusal::Reason::mismatch, "its options are larger than the 1 MiB that a scout can be told"});
}

Hello own_hello(Match& match) {
    const detail::TrackInfo& info = match.engine.info();
    return {.token = match.token,
            .game = info.setup.game,
            .state_schema = info.state_schema->id(),
            .input_schema = info.input_schema ? info.input_schema->id() : 0,
            .tick_rate = info.tick_rate,
            .terms = terms_hash(match),
            .seed = info.seed,
            .players = match.options.local_players,
            .leader = match.peers.empty() ? 0 : match.leader().seat.token};
}

std::optional<Refusal> judge_hello(Match& match, const Hello& hello) {
    std::string why = mismatch(own_hello(match), hello);
    if (!why.empty()) return Refusal{Refusal::Reason::mismatch, std::move(why)};
    for (const auto& [id, link] : match.links.all()) {
        if (link.token == hello.token && !link.dialled) return Refusal{Refusal::Reason::duplicate, "already linked"};
    }
    return std::nullopt;
}

std::optional<Message> judge_terms(Match& match, const Hello& hello) {
    if (hello.terms == terms_hash(match)) return std::nullopt;
    Message terms = own_terms(match);
    if (write_message(terms).size() <= max_control_bytes) return terms;
    return Refusal{Refusal::Reason::mismatch, other_terms};
}

Refusal refusal_by(Match& match, const Terms& theirs) {
    const Terms own = own_terms(match);
    std::string why = first_other_term("it has loaded other content: its", theirs.content, own.content);
    if (why.empty()) why = first_other_term("its option", theirs.options, own.options);
    return {Refusal::Reason::mismatch, why.empty() ? other_terms : why};
}

}  // namespace forkpoint::net
