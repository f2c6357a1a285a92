#include <fmt/format.h>

#include <cstdio>
#include <forkpoint/replay.hpp>

#include "samples/common/command_line.hpp"
#include "samples/faults/furnace.hpp"
#include "samples/faults/game.hpp"
#include "samples/faults/match.hpp"
#include "samples/faults/other_build.hpp"

namespace faults {
namespace {

constexpr forkpoint::Frame frames_after_fault = 240;
constexpr forkpoint::Frame least_frames_after_fault = 16;
/// As test harnesses read it.
constexpr int exit_skipped = 77;

const char* program_name(bool fused) {
    return fused ? "fault-gallery-fma" : "fault-gallery";
}

void replay_match(forkpoint::Replay& replay, bool is_mended) {
    Settings settings = Settings::from(replay.setup());
    if (is_mended) settings.fault = Fault::none;
    Game game(settings, {}, {.local_players = replay.local_players()});
    replay.run(game.session());
}

std::string help_footer() {
    std::string text = "Faults:\n";
    for (const Exhibit& exhibit : exhibits) text += fmt::format("  {:<17}{}\n", exhibit.name, exhibit.story);
    return text +
           "\nExample:\n  fault-gallery --fault unsaved-flag --tick 40 --out match\n"
           "  forkpoint diff match/A.fprec match/B.fprec --game fault-gallery\n"
           "  forkpoint verify match --game \"fault-gallery --mended\"    # replays without the fault";
}

/// Has the build that lies beside this one play a peer, with the same arguments.
int play_in_other_build(std::span<char*> arguments, forkpoint::Player peer) {
    std::vector<std::string> command(arguments.begin(), arguments.end());
    command.front() = std::filesystem::path(command.front()).replace_filename(program_name(!fused_build)).string();
    command.insert(command.begin() + 1, {"--only", std::to_string(peer)});
    std::fflush(stdout);
    return run_and_wait(std::move(command));
}

int play_match(const Match& match, std::span<char*> arguments) {
    const Settings& settings = match.settings;
    // Refuse before anything is written.
    for (forkpoint::Player peer = 0; peer < settings.players; ++peer) match.output.file_of(peer_name(peer));
    for (forkpoint::Player peer = 0; peer < settings.players; ++peer) {
        if (settings.fault != Fault::fused_multiply || fused_build == (peer == peer_b)) {
            play_peer(match, peer);
        } else if (const int code = play_in_other_build(arguments, peer)) {
            return code;
        }
    }
    return 0;
}

int skip() {
    fmt::print(stderr, "{}: skipped: this machine has no fused multiply-add\n", program_name(fused_build));
    return exit_skipped;
}

int run(int argc, char** argv) {
    if (fused_build && !can_run_fused_build()) return skip();
    const bool is_mended = argc > 1 && argv[1] == std::string_view("--mended");
    const auto play_again = [&](forkpoint::Replay& replay) { replay_match(replay, is_mended); };
    if (const auto code = forkpoint::replay_main(argc, argv, play_again)) return *code;

    Match match;
    Settings& settings = match.settings;
    std::string fault = "none";
    std::optional<forkpoint::Player> only;
    samples::CommandLine app(program_name(fused_build), "Records a small match with a real desync bug in it.",
                             help_footer());
    app.text("--fault", fault, "One of those below").type_name("NAME").show_default();
    app.number("--tick", settings.tick, "The fault acts from this tick on").range(0, 1'000'000).show_default();
    app.number("--seed", settings.seed, "For the world, the bots and the link").show_default();
    app.number("--peers", settings.players, "One player each").range(2, max_players).show_default();
    app.number("--frames", match.frames, "The match's length; 240 past --tick unless given").range(1, 2'000'000);
    app.number("--latency", match.latency_ms, "Milliseconds one way, and as much jitter").range(0, 1000).show_default();
    app.output(match.output).required().description("Record into DIR/A.fprec, DIR/B.fprec and so on");
    app.flag("--worlds", match.worlds, "Also write the live worlds as text, to DIR/A.worlds and so on");
    app.number("--only", only, "").range(0, max_players - 1).hidden();
    if (const auto code = app.parse(argc, argv)) return *code;

    settings.fault = fault_named(fault);
    if (match.frames == 0) match.frames = settings.tick + frames_after_fault;
    if (settings.fault != Fault::none && match.frames < settings.tick + least_frames_after_fault) {
        throw std::runtime_error(fmt::format(
            "--frames must be at least {} past --tick, or the fault has no time to act", least_frames_after_fault));
    }
    if (settings.fault == Fault::fused_multiply && !can_run_fused_build()) return skip();
    if (!only) return play_match(match, {argv, static_cast<std::size_t>(argc)});
    play_peer(match, *only);
    return 0;
}

}  // namespace
}  // namespace faults

int main(int argc, char** argv) {
    return samples::run_program(faults::program_name(faults::fused_build), [&] { return faults::run(argc, argv); });
}
