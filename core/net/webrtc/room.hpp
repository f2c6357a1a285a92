#pragma once

#include <forkpoint/webrtc_transport.hpp>
#include <list>

#include "core/net/webrtc/notes.hpp"
#include "core/net/webrtc/web_tracker.hpp"

namespace forkpoint::webrtc {

/// The peers who can be reached by notes, through the trackers and the game's lobby. A newcomer calls, and all answer.
class Room final : public Rendezvous {
public:
    Room(Loop& loop, Object<SoupSession> session, RoomSecret secret, const WebRtcOptions& options);

    const std::string& own_address() const { return own_; }
    const std::string& info_hash() const { return secret_.info_hash; }
    /// Whether the peer has answered our call with a note that our key does not open.
    bool has_another_key(const std::string& peer) const;

    void from_lobby(std::string_view text);
    /// Does the room's own business, and gives the offers and answers that have come for this peer.
    std::vector<Note> exchange(Time now);
    void send(Note note, Time now);

    std::optional<std::vector<std::string>> poll(std::chrono::microseconds now) override;
    Status status() const override;
    bool expects_more() const override { return !roll_call_over_; }
    void restart() override;

private:
    void call(Time now);
    /// Whether the note is for a connection.
    bool hear(const Note& note, Time now);
    void follow_roll_call(Time now);

    Object<SoupSession> session_;
    RoomSecret secret_;
    std::string own_ = new_id();
    std::list<WebTracker> trackers_;
    decltype(WebRtcOptions::to_lobby) to_lobby_;
    std::vector<std::string> from_lobby_;
    bool lobby_called_ = false;

    /// Who has been heard since the last restart, and whether it has our key.
    std::map<std::string, bool> heard_;
    /// Set once a call is known to have gone out.
    std::optional<Time> roll_call_began_;
    bool roll_call_over_ = false;
    /// Once one has been held, the trackers' counts are trusted at once.
    bool is_first_roll_call_ = true;
    Time answer_timeout_;
    /// For the next poll().
    std::optional<std::vector<std::string>> news_;
};

}  // namespace forkpoint::webrtc
