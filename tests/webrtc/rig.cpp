#include "tests/webrtc/rig.hpp"

#include <thread>

namespace forkpoint::test {

std::string node_script(const std::string& name) {
    return FORKPOINT_BINARY_DIR "/tests/node/" + name;
}

bool eventually(const std::function<bool()>& condition, const std::function<void()>& turn) {
    const auto deadline = std::chrono::steady_clock::now() + 90s;
    for (; !condition(); std::this_thread::sleep_for(4ms)) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        if (turn) turn();
    }
    return true;
}

bool has_printed(process::Child& program, const std::string& text) {
    program.wait_for_news(1ms);
    return program.out().find(text) != std::string::npos;
}

Tracker::Tracker(const Words& options, const Words& launcher)
    : process(joined(launcher, joined({"node", node_script("tracker.js")}, options))) {
    eventually([&] { return has_printed(process, "\n") || !process.running(); });
    if (!process.out().starts_with("port ")) throw std::runtime_error(process.start_error() + process.out());
    port = process.out().substr(5, process.out().find('\n') - 5);
}

std::vector<std::string> Station::messages() const {
    std::vector<std::string> texts;
    for (const TransportEvent& event : events) {
        if (event.kind != TransportEvent::Kind::message) continue;
        texts.emplace_back(reinterpret_cast<const char*>(event.data.data()), event.data.size());
    }
    return texts;
}

const TransportEvent* Station::first(TransportEvent::Kind kind) const {
    const auto found = std::ranges::find(events, kind, &TransportEvent::kind);
    return found == events.end() ? nullptr : &*found;
}

std::unique_ptr<WebRtcTransport> WebRtc::open(WebRtcOptions options, const std::string& key) {
    if (options.local_addresses.empty()) options.local_addresses = {"127.0.0.1"};
    if (options.trackers.empty()) {
        options.to_lobby = [this](const std::string& to, std::string text) {
            if (meddle_) meddle_(text);
            for (WebRtcTransport* other : lobby_) {
                if (to.empty() || to == other->address()) other->from_lobby(text);
            }
        };
    }
    auto transport = WebRtcTransport::open("rig", "our room", key, options);
    if (!transport) throw std::runtime_error(transport.status().message());
    if (options.to_lobby) lobby_.push_back(transport->get());
    return std::move(*transport);
}

Station& WebRtc::add(WebRtcOptions options, const std::string& key) {
    return stations_.emplace_back(Station{open(std::move(options), key)});
}

bool WebRtc::until(const std::function<bool()>& condition) {
    return eventually(condition, [this] {
        for (Station& station : stations_) {
            while (auto event = station->receive()) station.events.push_back(std::move(*event));
            const Words named = station->room().poll(station->now()).value_or(Words());
            station.named = joined(station.named, named);
        }
    });
}

LinkId WebRtc::dial(Station& station) {
    if (!until([&] { return !station.named.empty(); })) throw std::runtime_error("the room names nobody");
    const Result<LinkId> link = station->connect(station.named.front());
    if (!link) throw std::runtime_error(link.status().message());
    EXPECT_TRUE(until([&] { return std::ranges::count(station.events, *link, &TransportEvent::link) > 0; }));
    return *link;
}

}  // namespace forkpoint::test
