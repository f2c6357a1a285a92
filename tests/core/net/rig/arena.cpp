#include "tests/core/net/rig/arena.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace forkpoint::rig {

Node& Arena::add() {
    return nodes.emplace_back(network.add(address(nodes.size())), options);
}

Node& Arena::join(std::size_t member) {
    Node& node = add();
    node.mesh->join(address(member));
    return node;
}

void Arena::start(std::uint32_t peers, const std::function<void(std::size_t)>& prepare) {
    options.mesh.start_peers = peers;
    for (std::size_t i = 0; i < peers; ++i) {
        if (prepare) prepare(i);
        if (i == 0) {
            add().mesh->host();
        } else {
            join();
        }
        run_until([&] { return nodes.back().mesh->state() != MeshState::joining; });
    }
    if (!run_until([&] { return all_playing(); })) {
        throw std::runtime_error("the match did not start: " + trouble());
    }
}

bool Arena::all_playing() const {
    return std::all_of(nodes.begin(), nodes.end(), std::mem_fn(&Node::playing));
}

void Arena::run(int steps) {
    for (; steps > 0; --steps) {
        network.advance(16667us);
        for (Node& node : nodes) {
            for (node.steps_owed += node.speed; node.steps_owed >= 1; --node.steps_owed) node.step();
        }
    }
}

bool Arena::run_until(const std::function<bool()>& done, int most_steps) {
    for (; most_steps > 0 && !done(); --most_steps) run(1);
    return done();
}

std::string Arena::trouble(const std::vector<std::size_t>& peers, Frame since) {
    std::vector<Frame> before;
    before.reserve(peers.size());
    for (const std::size_t i : peers) before.push_back(nodes[i].session().final_frame());
    // Whatever is final now must come to be verified, and play must go on.
    const Frame goal = *std::max_element(before.begin(), before.end()) + 10;
    const auto reached = [&](std::size_t i) {
        const Node& node = nodes[i];
        return node.playing() &&
               (peers.size() == 1 ? node.session().final_frame() : node.mesh->verified_frame()) > goal;
    };
    run_until([&] { return std::all_of(peers.begin(), peers.end(), reached); }, 600);

    for (const std::size_t i : peers) {
        const Node& node = nodes[i];
        const std::string who = address(i) + ": ";
        if (!node.playing()) return who + "does not play; " + (node.mesh ? node.mesh->status().message() : "killed");
        if (!node.faults.empty()) return who + node.faults.front();
        if (!node.desyncs.empty() && node.desyncs.back().frame >= since) return who + node.desyncs.back().message;
        if (node.mesh->peers().size() + 1 != peers.size()) {
            return who + "has " + std::to_string(node.mesh->peers().size()) + " other peers";
        }
        for (const std::size_t other : peers) {
            if (const std::string why = disagreement(node, nodes[other], since); !why.empty()) return who + why;
        }
        if (!reached(i)) return who + "is stuck at frame " + std::to_string(node.session().final_frame());
    }
    return {};
}

std::string Arena::trouble(Frame since) {
    std::vector<std::size_t> all(nodes.size());
    std::iota(all.begin(), all.end(), 0);
    return trouble(all, since);
}

}  // namespace forkpoint::rig
