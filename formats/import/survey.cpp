#include "formats/import/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "formats/base/path_text.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/import/split_frames.hpp"

namespace forkpoint::formats {
namespace {

/// Many games predict this many ticks ahead.
constexpr Frame usual_rollback = 8;
/// Few games predict so far ahead.
constexpr Frame long_rollback = 32;
/// And none that states no window is taken to predict further than this.
constexpr Frame longest_rollback = 128;

class MatchSurveyor {
public:
    MatchSurvey match;

    /// Whether the log can come to this frame next within the match.
    bool goes_on_with(Frame frame) const {
        const Frame depth = match.last_frame - frame + 1;
        const std::optional<std::uint32_t> stated = match.header->prediction_window;
        if (depth <= reach()) return true;
        // A game that understates its window overshoots it by little, and does not go back to its start.
        return frame > first_frame_ &&
               depth <= std::max({2 * reach(), stated ? long_rollback : longest_rollback, long_rollback * stride()});
    }

    /// Whether coming to this frame from `next`, the match after this one, is a rollback across a counter's wrap.
    bool is_resumed(const MatchSurveyor& next, Frame frame) const {
        const Frame depth = match.last_frame - frame + 1 + next.match.last_frame - next.first_frame_ + 1;
        return dense_ && frame <= match.last_frame && frame > next.match.last_frame + 1 && depth <= reach();
    }

    /// Where every frame has come with its state, a line without one is no pass of a rollback.
    bool is_late_checksum(const LineOutline& line) const {
        return line.checksum && !line.has_state && !line.has_records && !match.header->exported &&
               !came_without_state_ && *line.frame >= first_frame_ && *line.frame < match.last_frame;
    }

    void add_frame(const LineOutline& line, const Entry& entry) {
        const Frame frame = *line.frame;
        came_without_state_ = came_without_state_ || (frame > match.last_frame && !line.has_state);
        match.has_states = match.has_states || line.has_state;
        match.has_records = match.has_records || line.has_records;
        if (!match.header->exported && splits_.completes(frame, line.has_state, line.checksum.has_value())) {
            had_state_ = true;
            if (line.checksum) had_checksum_ = line.checksum;
            return;
        }
        const bool replaces_state = frame == match.last_frame && had_state_ && !line.has_state;
        const bool keeps_state = replaces_state && line.checksum && line.checksum == had_checksum_;
        // In a log that has each checksum before its state, the state is still to come.
        if (lost_state_line_ == 0 && replaces_state && !keeps_state && !splits_.checksum_comes_first()) {
            lost_state_line_ = entry.line;
        }
        had_state_ = line.has_state || keeps_state;
        had_checksum_ = line.checksum;
        if (frame > match.last_frame) dense_ = frame == match.last_frame + 1;
        if (frame <= match.last_frame) {
            if (match.last_frame - frame + 1 > deepest_) {
                deepest_ = match.last_frame - frame + 1;
                deepest_line_ = entry.line;
            }
            while (!match.returns.empty() && match.returns.back().frame >= frame) match.returns.pop_back();
            match.returns.push_back({entry.position, frame});
        }
        first_frame_ = std::min(first_frame_, frame);
        match.last_frame = frame;
    }

    void confirm(Frame frame) {
        confirmed_ = std::max(confirmed_, frame);
        confirmed_lag_ = std::max<Frame>(match.last_frame - confirmed_, 0);
        if (match.last_frame >= 0) {
            widest_lag_ = std::max(widest_lag_, std::min(confirmed_lag_, match.last_frame - first_frame_ + 1));
        }
    }

    void finish(const std::string& name, std::vector<std::string>& warnings) {
        if (lost_state_line_ != 0) {
            warnings.push_back(fmt::format(
                "{}, line {}: the frame comes again with another checksum and no state, so its state is not compared",
                name, lost_state_line_));
        }
        const std::optional<std::uint32_t> stated = match.header->prediction_window;
        match.window = std::max(stated ? Frame{*stated} : deepest_, confirmed_lag_);
        match.last_final = std::max(match.last_frame - match.window, std::min(confirmed_, match.last_frame));
        const std::string deepest =
            fmt::format("{}, line {}: the log goes back {} frames", name, deepest_line_, deepest_);
        if (stated && deepest_ > match.window + 1) {
            warnings.push_back(
                fmt::format("{}, more than its prediction_window of {}; guesses may be compared", deepest, *stated));
        } else if (!stated && deepest_ > long_rollback && match.last_final < match.last_frame - long_rollback) {
            warnings.push_back(deepest + ", so that many at its end count as guesses; if a new match began there, " +
                               "put a header line before it");
        }
    }

private:
    /// How many frames a rollback may replace. One more than the window, since a game may log the state that it loads.
    Frame reach() const {
        const std::optional<std::uint32_t> stated = match.header->prediction_window;
        return std::max(stated ? Frame{*stated} : std::max(long_rollback, usual_rollback * stride()), widest_lag_) + 1;
    }

