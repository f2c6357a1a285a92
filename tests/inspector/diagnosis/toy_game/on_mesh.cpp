#include <deque>
#include <forkpoint/mesh.hpp>
#include <forkpoint/simulated_network.hpp>

#include "tests/inspector/diagnosis/toy_game/rules.hpp"

namespace toy {
namespace {

constexpr int step_of_late_join = 45;
constexpr int mesh_steps = 260;

forkpoint::SessionOptions unseated_options(forkpoint::Player seat, const Words& words) {
    forkpoint::SessionOptions options = options_for(seat, words);
    options.players.clear();
    options.local_players.clear();
    return options;
}

struct MeshPeer {
    MeshPeer(forkpoint::SimulatedNetwork& network, forkpoint::Player seat, const samples::Output& output,
             const Words& words)
        : name(1, static_cast<char>('A' + seat)),
          session(world, Rules{options_for(seat, words), words}, unseated_options(seat, words)),
          recorder(session, output.file_of(name), output.offline()),
          transport(network.add(name)),
          mesh(session, *transport, {.resync = words.contains("resync")}) {
        seat == 0 ? mesh.host() : mesh.join("A");
    }

    void step() {
        mesh.poll();
        for (int ticks = mesh.ticks_due(); ticks > 0; --ticks) {
            for (const forkpoint::Player player : mesh.local_players()) {
                (void)session.queue_input(player, samples::scripted_stick(player, session.frame()));
            }
            if (!session.advance()) break;
        }
    }

    std::string name;
    World world;
    forkpoint::Session<World, Stick> session;
    forkpoint::Recorder recorder;
    std::unique_ptr<forkpoint::Transport> transport;
    forkpoint::Mesh mesh;
};

}  // namespace

void record_mesh(const samples::Output& output, const Words& words) {
    forkpoint::SimulatedNetwork network(5, {.latency = std::chrono::milliseconds(40)});
    std::deque<MeshPeer> peers;
    for (int step = 0; step < mesh_steps; ++step) {
        if (step < 2 || step == step_of_late_join) {
            peers.emplace_back(network, static_cast<forkpoint::Player>(peers.size()), output, words);
        }
        for (MeshPeer& peer : peers) peer.step();
        network.advance(std::chrono::microseconds(16'667));
    }
    for (MeshPeer& peer : peers) require(peer.recorder.close());
}

}  // namespace toy
