#pragma once

#include "core/net/mesh/seating.hpp"

namespace forkpoint::net {

/// Agrees every change of the match (its start, joins, leaves, repairs) among all members that remain.
///
/// A change begins when any member sends a Report, and everyone who gets one drops the same peers and reports too.
/// The leader decides once every remaining member has reported the same set. Three rules make that safe whoever
/// fails, and whenever:
///  1. A dropped peer is never listened to again, so what a member has reported of its inputs is all it will have.
///  2. A member makes no state final past its promise, so a later frame can still be chosen for a join or a repair.
///  3. A member passes a decision on before it says anything else. If a leader dies half way through announcing one,
///     then either a remaining member has it and the next leader gets it in place of a report, or none ever will.
class Membership {
public:
    Membership(Match& match, Watch& watch, Seating& seating) : match_(match), watch_(watch), seating_(seating) {}

    Fault receive(Peer& from, const Bond& bond);
    Fault receive(Peer& from, Report report);
    Fault receive(const Decision& decision);
    Fault receive(Peer& from, const Goodbye& goodbye);

    /// Drops those who have failed, reports, and as the leader starts and decides changes.
    void poll();

private:
    void drop(Peer& peer, Farewell reason);
    void drop_the_silent();
    void drop_the_slow();
    void drop_the_unresponsive();
    bool in_minority() const;

    void report();
    bool change_wanted();
    bool reports_complete() const;
    const Link* applicant();
    Departure merge_reports(const Peer& leaver) const;
    void decide();
    Fault check(const Decision& decision);
    void apply(const Decision& decision, bool leader);

    Match& match_;
    Watch& watch_;
    Seating& seating_;
    /// Whether the others lack our latest report, and when they last got one.
    bool report_due_ = false;
    Time reported_at_{0};
    Time next_repair_{0};

    /// How long the game has been stalled on one final frame.
    Frame stalled_on_ = -1;
    Time stalled_for_{0};
    std::int64_t stalls_seen_ = 0;
    Time last_stall_{0};
};

}  // namespace forkpoint::net
