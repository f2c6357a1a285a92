#pragma once

#include "core/net/mesh/seating.hpp"

namespace forkpoint::net {

/// The links that belong to no member: those of peers who want in, and our own while we look for a match.
///
/// A peer that looks dials its addresses, learns the members from whoever answers, dials them too, and applies to
/// the leader. A match that has not started keeps trying its addresses, and gives way to a better one that it finds,
/// so that peers who opened a match each still end up together.
class Door {
public:
    Door(Match& match, Seating& seating) : match_(match), seating_(seating) { renew_token(); }

    void host();
    void add_address(const std::string& address);
    void use(Rendezvous& rendezvous) {
        rendezvous_ = &rendezvous;
        rendezvous.restart();
    }
    /// Forgets the match and its links, and looks for one as a new peer. Only before the session has started.
    void start_over();

    void opened(LinkId id);
    /// `size` is that of the encoded message.
    Fault receive(LinkId id, Message message, std::size_t size);
    void poll();

private:
    struct Candidate {
        Time next_try{0};
        /// Absent for an address that the game gave.
        std::optional<Time> expires;
        bool refused = false;
    };

    Fault on_hello(LinkId id, Link& link, const Hello& hello);
    Fault on_knock(LinkId id, Link& link, Knock knock);
    Fault on_referral(LinkId id, Link& link, Referral referral);
    Fault on_refusal(LinkId id, const Link& link, const Refusal& refusal);
    Fault on_welcome(LinkId id, const Link& link, const Welcome& welcome);
    void refuse(LinkId id, const Refusal& refusal);
    Referral referral();

    bool seeking() const { return match_.peers.empty(); }
    void renew_token();
    void consider(const std::string& address, Time lifetime);
    void give_up_on(const std::string& address, Status why);
    void ask_rendezvous();
    void close_idle_links();
    void close_own_probes();
    void dial();
    const Referral* best_referral();
    bool being_admitted();
    void follow_admission();
    void seek();
    void knock();
    void time_out();

    Match& match_;
    Seating& seating_;
    Rendezvous* rendezvous_ = nullptr;
    std::map<std::string, Candidate> candidates_;
    /// Whether we may open a match if we find none, and from when on.
    std::optional<Time> found_after_;
    std::optional<Status> refusal_;
    /// When the search last got anywhere.
    Time progress_{0};
    std::size_t members_seen_ = 0;
    Time next_knock_{0};
    /// The leader that we last applied to, and whether any member has greeted us as one of them since.
    Token applied_to_ = 0;
    bool admission_begun_ = false;
    int failed_admissions_ = 0;
};

}  // namespace forkpoint::net
