#pragma once

// What the triage commands say, as text and as JSON.

#include "inspector/cli/command.hpp"
#include "inspector/workflows/triage.hpp"

namespace forkpoint::cli {

/// `fresh` is the number of matches that this run has looked at, if it has done the jobs itself.
Outcome outcome_of(const analysis::Triage& triage, const analysis::TriageFolder& out, std::optional<std::size_t> fresh,
                   Console& console);
Outcome outcome_of(const analysis::MatchFiles& match, const analysis::MatchSummary& summary, bool is_fresh,
                   Console& console);
std::string plan_json(const analysis::Intake& plan);

}  // namespace forkpoint::cli
