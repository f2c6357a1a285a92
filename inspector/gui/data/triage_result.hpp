#pragma once

#include "inspector/gui/data/document.hpp"
#include "inspector/workflows/triage.hpp"

namespace forkpoint::gui {

/// What `forkpoint triage` has written to a folder.
struct TriageResult {
    analysis::Triage triage;
    analysis::Shelves shelves;

    /// `how`, with the files of that match of the plan.
    Sources sources_of(std::size_t match, Sources how) const;
};

bool is_triage_folder(const QString& path);

/// Blocks, throws formats::Error, and changes no result.
TriageResult read_triage(const QString& folder);

}  // namespace forkpoint::gui
