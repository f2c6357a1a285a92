#include "tests/core/net/rig/node.hpp"

#include <forkpoint/detail/engine.hpp>

namespace forkpoint::rig {

Node::Node(std::unique_ptr<Transport> transport, const NodeOptions& options)
    : game(Game::make(options.game)),
      tap(std::make_unique<Tap>(std::move(transport))),
      mesh(std::make_unique<Mesh>(session(), *tap, options.mesh)) {
    detail::engine_of(session()).attach(*this);
    session().on_final([this](Frame frame, std::uint64_t hash) {
        if (!finals.empty() && frame != finals.rbegin()->first + 1) {
            faults.push_back("frame " + std::to_string(frame) + " became final out of turn");
        }
        finals.emplace(frame, hash);
    });
    mesh->on_peer([this](const PeerEvent& event) { events.push_back(event); });
    mesh->on_desync([this](const Desync& desync) { desyncs.push_back(desync); });
}

Node::~Node() {
    // The mesh is about to say goodbye, and what the test's filter refers to may be gone.
    if (tap) tap->passes = {};
}

void Node::step() {
    if (!mesh) return;
    const auto note = [this](const Status& status) {
        if (!status && status.code() != Code::stalled) faults.push_back(status.message());
        return status.ok();
    };
    mesh->poll();
    if (!ticking && playing()) note(session().settle());
    for (int ticks = ticking ? mesh->ticks_due() : 0; ticks > 0; --ticks) {
        for (const Player player : mesh->local_players()) note(game->queue_input(player));
        if (!note(session().advance())) break;
    }
}

void Node::kill() {
    if (!mesh) return;
    tap->passes = [](LinkId, ByteView, Delivery) { return false; };
    tap->mute = true;
    mesh.reset();
    tap.reset();
}

std::string disagreement(const Node& a, const Node& b, Frame first, Frame last) {
    for (auto own = a.finals.lower_bound(first); own != a.finals.end() && own->first <= last; ++own) {
        const auto other = b.finals.find(own->first);
        if (other != b.finals.end() && other->second != own->second) {
            return "final state " + std::to_string(own->first) + " differs";
        }
    }
    return {};
}

}  // namespace forkpoint::rig
