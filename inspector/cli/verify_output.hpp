#pragma once

// What `verify` says, as text, as JSON and as JUnit XML.

#include "inspector/cli/command.hpp"
#include "inspector/intake/sighting.hpp"
#include "inspector/report/report.hpp"
#include "inspector/workflows/verify.hpp"

namespace forkpoint::cli {

struct VerifiedMatch {
    std::string name;
    std::vector<std::string> files{};
    analysis::Verification result{};
    /// Why no check could run, if none could.
    std::string trouble{};
    double seconds = 0;
    /// A failure's report: for the terminal, for a file, and as JSON. And where its runs are kept.
    std::string screen_report{};
    std::string shared_report{};
    std::string json_report{};
    std::string kept{};

    analysis::CheckOutcome outcome() const { return result.outcome(); }
};

struct Verified {
    std::vector<VerifiedMatch> matches{};
    std::vector<analysis::Unreadable> unreadable{};
    bool keep_folders = false;

    /// Without the folders of this machine, for what gets passed around.
    std::string shared(std::string_view text) const;
};

/// Fills in the reports, and lets go of the failure.
void put_failure_into_words(VerifiedMatch& match, const analysis::ReportContext& context, bool coloured);

Outcome outcome_of(const Verified& verified, Console& console);

void write_junit(std::ostream& out, const Verified& verified);
/// Whether the file is missing, empty, or such XML of ours.
bool is_free_for_junit(const std::filesystem::path& file);

}  // namespace forkpoint::cli
