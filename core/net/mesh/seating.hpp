#pragma once

#include "core/net/mesh/watch.hpp"

namespace forkpoint::net {

/// Carries out what the members have decided: it seats and unseats peers in the match and in the session.
class Seating {
public:
    Seating(Match& match, Watch& watch) : match_(match), watch_(watch) {}

    /// Makes a match of this peer alone.
    void found();
    /// Makes this peer a member of the match that a leader describes.
    Fault enter(const Welcome& welcome);
    /// Numbers the members and their players, and starts the session.
    void start(std::uint64_t match_id);
    /// The seat that the next joiner would have.
    Seat next_seat(Token token, std::uint32_t players, Frame first_frame) const;
    /// Seats a joiner. The leader also sends it the state.
    void admit(const Decision& decision, bool leader);
    /// `tell`: whether our side has the standing to tell the peers that they are out.
    void remove(const std::vector<Departure>& departures, bool tell);

private:
    Peer& add(const Seat& seat, std::uint64_t bond, bool we_dialled);
    Fault check(const Welcome& welcome);
    void resume(const Welcome& welcome);
    void unseat(const Departure& departure, bool tell);
    /// Tells the recording and the game.
    void announce(const Peer& peer, PeerEvent::Kind kind, Frame frame);
    void note_split(Player player, Frame last_shared);
    void note_branch(Frame frame, std::optional<Player> joiner);
    void note_earlier_splits(const Welcome& welcome);
    void name_session();
    void join_players(const Seat& seat);
    void leave_players(const Seat& seat, Frame frame);
    void require(const Status& status);
    Welcome welcome(const Decision& decision);

    Match& match_;
    Watch& watch_;
    /// The youngest seat there has been. Numbers are not used again.
    Seat last_seat_;
    /// As in Welcome.
    std::uint64_t branch_ = 0;
    bool joined_after_split_ = false;
};

}  // namespace forkpoint::net
