// Messages that no honest peer sends, from a member and from a stranger.

#include <gmock/gmock.h>
#include <malloc.h>

#include <cstdlib>
#include <random>

#include "core/net/wire/framing.hpp"
#include "core/net/wire/messages.hpp"
#include "tests/core/net/rig/arena.hpp"

namespace forkpoint::rig {
namespace {

using Counter = std::uint64_t MeshStats::*;

std::uint64_t all_dropped(const MeshStats& stats) {
    return stats.malformed + stats.oversized + stats.replayed + stats.far_future + stats.foreign_input;
}

/// Always 0 under a sanitizer, and without glibc.
std::int64_t heap_in_use() {
#if defined(__GLIBC__)
    const auto info = mallinfo2();
    return static_cast<std::int64_t>(info.uordblks + info.hblkhd);
#else
    return 0;
#endif
}

net::Bundle bundle_of(int inputs, std::size_t size = 2) {
    net::Bundle bundle;
    for (int i = 0; i < inputs; ++i) net::append_input(bundle, Bytes(size, std::byte{0x66}));
    return bundle;
}

Bytes as_part(const net::Message& message) {
    std::size_t offset = 0;
    return net::next_part(net::write_message(message), net::Lane::control, offset);
}

/// Three peers, of which B also sends A what a test tells it to.
class BadMember : public testing::Test {
protected:
    BadMember() {
        arena.options.mesh.max_transfer_bytes = 1 << 20;
        arena.options.mesh.start_peers = 3;
        arena.add().mesh->host();
        for (std::size_t i = 1; i < 3; ++i) {
            arena.join().tap->passes = [this, i](LinkId on, ByteView message, Delivery delivery) {
                if (arena[i].tap->address_of(on) == "p0") overhear(i, on, message, delivery);
                return true;
            };
            arena.run(60);
        }
        arena.run(700);
    }

    void TearDown() override { EXPECT_EQ(arena.trouble(), ""); }

    void send(ByteView message) { arena[1].tap->inner->send(link, message, Delivery::reliable); }

    /// B's next packet, with a wrong input for a frame that A has none for, changed further by `change`.
    Bytes forge(const std::function<void(net::Packet&)>& change) {
        net::Packet packet;
        EXPECT_TRUE(net::read_packet(last_packet, packet));
        ++packet.sequence;
        packet.runs.push_back({3, wrong_input});
        change(packet);
        Bytes bytes;
        net::write_packet(packet, bytes);
        return bytes;
    }

    void expect_dropped(ByteView message, Counter counter) {
        const MeshStats before = arena[0].mesh->stats();
        send(message);
        arena.run(5);
        EXPECT_EQ(arena[0].mesh->stats().*counter, before.*counter + 1);
        EXPECT_EQ(all_dropped(arena[0].mesh->stats()), all_dropped(before) + 1);
    }

