#pragma once

#include "formats/base/output_file.hpp"
#include "formats/recording/track.hpp"
#include "formats/text/scan.hpp"

namespace forkpoint::formats::text {

/// Turns a text log into tracks, in two steps, so that the other logs can settle in between whether the frame numbers
/// are hex. Both throw Error.
class Import {
public:
    Import(LogFiles log, const OpenOptions& options);

    bool is_hex() const { return scan_.is_hex; }
    /// A track for each match. To be called once.
    Tracks open(bool as_hex, const Progress& progress);

private:
    /// Outlives the import for as long as its tracks do.
    struct Files {
        TemporaryFolder folder;
        Spool spool{folder.path()};
    };

    void join_passes_of_each_frame();

    LogFiles log_;
    OpenOptions options_;
    std::shared_ptr<Files> files_ = std::make_shared<Files>();
    Scan scan_;
};

}  // namespace forkpoint::formats::text
