#include "inspector/staging/stage.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace forkpoint::analysis {

Stage::Stage(const Games& games, const CompareOptions& options)
    : time_limit_(games.time_limit), options_(options), pool_(scripts_, games.side_by_side) {}

GameRun Stage::cast(const Playbook& playbook, const Role& role) {
    formats::report_progress(options_.progress, "Preparing replays", 0);
    const std::filesystem::path file = folder_.path() / fmt::format("{}.fprec", scripts_.size());
    GameRun run{.track = scripts_.size(), .command = role.command, .variation = role.variation};
    // As a replay, it lends nothing to the other scripts.
    run.variation.mode = write_script(playbook, role, detail::Origin::replay, file);
    scripts_.push_back(formats::open_recording(file).at(0));
    // The user's limit is for a run of the match as it was played.
    run.time_limit = time_limit_ * (1 + role.deepest_rollback);
    if (options_.diff.ignore.empty() && options_.diff.unordered.empty())
        run.detail = FrameRange{playbook.first, playbook.first};
    return run;
}

Track Stage::result_of(GameRun run, int repeat) {
    try {
        return pool_.result_of(run, repeat, options_.progress);
    } catch (const formats::Error& error) {
        if (error.code() != Code::unsupported || run.states_at.empty()) throw;
    }
    run.states_at.clear();
    run.detail.reset();
    return pool_.result_of(run, repeat, options_.progress);
}

Comparison Stage::compare(const Track& good, const Track& bad) const {
    return analysis::compare({good, bad}, {.diff = options_.diff, .fallout_frames = 0, .progress = options_.progress});
}

void Stage::learn_from(const Track& result) {
    const detail::SchemaPtr& schema = result.info().state_schema;
    for (detail::TypeId type = 0; schema && type < schema->type_count(); ++type) {
        if (schema->type(type).unordered) hashes_may_mislead_ = true;
    }
}

Frame parting_frame(const Comparison& comparison) {
    if (comparison.first_diverging_frame) return *comparison.first_diverging_frame;
    if (comparison.first_event_mismatch) return *comparison.first_event_mismatch + 1;
    return comparison.first_checksum_mismatch.value_or(0);
}

}  // namespace forkpoint::analysis