    Arena arena;
    LinkId link = 0;
    Bytes first_packet;
    Bytes last_packet;
    std::vector<Bytes> reliable;
    std::array<net::Token, 3> tokens{};
    const net::Bundle wrong_input = bundle_of(1);

private:
    void overhear(std::size_t peer, LinkId on, ByteView message, Delivery delivery) {
        if (tokens[peer] == 0) tokens[peer] = std::get<net::Hello>(*net::read_message(message.subspan(1))).token;
        if (peer != 1) return;
        link = on;
        (delivery == Delivery::reliable ? reliable.emplace_back() : last_packet).assign(message.begin(), message.end());
        if (first_packet.empty()) first_packet = last_packet;
    }
};

TEST_F(BadMember, MalformedMessagesAreDroppedAndCounted) {
    expect_dropped({}, &MeshStats::malformed);
    expect_dropped(Bytes(30, std::byte{0x77}), &MeshStats::malformed);
    Bytes cut = forge([](net::Packet&) {});
    cut.pop_back();
    expect_dropped(cut, &MeshStats::malformed);
    for (const net::Bundle& bundle : {bundle_of(0), bundle_of(1, 1), bundle_of(1, 3)}) {
        expect_dropped(forge([&](net::Packet& p) { p.runs.back().bundle = bundle; }), &MeshStats::malformed);
    }
    expect_dropped(ByteView(as_part(net::Hashes{1, {2, 3}})).first(20), &MeshStats::malformed);
    expect_dropped(as_part(net::Hashes{-5, {2}}), &MeshStats::malformed);
    expect_dropped(as_part(net::Evidence{.frame = 9, .from = 9, .frames = {{.state = Bytes(3)}}}),
                   &MeshStats::malformed);
}

TEST_F(BadMember, OversizedMessagesAreDroppedAndCounted) {
    Bytes long_packet = forge([](net::Packet&) {});
    long_packet.resize(Transport::max_message_bytes + 1);
    expect_dropped(long_packet, &MeshStats::oversized);

    const Bytes huge = net::write_message(net::Remedy{1, Bytes(2 << 20)});
    for (const net::Lane lane : {net::Lane::control, net::Lane::bulk}) {
        for (std::size_t offset = 0; offset < huge.size();) send(net::next_part(huge, lane, offset));
    }
    arena.run(5);
    EXPECT_EQ(arena[0].mesh->stats().oversized, 3U);
    EXPECT_EQ(all_dropped(arena[0].mesh->stats()), 3U);
}

TEST_F(BadMember, ReplayedMessagesAreDroppedAndCounted) {
    expect_dropped(first_packet, &MeshStats::replayed);
    arena.run(1);
    expect_dropped(Bytes(last_packet), &MeshStats::replayed);
    expect_dropped(as_part(net::Remedy{900, Bytes(4)}), &MeshStats::replayed);
    // The whole handshake and every change again. Copies of old decisions are normal, and so are not counted.
    for (const Bytes& message : std::vector(reliable)) send(message);
    arena.run(5);
    EXPECT_GE(arena[0].mesh->stats().replayed, 3U + 3U);
    EXPECT_THAT(arena[0].events, testing::IsEmpty());
}

TEST_F(BadMember, FarFutureMessagesAreDroppedAndCounted) {
    constexpr Frame far = 1'000'000;
    expect_dropped(forge([](net::Packet& p) { p.runs.back().frames = far; }), &MeshStats::far_future);
    expect_dropped(forge([](net::Packet& p) { p.first += 100; }), &MeshStats::far_future);
    expect_dropped(forge([](net::Packet& p) { p.acknowledged += 100; }), &MeshStats::far_future);
    expect_dropped(forge([](net::Packet& p) { p.sequence += 100 * far; }), &MeshStats::far_future);
    expect_dropped(forge([](net::Packet& p) { p.vitals = net::Vitals{.final = far}; }), &MeshStats::far_future);
    expect_dropped(as_part(net::Hashes{far, {1}}), &MeshStats::far_future);
    expect_dropped(as_part(net::Evidence{.frame = far}), &MeshStats::far_future);
    expect_dropped(as_part(net::Report{.epoch = 99}), &MeshStats::far_future);
    expect_dropped(as_part(net::Decision{.id = 1, .epoch = 99}), &MeshStats::far_future);
}

TEST_F(BadMember, InputsForSomeoneElsesPlayerAreDroppedAndCounted) {
    for (const Player player : {0, 2, 77}) {
        expect_dropped(forge([&](net::Packet& p) { p.owner = player; }), &MeshStats::foreign_input);
    }
    const net::Bundle two_players = bundle_of(2);
    expect_dropped(forge([&](net::Packet& p) { p.runs.back().bundle = two_players; }), &MeshStats::foreign_input);

    // Nor can they come as the last inputs of a peer that has not left. Two joins and the start make three epochs.
    const net::Stretch inputs{arena[0].session().final_frame(), std::vector(30, wrong_input)};
    const net::Decision decision{.id = 1, .epoch = 3, .departures = {{tokens[2], net::Farewell::left, inputs}}};
    expect_dropped(as_part(decision), &MeshStats::foreign_input);
}

TEST_F(BadMember, AFloodOfAnyOfThemTakesNoLastingMemory) {
    const Bytes endless = [] {
        std::size_t offset = 0;
        return net::next_part(Bytes(100'000), net::Lane::bulk, offset);
    }();
    const std::int64_t before = heap_in_use();
    std::int64_t most = before;
    // 20 MB in all, and inputs for millions of frames.
    for (int step = 0; step < 300; ++step) {
        for (int i = 0; i < 4; ++i) send(endless);
        for (int i = 0; i < 10; ++i) {
            send(forge([&](net::Packet& p) { p.runs.back().frames = 5000 + step * i; }));
            send(as_part(net::Evidence{.frame = arena[0].session().frame() + 2000 + i}));
            send(first_packet);
        }
        arena.run(1);
        most = std::max(most, heap_in_use());
    }
    EXPECT_LT(most - before, 4 << 20);
    EXPECT_GT(all_dropped(arena[0].mesh->stats()), 8000U);
}

TEST(Strangers, GetNoMemoryAndNoSeatAndAreSoonCutOff) {
    Arena arena;
    arena.options.mesh.room_key = "secret";
    arena.start(2);
    arena.run(700);
    const std::unique_ptr<Transport> stranger = arena.network.add("stranger");
    std::vector<LinkId> links(200);
    for (LinkId& link : links) link = *stranger->connect("p0");

    std::size_t offset = 0;
    const Bytes endless = net::next_part(Bytes(100'000), net::Lane::bulk, offset);
    const std::int64_t before = heap_in_use();
    int closed = 0;
    for (int step = 0; step < 6 * 60; ++step) {
        while (const auto event = stranger->receive()) closed += event->kind == TransportEvent::Kind::closed ? 1 : 0;
        for (std::size_t i = 0; i < links.size() && step % 30 == 10; ++i) {
            stranger->send(links[i], endless, Delivery::reliable);
            stranger->send(links[i], as_part(net::Goodbye{}), Delivery::reliable);
        }
        arena.run(1);
        if (step % 30 == 29) {
            ASSERT_LT(heap_in_use() - before, 1 << 20);
        }
    }
    EXPECT_EQ(closed, 200);
    const MeshStats& stats = arena[0].mesh->stats();
    EXPECT_EQ(stats.refused, 200U - 32U);
    EXPECT_EQ(stats.oversized, 32U);
    EXPECT_GT(stats.malformed, 32U);
    EXPECT_EQ(arena.trouble(), "");
}

// A damaged message can be a valid lie, so the match may end. It must end with a reason, and in no crash.
TEST(DamagedMessages, NeverBreakAPeerAtAnyStageOfAMatch) {
    const char* wider = std::getenv("FORKPOINT_SWEEP_SEEDS");
    std::uint64_t dropped = 0;
    for (std::uint64_t seed = 0; seed < (wider ? std::stoull(wider) : 100); ++seed) {
        std::mt19937_64 random(seed);
        Arena arena({.latency = 20ms}, seed);
        arena.options.mesh = {.resync = true, .timeout = 500ms, .stall_timeout = 1s};
        for (std::size_t i = 0; i < 4; ++i) {
            arena.options.game.stray_draw = i == 1 ? 100 : -1;
            Node& node = arena.add();
            i == 0 ? node.mesh->host() : node.mesh->join("p0");
            node.tap->passes = [&random, &node](LinkId link, ByteView message, Delivery delivery) {
                if (random() % (delivery == Delivery::reliable ? 30 : 2000) != 0) return true;
                Bytes damaged(message.begin(), message.end());
                damaged[random() % damaged.size()] ^= static_cast<std::byte>(1 << random() % 8);
                node.tap->inner->send(link, damaged, delivery);
                return random() % 2 == 0;
            };
            arena.run(70);
        }
        arena[seed % 4].mesh->leave();
        arena.run(70);
        for (Node& node : arena.nodes) {
            EXPECT_THAT(node.faults, testing::IsEmpty()) << "seed " << seed;
            EXPECT_EQ(node.mesh->state() == MeshState::disconnected, !node.mesh->status().message().empty());
            dropped += all_dropped(node.mesh->stats());
            node.kill();
        }
    }
    EXPECT_GT(dropped, 100U);
}

TEST(Wire, ThisVersionIsPinned) {
    const auto hex = [](ByteView bytes) {
        std::string text;
        for (const std::byte byte : bytes) {
            for (const int shift : {4, 0}) text += "0123456789abcdef"[std::to_integer<int>(byte) >> shift & 15];
        }
        return text;
    };
    const net::Bundle bundle = bundle_of(1);
    Bytes packet;
    net::write_packet({300, 1, 40, 38, net::Vitals{36, 0x01020304, 42, -3, 5, 6}, {{2, bundle}}}, packet);
    EXPECT_EQ(hex(packet), "11ac020128030704030201040505060203026666");
    EXPECT_EQ(hex(as_part(net::Refusal{net::Refusal::Reason::version, "no"})), "210100000000020000006e6f");
    EXPECT_THAT(hex(as_part(net::Hello{})), testing::StartsWith("210000000003000000"));
}

}  // namespace
}  // namespace forkpoint::rig
