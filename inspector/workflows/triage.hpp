#pragma once

// A folder of players' reports, as a list of bugs: a plan, one job for each match, and a merge.

#include "inspector/intake/builds.hpp"
#include "inspector/views/scene_reader.hpp"
#include "inspector/workflows/triage_folder.hpp"

namespace forkpoint::analysis {

struct TriageOptions {
    /// Its progress is that of the whole job.
    formats::OpenOptions open{};
    detail::DiffOptions rules{};
    GameChoice games{};
    /// The root of the game's source, for the reports. May be empty.
    std::filesystem::path source{};
    bool keep_folders = false;
    /// How many matches are looked at side by side. 0 for one on each core.
    unsigned jobs = 0;
    /// Whether a match is looked at even if it has a result from the same options and programs.
    bool again = false;
    SceneSettings scene{};
};

/// Finds the matches in `reports`, and writes the plan. Throws formats::Error if either folder is unfit.
Intake plan_triage(const std::filesystem::path& reports, const TriageFolder& out, const TriageOptions& options);

/// The job for one match. It writes a summary whatever is wrong with the match, and a report if that diverges. Returns
/// false if that had been done.
bool triage_match(const MatchFiles& match, const std::filesystem::path& reports, const TriageFolder& out,
                  const TriageOptions& options);

/// Does the jobs side by side. Returns how many had not been done.
std::size_t triage_matches(const std::vector<MatchFiles>& matches, const std::filesystem::path& reports,
                           const TriageFolder& out, const TriageOptions& options);

/// How many matches something has. By falling count.
using Tally = std::vector<std::pair<std::string, std::size_t>>;

struct TriageGroup {
    /// That of the first match.
    MatchSummary example;
    /// Places in the plan, each with the frame of its desync.
    std::vector<std::pair<std::size_t, Frame>> matches;
    Tally builds;
    Tally platforms;
};

/// A match that neither diverged nor was shown to be healthy.
struct Undecided {
    std::size_t match = 0;
    std::string reason;
};

struct Triage {
    Intake plan;
    std::size_t healthy = 0;
    /// By falling count.
    std::vector<TriageGroup> groups{};
    std::vector<Undecided> undecided{};
    /// How many of those have no result, as their job has not been done.
    std::size_t pending = 0;
    Tally games{};
    /// Of all matches, and of those that diverged.
    Tally builds{};
    Tally diverged_builds{};
    /// Those of the jobs that concern the game, each with its number of matches.
    Tally warnings{};

    std::size_t diverged() const { return plan.matches.size() - healthy - undecided.size(); }
};

/// Groups the jobs' results.
Triage gather_triage(Intake plan, const TriageFolder& out);
/// The same, and writes the index.
Triage merge_triage(Intake plan, const TriageFolder& out);

/// "300 matches: 240 desynced, from 6 bugs. 50 are healthy..."
std::string headline_of(const Triage& triage);
void write_triage_index(std::ostream& out, const Triage& triage);

}  // namespace forkpoint::analysis
