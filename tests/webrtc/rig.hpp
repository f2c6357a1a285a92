#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <forkpoint/webrtc_transport.hpp>

#include "tests/samples/maze/running.hpp"

namespace forkpoint::test {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string node_script(const std::string& name);

/// Turns the loop until the condition holds. False if it never does.
bool eventually(const std::function<bool()>& condition, const std::function<void()>& turn = {});

/// Whether the text has come in a program's output, which is read first.
bool has_printed(process::Child& program, const std::string& text);

/// npm's bittorrent-tracker, with the options of node/tracker.js.
struct Tracker {
    explicit Tracker(const Words& options = {}, const Words& launcher = {});
    std::string url(const std::string& start = "ws://127.0.0.1") const { return start + ":" + port; }

    process::Child process;
    std::string port;
};

/// A transport, with all that it has reported.
struct Station {
    std::vector<std::string> messages() const;
    /// The first event of that kind, or null.
    const TransportEvent* first(TransportEvent::Kind kind) const;
    WebRtcTransport* operator->() const { return transport.get(); }

    std::unique_ptr<WebRtcTransport> transport;
    std::vector<TransportEvent> events;
    /// Whom its room has named.
    std::vector<std::string> named;
};

/// Transports on loopback. Those without trackers share a lobby.
class WebRtc : public testing::Test {
protected:
    std::unique_ptr<WebRtcTransport> open(WebRtcOptions options = {}, const std::string& key = "secret");
    Station& add(WebRtcOptions options = {}, const std::string& key = "secret");
    /// Polls the stations until the condition holds.
    bool until(const std::function<bool()>& condition);
    /// Has one station dial the first peer that its room names, and waits for that link to open or fail.
    LinkId dial(Station& station);

    /// Sees each text in the lobby, and may change it.
    std::function<void(std::string& text)> meddle_;
    std::vector<WebRtcTransport*> lobby_;
    std::deque<Station> stations_;
};

}  // namespace forkpoint::test
