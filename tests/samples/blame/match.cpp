#include "tests/samples/blame/match.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace forkpoint::test::blame {
namespace {

std::string run_peer(const std::vector<std::string>& command) {
    const Output output = run(command);
    if (output.exit_code != 0) throw std::runtime_error(fmt::format("{}: {}", fmt::join(command, " "), output.err));
    return output.out;
}

std::string as_one_option(const std::vector<std::string>& command) {
    return fmt::format("\"{}\" {}", command.front(), fmt::join(command.begin() + 1, command.end(), " "));
}

}  // namespace

Match::Match(const Bug& bug, const Setting& setting) : bug_(bug), setting_(setting) {
    for (const char* peer : {"A", "B"}) {
        const std::string said = run_peer(play_command(peer, folder_.path()));
        if (said.find(" 0 rollbacks") != std::string::npos) throw std::runtime_error(said);
    }
}

Match::Command Match::game_of(const std::string& peer) const {
    Command command{setting_.program, "--fault", bug_.name};
    if (peer == "B" && bug_.needs == Needs::other_compiler) command.front() = program(bug_.game + "-other");
    if (setting_.session) command.emplace_back("--session");
    return command;
}

Match::Command Match::play_command(const std::string& peer, const std::filesystem::path& folder) const {
    Command command = game_of(peer);
    command.insert(command.end(), {"--seed", std::to_string(setting_.seed), "--peer", peer, "--out", folder});
    if (bug_.needs == Needs::late_join) {
        command.insert(command.end(), {"--join", std::to_string(110 + setting_.seed * 17 % 60)});
    }
    if (peer == "B" && bug_.needs == Needs::other_cores) {
        command.insert(command.begin(), {"env", "LD_PRELOAD=" + (binary_dir() / "lib/libother-cores.so").string()});
    }
    return command;
}

Match::Command Match::diff_command(const std::filesystem::path& folder, const std::string& game) const {
    Command command{program("forkpoint"), "diff", folder / "A.fprec", folder / "B.fprec", "--game"};
    command.push_back(game.empty() ? as_one_option(game_of("A")) : game);
    if (game_of("A") != game_of("B")) command.insert(command.end(), {"--game", "B=" + as_one_option(game_of("B"))});
    return command;
}

bool Match::diverged() const {
    return run({program("forkpoint"), "diff", folder_ / "A.fprec", folder_ / "B.fprec"}).exit_code == 1;
}

Output Match::diagnose(const std::string& game) const {
    Command command = diff_command(folder_.path(), game);
    command.insert(command.end(), {"--json", "--keep-folders"});
    return run(command);
}

Output Match::verify(const std::string& fault) const {
    Command command{program("forkpoint"), "verify", folder_.path(), "--json"};
    for (const std::string peer : {"A", "B"}) {
        Command game = game_of(peer);
        game.at(2) = fault;
        command.insert(command.end(), {"--game", peer + "=" + as_one_option(game)});
    }
    return run(command);
}

std::set<std::string> Match::off_the_straight_run(int frame) const {
    const Scratch straight;
    Command command = play_command("A", straight.path());
    command.insert(command.end(), {"--lag", "0"});
    run_peer(command);
    std::set<std::string> peers;
    for (const std::string peer : {"A", "B"}) {
        const Output output =
            run({program("forkpoint"), "diff", straight / "A.fprec", folder_ / (peer + ".fprec"), "--json"});
        const nlohmann::json first = nlohmann::json::parse(output.out).at("first_diverging_frame");
        if (!first.is_null() && first <= frame) peers.insert(peer);
    }
    return peers;
}

std::string Match::recipe() const {
    std::string text = "rm -rf match";
    for (const Command& command : {play_command("A", "match"), play_command("B", "match"), diff_command("match", {})}) {
        text += ";";
        for (const std::string& word : command)
            text += word.find(' ') == std::string::npos ? " " + word : " '" + word + "'";
    }
    return text;
}

std::unique_ptr<Match> desynced_match(const Bug& bug, Setting setting) {
    for (int attempt = 0; attempt < 40; ++attempt, setting.seed += 1000) {
        auto match = std::make_unique<Match>(bug, setting);
        if (match->diverged()) return match;
    }
    throw std::runtime_error(fmt::format("{} does not desync with {}", setting.program, bug.name));
}

}  // namespace forkpoint::test::blame
