#include "formats/import/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "formats/base/path_text.hpp"
#include "formats/import/line_reader.hpp"

namespace forkpoint::formats::jsonl {
namespace {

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
        return frame > first_frame_ && depth <= std::max(2 * reach(), stated ? long_rollback : longest_rollback);
    }

    /// Whether coming to this frame from `next`, the match after this one, is a rollback across a counter's wrap.
    bool is_resumed(const MatchSurveyor& next, Frame frame) const {
        const Frame depth = match.last_frame - frame + 1 + next.match.last_frame - next.first_frame_ + 1;
        return dense_ && frame <= match.last_frame && frame > next.match.last_frame + 1 && depth <= reach();
    }

    void add_frame(Frame frame, const Entry& entry, bool has_state) {
        if (frame > match.last_frame) dense_ = frame == match.last_frame + 1;
        if (frame == match.last_frame && had_state_ && !has_state && split_line_ == 0) split_line_ = entry.line;
        had_state_ = has_state;
        match.has_states = match.has_states || has_state;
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

    void confirm(const Json& value) {
        // Netcode commonly says -1 while nothing is confirmed.
        const std::optional<Whole> whole = whole_of(value);
        confirmed_ = std::max(confirmed_, whole && whole->negative ? -1 : read_frame_number(value, "\"confirmed\""));
        confirmed_lag_ = std::max<Frame>(match.last_frame - confirmed_, 0);
        if (match.last_frame >= 0) {
            widest_lag_ = std::max(widest_lag_, std::min(confirmed_lag_, match.last_frame - first_frame_ + 1));
        }
    }

    void finish(const std::string& name, std::vector<std::string>& warnings) {
        if (split_line_ != 0) {
            warnings.push_back(
                fmt::format("{}, line {}: a line without a state replaces the one before, whose state is not compared; "
                            "put all of a frame on one line",
                            name, split_line_));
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
        return std::max(stated ? Frame{*stated} : long_rollback, widest_lag_) + 1;
    }

    Frame first_frame_ = std::numeric_limits<Frame>::max();
    /// Whether the latest step forward was one frame.
    bool dense_ = false;
    Frame deepest_ = 0;
    std::int64_t deepest_line_ = 0;
    bool had_state_ = false;
    /// The first line without a state that came right after one of the same frame with a state.
    std::int64_t split_line_ = 0;
    Frame confirmed_ = -1;
    /// How far the latest "confirmed" lay behind its line. Later lines are taken to run as far ahead.
    Frame confirmed_lag_ = 0;
    Frame widest_lag_ = 0;
};

class Surveyor {
public:
    Surveyor(std::string name, const OpenOptions& options)
        : name_(std::move(name)),
          frame_path_(options.frame_path),
          state_path_(options.state_path),
          frame_name_('"' + options.frame_path + '"') {}

    bool has_entries() const { return has_entries_; }
    bool has_frames() const { return current_.match.last_frame >= 0 || !survey_.matches.empty(); }

    void add(const Entry& entry) {
        const Json line = parse_outline(entry.text, std::max({frame_path_.size(), state_path_.size(), std::size_t{1}}));
        if (!line.is_object()) fail("each line must be a JSON object, not " + quote(line));
        const Json* frame = frame_path_.find(line);
        const Json* confirmed = given(line, "confirmed");
        if (is_header(line)) {
            begin_match(std::make_shared<const Header>(read_header(parse_whole(entry.text))));
        } else if (frame == nullptr && (confirmed == nullptr || line.size() > 1)) {
            fail(fmt::format("there is no {}; if the frame number has another name, pass --frame-path", frame_name_));
        }
        if (frame != nullptr) add_frame(read_frame_number(*frame, frame_name_), line, entry);
        if (confirmed != nullptr) current_.confirm(*confirmed);
        current_.match.last_position = entry.position;
        has_entries_ = true;
    }

    Survey finish() {
        begin_match(nullptr);
        const auto has_states = [](const MatchSurvey& match) { return match.has_states || match.header->typed; };
        if (std::ranges::none_of(survey_.matches, has_states) && state_path_.text() != OpenOptions().state_path) {
            throw Error(Code::not_found,
                        fmt::format("{}: no line has \"{}\", which --state-path names", name_, state_path_.text()));
        }
        return std::move(survey_);
    }

private:
    void add_frame(Frame frame, const Json& line, const Entry& entry) {
        if (before_ && before_->is_resumed(current_, frame)) {
            current_ = std::move(*before_);
            before_.reset();
            current_.match.undone.emplace_back(current_.match.last_position + 1, entry.position - 1);
        } else if (!current_.goes_on_with(frame)) {
            if (before_) end_match(*before_);
            before_ = std::exchange(current_, {});
            current_.match.header = before_->match.header;
        }
        const Json* state = state_path_.find(line);
        current_.add_frame(frame, entry, state != nullptr && !state->is_null());
        current_.match.has_events = current_.match.has_events || given(line, "events") != nullptr;
        const Json* checksum = given(line, "checksum");
        if (checksum != nullptr && !current_.match.header->typed) survey_.checksums.add(frame, *checksum);
    }

    void end_match(MatchSurveyor& surveyor) {
        if (surveyor.match.last_frame < 0) return;
        surveyor.finish(name_, survey_.warnings);
        survey_.matches.push_back(std::move(surveyor.match));
    }

    void begin_match(std::shared_ptr<const Header> header) {
        if (before_) end_match(*before_);
        before_.reset();
        end_match(current_);
        current_ = {};
        current_.match.header = std::move(header);
    }

    std::string name_;
    MemberPath frame_path_;
    MemberPath state_path_;
    std::string frame_name_;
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

Survey survey_log(const Entries& entries, const OpenOptions& options) {
    const std::string name = path_text(entries.file());
    const std::string activity = "Checking " + path_text(entries.file().filename());
    Surveyor surveyor(name, options);
    // An entry that breaks off is an error only if another follows.
    std::optional<Error> broken;
    std::int64_t broken_line = 0;
    entries.for_each([&](const Entry& entry) {
        report_progress(options.progress, activity, entry.done);
        if (broken) throw Error(*broken);
        try {
            surveyor.add(entry);
        } catch (const SyntaxError& error) {
            const std::string hint = error.cut_off() && !surveyor.has_entries() ? "; write one object a line" : "";
            broken = at_line(entries.file(), entry.line, Error(error.code(), error.what() + hint));
            broken_line = entry.line;
            if (!error.cut_off() || !surveyor.has_frames()) throw Error(*broken);
        } catch (const Error& error) {
            throw at_line(entries.file(), entry.line, error);
        }
        return true;
    });
    if (!surveyor.has_frames()) {
        throw Error(Code::not_found,
                    name + (surveyor.has_entries() ? ": the log has no frames" : ": the file is empty"));
    }
    Survey survey = surveyor.finish();
    survey.cut_off = broken || entries.cut_off();
    if (broken) {
        survey.warnings.insert(
            survey.warnings.begin(),
            fmt::format("{}, line {}: the last line is cut off and was left out", name, broken_line));
    }
    return survey;
}

}  // namespace forkpoint::formats::jsonl
