#pragma once

#include <forkpoint/detail/observer.hpp>
#include <forkpoint/mesh.hpp>

#include "tests/core/net/rig/game.hpp"

namespace forkpoint::rig {

struct NodeOptions {
    GameOptions game;
    MeshOptions mesh;
};

/// One peer, run as a game would run it, with a log of all that it was told.
struct Node final : detail::Observer {
    Node(std::unique_ptr<Transport> transport, const NodeOptions& options);
    ~Node() override;

    /// One step of the game's clock.
    void step();
    SessionBase& session() const { return game->session(); }
    bool playing() const { return mesh && mesh->state() == MeshState::playing; }
    /// Ends the peer with no word to the others.
    void kill();
    void on_note(const detail::Note& note) override { notes.push_back(note); }

    /// While false, the mesh is polled but no tick runs.
    bool ticking = true;
    /// Steps of this peer's clock in one of the test's. 0 is a process that is suspended.
    double speed = 1;
    double steps_owed = 0;

    /// The hash of each final state.
    std::map<Frame, std::uint64_t> finals;
    std::vector<PeerEvent> events;
    std::vector<Desync> desyncs;
    std::vector<detail::Note> notes;
    /// What the session refused or took back, which it never should.
    std::vector<std::string> faults;

    class Tap;
    std::unique_ptr<Game> game;
    std::unique_ptr<Tap> tap;
    std::unique_ptr<Mesh> mesh;
};

/// Sits between a mesh and its transport.
class Node::Tap final : public Transport {
public:
    explicit Tap(std::unique_ptr<Transport> transport) : inner(std::move(transport)) {}

    Result<LinkId> connect(const std::string& address) override { return inner->connect(address); }
    void send(LinkId link, ByteView message, Delivery delivery) override {
        if (!passes || passes(link, message, delivery)) inner->send(link, message, delivery);
    }
    void close(LinkId link) override {
        if (!mute) inner->close(link);
    }
    std::optional<TransportEvent> receive() override { return inner->receive(); }
    void flush() override { inner->flush(); }
    std::string address_of(LinkId link) const override { return inner->address_of(link); }
    std::size_t backlog(LinkId link) const override { return inner->backlog(link); }
    std::chrono::microseconds longest_connect() const override { return inner->longest_connect(); }
    std::chrono::microseconds now() const override { return inner->now(); }

    std::unique_ptr<Transport> inner;
    /// Sees each message that is sent, and says whether it goes out.
    std::function<bool(LinkId, ByteView, Delivery)> passes;
    bool mute = false;
};

/// Empty if the two have the same hash for each frame in the range that both have made final.
std::string disagreement(const Node& a, const Node& b, Frame first = 0, Frame last = Frame{1} << 60);

}  // namespace forkpoint::rig
