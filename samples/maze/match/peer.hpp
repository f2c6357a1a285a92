#pragma once

#include <forkpoint/recorder.hpp>
#include <forkpoint/session.hpp>

#include "samples/maze/match/settings.hpp"

namespace forkpoint {
class Replay;
}

namespace maze {

using Session = forkpoint::Session<World, Input>;

/// The game's name, as recordings, other peers and trackers know it.
inline constexpr const char* game_name = "maze";

/// Where a peer stands in its match. Over the network it is empty, and the mesh fills it in.
struct Seat {
    std::string name;
    std::string match_id;
    std::vector<forkpoint::Player> players;
    std::vector<forkpoint::Player> local_players;
};

forkpoint::SessionOptions session_options_of(const Settings& settings, const Seat& seat);

/// One copy of the game: a world, its session, those who play on it, and its recording.
class Peer {
public:
    Peer(Settings settings, const Seat& seat);

    Session& session() { return *session_; }
    const Session& session() const { return *session_; }

    /// Makes the `human`th player at the keyboard hold this direction until further notice.
    void hold(int human, Dir dir) { sticks_.at(human).stick = dir; }
    /// What a local player does in the next frame.
    Input sample(forkpoint::Player player);
    /// Queues these players' inputs and runs one tick.
    forkpoint::Status step(const std::vector<forkpoint::Player>& players);

    /// Starts to write NAME.fprec, if the settings ask for recordings. Call it before the first frame.
    forkpoint::Status record_as(const std::string& name);
    /// Null unless it records.
    forkpoint::Recorder* recorder() { return recorder_.get(); }
    const std::filesystem::path& recording() const { return recording_; }

private:
    Settings settings_;
    World world_;
    std::unique_ptr<Session> session_;
    std::array<Input, max_local_players> sticks_{};
    std::map<forkpoint::Player, Bot> bots_;
    std::filesystem::path recording_;
    std::unique_ptr<forkpoint::Recorder> recorder_;
};

/// Refuses if the peer's recording would replace an old one unasked.
forkpoint::Status may_record(const Settings& settings, const std::string& name);

/// Rebuilds a recorded peer and plays it again, for `forkpoint replay` and `forkpoint diff --game`.
void replay(forkpoint::Replay& replay);

}  // namespace maze
