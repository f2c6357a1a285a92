#include <cstdio>

#include "samples/blame/common/machine.h"
#include "samples/blame/convoy/netcodes.hpp"

namespace convoy {

forkpoint::Setup setup_of(const Match& match) {
    return {.game = "convoy", .peer = peer_name(&match), .options = {{"seed", std::to_string(match.seed)}}};
}

std::unique_ptr<Game> rebuild(const Match& match, const forkpoint::Setup& setup,
                              const std::vector<forkpoint::Player>& local_players) {
    const auto option = setup.options.find("seed");
    std::uint32_t seed = 0;
    if (option == setup.options.end() || !read_number(option->second.c_str(), UINT32_MAX, &seed)) return nullptr;
    return std::make_unique<Game>(match.fault, seed, local_players == std::vector<forkpoint::Player>{1} ? 1 : 0);
}

int finish(const Match& match, const forkpoint::Status& status, std::int64_t rollbacks, const World& world) {
    if (status.code() == forkpoint::Code::already_exists) {
        return fail(recording_path(&match), " exists; pass --force to replace it");
    }
    if (!status) return fail(status.message().c_str(), "");
    std::printf("%s: %d frames, %d rollbacks, money %u and %u\n", recording_path(&match), match.frames,
                static_cast<int>(rollbacks), world.companies[0].money, world.companies[1].money);
    return 0;
}

}  // namespace convoy

int main(int argc, char** argv) {
    const Program program = {"convoy",
                             "A game in C++ with its rules in a library, and bugs that no checkpoint is near.",
                             FORKPOINT_VERSION, true};
    Match match{};
    if (const int code = read_command_line(&program, argc, argv, &match); code != GO_ON) return code;
    if (match.out) sit_in_lobby(&match);
    const convoy::Audio audio;
    return match.session ? convoy::run_on_session(match, argc, argv) : convoy::run_with_hooks(match, argc, argv);
}
