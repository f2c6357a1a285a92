#include "recorder/replay/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "formats/base/output_file.hpp"
#include "formats/json/layout_text.hpp"
#include "recorder/platform/environment.hpp"
#include "recorder/platform/system.hpp"
#include "recorder/replay/disturbance.hpp"
#include "recorder/replay/migration.hpp"
#include "recorder/replay/output.hpp"
#include "recorder/replay/probe.hpp"

namespace forkpoint::detail {
namespace {

/// Counted in frames and not in time, so that a job does the same on every run.
constexpr Frame frames_between_statuses = 256;
constexpr Frame frames_between_shuffles = 256;

std::vector<std::filesystem::path> inputs_of(const formats::ReplayJob& job) {
    std::vector<std::filesystem::path> files{job.recording};
    files.insert(files.end(), job.lenders.begin(), job.lenders.end());
    return files;
}

formats::Tracks open_job_tracks(const formats::ReplayJob& job) {
    formats::Tracks tracks;
    for (const std::filesystem::path& file : inputs_of(job)) {
        for (formats::Track& track : formats::open_recording(file)) tracks.push_back(std::move(track));
    }
    return formats::merge_copies(std::move(tracks));
}

formats::Tracks::iterator find_job_track(formats::Tracks& tracks, const std::string& wanted) {
    const auto found = std::ranges::find_if(tracks, [&](const formats::Track& track) {
        if (wanted.empty()) return track.info().origin != Origin::relayed;
        return track.name() == wanted || formats::track_key(track.info()) == wanted;
    });
    if (found != tracks.end()) return found;
    throw formats::Error(Code::invalid_argument, fmt::format("the job's recordings have no track \"{}\"", wanted));
}

}  // namespace

std::optional<std::filesystem::path> replay_job_argument(int argc, const char* const* argv) {
    for (int i = 1; i < argc; ++i) {
        if (argv[i] == formats::replay_flag) return i + 1 < argc ? path_argument(argv[i], argv[i + 1]) : "";
    }
    return {};
}

class ReplayPlan::Impl {
public:
    explicit Impl(std::filesystem::path job_file) : job_file_(std::move(job_file)) {}

    /// Does the work unless the replay has failed or ended, and keeps what it throws as the failure.
    template <class Work>
    void attempt(Work&& work) {
        if (!progress.result || progress.finished) return;
        try {
            work();
        } catch (const formats::Error& error) {
            progress.result = error.status();
        } catch (const std::exception& error) {
            progress.result = {Code::io, error.what()};
        }
    }

    void open() {
        if (job_file_.empty()) {
            throw formats::Error(Code::invalid_argument, fmt::format("{} needs a job file", formats::replay_flag));
        }
        job_ = formats::read_replay_job(job_file_);
        publish_status();
        if (!job_.layout.empty()) layout = formats::checked_layout(formats::read_layout_text(job_.layout));
        file_.emplace(job_.output, inputs_of(job_), job_.overwrite);
        formats::Tracks others = open_job_tracks(job_);
        const auto chosen = find_job_track(others, job_.track);
        TrackInfo info = chosen->info();
        if (variation_.seat) info.local_players = *variation_.seat;
        if (!variation_.options_of.empty())
            info.setup.options = find_job_track(others, variation_.options_of)->info().setup.options;
        formats::Track own = std::move(*chosen);
        others.erase(chosen);
        std::erase_if(others, [&](const formats::Track& other) {
            return other.info().origin == Origin::replay || !same_schema(other.info().input_schema, info.input_schema);
        });
        recorded_ = own;
        script_.emplace(std::move(own), std::move(others), variation_);
        track = std::move(info);
        players = script_->players();
        progress.until = script_->last();
        if (variation_.break_at >= script_->last()) {
            throw formats::Error(Code::invalid_argument, fmt::format("cannot stop before tick {}: the last tick is {}",
                                                                     *variation_.break_at, script_->last() - 1));
        }
        heap_.emplace(variation_.shuffle).shuffle();
    }

    void begin(TrackInfo game, const RecorderOptions& options) {
        if (output_) throw formats::Error(Code::out_of_order, "the replay has begun already; a job is played once");
        formats::require_same_game(track.setup, game.setup);
        migration_.emplace(track, game);
        game.id = new_track_id();
        game.origin = Origin::replay;
        game.setup.peer = formats::name_of_replay(track.setup.peer, variation_.mode);
        game.setup.match_id = track.setup.match_id;
        game.setup.options = track.setup.options;
        game.local_players = track.local_players;
        game.seed = track.seed;
        game.light = job_.detail.has_value();
        game.guard = false;
        add_replay_environment(game, track, options.built_with);
        for (const char* key : {"api", "source_root_hash"}) {
            if (track.environment.contains(key)) game.environment[key] = track.environment.at(key);
        }
        if (layout) game.environment[formats::layout_key] = job_.layout;
        output_.emplace(file_->temporary(), game, job_.detail, job_.states_at,
                        SourceNames(*recorded_, options.source_root));
    }

