// Real sockets, on loopback. Every wait is for a condition, with a deadline that only a failure reaches.

#include <gmock/gmock.h>

#include <forkpoint/enet_transport.hpp>
#include <forkpoint/room_tracker.hpp>
#include <thread>

#include "inspector/process/child.hpp"
#include "tests/core/net/rig/arena.hpp"
#include "tests/core/net/rig/bare_socket.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::rig {
namespace {

using testing::HasSubstr;

std::unique_ptr<EnetTransport> loopback_socket() {
    auto transport = EnetTransport::listen("127.0.0.1:0");
    if (!transport) throw std::runtime_error(transport.status().message());
    return std::move(*transport);
}

std::string loopback(std::uint16_t port) {
    return "127.0.0.1:" + std::to_string(port);
}

class Udp : public testing::Test {
protected:
    Udp() { options.mesh = {.timeout = 120s, .stall_timeout = 120s, .join_timeout = 120s}; }

    Node& add() {
        std::unique_ptr<EnetTransport> socket = loopback_socket();
        ports.push_back(socket->port());
        return nodes.emplace_back(std::move(socket), options);
    }

    bool run_until(const std::function<bool()>& done) {
        for (const auto deadline = std::chrono::steady_clock::now() + 120s; !done(); std::this_thread::sleep_for(1ms)) {
            if (std::chrono::steady_clock::now() > deadline) return false;
            for (Node& node : nodes) node.step();
        }
        return true;
    }

    /// Plays until one has rolled back, and those who are in the match have verified 200 more frames with that many
    /// others.
    void expect_agreement(std::size_t others) {
        const Frame goal = nodes.back().session().frame() + nodes.front().session().frame() + 200;
        EXPECT_TRUE(run_until([&] {
            const auto rolled_back = [](Node& node) { return node.session().stats().rollbacks > 0; };
            return std::any_of(nodes.begin(), nodes.end(), rolled_back) &&
                   std::all_of(nodes.begin(), nodes.end(), [&](const Node& node) {
                       return node.mesh->state() == MeshState::left ||
                              (node.mesh->peers().size() == others && node.mesh->verified_frame() >= goal);
                   });
        }));
        for (const Node& node : nodes) {
            EXPECT_EQ(disagreement(node, nodes.back()), "");
            EXPECT_EQ(node.faults.size() + node.desyncs.size(), 0U);
        }
    }

    NodeOptions options;
    std::vector<std::uint16_t> ports;
    std::deque<std::unique_ptr<RoomTracker>> rooms;
    std::deque<Node> nodes;
};

TEST_F(Udp, PeersPlayALargeStateIsSentToAJoinerAndTheFirstPeerLeaves) {
    options.game.ballast = 200'000;
    add().mesh->host();
    add().mesh->join(loopback(ports[0]));
    expect_agreement(1);
    add().mesh->join("localhost:" + std::to_string(ports[1]));
    ASSERT_TRUE(run_until([&] { return nodes[2].playing(); }));
    nodes[0].mesh->leave();
    expect_agreement(1);
    EXPECT_EQ(nodes[2].events.at(0).kind, PeerEvent::Kind::left);
}

TEST_F(Udp, ARefusalArrivesBeforeTheLinkCloses) {
    add().mesh->host();
    options.mesh.room_key = "guess";
    add().mesh->join(loopback(ports[0]));
    ASSERT_TRUE(run_until([&] { return !nodes[1].mesh->status(); }));
    EXPECT_EQ(nodes[1].mesh->status().message(),
              "refused by the peer at " + loopback(ports[0]) + ": the room key is wrong");
}

TEST_F(Udp, ABadAddressIsNamed) {
    add().mesh->join("127.0.0.1");
    add().mesh->join(loopback(ports[1]));
    ASSERT_TRUE(run_until([&] { return !nodes[0].mesh->status() && !nodes[1].mesh->status(); }));
    EXPECT_THAT(nodes[0].mesh->status().message(), HasSubstr("\"127.0.0.1\" is not an address; write HOST:PORT"));
    EXPECT_THAT(nodes[1].mesh->status().message(), HasSubstr("this peer's own address"));
    EXPECT_THAT(EnetTransport::listen(loopback(ports[0])).status().message(), HasSubstr("the port is taken"));
    EXPECT_THAT(EnetTransport::listen("127.0.0.1:70000").status().message(), HasSubstr("a port up to 65535"));
    EXPECT_THAT(EnetTransport::listen("[::1]:0").status().message(), HasSubstr("only IPv4"));
}

/// One open link, on which messages of three bytes are counted.
class UdpLink : public Udp {
protected:
    void SetUp() override {
        ASSERT_TRUE(run_until([this] { return read(); }));
        read();
    }

