#include "recorder/replay/source_names.hpp"

#include <algorithm>

#include "formats/base/folders.hpp"

namespace forkpoint::detail {

SourceNames::SourceNames(formats::Track track, const std::string& root)
    : track_(std::move(track)), expander_(root), has_root_(!root.empty()) {}

std::vector<TickRecord> SourceNames::records_of(Frame tick, const PassView& pass) {
    for (const RawRecord& record : pass.records) {
        if (has_root_) break;
        if (!record.site.file || !files_seen_.insert(record.site.file).second) continue;
        const std::optional<std::string> root = root_of(record.site, tick);
        if (root) expander_ = PassExpander(*root);
        has_root_ = root.has_value();
    }
    return expander_.expand(pass).records;
}

std::optional<std::string> SourceNames::root_of(RawSite site, Frame tick) {
    std::string path = site.file;
    std::ranges::replace(path, '\\', '/');
    const auto& environment = track_.info().environment;
    const auto hash = environment.find("source_root_hash");
    const bool had_root = hash != environment.end();
    for (std::size_t end = path.find('/'); had_root && end != std::string::npos; end = path.find('/', end + 1)) {
        const std::string root = path.substr(0, end + 1);
        if (formats::source_root_hash(root) == hash->second) return root;
    }

    // A build from another folder: the root is what stands before the longest name that the track has for the file.
    const std::set<std::string> recorded = recorded_files(tick);
    if (!had_root && recorded.contains(expander_.site(site)->file)) return {};
    for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1)) {
        if (recorded.contains(path.substr(end + 1))) return path.substr(0, end + 1);
    }
    return {};
}

std::set<std::string> SourceNames::recorded_files(Frame tick) {
    if (!files_of_rollbacks_) {
        files_of_rollbacks_.emplace();
        // A light track has few lines but those of the queries that made it roll back.
        if (track_.is_sparse()) {
            for (const formats::Rollback& rollback : track_.rollbacks({0, track_.summary().last_recorded})) {
                if (rollback.site) files_of_rollbacks_->insert(rollback.site->file);
            }
        }
    }
    std::set<std::string> files = *files_of_rollbacks_;
    const std::optional<FrameRecord> frame = track_.read(tick, {.state = false});
    if (!frame) return files;
    for (const Step& step : frame->steps) {
        for (const TickRecord& record : step.records) {
            if (record.site) files.insert(record.site->file);
        }
    }
    return files;
}

}  // namespace forkpoint::detail
