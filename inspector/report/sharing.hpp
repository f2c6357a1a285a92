#pragma once

#include "inspector/report/short_paths.hpp"

namespace forkpoint::analysis::report {

/// Keeps the folders of the user's machine, and of the players', out of a report.
class Sharing {
public:
    Sharing(const Tracks& tracks, const Comparison& comparison, const ReportContext& context);

    std::string cut(std::string_view text) const { return keep_ ? std::string(text) : cutter_.cut(text); }
    /// The values of fields and records stay whole: a path among them may be the very thing that differs.
    Comparison cut(Comparison comparison) const;
    ReportContext cut(ReportContext context) const;

private:
    bool keep_;
    formats::FolderCutter cutter_;
    ShortPaths paths_;
};

}  // namespace forkpoint::analysis::report
