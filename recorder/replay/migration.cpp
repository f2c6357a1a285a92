#include "recorder/replay/migration.hpp"

#include <fmt/format.h>

#include "core/state/convert.hpp"

namespace forkpoint::detail {

bool same_schema(const SchemaPtr& a, const SchemaPtr& b) {
    return a && b ? a->id() == b->id() : a == b;
}

Migration::Migration(TrackInfo track, const TrackInfo& game)
    : track_(std::move(track)),
      input_schema_(game.input_schema),
      state_schema_(game.state_schema),
      input_fits_(same_schema(track_.input_schema, input_schema_)),
      state_fits_(same_schema(track_.state_schema, state_schema_)) {
    if (!input_fits_ && (!track_.input_schema || !input_schema_))
        refuse("this build's input has another schema than the track's, and one of the two is raw bytes");
}

void Migration::refuse(const std::string& why) const {
    const Setup& setup = track_.setup;
    const std::string build = !setup.game_version.empty() ? fmt::format(" (version {})", setup.game_version)
                              : !setup.build_id.empty()   ? fmt::format(" (build id {})", setup.build_id)
                                                          : "";
    throw formats::Error(Code::refused, fmt::format("{}; name the build that made the recording{}", why, build));
}

void Migration::fit(Inputs& inputs) const {
    for (PlayerInput& input : inputs) {
        if (input.player == shared_input) continue;
        Result<Converted> fitted = convert(*track_.input_schema, input.data, *input_schema_);
        if (!fitted) refuse("the track's input does not fit this build's schema: " + fitted.status().message());
        // A button that is never pressed would make every check pass.
        if (!fitted->gained.empty() && !fitted->lost.empty()) {
            refuse(
                fmt::format("this build's input has another schema, with {} and without {}, which may be one "
                            "member under two names",
                            fitted->gained, fitted->lost));
        }
        input.data = std::move(fitted->bytes);
    }
}

void Migration::fit_state(ReplayStep& step) const {
    Result<Converted> fitted = track_.state_schema && state_schema_
                                   ? convert(*track_.state_schema, step.state, *state_schema_, start_.value_or(Bytes()))
                                   : Status(Code::refused, "one of the two has no state");
    if (!fitted) {
        refuse(fmt::format("state {}, which this replay must load, does not fit this build's schema: {}", step.frame,
                           fitted.status().message()));
    }
    step.state = std::move(fitted->bytes);
    // They lie at the old build's offsets.
    step.unmapped.clear();
}

void Migration::apply(Cue& cue) const {
    if (!state_fits_ && cue.step.action == ReplayAction::adopt) fit_state(cue.step);
    if (input_fits_) return;
    for (Inputs* inputs : {&cue.step.inputs, &cue.step.guess, &cue.entry.inputs}) fit(*inputs);
    if (cue.confirmed) fit(*cue.confirmed);
}

}  // namespace forkpoint::detail
