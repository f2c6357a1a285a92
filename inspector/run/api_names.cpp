#include "inspector/run/api_names.hpp"

#include "formats/job/logging_game.hpp"

namespace forkpoint::analysis {
namespace {

constexpr ApiNames session_names{.take_up_replay = "call forkpoint::replay_main",
                                 .options = "Setup::options",
                                 .build_id = "Setup::build_id",
                                 .seat = "Replay::local_players()",
                                 .alarm = "Recorder::alarm()",
                                 .guard = "SessionOptions::guard"};
constexpr ApiNames hook_names{.take_up_replay = "make a forkpoint::HookReplay",
                              .options = "Setup::options",
                              .build_id = "Setup::build_id",
                              .seat = "HookReplay::local_players()",
                              .alarm = "HookRecorder::alarm()",
                              .guard = "HookRecorder::guard() just before and just after every tick"};
constexpr ApiNames c_names{.take_up_replay = "call forkpoint_replay_open",
                           .options = "forkpoint_options.options",
                           .build_id = "forkpoint_options.build_id",
                           .seat = "forkpoint_replay_is_local()",
                           .alarm = "forkpoint_alarm()",
                           .guard = "forkpoint_guard() just before and just after every tick"};
/// For a game with its own netcode whose track does not state its language.
constexpr ApiNames hook_or_c_names{.take_up_replay = "make a forkpoint::HookReplay, or in C call forkpoint_replay_open",
                                   .options = "the recording's options",
                                   .build_id = "the recording's build_id",
                                   .seat = "the replay, and not from the options",
                                   .alarm = "the recorder's alarm",
                                   .guard = "the recorder's guard just before and just after every tick"};
constexpr ApiNames binding_names{.take_up_replay = "call its binding's replay",
                                 .options = hook_or_c_names.options,
                                 .build_id = hook_or_c_names.build_id,
                                 .seat = hook_or_c_names.seat,
                                 .alarm = hook_or_c_names.alarm,
                                 .guard = hook_or_c_names.guard,
                                 .is_native = false};
constexpr ApiNames log_names{.take_up_replay = "run the steps in the file $FORKPOINT_STEPS, and log to $FORKPOINT_LOG",
                             .options = "the header's \"options\"",
                             .build_id = "the header's \"build_id\"",
                             .seat = "the start step's \"local_players\"",
                             .alarm = "the log's writer with the whole state",
                             .guard = "the C API or a binding, and its guard,",
                             .is_native = false};

bool ran_on_a_session(const detail::TrackInfo& track) {
    if (!track.state_schema) return false;
    const std::vector<detail::Field>& fields = track.state_schema->type(track.state_schema->root()).fields;
    return !fields.empty() && fields.front().name == "$session";
}

}  // namespace

const ApiNames& api_names(const detail::TrackInfo& track) {
    if (ran_on_a_session(track)) return session_names;
    if (formats::is_of_a_logging_game(track)) return log_names;
    const auto api = track.environment.find("api");
    if (api == track.environment.end()) return hook_or_c_names;
    if (api->second.starts_with("binding:")) return binding_names;
    return api->second == "c" ? c_names : hook_names;
}

}  // namespace forkpoint::analysis
