#include "core/net/mesh/key_check.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>
#include <forkpoint/detail/record.hpp>

namespace forkpoint::net {

KeyCheck::KeyCheck(Links& links, MeshStats& stats, std::string_view room_key)
    : links_(links),
      stats_(stats),
      key_{siphash({0, 0}, detail::bytes_of(room_key)), siphash({0, 1}, detail::bytes_of(room_key))} {}

void KeyCheck::greet(LinkId id, Hello hello) {
    hello.nonce = detail::new_track_id();
    links_.find(id)->hello = hello;
    links_.send(id, std::move(hello));
}

KeyCheck::Step KeyCheck::receive(LinkId id, const Message& message, Token own) {
    Link& link = *links_.find(id);
    return link.dialled ? as_dialler(id, link, message) : as_listener(id, link, message, own);
}

void KeyCheck::refuse(LinkId id, const Refusal& refusal) {
    if (refusal.reason != Refusal::Reason::self && refusal.reason != Refusal::Reason::duplicate) ++stats_.refused;
    links_.send(id, refusal);
    links_.close(id);
}

Proof KeyCheck::proof(const Link& link, bool by_dialler) const {
    Bytes said = write_message(*link.hello);
    const Bytes challenge = write_message(*link.challenge);
    said.insert(said.end(), challenge.begin(), challenge.end());
    said.push_back(by_dialler ? std::byte{1} : std::byte{2});
    return {siphash(key_, said)};
}

KeyCheck::Step KeyCheck::as_dialler(LinkId id, Link& link, const Message& message) {
    if (const auto* refusal = std::get_if<Refusal>(&message)) return {.refusal = *refusal};
    if (const auto* challenge = std::get_if<Challenge>(&message); challenge && link.hello && !link.challenge) {
        link.challenge = *challenge;
        links_.send(id, proof(link, true));
        return {};
    }
    const auto* given = std::get_if<Proof>(&message);
    if (!given || !link.challenge) return {Fault::malformed};
    if (given->code != proof(link, false).code) {
        return {.refusal = Refusal{Refusal::Reason::mismatch, "it does not have the room key"}};
    }
    return {.passed = link.has_key = true};
}

KeyCheck::Step KeyCheck::as_listener(LinkId id, Link& link, const Message& message, Token own) {
    if (const auto* hello = std::get_if<Hello>(&message)) {
        if (link.hello) return {Fault::replayed};
        if (hello->version != protocol_version) {
            refuse(id, {Refusal::Reason::version,
                        fmt::format("it speaks protocol version {}, not {}", protocol_version, hello->version)});
        } else if (hello->token == own) {
            refuse(id, {Refusal::Reason::self, "that is this peer's own address"});
        } else {
            link.hello = *hello;
            link.challenge = Challenge{detail::new_track_id()};
            links_.send(id, *link.challenge);
        }
        return {};
    }
    const auto* given = std::get_if<Proof>(&message);
    if (!given || !link.challenge) return {Fault::malformed};
    // A stranger gets nothing to try keys on, and learns nothing about the match.
    if (given->code != proof(link, true).code) {
        refuse(id, {Refusal::Reason::mismatch, "the room key is wrong"});
        return {};
    }
    links_.send(id, proof(link, false));
    return {.passed = link.has_key = true};
}

}  // namespace forkpoint::net
