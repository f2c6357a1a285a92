#include <fmt/format.h>

#include <forkpoint/replay.hpp>

#include "samples/common/command_line.hpp"
#include "samples/swarm/game.hpp"

namespace swarm {
namespace {

void replay_match(forkpoint::Replay& replay) {
    Peer peer(Rules::from(replay.setup()), samples::duel_seat(replay.local_players()));
    replay.run(peer.session);
}

void print(std::string_view name, const Peer& peer) {
    fmt::print("Peer {}: frame {}, digest {:016x}, {} rollbacks\n", name, peer.session.frame(), digest(peer.world),
               peer.session.stats().rollbacks);
}

int run(int argc, char** argv) {
    if (const auto code = forkpoint::replay_main(argc, argv, replay_match)) return *code;

    forkpoint::Frame frames = 3600;
    Rules rules;
    samples::Output output;
    samples::CommandLine app(
        "swarm", "Two peers simulate a large swarm of units, with rollback.",
        "Example:\n  swarm --frames 3600 --stray-draw 3000 --out match\n  forkpoint diff match/A.fprec match/B.fprec");
    app.number("--units", rules.units, "Units, of 32 bytes each").show_default();
    app.number("--frames", frames, "Frames to run").show_default();
    app.number("--stray-draw", rules.stray_draw, "Plant a desync: B takes an extra random draw in this tick")
        .type_name("TICK");
    app.output(output);
    if (const auto code = app.parse(argc, argv)) return *code;

    Peer a(rules, 0);
    Peer b(rules, 1);
    samples::DuelRecording recording(a.session, b.session, output);
    samples::Duel duel(a.session, b.session, samples::duel_link());
    for (forkpoint::Frame frame = 0; frame < frames; ++frame) samples::require(duel.step());
    samples::require(duel.finish());
    print("A", a);
    print("B", b);
    recording.close();
    if (!output.folder.empty()) fmt::print("Recorded A.fprec and B.fprec in {}\n", output.folder.string());
    return 0;
}

}  // namespace
}  // namespace swarm

int main(int argc, char** argv) {
    return samples::run_program("swarm", [&] { return swarm::run(argc, argv); });
}
