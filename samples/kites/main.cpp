#include <fmt/format.h>

#include <forkpoint/replay.hpp>

#include "samples/common/command_line.hpp"
#include "samples/common/duel.hpp"
#include "samples/kites/game.hpp"

namespace kites {
namespace {

Rules rules_in(const forkpoint::Setup& setup) {
    const std::string& name = setup.options.at("rule");
    return {name == "wind" || name == "all", name == "drag" || name == "all", name == "bonus" || name == "all",
            name == "streak"};
}

template <class World>
struct Peer {
    Peer(const forkpoint::Setup& setup, forkpoint::Player seat)
        : session(
              world,
              [this, rules = rules_in(setup)](World& now, forkpoint::Tick<samples::Stick>& tick) {
                  for (const forkpoint::Player player : {0, 1})
                      fly(now.kites[player], rules, tick.input(player), tick.frame());
                  if (rules.streak) now.kites[0].score = ++ticks_flown;
              },
              samples::duel_options(setup, seat)) {}

    World world;
    std::int32_t ticks_flown = 0;
    forkpoint::Session<World, samples::Stick> session;
};

template <class World>
void replay_in(forkpoint::Replay& replay) {
    Peer<World> peer({.game = "kites", .options = replay.setup().options}, samples::duel_seat(replay.local_players()));
    replay.run(peer.session);
}

void replay_match(forkpoint::Replay& replay) {
    replay.setup().options.at("numbers") == "fixed" ? replay_in<FixedWorld>(replay) : replay_in<FloatWorld>(replay);
}

/// The players follow a script, so each platform can play the match alone and record its own peer.
template <class World>
void play(const forkpoint::Setup& setup, const std::string& peer, forkpoint::Frame frames,
          const samples::Output& output) {
    std::array<Peer<World>, 2> peers{Peer<World>(setup, 0), Peer<World>(setup, 1)};
    // Made here, since the build's fingerprint is that of the file that makes the options.
    const forkpoint::RecorderOptions options{.mode = output.offline().mode, .offline = true, .overwrite = output.force};
    forkpoint::Recorder recorder(peers[peer == "A" ? 0 : 1].session, output.file_of(peer), options);
    samples::require(recorder.status());
    samples::Duel duel(peers[0].session, peers[1].session, samples::duel_link());
    for (forkpoint::Frame frame = 0; frame < frames; ++frame) samples::require(duel.step());
    samples::require(duel.finish());
    samples::require(recorder.close());
    fmt::print("Recorded {}\n", recorder.path().string());
}

int run(int argc, char** argv) {
    if (const auto code = forkpoint::replay_main(argc, argv, replay_match)) return *code;

    std::string peer = "A";
    std::string rule = "all";
    bool fixed = false;
    forkpoint::Frame frames = 1200;
    samples::Output output{.folder = "."};
    samples::CommandLine app("kites", "One peer of a match that desyncs between platforms.",
                             "Example:\n  kites --peer A --rule wind\n  wine kites.exe --peer B --rule wind\n"
                             "  forkpoint diff A.fprec B.fprec --game A=./kites --game \"B=wine kites.exe\"");
    app.text("--peer", peer, "The peer to record").one_of({"A", "B"}).show_default();
    app.text("--rule", rule,
             "Wind calls sin, drag multiplies and adds, the bonus outgrows an int, and no load restores a streak")
        .one_of({"wind", "drag", "bonus", "all", "streak"})
        .show_default();
    app.flag("--fixed", fixed, "Compute in fixed point, which mends all three");
    app.number("--frames", frames, "Steps to run").show_default();
    app.output(output).description("Record into DIR/PEER.fprec");
    if (const auto code = app.parse(argc, argv)) return *code;

    const forkpoint::Setup setup{.game = "kites", .options = {{"rule", rule}, {"numbers", fixed ? "fixed" : "floats"}}};
    fixed ? play<FixedWorld>(setup, peer, frames, output) : play<FloatWorld>(setup, peer, frames, output);
    return 0;
}

}  // namespace
}  // namespace kites

int main(int argc, char** argv) {
    return samples::run_program("kites", [&] { return kites::run(argc, argv); });
}
