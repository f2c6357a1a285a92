#pragma once

#include <filesystem>
#include <forkpoint/detail/pass_log.hpp>
#include <forkpoint/layout.hpp>
#include <forkpoint/recorder.hpp>

#include "formats/job/replay_step.hpp"

namespace forkpoint::detail {

/// The job file that follows `--forkpoint-replay`, if that flag is among the arguments. Empty if nothing follows it.
std::optional<std::filesystem::path> replay_job_argument(int argc, const char* const* argv);

/// Turns a job file into steps for a game to pull, and writes their results as a new recording. It knows nothing
/// of sessions. No call throws: after the first failure next() gives no more steps, and finish() says why.
///
///     ReplayPlan plan(job_file);
///     if (plan.status()) { build the game from plan.track(); plan.begin(info of this program); }
///     while (const ReplayStep* step = plan.next()) { do it }
///     Status result = plan.finish();
class ReplayPlan {
public:
    /// Construct it before the game, because a job may ask for the heap to be shuffled.
    explicit ReplayPlan(const std::filesystem::path& job_file);
    /// Without finish(), the tool hears that the game left in the middle.
    ~ReplayPlan();
    ReplayPlan(const ReplayPlan&) = delete;
    ReplayPlan& operator=(const ReplayPlan&) = delete;

    /// The first failure so far.
    const Status& status() const;
    /// What was recorded about the track, with the seat and the options that the job asks for. Blank after a
    /// failure to open the job.
    const TrackInfo& track() const;
    /// What the job names raw bytes with. A default one if it has none.
    const Layout& layout() const;
    /// The players of the first tick that will run.
    const std::vector<Player>& players() const;

    /// Describes the replaying program: its game, content, tick rate and schemas. Another game is a failure.
    /// Recorded inputs and states are fitted to its schemas. Id, origin, name,
    /// match, seat, build id and environment are filled in here.
    void begin(TrackInfo game, const RecorderOptions& options = {});

    /// The next step, valid until the next call; null at the end. The pauses and the debugger's stop that a job
    /// asks for happen in here, just before a pass is handed out.
    const ReplayStep* next();
    /// What happened inside the pass just run; only its records are used. May be left out if there are none.
    void take_pass(const PassView& pass);
    /// The pass just run stands as it ran on its guess.
    void keep_guess();
    /// Answers a report step. `state` is encoded under the state schema; a game that has only a checksum gives no
    /// state. If the call is left out, the frame has no state.
    void take_state(std::optional<ByteView> state, std::optional<std::uint64_t> checksum, ByteView unmapped = {});

    /// Ends the replay with the game's own reason, unless it has failed already.
    void fail(const Status& reason);
    /// Completes the recording and tells the tool how it went. Steps left undone are a failure. May be repeated.
    Status finish();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace forkpoint::detail
