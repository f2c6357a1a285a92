#pragma once

#include "formats/base/folders.hpp"
#include "inspector/report/report.hpp"

namespace forkpoint::analysis::report {

enum class Audience : std::uint8_t { terminal, shared };

/// Makes the absolute paths of debug information as short as recorded ones, and keeps their folders to itself.
class ShortPaths {
public:
    ShortPaths(const Tracks& tracks, const ReportContext& context, Audience audience);

    /// Relative to the first of these that holds it: the user's source folder, a recording's source root, the working
    /// folder. In a shared report the last counts only if it is a checkout. Any other file keeps just its name.
    std::string of(const std::string& file) const;
    /// With the frames of its stack.
    void shorten(Location& location) const;
    /// The verdict's location and those of its variables. A headline that names them is worded anew.
    void shorten(Comparison& comparison) const;

private:
    bool keep_;
    std::filesystem::path source_;
    std::vector<std::string> root_hashes_;
    /// With a slash at its end. Empty if it does not count.
    std::string working_;
    formats::FolderCutter cutter_;
};

}  // namespace forkpoint::analysis::report
