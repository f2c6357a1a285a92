#pragma once

#include "inspector/diagnosis/writes.hpp"
#include "inspector/gui/data/rows.hpp"

namespace forkpoint::gui {

/// What a tracer has found: the verdict's lines, or those that wrote a field.
struct Blame {
    QString headline;
    /// Each row leads to its line, and the focus is the one to show first.
    Rows places;
    /// What is said below a line of the source, each with its site.
    std::vector<Cell> remarks;
};

/// Empty if the verdict has neither a line nor a variable.
Blame blame_of(const analysis::Comparison& comparison);
Blame blame_of(const analysis::FieldWrites& found, const std::string& track, Frame frame, const std::string& path);

}  // namespace forkpoint::gui
