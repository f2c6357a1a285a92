#pragma once

#include <algorithm>
#include <limits>

#include "formats/import/repeats.hpp"
#include "formats/import/survey.hpp"
#include "formats/recording/writer.hpp"

namespace forkpoint::formats::jsonl {

/// Turns lines in the order of the log into frames in ascending order. A line that was replaced stays as an earlier
/// pass, so that its guesses and its cancelled events can be seen.
class FrameAssembler {
public:
    FrameAssembler(const MatchSurvey& survey, Writer& writer, Writer::TrackHandle track)
        : survey_(survey), writer_(writer), track_(track), repeats_(survey.header->info.state_complete) {}

    void add(std::int64_t position, Frame frame, FrameLine line) {
        if (!survey_.header->typed && !survey_.returns.empty()) {
            if (const auto conflict = repeats_.add(frame, line)) writer_.add_conflict(track_, *conflict);
        }
        if (frame <= head_) {
            if (repeats_.skips_loaded_frames()) unsettle_line_before(frame);
            const Frame loaded = frame > first_ ? frame - 1 : frame;
            add_step(loaded, {.kind = detail::StepKind::load, .from = head_});
        }
        first_ = std::min(first_, frame);
        head_ = frame;
        const bool stands = survey_.stands(position, frame);
        if (stands) write_before(frame);
        if (line.pass && (stands || waiting_.size() < most_waiting)) add_step(frame, std::move(*line.pass));
        if (!stands) return;
        Waiting& waiting = waiting_[frame];
        line.record.steps = std::move(waiting.record.steps);
        waiting = {settled(std::move(line.record), frame), true};
    }

    void finish() { write_before(survey_.last_frame + 1); }

private:
    /// A frame waits for the next one that stands, since a rollback may yet load it.
    struct Waiting {
        detail::FrameRecord record;
        bool stands = false;
    };

    /// Bounds the memory for a log that goes back to its start.
    static constexpr std::size_t most_waiting = 4096;

    void unsettle_line_before(Frame frame) {
        const auto before = std::find_if(std::reverse_iterator(waiting_.lower_bound(frame)), waiting_.rend(),
                                         [](const auto& entry) { return entry.second.stands; });
        if (before != waiting_.rend()) before->second.record.inputs.reset();
    }

    void add_step(Frame frame, detail::Step step) {
        step.order = next_order_++;
        waiting_[frame].record.steps.push_back(std::move(step));
    }

    detail::FrameRecord settled(detail::FrameRecord record, Frame frame) const {
        record.head.frame = frame;
        record.head.final = record.head.final && frame <= survey_.last_final;
        if (survey_.header->typed) {
            if (!record.head.final) record.inputs.reset();
            return record;
        }
        record.detailed = survey_.has_events;
        // The tick of the last final frame still runs on guesses, unless the game never guesses.
        if (frame >= survey_.last_final && survey_.window > 0) {
            record.inputs.reset();
        } else if (!record.inputs && survey_.has_events) {
            record.inputs.emplace();  // Events count only once their tick is settled.
        }
        return record;
    }

    void write_before(Frame end) {
        while (!waiting_.empty() && waiting_.begin()->first < end) {
            auto& [frame, waiting] = *waiting_.begin();
            if (!waiting.stands) {
                // A sparse log has no line for this frame. It is kept only for the rollbacks that loaded it.
                std::erase_if(waiting.record.steps,
                              [](const auto& step) { return step.kind != detail::StepKind::load; });
                waiting.record.head = {.frame = frame, .final = frame <= survey_.last_final};
            }
            if (waiting.stands || !waiting.record.steps.empty()) writer_.append(track_, std::move(waiting.record));
            waiting_.erase(waiting_.begin());
        }
    }

    const MatchSurvey& survey_;
    Writer& writer_;
    Writer::TrackHandle track_;
    Repeats repeats_;
    std::map<Frame, Waiting> waiting_;
    Frame first_ = std::numeric_limits<Frame>::max();
    Frame head_ = -1;
    std::uint64_t next_order_ = 0;
};

}  // namespace forkpoint::formats::jsonl