    Frame stride() const { return match.header->stride; }

    Frame first_frame_ = std::numeric_limits<Frame>::max();
    /// Whether the latest step forward was one frame.
    bool dense_ = false;
    Frame deepest_ = 0;
    std::int64_t deepest_line_ = 0;
    SplitFrames splits_;
    bool had_state_ = false;
    bool came_without_state_ = false;
    std::optional<std::uint64_t> had_checksum_;
    /// The first line without a state that replaced the one just before, which had one.
    std::int64_t lost_state_line_ = 0;
    Frame confirmed_ = -1;
    /// How far the latest "confirmed" lay behind its line. Later lines are taken to run as far ahead.
    Frame confirmed_lag_ = 0;
    Frame widest_lag_ = 0;
};

class Surveyor {
public:
    Surveyor(std::string name, LogHeader header) : name_(std::move(name)) {
        current_.match.header = std::make_shared<const LogHeader>(std::move(header));
    }

    bool has_entries() const { return has_entries_; }
    bool has_frames() const { return current_.match.last_frame >= 0 || !survey_.matches.empty(); }

    void add(const LineOutline& line, const Entry& entry) {
        if (line.header) begin_match(line.header);
        if (line.frame) add_frame(line, entry);
        if (line.confirmed) current_.confirm(*line.confirmed);
        current_.match.last_position = entry.position;
        has_entries_ = true;
    }

    Survey finish() {
        begin_match(nullptr);
        return std::move(survey_);
    }

private:
    void add_frame(const LineOutline& line, const Entry& entry) {
        const Frame frame = *line.frame;
        if (current_.is_late_checksum(line)) return current_.match.late_checksums.push_back(entry.position);
        if (before_ && before_->is_resumed(current_, frame)) {
            current_ = std::move(*before_);
            before_.reset();
            current_.match.undone.emplace_back(current_.match.last_position + 1, entry.position - 1);
        } else if (!current_.goes_on_with(frame)) {
            if (before_) end_match(*before_);
            before_ = std::exchange(current_, {});
            current_.match.header = before_->match.header;
        }
        current_.add_frame(line, entry);
    }

    void end_match(MatchSurveyor& surveyor) {
        if (surveyor.match.last_frame < 0) return;
        surveyor.finish(name_, survey_.warnings);
        survey_.matches.push_back(std::move(surveyor.match));
    }

    void begin_match(std::shared_ptr<const LogHeader> header) {
        if (before_) end_match(*before_);
        before_.reset();
        end_match(current_);
        current_ = {};
        current_.match.header = std::move(header);
    }

    std::string name_;
    Survey survey_;
    MatchSurveyor current_;
    /// The match that a step back ended, which a rollback may yet return to.
    std::optional<MatchSurveyor> before_;
    bool has_entries_ = false;
};

}  // namespace

bool MatchSurvey::stands(std::int64_t position, Frame frame) const {
    const auto later = std::ranges::partition_point(returns, [&](Return r) { return r.position <= position; });
    return later == returns.end() || later->frame > frame;
}

bool MatchSurvey::is_undone(std::int64_t position) const {
    const auto run = std::ranges::partition_point(undone, [&](const auto& each) { return each.second < position; });
    return run != undone.end() && run->first <= position;
}

Survey survey_log(LineParser& parser, const Progress& progress) {
    const std::string name = path_text(parser.file());
    const std::string activity = "Checking " + path_text(parser.file().filename());
    Surveyor surveyor(name, parser.default_header());
    // An entry that breaks off is an error only if another follows.
    std::optional<Error> broken;
    std::int64_t broken_line = 0;
    parser.for_each([&](const Entry& entry) {
        report_progress(progress, activity, entry.done);
        if (broken) throw Error(*broken);
        try {
            surveyor.add(parser.outline(entry), entry);
        } catch (const CutOffEntry& error) {
            broken = at_line(parser.file(), entry.line, error);
            broken_line = entry.line;
            if (!surveyor.has_frames()) throw Error(*broken);
        } catch (const Error& error) {
            throw at_line(parser.file(), entry.line, error);
        }
        return true;
    });
    if (!surveyor.has_frames()) {
        throw Error(Code::not_found,
                    name + (surveyor.has_entries() ? ": the log has no frames" : ": the file is empty"));
    }
    Survey survey = surveyor.finish();
    survey.cut_off = broken.has_value();
    if (broken) {
        survey.warnings.insert(
            survey.warnings.begin(),
            fmt::format("{}, line {}: the last line is cut off and was left out", name, broken_line));
    }
    return survey;
}

}  // namespace forkpoint::formats
