#include "inspector/run/api_names.hpp"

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

bool ran_on_a_session(const detail::TrackInfo& track) {
    if (!track.state_schema) return false;
    const std::vector<detail::Field>& fields = track.state_schema->type(track.state_schema->root()).fields;
    return !fields.empty() && fields.front().name == "$session";
}

}  // namespace

const ApiNames& api_names(const detail::TrackInfo& track) {
    if (ran_on_a_session(track)) return session_names;
    const auto api = track.environment.find("api");
    if (api == track.environment.end()) return hook_or_c_names;
    return api->second == "c" ? c_names : hook_names;
}

}  // namespace forkpoint::analysis
