#pragma once

#include "core/net/mesh/key_check.hpp"
#include "core/net/mesh/leads.hpp"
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
    Leads& leads() { return leads_; }
    /// Forgets the match and its links, and looks for one as a new peer. Only before the session has started.
    void start_over();

    void opened(LinkId id);
    /// `size` is that of the encoded message.
    Fault receive(LinkId id, Message message, std::size_t size);
    void poll();

private:
    Fault check_key(LinkId id, const Message& message);
    void on_hello(LinkId id, Link& link, const Hello& hello);
    Fault on_knock(LinkId id, Link& link, Knock knock);
    Fault on_referral(LinkId id, Link& link, Referral referral);
    Fault on_refusal(LinkId id, const Link& link, const Refusal& refusal);
    Fault on_welcome(LinkId id, const Link& link, const Welcome& welcome);
    Referral referral();

    bool seeking() const { return match_.peers.empty(); }
    void renew_token();
    void close_own_probes();
    const Referral* best_referral();
    bool being_admitted();
    void follow_admission();
    void seek();
    void knock();
    const Contact* unreached_member(const Referral& referral, bool given_up);
    void time_out();

    Match& match_;
    Seating& seating_;
    KeyCheck key_check_{match_.links, match_.stats, match_.options.room_key};
    Leads leads_{match_.links};
    /// Whether we may open a match if we find none, and from when on.
    std::optional<Time> found_after_;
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
