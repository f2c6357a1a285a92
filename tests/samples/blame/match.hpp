#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "tests/samples/blame/bugs.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test::blame {

struct Setting {
    /// The game's executable.
    std::string program;
    int seed = 1;
    bool session = false;
};

/// A recorded match of two peers, each played in a process of its own. Throws if a peer fails or never rolls back.
class Match {
public:
    Match(const Bug& bug, const Setting& setting);

    /// From the recordings alone.
    bool diverged() const;
    /// Runs `forkpoint diff --json`. Unless `game` is given, each peer's own program replays it.
    Output diagnose(const std::string& game = {}) const;
    /// Runs `forkpoint verify --json`, with each peer's program started with this fault.
    Output verify(const std::string& fault) const;
    /// The peers that differ, in state `frame` or before it, from a run in which no input is late.
    std::set<std::string> off_the_straight_run(int frame) const;
    /// Shell commands that do it all again.
    std::string recipe() const;

    const Bug& bug() const { return bug_; }

private:
    using Command = std::vector<std::string>;

    Command game_of(const std::string& peer) const;
    Command play_command(const std::string& peer, const std::filesystem::path& folder) const;
    Command diff_command(const std::filesystem::path& folder, const std::string& game) const;

    Bug bug_;
    Setting setting_;
    Scratch folder_;
};

/// A match that has desynced: on the setting's seed, or else on the first of seed + 1000, seed + 2000... that does.
std::unique_ptr<Match> desynced_match(const Bug& bug, Setting setting);

}  // namespace forkpoint::test::blame