    /// Whether the sender had an event.
    bool read() {
        while (const auto event = to->receive()) received += event->data.size() == 3 ? 1 : 0;
        return from->receive().has_value();
    }

    const std::unique_ptr<EnetTransport> from = loopback_socket();
    const std::unique_ptr<EnetTransport> to = loopback_socket();
    const LinkId link = *from->connect(loopback(to->port()));
    int received = 0;
};

TEST_F(UdpLink, OverlongDatagramsDoNotHoldUpTheOthers) {
    const BareSocket stranger;
    const Bytes junk(5000);
    for (int i = 0; i < 20; ++i) {
        ASSERT_TRUE(stranger.send(to->port(), detail::text_of(junk)));
    }
    from->send(link, Bytes(3), Delivery::reliable);
    from->flush();
    int polls = 0;
    ASSERT_TRUE(run_until([&] { return ++polls > 0 && !read() && received == 1; }));
    EXPECT_LT(polls, 20);
}

TEST_F(UdpLink, NoUnreliableMessageIsThrottledWhenTheRoundTripVaries) {
    // ENet measures the round trip on reliable messages, and here it leaps after many short ones.
    for (int sent = 1; sent <= 300; ++sent) {
        from->send(link, Bytes(1), Delivery::reliable);
        from->send(link, Bytes(3), Delivery::unreliable);
        from->flush();
        if (sent > 260) std::this_thread::sleep_for(20ms);
        ASSERT_TRUE(run_until([&] { return !read() && from->backlog(link) == 0; }));
    }
    EXPECT_EQ(received, 300);
}

/// With Debian's opentracker, which knows the room "open" only.
class Room : public Udp {
protected:
    void SetUp() override {
        NEEDS_UNIX("opentracker");
        // It gives up root before it reads the list.
        std::filesystem::permissions(scratch.path(), std::filesystem::perms(0755));
        test::write_file(scratch / "whitelist", RoomTracker::room_hash("rig", "open") + "\n");
        std::filesystem::permissions(scratch / "whitelist", std::filesystem::perms(0644));
        const process::Child& started =
            tracker.emplace(std::vector<std::string>{"opentracker", "-i", "127.0.0.1", "-P", std::to_string(port), "-w",
                                                     "whitelist", "-d", scratch.path().string()});
        ASSERT_EQ(started.start_error(), "") << "install the package opentracker";
    }

    Node& enter(const std::string& room, std::uint16_t tracker_port) {
        Node& node = add();
        auto opened = RoomTracker::open("udp://" + loopback(tracker_port) + "/announce", "rig", room, ports.back());
        if (!opened) throw std::runtime_error(opened.status().message());
        node.mesh->join(*rooms.emplace_back(std::move(*opened)));
        return node;
    }

    test::Scratch scratch;
    const std::uint16_t port = loopback_socket()->port();
    std::optional<process::Child> tracker;
};

TEST_F(Room, PeersFindEachOtherByNameAndOneComesLate) {
    options.mesh.start_peers = 3;
    for (int i = 0; i < 3; ++i) enter("open", port);
    expect_agreement(2);
    enter("open", port);
    expect_agreement(3);
    EXPECT_GT(nodes[3].finals.begin()->first, 0);
}

TEST_F(Room, ATrackerThatRefusesOrIsSilentIsNamedAsTheCause) {
    const std::unique_ptr<EnetTransport> no_tracker = loopback_socket();
    enter("unlisted", port);
    ASSERT_TRUE(run_until([&] { return rooms[0]->status().code() == Code::refused; }));
    EXPECT_THAT(rooms[0]->status().message(), HasSubstr("whitelist"));

    options.mesh.join_timeout = 1500ms;
    Node& node = enter("open", no_tracker->port());
    ASSERT_TRUE(run_until([&] { return !node.mesh->status(); }));
    EXPECT_EQ(node.mesh->status().message(), "the tracker at " + loopback(no_tracker->port()) + " does not answer");
}

TEST(RoomName, ThereIsNoDefaultTrackerAndTheHashIsPinned) {
    EXPECT_THAT(RoomTracker::open("", "rig", "open", 1).status().message(), HasSubstr("there is no default"));
    EXPECT_EQ(RoomTracker::open("http://127.0.0.1:1", "rig", "open", 1).status().code(), Code::unsupported);
    EXPECT_EQ(RoomTracker::room_hash("rig", "open"), "560fccf8f3255876bdaa3a243e9f2e8466ce2561");
    EXPECT_NE(RoomTracker::room_hash("ri", "gopen"), RoomTracker::room_hash("rig", "open"));
}

}  // namespace
}  // namespace forkpoint::rig
