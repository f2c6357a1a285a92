#pragma once

#include "core/net/mesh/links.hpp"
#include "core/net/wire/siphash.hpp"

namespace forkpoint::net {

/// The start of every link, in which both ends show that they have the room key: Hello, Challenge, and a Proof from
/// each. A proof covers a number that the other end has just drawn, so a recorded one opens nothing.
class KeyCheck {
public:
    KeyCheck(Links& links, MeshStats& stats, std::string_view room_key);

    /// Begins the check on a link that we have dialled.
    void greet(LinkId id, Hello hello);

    struct Step {
        Fault fault = Fault::none;
        /// The end of a link that we have dialled. The caller closes it.
        std::optional<Refusal> refusal;
        /// Link::has_key has just been set.
        bool passed = false;
    };
    /// For a message on a link whose other end has yet to prove itself. `own` is this peer's token.
    Step receive(LinkId id, const Message& message, Token own);

    /// Answers a peer that has dialled us, and closes its link.
    void refuse(LinkId id, const Refusal& refusal);

private:
    Step as_dialler(LinkId id, Link& link, const Message& message);
    Step as_listener(LinkId id, Link& link, const Message& message, Token own);
    Proof proof(const Link& link, bool by_dialler) const;

    Links& links_;
    MeshStats& stats_;
    SipKey key_;
};

}  // namespace forkpoint::net
