#pragma once

#include "formats/job/script.hpp"

namespace forkpoint::detail {

bool same_schema(const SchemaPtr& a, const SchemaPtr& b);

/// Fits what a track recorded to a build whose input or state has other members. Calls throw formats::Error.
class Migration {
public:
    Migration(TrackInfo track, const TrackInfo& game);

    /// Whether the game must show its own start, from which a recorded state takes the members that it lacks.
    bool needs_start() const { return !state_fits_ && !start_; }
    void take_start(ByteView state) { start_.emplace(state.begin(), state.end()); }
    void apply(Cue& cue) const;

private:
    void fit(Inputs& inputs) const;
    void fit_state(ReplayStep& step) const;
    [[noreturn]] void refuse(const std::string& why) const;

    TrackInfo track_;
    SchemaPtr input_schema_;
    SchemaPtr state_schema_;
    bool input_fits_;
    bool state_fits_;
    std::optional<Bytes> start_;
};

}  // namespace forkpoint::detail
