#include <fmt/format.h>

#include <cstdio>
#include <forkpoint/detail/engine.hpp>
#include <forkpoint/replay.hpp>
#include <forkpoint/session_base.hpp>

#include "recorder/replay/plan.hpp"

namespace forkpoint {
namespace {

/// Plays a plan's steps on a session's engine.
class SessionReplayer final : private detail::Observer {
public:
    SessionReplayer(detail::ReplayPlan& plan, detail::Engine& engine) : plan_(plan), engine_(engine) {
        engine_.attach(*this);
    }
    ~SessionReplayer() override { engine_.detach(*this); }
    SessionReplayer(const SessionReplayer&) = delete;
    SessionReplayer& operator=(const SessionReplayer&) = delete;

    Status perform(const detail::ReplayStep& step) {
        switch (step.action) {
            case detail::ReplayAction::save: engine_.replay_save(step.slot); break;
            case detail::ReplayAction::load: return engine_.replay_load(step.slot);
            case detail::ReplayAction::adopt: return engine_.replay_adopt(step.frame, step.state);
            case detail::ReplayAction::pass:
                return step.guess.empty() ? engine_.replay_pass(step.inputs) : guess_first(step);
            case detail::ReplayAction::report: {
                const detail::FrameHead head = engine_.replay_state(state_);
                plan_.take_state(state_, head.checksum);
            }
        }
        return {};
    }

private:
    Status guess_first(const detail::ReplayStep& step) {
        const Result<bool> stands = engine_.replay_guess(step.guess, step.inputs);
        if (!stands) return stands.status();
        if (!*stands) return engine_.replay_pass(step.inputs);
        plan_.keep_guess();
        return {};
    }

    void on_pass(const detail::PassView& pass) override { plan_.take_pass(pass); }

    detail::ReplayPlan& plan_;
    detail::Engine& engine_;
    Bytes state_;
};

}  // namespace

const Setup& Replay::setup() const {
    return plan_.track().setup;
}

const std::vector<Player>& Replay::local_players() const {
    return plan_.track().local_players;
}

const std::vector<Player>& Replay::players() const {
    return plan_.players();
}

void Replay::run(SessionBase& session, const detail::Toolchain& built_with) {
    detail::Engine& engine = detail::engine_of(session);
    if (engine.started()) {
        return plan_.fail({Code::out_of_order, "the game handed over a session that had started; build a new one"});
    }
    // For a session that a mesh would have seated. One that has the player already refuses, which is as good.
    for (const Player player : local_players()) (void)session.join(player, 0, true);
    engine.info().seed = plan_.track().seed;
    engine.info().local_players = local_players();
    engine.start();
    plan_.begin(engine.info(), {.built_with = built_with});
    SessionReplayer replayer(plan_, engine);
    while (const detail::ReplayStep* step = plan_.next()) {
        if (const Status done = replayer.perform(*step); !done) {
            plan_.fail({Code::refused, fmt::format("at frame {}: {}", step->frame, done.message())});
        }
    }
    // Now, so that a game that crashes or hangs while it shuts down has still delivered.
    (void)plan_.finish();
}

void Replay::refuse(const std::string& reason) {
    plan_.fail({Code::refused, reason});
}

std::optional<int> replay_main(int argc, const char* const* argv, const std::function<void(Replay&)>& play) {
    const std::optional<std::filesystem::path> job_file = detail::replay_job_argument(argc, argv);
    if (!job_file) return {};
    detail::ReplayPlan plan(*job_file);
    if (plan.status()) {
        try {
            Replay replay(plan);
            play(replay);
        } catch (const std::exception& error) {
            plan.fail({Code::refused, fmt::format(R"(the game threw an exception ({}); the track is of "{}")",
                                                  error.what(), plan.track().setup.game)});
        }
    }
    const Status result = plan.finish();
    if (result) return 0;
    // The sentence may quote a stranger's file, so it is escaped.
    std::fputs(fmt::format("forkpoint: cannot replay: {:?}\n", result.message()).c_str(), stderr);
    return 2;
}

}  // namespace forkpoint
