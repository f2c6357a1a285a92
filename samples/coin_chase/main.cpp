#include <fmt/format.h>

#include <forkpoint/replay.hpp>

#include "samples/coin_chase/matches.hpp"
#include "samples/common/command_line.hpp"

namespace coin_chase {
namespace {

void print(std::string_view peer, const Outcome& outcome) {
    fmt::print("Peer {}\n  frame  scores  coin  checksum\n", peer);
    for (const auto& [frame, world] : outcome.milestones) {
        fmt::print("  {:>5}  {:<6}  {}, {}  {:016x}\n", frame, fmt::format("{}, {}", world.scores[0], world.scores[1]),
                   world.coin.x.to_int(), world.coin.y.to_int(), checksum(world));
    }
    fmt::print("  {} rollbacks{}", outcome.rollbacks.size(), outcome.rollbacks.empty() ? "" : " (frame:depth):");
    for (const auto& [frame, depth] : outcome.rollbacks) fmt::print(" {}:{}", frame, depth);
    fmt::print("\n");
}

void replay_match(forkpoint::Replay& replay) {
    Peer peer(Rules::from(replay.setup()), samples::duel_seat(replay.local_players()));
    replay.run(peer.session);
}

int run(int argc, char** argv) {
    if (replay_by_hand(argc, argv)) return 0;
    if (const auto code = forkpoint::replay_main(argc, argv, replay_match)) return *code;

    std::string mode = "peers";
    forkpoint::Frame frames = 132;
    std::uint64_t link_seed = samples::duel_link().seed;
    Rules rules;
    samples::Output output;
    samples::CommandLine app(
        "coin-chase", "Two scripted players chase a coin, with rollback.",
        "Example:\n  coin-chase --stray-draw 40 --out match\n  forkpoint diff match/A.fprec match/B.fprec");
    app.text("--mode", mode, "No latency, a rollback loop without a session, or two sessions over a bad link")
        .one_of({"straight", "by-hand", "peers"})
        .show_default();
    app.number("--frames", frames, "Steps to run").show_default();
    app.number("--seed", rules.seed, "The world's seed, decimal or hex").show_default("0x5EED");
    app.number("--link-seed", link_seed, "The link's seed, decimal or hex").show_default();
    app.number("--stray-draw", rules.stray_draw, "Plant a desync: B takes an extra random draw in this tick")
        .type_name("TICK");
    app.output(output);
    if (const auto code = app.parse(argc, argv)) return *code;

    const auto link = mode == "peers" ? samples::duel_link(link_seed) : forkpoint::LinkOptions{};
    const std::array<Outcome, 2> outcomes =
        mode == "by-hand" ? play_by_hand(rules, frames, output) : play_peers(rules, frames, link, output);
    print("A", outcomes[0]);
    print("B", outcomes[1]);
    if (!output.folder.empty()) fmt::print("Recorded A.fprec and B.fprec in {}\n", output.folder.string());
    return 0;
}

}  // namespace
}  // namespace coin_chase

int main(int argc, char** argv) {
    return samples::run_program("coin-chase", [&] { return coin_chase::run(argc, argv); });
}
