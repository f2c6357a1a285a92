#pragma once

#include "core/net/mesh/links.hpp"

namespace forkpoint::net {

/// How long an address is tried that a peer has named, and one that a rendezvous has.
inline constexpr Time referred_address_lifetime = std::chrono::seconds(5);
inline constexpr Time known_address_lifetime = std::chrono::seconds(30);
inline constexpr Time redial_interval = std::chrono::milliseconds(500);

/// The addresses at which there may be a match, and what has come of dialling them.
class Leads {
public:
    explicit Leads(Links& links) : links_(links) {}

    /// One that the game gave. It is never forgotten.
    void add(const std::string& address) { leads_[address] = {}; }
    void consider(const std::string& address, Time lifetime);
    void use(Rendezvous& rendezvous);
    /// Polls the rendezvous, if there is one. True if it has just answered and the addresses were `wanted`.
    bool ask_rendezvous(bool wanted);
    bool expects_more() const { return rendezvous_ && rendezvous_->expects_more(); }
    /// How long the peers that a rendezvous named have to answer before the room counts as empty.
    Time patience() const { return std::max<Time>(std::chrono::seconds(2), links_.longest_connect()); }

    /// Dials each that has no link, at most once in `interval`.
    void dial(Time interval);
    void closed(const Arrival& arrival);
    /// Closes a link that we have dialled, and whose other end will not have us. Gives the reason, for the user.
    Status refused(LinkId id, const Refusal& refusal);
    /// Forgets the refusal, and dials again without delay.
    void start_over();

    /// Whether each has been given up, or `answered` says so of its address.
    bool all(const std::function<bool(const std::string&)>& answered = {}) const;
    /// The last sign of a peer that is there, but that we cannot play with.
    const std::optional<Status>& refusal() const { return refusal_; }
    /// Why the transport has given up on this address. Success if it has not.
    Status trouble_with(const std::string& address) const;
    /// Why a search has run out of time without meeting anybody.
    Status nothing_found(std::chrono::milliseconds timeout) const;

private:
    struct Lead {
        Time next_try{0};
        /// Absent for an address that the game gave.
        std::optional<Time> expires;
        bool given_up = false;
        Status trouble;
    };

    void give_up_on(const std::string& address, Status why);

    Links& links_;
    Rendezvous* rendezvous_ = nullptr;
    std::map<std::string, Lead> leads_;
    std::optional<Status> refusal_;
};

}  // namespace forkpoint::net
