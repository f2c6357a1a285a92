#include <fmt/format.h>

#include <forkpoint/replay.hpp>

#include "samples/common/command_line.hpp"
#include "samples/common/duel.hpp"
#include "tests/box2d/game/game.hpp"

namespace crates {
namespace {

constexpr std::uint32_t most_stacks = 40;

struct Peer {
    Peer(std::uint32_t stacks, forkpoint::Player seat)
        : world(make_world(stacks)),
          session(world, tick,
                  samples::duel_options({.game = "crates", .options = {{"stacks", std::to_string(stacks)}}}, seat)) {}

    World world;
    forkpoint::Session<World, samples::Stick> session;
};

void replay_match(forkpoint::Replay& replay) {
    const std::uint64_t stacks = samples::number_option(replay.setup(), "stacks").value_or(0);
    if (stacks == 0 || stacks > most_stacks) return replay.refuse("the recording has no valid number of stacks");
    Peer peer(static_cast<std::uint32_t>(stacks), samples::duel_seat(replay.local_players()));
    replay.run(peer.session);
}

int run(int argc, char** argv) {
    if (const auto code = forkpoint::replay_main(argc, argv, replay_match)) return *code;

    forkpoint::Frame frames = 240;
    std::uint32_t stacks = 3;
    std::uint64_t link_seed = samples::duel_link().seed;
    bool no_latency = false;
    samples::Output output;
    samples::CommandLine app("crates", "Two scripted players push stacks of crates, on Box2D and with rollback.",
                             "Example:\n  crates --out match\n  forkpoint diff match/*.fprec --game crates");
    app.number("--frames", frames, "Steps to run").show_default();
    app.number("--stacks", stacks, "How many stacks there are").range(1, most_stacks).show_default();
    app.number("--link-seed", link_seed, "The link's seed").show_default();
    app.flag("--no-latency", no_latency, "Let every input arrive in time, so that nothing is rolled back");
    app.output(output);
    if (const auto code = app.parse(argc, argv)) return *code;

    Peer a(stacks, 0);
    Peer b(stacks, 1);
    samples::DuelRecording recording(a.session, b.session, output);
    samples::Duel duel(a.session, b.session, no_latency ? forkpoint::LinkOptions{} : samples::duel_link(link_seed));
    for (forkpoint::Frame frame = 0; frame < frames; ++frame) samples::require(duel.step());
    samples::require(duel.finish());
    recording.close();
    fmt::print("{} frames, {} and {} rollbacks\n", frames, a.session.stats().rollbacks, b.session.stats().rollbacks);
    return 0;
}

}  // namespace
}  // namespace crates

int main(int argc, char** argv) {
    return samples::run_program("crates", [&] { return crates::run(argc, argv); });
}
