#pragma once

#include "formats/base/output_file.hpp"
#include "formats/recording/track.hpp"
#include "formats/text/scan.hpp"

namespace forkpoint::formats::text {

/// What the logs that are read together settle among them.
struct Manner {
    bool is_hex = false;
    /// Whether going back to the very first frame begins a match, though a deep rollback could explain it.
    bool restarts_are_matches = false;
};

/// Turns a text log into tracks, in two steps, so that the other logs can have their say in between. Both throw Error.
class Import {
public:
    Import(LogFiles log, const OpenOptions& options);

    bool is_hex() const { return scan_.is_hex; }
    /// Whether it goes back to its very first frame from afar.
    bool restarts() const;
    /// A track for each match. To be called once.
    Tracks open(Manner manner, const Progress& progress);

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
