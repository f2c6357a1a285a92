#pragma once

#include <deque>
#include <forkpoint/simulated_network.hpp>

#include "tests/core/net/rig/node.hpp"

namespace forkpoint::rig {

using namespace std::chrono_literals;

/// Peers on a simulated network, stepped at 60 Hz. Peer N has the address "pN".
class Arena {
public:
    explicit Arena(const NetworkConditions& conditions = {.latency = 40ms}, std::uint64_t seed = 1)
        : network(seed, conditions) {}

    static std::string address(std::size_t index) { return "p" + std::to_string(index); }
    Node& operator[](std::size_t index) { return nodes[index]; }

    /// A peer with the current options, which has yet to host or join.
    Node& add();
    Node& join(std::size_t member = 0);
    /// Lets peers in one by one, so that peer 0 is "A", until a match of that many plays. `prepare` may change the
    /// options before each is made.
    void start(std::uint32_t peers, const std::function<void(std::size_t)>& prepare = {});

    bool all_playing() const;

    void run(int steps);
    /// False if the condition does not come true in that many steps.
    bool run_until(const std::function<bool()>& done, int most_steps = 3600);

    /// Empty if these peers play on in one match, agree on all final frames, and have raised no alarm,
    /// from frame `since` on.
    std::string trouble(const std::vector<std::size_t>& peers, Frame since = 0);
    /// The same for all peers.
    std::string trouble(Frame since = 0);

    SimulatedNetwork network;
    NodeOptions options;
    std::deque<Node> nodes;
};

}  // namespace forkpoint::rig
