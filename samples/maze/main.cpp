#include <fmt/format.h>

#include <forkpoint/replay.hpp>

#include "samples/maze/command_line.hpp"
#include "samples/maze/headless.hpp"
#include "samples/maze/match/terminal.hpp"
#include "samples/maze/window/run_window.hpp"

namespace {

template <class Match>
forkpoint::Status play(forkpoint::Result<std::unique_ptr<Match>> opened, const maze::Settings& settings) {
    if (!opened) return opened.status();
    Match& match = **opened;
    forkpoint::Status status = settings.headless ? run_headless(match, settings) : run_window(match, settings);
    match.leave();

    // After a failure too: that is when the recording is wanted most.
    for (const auto& peer : match.peers()) {
        if (!peer->recorder()) continue;
        const forkpoint::Status closed = peer->recorder()->close();
        if (closed) maze::say("recorded " + peer->recording().string());
        if (status) status = closed;
    }
    return status;
}

forkpoint::Status run(const maze::Settings& settings) {
    if (!settings.headless) {
        if (auto status = maze::can_open_window(); !status) return status;
    }
    if (settings.network.wanted()) return play(maze::NetworkMatch::open(settings), settings);
    return play(maze::LocalMatch::open(settings), settings);
}

}  // namespace

int main(int argc, char** argv) try {
    // This one line lets the tools re-simulate a recording in this very program.
    if (const auto code = forkpoint::replay_main(argc, argv, maze::replay)) return *code;

    const auto parsed = maze::parse_command_line(argc, argv);
    if (const int* code = std::get_if<int>(&parsed)) return *code;
    const forkpoint::Status status = run(std::get<maze::Settings>(parsed));
    if (status) return 0;
    fmt::print(stderr, "maze: {}\n", status.message());
    return status.code() == forkpoint::Code::desync ? 1 : 2;
} catch (const std::exception& error) {
    std::fprintf(stderr, "maze: %s\n", error.what());
    return 2;
}
