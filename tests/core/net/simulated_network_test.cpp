#include <gmock/gmock.h>

#include <cstring>
#include <forkpoint/simulated_network.hpp>
#include <numeric>
#include <set>

namespace forkpoint {
namespace {

using namespace std::chrono_literals;

/// One link, on which a number goes out every millisecond.
struct NumberLine {
    NumberLine(const NetworkConditions& conditions, std::uint64_t seed = 1) : network(seed, conditions) {
        link = *from->connect("to");
        while (!from->receive()) wait(1);
    }

    void send(int count, Delivery delivery) {
        for (; count > 0; --count) {
            const int number = static_cast<int>(sent_at.size());
            sent_at.push_back(network.now());
            from->send(link, std::as_bytes(std::span(&number, 1)), delivery);
            wait(1);
        }
    }

    void wait(int count) {
        for (; count > 0; --count) {
            network.advance(1ms);
            while (const std::optional<TransportEvent> event = to->receive()) {
                if (event->kind != TransportEvent::Kind::message) continue;
                std::memcpy(&arrived.emplace_back(), event->data.data(), sizeof(int));
                delays.insert(network.now() - sent_at.at(arrived.back()));
            }
        }
    }

    SimulatedNetwork network;
    std::unique_ptr<Transport> from = network.add("from");
    std::unique_ptr<Transport> to = network.add("to");
    LinkId link = 0;
    std::vector<std::chrono::microseconds> sent_at;
    std::vector<int> arrived;
    std::set<std::chrono::microseconds> delays;
};

std::vector<int> arrivals(const NetworkConditions& conditions, Delivery delivery, std::uint64_t seed = 1) {
    NumberLine line(conditions, seed);
    line.send(2000, delivery);
    line.wait(2000);
    return line.arrived;
}

const NetworkConditions stormy{.latency = 20ms, .jitter = 10ms, .loss = 0.3, .duplication = 0.2, .reordering = 0.2};

TEST(SimulatedNetwork, DelaysByTheLatencyAndUpToTheJitter) {
    NumberLine line({.latency = 30ms, .jitter = 10ms});
    line.send(500, Delivery::unreliable);
    line.wait(40);
    EXPECT_EQ(line.arrived.size(), 500U);
    EXPECT_TRUE(std::is_sorted(line.arrived.begin(), line.arrived.end()));
    EXPECT_GE(*line.delays.begin(), 30ms);
    EXPECT_LT(*line.delays.begin(), 36ms);
    EXPECT_EQ(*line.delays.rbegin(), 40ms);
}

TEST(SimulatedNetwork, LosesDoublesAndReordersUnreliableMessages) {
    EXPECT_NEAR(static_cast<double>(arrivals({.loss = 0.25}, Delivery::unreliable).size()), 1500, 80);
    EXPECT_NEAR(static_cast<double>(arrivals({.duplication = 0.25}, Delivery::unreliable).size()), 2500, 80);
    const std::vector<int> reordered = arrivals({.reordering = 0.25}, Delivery::unreliable);
    EXPECT_EQ(reordered.size(), 2000U);
    EXPECT_FALSE(std::is_sorted(reordered.begin(), reordered.end()));
}

TEST(SimulatedNetwork, ReliableMessagesArriveOnceAndInOrder) {
    std::vector<int> all(2000);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(arrivals(stormy, Delivery::reliable), all);
}

TEST(SimulatedNetwork, TheSeedDecidesTheRun) {
    EXPECT_EQ(arrivals(stormy, Delivery::unreliable, 5), arrivals(stormy, Delivery::unreliable, 5));
    EXPECT_NE(arrivals(stormy, Delivery::unreliable, 5), arrivals(stormy, Delivery::unreliable, 6));
}

TEST(SimulatedNetwork, APartitionDropsUnreliableMessagesAndHoldsReliableOnes) {
    NumberLine line({.latency = 5ms});
    line.network.partition({"to"});
    line.send(2, Delivery::unreliable);
    line.send(2, Delivery::reliable);
    line.wait(100);
    EXPECT_THAT(line.arrived, testing::IsEmpty());
    EXPECT_EQ(line.from->backlog(line.link), 2 * sizeof(int));
    line.network.heal();
    line.wait(1);
    EXPECT_THAT(line.arrived, testing::ElementsAre(2, 3));
    EXPECT_EQ(line.from->backlog(line.link), 0U);
}

}  // namespace
}  // namespace forkpoint