    const ReplayStep* next() {
        if (!output_) throw formats::Error(Code::out_of_order, "a step was asked for before the replay had begun");
        shows_start_ = migration_->needs_start();
        if (shows_start_) {
            migration_->take_start({});
            return &cue_.emplace().step;
        }
        cue_ = script_->next();
        exhausted_ = !cue_;
        if (!cue_) return nullptr;
        migration_->apply(*cue_);
        const ReplayStep& step = cue_->step;
        if (cue_->again) return &step;
        if (step.action == ReplayAction::report) {
            output_->begin_frame({.frame = step.frame, .final = cue_->final, .adoption = cue_->adoption});
            progress.frame = step.frame;
            if (step.frame % frames_between_statuses == 0) publish_status();
        } else if (step.action != ReplayAction::adopt) {
            output_->add_step(*cue_);
        }
        if (step.action == ReplayAction::pass) before_pass(step.frame);
        return &step;
    }

    /// The output, if the game is answering a step of this kind.
    ReplayOutput& answering(ReplayAction action) {
        if (cue_ && cue_->step.action == action) return *output_;
        throw formats::Error(Code::out_of_order, "the game gave a result that the current step did not ask for");
    }

    void take_state(std::optional<ByteView> state, std::optional<std::uint64_t> checksum, ByteView unmapped) {
        ReplayOutput& output = answering(ReplayAction::report);
        if (shows_start_) return migration_->take_start(state.value_or(ByteView()));
        if (script_->take_answer(*cue_, state, checksum)) output.add_state(state, checksum, unmapped);
    }

    void keep_guess() { answering(ReplayAction::pass).change_inputs(cue_->step.guess); }

    void complete() {
        if (!output_) throw formats::Error(Code::out_of_order, "the game took the job and never ran the replay");
        if (!exhausted_) {
            throw formats::Error(Code::out_of_order, fmt::format("the game left off at frame {}", progress.frame));
        }
        output_->finish();
        output_.reset();
        file_->publish();
    }

    void end() {
        if (std::exchange(progress.finished, true)) return;
        output_.reset();
        file_.reset();
        publish_status();
    }

    formats::ReplayStatus progress;
    TrackInfo track;
    Layout layout;
    std::vector<Player> players;

private:
    void publish_status() const {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(job_file_, ignored)) formats::write_replay_status(job_file_, progress);
    }

    void before_pass(Frame tick) {
        const bool paused =
            variation_.pause_at && tick <= *variation_.pause_at && tick > *variation_.pause_at - formats::paused_ticks;
        if (paused || tick % frames_between_shuffles == 0) heap_->shuffle();
        if (paused) std::this_thread::sleep_for(std::chrono::milliseconds(variation_.pause_ms));
        if (tick == variation_.break_at && !stop_in_debugger_before(tick)) {
            throw formats::Error(Code::invalid_argument,
                                 fmt::format("there is no debugger to stop in before tick {}; start the game under "
                                             "one, as in: --game \"gdb -ex run --args ./game\"",
                                             tick));
        }
    }

    std::filesystem::path job_file_;
    formats::ReplayJob job_;
    const formats::Variation& variation_ = job_.variation;
    std::optional<formats::OutputFile> file_;
    std::optional<formats::Track> recorded_;
    std::optional<Script> script_;
    std::optional<HeapShuffler> heap_;
    std::optional<Migration> migration_;
    std::optional<ReplayOutput> output_;
    std::optional<Cue> cue_;
    bool shows_start_ = false;
    bool exhausted_ = false;
};

ReplayPlan::ReplayPlan(const std::filesystem::path& job_file) : impl_(std::make_unique<Impl>(job_file)) {
    impl_->attempt([&] { impl_->open(); });
}

ReplayPlan::~ReplayPlan() = default;

const Status& ReplayPlan::status() const {
    return impl_->progress.result;
}

const TrackInfo& ReplayPlan::track() const {
    return impl_->track;
}

const Layout& ReplayPlan::layout() const {
    return impl_->layout;
}

const std::vector<Player>& ReplayPlan::players() const {
    return impl_->players;
}

void ReplayPlan::begin(TrackInfo game, const RecorderOptions& options) {
    impl_->attempt([&] { impl_->begin(std::move(game), options); });
}

const ReplayStep* ReplayPlan::next() {
    const ReplayStep* step = nullptr;
    impl_->attempt([&] { step = impl_->next(); });
    return step;
}

void ReplayPlan::take_pass(const PassView& pass) {
    probe<formats::Probe::tick_over>({}, {});
    impl_->attempt([&] { impl_->answering(ReplayAction::pass).add_records(pass); });
}

void ReplayPlan::keep_guess() {
    impl_->attempt([&] { impl_->keep_guess(); });
}

void ReplayPlan::take_state(std::optional<ByteView> state, std::optional<std::uint64_t> checksum, ByteView unmapped) {
    probe<formats::Probe::state_shown>(state.value_or(ByteView()), checksum);
    impl_->attempt([&] { impl_->take_state(state, checksum, unmapped); });
}

void ReplayPlan::fail(const Status& reason) {
    impl_->attempt([&] { impl_->progress.result = reason; });
}

Status ReplayPlan::finish() {
    impl_->attempt([&] { impl_->complete(); });
    impl_->end();
    return status();
}

}  // namespace forkpoint::detail
