#include "samples/coin_chase/matches.hpp"

namespace coin_chase {

std::array<Outcome, 2> play_peers(const Rules& rules, forkpoint::Frame steps, const forkpoint::LinkOptions& link,
                                  const samples::Output& output) {
    std::array<Outcome, 2> outcomes;
    std::array<Peer, 2> peers = {Peer(rules, 0), Peer(rules, 1)};
    for (const forkpoint::Player seat : {0, 1}) {
        peers[seat].session.on_final([&, seat](forkpoint::Frame frame, std::uint64_t /*hash*/) {
            if (frame == 0 || frame % Outcome::milestone_frames != 0) return;
            samples::require(peers[seat].session.state_at(frame, outcomes[seat].milestones[frame]));
        });
    }
    samples::DuelRecording recording(peers[0].session, peers[1].session, output);
    samples::Duel duel(peers[0].session, peers[1].session, link);
    for (forkpoint::Frame frame = 0; frame < steps; ++frame) {
        samples::require(duel.step());
        for (const forkpoint::Player seat : {0, 1}) {
            const forkpoint::SessionStats& stats = peers[seat].session.stats();
            std::vector<Outcome::Rollback>& seen = outcomes[seat].rollbacks;
            if (stats.rollbacks > std::ssize(seen)) seen.push_back({frame, stats.last_rollback});
        }
    }
    recording.close();
    return outcomes;
}

}  // namespace coin_chase
