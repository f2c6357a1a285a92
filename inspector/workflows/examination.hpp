#pragma once

// What the checks share: the match, the run that all others are held against, and the tally.

#include "inspector/workflows/checks.hpp"

namespace forkpoint::analysis {

/// Two runs that should agree.
struct Pairing {
    /// Completes "... differs at state 9": "A run with B's rollbacks".
    std::string subject;
    const Playbook* playbook = nullptr;
    Role good;
    Role bad;
    GameRun good_run;
    GameRun bad_run;
    /// Whether the game may say that it cannot do this, as it may of a seat that nobody had.
    bool may_refuse = false;
    /// Whether the two may differ from the start, which then only shows that they were set up for different matches.
    bool may_start_apart = false;
    /// Whether a crash only shows that the game was not written to do this.
    bool may_crash = false;
};

/// What a check is going to run. With no pairings it is skipped, and the text says why.
struct CheckPlan {
    /// What has been shown if it passes.
    std::string text;
    std::vector<Pairing> pairings{};
    /// What to add if it fails.
    std::string excuse{};
};

/// How one pairing came out.
struct Hearing {
    CheckOutcome outcome = CheckOutcome::passed;
    std::string text{};
    std::optional<Frame> frame{};
    Tracks results{};
};

struct Examination {
    const Tracks& tracks;
    const Games& games;
    Stage& stage;
    /// The played tracks that a game is named for, each with its playbook. The longest is first, and is the lead.
    std::vector<std::pair<std::size_t, Playbook>> peers{};
    /// The lead with no rollbacks.
    Role plain{};
    GameRun plain_run{};
    std::optional<Track> reference{};
    /// The states at which a fresh process joins. The reference has them.
    std::vector<Frame> samples{};

    const Playbook& playbook() const { return peers.front().second; }
    /// The role on the lead's playbook, against the reference.
    Pairing against_reference(std::string subject, Role bad) const;
    /// The same for a role that differs from the plain one in its surroundings alone.
    Pairing varied(std::string subject, const Variation& good, const Variation& bad) const;
    void expect(const Pairing& pairing) const;
    Hearing hear(const Pairing& pairing) const;
};

// schedules.cpp
CheckPlan plan_rollbacks(const Examination& exam);
CheckPlan plan_rollback_every_frame(const Examination& exam);
CheckPlan plan_guesses(const Examination& exam);
CheckPlan plan_seats(const Examination& exam);
std::vector<Frame> frames_to_rejoin_at(const Examination& exam);
CheckPlan plan_rejoin(const Examination& exam);

// surroundings.cpp
CheckPlan plan_float_modes(const Examination& exam);
/// Those of the four mechanisms and of `repeat`, by name. It makes the runs that decide which pairings they need.
std::map<std::string_view, CheckPlan> plan_surroundings(const Examination& exam, const std::set<std::string>& skipped);

}  // namespace forkpoint::analysis
