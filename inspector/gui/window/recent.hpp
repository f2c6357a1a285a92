#pragma once

#include "inspector/gui/data/document.hpp"

namespace forkpoint::gui {

/// Whole comparisons with their rules, the latest first. They are kept in the user's settings.
std::vector<Sources> recent_comparisons();
void remember_comparison(Sources sources);

/// "A.fprec, B.fprec", as plain text.
QString file_names(const Sources& sources);
/// The same, with the first file's folder.
QString comparison_name(const Sources& sources);

}  // namespace forkpoint::gui
