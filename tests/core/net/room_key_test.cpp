// What somebody can do with a recorded handshake.

#include <gmock/gmock.h>

#include <numeric>

#include "core/net/wire/siphash.hpp"
#include "tests/core/net/rig/arena.hpp"

namespace forkpoint::rig {
namespace {

/// A host and a guest who have played, with all that each has sent reliably. The guest has left since.
class RecordedHandshake : public testing::Test {
protected:
    RecordedHandshake() {
        arena.options.mesh.room_key = "secret";
        arena.add().mesh->host();
        arena.join();
        for (const std::size_t i : {0, 1}) {
            arena[i].tap->passes = [this, i](LinkId, ByteView message, Delivery delivery) {
                if (delivery == Delivery::reliable) sent[i].emplace_back(message.begin(), message.end());
                return true;
            };
        }
        EXPECT_TRUE(arena.run_until([&] { return arena.all_playing(); }));
        for (Node& node : arena.nodes) node.tap->passes = {};
        arena[1].mesh->leave();
        arena.run(60);
    }

    /// Sends the messages on each link that opens, and gives all that comes back, as text.
    std::string play_back(Transport& thief, const std::vector<Bytes>& messages) {
        std::string heard;
        for (int step = 0; step < 120; ++step, arena.run(1)) {
            while (const auto event = thief.receive()) {
                for (const std::byte byte : event->data) heard += static_cast<char>(byte);
                if (event->kind != TransportEvent::Kind::connected) continue;
                for (const Bytes& message : messages) thief.send(event->link, message, Delivery::reliable);
            }
        }
        return heard;
    }

    std::array<std::vector<Bytes>, 2> sent;
    Arena arena;
};

TEST_F(RecordedHandshake, TheGuestsSideGetsNobodyIn) {
    const std::unique_ptr<Transport> thief = arena.network.add("thief");
    ASSERT_TRUE(thief->connect("p0"));
    EXPECT_THAT(play_back(*thief, sent[1]), testing::HasSubstr("the room key is wrong"));
    EXPECT_EQ(arena[0].mesh->stats().refused, 1U);
    EXPECT_THAT(arena[0].mesh->peers(), testing::IsEmpty());
}

TEST_F(RecordedHandshake, TheHostsSideLuresNobodyIn) {
    const std::unique_ptr<Transport> thief = arena.network.add("thief");
    Node& guest = arena.add();
    guest.mesh->join("thief");
    play_back(*thief, sent[0]);
    EXPECT_EQ(guest.mesh->status().message(), "refused by the peer at thief: it does not have the room key");
}

TEST(SipHash, GivesThePublishedValues) {
    const net::SipKey key{0x0706050403020100, 0x0f0e0d0c0b0a0908};
    std::array<std::uint8_t, 15> counting{};
    std::iota(counting.begin(), counting.end(), std::uint8_t{0});
    const ByteView message = std::as_bytes(std::span(counting));
    EXPECT_EQ(net::siphash(key, message.first(0)), 0x726fdb47dd0e0e31U);
    EXPECT_EQ(net::siphash(key, message.first(8)), 0x93f5f5799a932462U);
    EXPECT_EQ(net::siphash(key, message), 0xa129ca6149be45e5U);
}

}  // namespace
}  // namespace forkpoint::rig
