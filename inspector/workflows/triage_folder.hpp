#pragma once

// The folder that `triage` writes. The plan, each job and the merge know each other only through its files.

#include <iosfwd>

#include "inspector/compare/matches.hpp"
#include "inspector/intake/intake.hpp"

namespace forkpoint::analysis {

/// What the job for one match found.
struct MatchSummary {
    MatchStatus status = MatchStatus::trouble;
    std::string headline{};
    /// These four are empty unless it diverged.
    std::string signature{};
    std::string bug{};
    std::string fix{};
    std::string location{};
    Frame frame = 0;
    std::string game{};
    /// Of its peers, each once.
    std::vector<std::string> builds{};
    std::vector<std::string> platforms{};
    std::vector<std::string> warnings{};
    /// They stand for the options and the programs that it was found with.
    std::string rules_stamp{};
    std::string games_stamp{};
};

// Each is a line of JSON, or one for each match. The readers throw formats::Error for anything else.
void write_summary(std::ostream& out, const MatchSummary& summary);
MatchSummary read_summary(std::istream& in);
void write_job(std::ostream& out, const MatchFiles& match);
MatchFiles read_job(std::istream& in);
void write_plan(std::ostream& out, const Intake& intake);
Intake read_plan(std::istream& in);

class TriageFolder {
public:
    /// Makes the folder if `may_make`. Throws formats::Error unless it is then one that `triage` wrote.
    TriageFolder(std::filesystem::path path, bool may_make);

    std::filesystem::path index() const { return path_ / "index.html"; }
    /// As the index links to it.
    static std::string report_link(const std::string& key) { return "reports/" + key + ".html"; }
    std::filesystem::path report(const std::string& key) const { return path_ / report_link(key); }
    std::filesystem::path summary(const std::string& key) const { return path_ / "cache" / "results" / key; }
    std::filesystem::path job(const std::string& key) const { return path_ / "cache" / "jobs" / key; }
    std::filesystem::path plan() const { return path_ / "cache" / "plan"; }
    std::filesystem::path surveys() const { return path_ / "cache" / "files"; }
    std::filesystem::path unpacked() const { return path_ / "cache" / "unpacked"; }

    /// The folder that was read. It is kept as the way there from here, so both can be moved together.
    void set_reports(const std::filesystem::path& reports) const;
    std::filesystem::path reports() const;

    /// Absent if the match's job has not been done.
    std::optional<MatchSummary> summary_of(const std::string& key) const;
    /// Removes the jobs, results and reports of all other matches.
    void keep_only(const std::vector<MatchFiles>& matches) const;

private:
    std::filesystem::path path_;
};

bool is_match_key(std::string_view text);

}  // namespace forkpoint::analysis
