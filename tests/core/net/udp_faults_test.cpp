// Real sockets on loopback, with a relay that loses datagrams and a tracker that keeps to BEP 15's limits.

#include <gmock/gmock.h>

#include <atomic>
#include <forkpoint/enet_transport.hpp>
#include <forkpoint/room_tracker.hpp>
#include <thread>

#include "tests/core/net/rig/arena.hpp"
#include "tests/core/net/rig/bare_socket.hpp"

namespace forkpoint::rig {
namespace {

/// Repeats `step` until it gives true. Only a failure reaches the deadline.
bool eventually(const std::function<bool()>& step) {
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    for (; !step(); std::this_thread::sleep_for(200us)) {
        if (std::chrono::steady_clock::now() > deadline) return false;
    }
    return true;
}

/// One link through a relay, which loses a short message for as long as the sender has anything else to send.
class LossyLink : public testing::Test {
protected:
    static constexpr std::string_view short_message = "the short message";
    static constexpr std::size_t total = std::size_t{3} << 20;

    void SetUp() override {
        ASSERT_TRUE(eventually([this] { return step(), connected == 2; }));
        from->send(link, std::as_bytes(std::span(short_message)), Delivery::reliable);
        from->flush();
    }

    void send_more() {
        from->send(link, Bytes(Transport::max_message_bytes), Delivery::reliable);
        sent += Transport::max_message_bytes;
    }

    void step() {
        from->flush();
        ++quiet_steps;
        std::uint16_t port = 0;
        for (std::string datagram; !(datagram = relay.receive(port)).empty();) {
            if (datagram.find(short_message) != std::string::npos && losing) continue;
            if (datagram.size() > 1000) quiet_steps = 0;
            relay.send(port == from->port() ? to->port() : from->port(), datagram);
        }
        losing = losing && (sent == 0 || quiet_steps < 20);
        for (Transport* side : {from.get(), to.get()}) {
            while (const auto event = side->receive()) {
                connected += event->kind == TransportEvent::Kind::connected ? 1 : 0;
                closed = closed || event->kind == TransportEvent::Kind::closed;
                received += event->data.size();
            }
        }
    }

    BareSocket relay;
    std::unique_ptr<EnetTransport> from = std::move(*EnetTransport::listen("127.0.0.1:0"));
    std::unique_ptr<EnetTransport> to = std::move(*EnetTransport::listen("127.0.0.1:0"));
    LinkId link = *from->connect(relay.address);
    int connected = 0;
    int quiet_steps = 0;
    bool losing = true;
    bool closed = false;
    std::size_t sent = 0;
    std::size_t received = 0;
};

TEST_F(LossyLink, MegabytesSentAtTheMeshsPaceArriveBehindALostMessage) {
    EXPECT_TRUE(eventually([this] {
        while (sent < total && from->backlog(link) < 96 << 10) send_more();
        step();
        return received == total + short_message.size() && from->backlog(link) == 0;
    }));
}

TEST_F(LossyLink, MegabytesSentAtOnceArriveBehindALostMessageBeforeTheLinkCloses) {
    while (sent < total) send_more();
    from->close(link);
    EXPECT_TRUE(eventually([this] { return step(), closed; }));
    EXPECT_EQ(received, total + short_message.size());
}

/// An empty room, at a tracker that asks for an announce every 30 minutes and honours a connection id for two.
class StrictTracker : public testing::Test {
protected:
    void serve() {
        std::uint16_t port = 0;
        for (std::string request; !(request = socket.receive(port)).empty();) {
            const std::string head = request.substr(8, 8);
            // A connection id is the second in which it was given.
            std::string id = std::to_string(10'000'000 + now.count());
            if (request.size() == 16) {
                socket.send(port, head + id);
            } else if (std::stoll(id) - std::stoll(request.substr(0, 8)) <= 120) {
                ++(request[83] == 3 ? farewells : announces);
                socket.send(port, head + std::string("\0\0\x07\x08\0\0\0\0\0\0\0\0", 12));
            }
        }
    }

    void enter() {
        ASSERT_TRUE(eventually([this] { return serve(), room->poll(now).has_value(); }));
    }

    BareSocket socket;
    std::chrono::seconds now{0};
    std::atomic<int> announces = 0;
    std::atomic<int> farewells = 0;
    std::unique_ptr<RoomTracker> room = std::move(*RoomTracker::open(socket.address, "rig", "room", 7000));
};

TEST_F(StrictTracker, EachOfTwoMeshesInTurnGetsAnAnswer) {
    Arena arena;
    for (const char* name : {"first", "second"}) {
        Node node(arena.network.add(name), arena.options);
        node.mesh->join(*room);
        ASSERT_TRUE(eventually([&] { return serve(), node.step(), node.mesh->state() == MeshState::waiting; })) << name;
    }
    EXPECT_EQ(announces, 2);
}

TEST_F(StrictTracker, HearsTheFarewellAfterALongMatch) {
    enter();
    for (; now < 20min; now += 1s) {
        EXPECT_FALSE(room->poll(now));
        serve();
    }
    EXPECT_TRUE(room->status());
    room.reset();
    EXPECT_TRUE(eventually([this] { return serve(), farewells == 1; }));
    EXPECT_EQ(announces, 1);
}

TEST_F(StrictTracker, HearsTheFarewellAfterALongPause) {
    enter();
    now += 20min;
    EXPECT_FALSE(room->poll(now));
    std::thread tracker([this] { EXPECT_TRUE(eventually([this] { return serve(), farewells == 1; })); });
    room.reset();
    tracker.join();
}

}  // namespace
}  // namespace forkpoint::rig
