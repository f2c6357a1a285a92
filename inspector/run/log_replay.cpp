#include "inspector/run/log_replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/job/logging_game.hpp"
#include "formats/job/replay_job.hpp"
#include "formats/json/state_text.hpp"
#include "formats/recording/writer.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/run/log_steps.hpp"
#include "inspector/run/logged_passes.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t quoted_inputs = 80;

[[noreturn]] void disbelieve(const std::string& why) {
    throw formats::Error(Code::refused, "it does not follow the steps that it is handed: " + why);
}

detail::Inputs without_unknown(detail::Inputs inputs) {
    std::erase_if(inputs, formats::is_unknown_input);
    return inputs;
}

/// But for a frame counter, which a game may take from its steps.
std::set<std::string> logged_fields_apart(const detail::FrameRecord& a, const detail::FrameRecord& b) {
    std::set<std::string> paths;
    if (!a.state || !b.state) return paths;
    const detail::Schema& schema = *formats::json::json_schema();
    const detail::Value states[] = {*detail::Value::open(schema, *a.state), *detail::Value::open(schema, *b.state)};
    for (const FieldDiff& field : detail::diff_states(states, {}).fields) {
        if (field.values[0] != std::to_string(a.head.frame) || field.values[1] != std::to_string(b.head.frame))
            paths.insert(field.path);
    }
    return paths;
}

detail::TrackInfo info_of_replay(detail::TrackInfo info, const LoggedPasses& log, formats::ReplayMode mode) {
    if (const formats::LogHeader* header = log.header()) {
        const Setup& own = header->info.setup;
        if (!own.game.empty()) formats::require_same_game(info.setup, own);
        info.setup.game_version = own.game_version;
        info.setup.build_id = own.build_id;
        info.setup.content = own.content;
        info.tick_rate = header->info.tick_rate;
    }
    info.id = detail::new_track_id();
    info.origin = detail::Origin::replay;
    info.setup.peer = formats::name_of_replay(info.setup.peer, mode);
    info.environment[formats::logging_game_key] = "true";
    info.state_schema = log.has_states() ? formats::json::json_schema() : nullptr;
    info.light = false;
    return info;
}

class LogChecker {
public:
    LogChecker(const std::filesystem::path& out, const detail::TrackInfo& info, bool has_records)
        : writer_(out), track_(writer_.add_track(info)), has_records_(has_records) {}

    void expect(const detail::Cue& cue, StepPart part) {
        const detail::ReplayStep& step = cue.step;
        if (part == StepPart::test) {
            if (step.action == detail::ReplayAction::pass) test_.push_back(step);
        } else if (step.action == detail::ReplayAction::report) {
            frames_[step.frame].head = {.frame = step.frame, .final = cue.final, .adoption = cue.adoption};
            last_ = step.frame;
        } else if (step.action != detail::ReplayAction::adopt) {
            detail::FrameRecord& frame = frames_[step.frame];
            frame.head.frame = step.frame;
            frame.steps.emplace_back(cue.entry).order = order_++;
            if (cue.confirmed) frame.inputs = cue.confirmed;
            if (step.action == detail::ReplayAction::pass)
                passes_.push_back({step.frame, frame.steps.size() - 1, cue.confirmed.has_value()});
        }
    }

    void take(formats::FrameLine line) {
        if (passes_.empty()) return take_tested(std::move(line.record));
        const Pass pass = passes_.front();
        passes_.pop_front();
        detail::FrameRecord& frame = frames_.at(pass.tick);
        check(line.record, pass.tick, frame.steps[pass.index].inputs);
        frame.steps[pass.index].records = std::move(line.pass.value().records);
        if (!pass.is_final || pass.tick >= last_) return;
        keep_state(line.record);
        if (!frames_[pass.tick + 1].head.final) frame.inputs.reset();
        write_through(pass.tick);
    }

    /// The game may well end the match, or trip over inputs out of their time, once it has logged the last state.
    std::optional<Frame> finish() {
        if (tested_.empty()) return passes_.empty() ? last_ : passes_.front().tick;
        if (const std::size_t count = tested_.size(); count == test_.size() && test_[count - 2].frame == last_) {
            const std::set<std::string> by_ticks = logged_fields_apart(tested_.front(), tested_[count - 3]);
            if (!by_ticks.empty() &&
                std::ranges::includes(logged_fields_apart(tested_.front(), tested_[count - 2]), by_ticks))
                disbelieve("a load brings back nothing of what a tick changes");
        }
        keep_state(tested_.front());
        for (auto& entry : frames_) entry.second.inputs.reset();
        write_through(frames_.rbegin()->first);
        writer_.finish();
        return {};
    }

private:
    struct Pass {
        Frame tick = 0;
        /// Among its frame's steps.
        std::size_t index = 0;
        bool is_final = false;
    };

    static void check(const detail::FrameRecord& line, Frame tick, const detail::Inputs& inputs) {
        if (line.head.frame != tick) {
            disbelieve(
                fmt::format("it logged frame {} where it was to advance from frame {}. Each tick logs one line, with "
                            "the frame and the state from before it",
                            line.head.frame, tick));
        }
        if (without_unknown(*line.inputs) == without_unknown(inputs)) return;
        disbelieve(fmt::format("tick {} was handed the inputs {}, and logged {}", tick,
                               abridged(inputs_text(inputs), quoted_inputs),
                               abridged(inputs_text(*line.inputs), quoted_inputs)));
    }

    void take_tested(detail::FrameRecord line) {
        if (tested_.size() == test_.size())
            disbelieve(fmt::format("it went on to frame {} after the last", line.head.frame));
        check(line, test_[tested_.size()].frame, test_[tested_.size()].inputs);
        tested_.push_back(std::move(line));
    }

    void keep_state(detail::FrameRecord& line) {
        detail::FrameRecord& frame = frames_.at(line.head.frame);
        frame.head.hash = line.head.hash;
        frame.head.checksum = line.head.checksum;
        frame.state = std::move(line.state);
    }

    void write_through(Frame last) {
        while (!frames_.empty() && frames_.begin()->first <= last) {
            auto node = frames_.extract(frames_.begin());
            node.mapped().detailed = has_records_ && node.mapped().last_pass();
            writer_.append(track_, std::move(node.mapped()));
        }
    }

    formats::Writer writer_;
    formats::Writer::TrackHandle track_;
    bool has_records_;
    std::map<Frame, detail::FrameRecord> frames_;
    std::deque<Pass> passes_;
    std::vector<detail::ReplayStep> test_;
    std::vector<detail::FrameRecord> tested_;
    Frame last_ = 0;
    std::uint64_t order_ = 0;
};

}  // namespace

std::optional<Frame> write_logged_replay(const Tracks& tracks, std::size_t track, const formats::Variation& variation,
                                         const std::filesystem::path& log, const std::filesystem::path& out) {
    LoggedPasses passes(log, tracks[track]);
    LogChecker checker(out, info_of_replay(setup_of_run(tracks, track, variation), passes, variation.mode),
                       passes.has_records());
    for_each_log_step(tracks, track, variation,
                      [&](const detail::Cue& cue, StepPart part) { checker.expect(cue, part); });
    passes.for_each([&](formats::FrameLine line) { checker.take(std::move(line)); });
    return checker.finish();
}

}  // namespace forkpoint::analysis
