#pragma once

#include <forkpoint/detail/pass_log.hpp>
#include <set>

#include "formats/recording/track.hpp"

namespace forkpoint::detail {

/// Expands a replay's passes so that their source files are named as in the track. No recording holds its source
/// root, which is a folder on somebody's machine, so the root is looked for among the folders of the game's files.
class SourceNames {
public:
    /// `root` is the one that the replaying game states, if it does.
    SourceNames(formats::Track track, const std::string& root);

    std::vector<TickRecord> records_of(Frame tick, const PassView& pass);

private:
    std::optional<std::string> root_of(RawSite site, Frame tick);
    std::set<std::string> recorded_files(Frame tick);

    formats::Track track_;
    PassExpander expander_;
    bool has_root_;
    std::set<const char*> files_seen_;
    std::optional<std::set<std::string>> files_of_rollbacks_;
};

}  // namespace forkpoint::detail
