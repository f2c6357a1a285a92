#pragma once

#include <map>

#include "core/net/webrtc/announces.hpp"
#include "core/net/webrtc/web_socket.hpp"

namespace forkpoint::webrtc {

/// Carries text among the peers of a room through one WebTorrent tracker, and connects again whenever that fails.
class WebTracker {
public:
    WebTracker(Loop& loop, SoupSession* session, std::string url, Announcer announcer);

    /// Gives what peers have sent.
    std::vector<std::string> poll(Time now);
    /// To all if `to` is empty. Others may get it too. It is lost if the tracker is not connected.
    void post(const std::string& to, const std::string& text, Time now);

    /// Whether it is connected, and the room has yet to hear of us through it.
    bool wants_call() const { return socket_ && socket_->open() && !called_; }
    void call(const std::string& text);
    /// Makes it want another call.
    void forget_call();
    /// How many other peers it has listed since the call. Nothing until it has answered.
    std::optional<std::uint64_t> others() const { return others_; }
    /// Why it is of no use now. Success if it is, or if that is not known yet.
    const Status& status() const { return status_; }

private:
    /// An offer that we may answer. Some trackers pass on no other message for one peer.
    struct Ticket {
        std::string offer_id;
        Time expires;
    };

    void hear(TrackerNews news, Time now, std::vector<std::string>& texts);
    void hang_up(Code code, const std::string& why, Time now);

    Loop& loop_;
    SoupSession* session_;
    std::string url_;
    Announcer announcer_;
    std::optional<WebSocket> socket_;
    /// With no socket, when to try again. Then when to give up on an answer, and then when to announce.
    Time due_{0};
    int failures_ = 0;
    bool called_ = false;
    bool listed_ = false;
    std::optional<std::uint64_t> others_;
    std::map<std::string, Ticket> tickets_;
    Status status_;
};

}  // namespace forkpoint::webrtc
