#include "formats/jsonl/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/jsonl/line_reader.hpp"
#include "formats/open.hpp"
#include "formats/path_text.hpp"

namespace forkpoint::formats::jsonl {
namespace {

class Surveyor {
public:
    Surveyor(const MemberPath& frame_path, const MemberPath& state_path)
        : frame_path_(frame_path), state_path_(state_path), frame_name_('"' + frame_path.text() + '"') {}

    Survey survey;

    void add_line(std::string_view text, std::int64_t number) {
        const Json line = parse_outline(text, std::max({frame_path_.size(), state_path_.size(), std::size_t{1}}));
        if (!line.is_object()) fail("each line must be a JSON object, not " + quote(line));
        const Json* frame = frame_path_.find(line);
        const Json* confirmed = given(line, "confirmed");
        if (is_header(line)) {
            if (survey.last_line != 0)
                fail("a header can only be the first line; keep each match in a file of its own");
            survey.header = read_header(parse_whole(text));
        } else if (frame == nullptr && (confirmed == nullptr || line.size() > 1)) {
            fail(fmt::format("there is no {}; if the frame number has another name, pass --frame-path", frame_name_));
        }
        if (frame != nullptr) {
            const Json* state = state_path_.find(line);
            add_frame(read_frame_number(*frame, frame_name_), number, state != nullptr && !state->is_null());
            survey.has_events = survey.has_events || given(line, "events") != nullptr;
        }
        if (confirmed != nullptr) confirm(*confirmed);
        survey.last_line = number;
    }

    void finish(const std::string& name) {
        if (!survey.has_states && !survey.header.typed && state_path_.text() != OpenOptions().state_path) {
            throw Error(Code::not_found,
                        fmt::format("{}: no line has \"{}\", which --state-path names", name, state_path_.text()));
        }
        if (split_line_ != 0) {
            survey.warnings.push_back(
                fmt::format("{}, line {}: a line without a state replaces the one before, whose state is not compared; "
                            "put all of a frame on one line",
                            name, split_line_));
        }
        const std::optional<std::uint32_t> stated = survey.header.prediction_window;
        survey.window = std::max(stated ? Frame{*stated} : deepest_, confirmed_lag_);
        survey.last_final = std::max(survey.last_frame - survey.window, std::min(confirmed_, survey.last_frame));
        const std::string deepest =
            fmt::format("{}, line {}: the log goes back {} frames", name, deepest_line_, deepest_);
        // One more is in order, since a game may log the state that it loads.
        if (stated && deepest_ > survey.window + 1) {
            survey.warnings.push_back(
                fmt::format("{}, more than its prediction_window of {}; guesses may be compared", deepest, *stated));
        } else if (!stated && deepest_ > long_rollback && survey.last_final < survey.last_frame - long_rollback) {
            survey.warnings.push_back(deepest +
                                      ", so that many at its end count as guesses; if a new match began there, "
                                      "give it a file of its own");
        }
    }

private:
    /// Few games predict so far ahead.
    static constexpr Frame long_rollback = 32;

    void add_frame(Frame frame, std::int64_t line, bool has_state) {
        if (frame == survey.last_frame && had_state_ && !has_state && split_line_ == 0) split_line_ = line;
        had_state_ = has_state;
        survey.has_states = survey.has_states || has_state;
        if (frame <= survey.last_frame) {
            if (survey.last_frame - frame + 1 > deepest_) {
                deepest_ = survey.last_frame - frame + 1;
                deepest_line_ = line;
            }
            while (!survey.returns.empty() && survey.returns.back().frame >= frame) survey.returns.pop_back();
            survey.returns.push_back({line, frame});
        }
        survey.last_frame = frame;
    }

    void confirm(const Json& value) {
        // Netcode commonly says -1 while nothing is confirmed.
        const std::optional<Whole> whole = whole_of(value);
        confirmed_ = std::max(confirmed_, whole && whole->negative ? -1 : read_frame_number(value, "\"confirmed\""));
        confirmed_lag_ = std::max<Frame>(survey.last_frame - confirmed_, 0);
    }

    const MemberPath& frame_path_;
    const MemberPath& state_path_;
    std::string frame_name_;
    Frame deepest_ = 0;
    std::int64_t deepest_line_ = 0;
    bool had_state_ = false;
    /// The first line without a state that came right after one of the same frame with a state.
    std::int64_t split_line_ = 0;
    Frame confirmed_ = -1;
    /// How far the latest "confirmed" lay behind its line. Later lines are taken to run as far ahead.
    Frame confirmed_lag_ = 0;
};

}  // namespace

bool Survey::stands(std::int64_t line, Frame frame) const {
    const auto later = std::partition_point(returns.begin(), returns.end(), [&](Return r) { return r.line <= line; });
    return later == returns.end() || later->frame > frame;
}

Survey survey_log(const std::filesystem::path& file, const MemberPath& frame_path, const MemberPath& state_path,
                  const Progress& progress) {
    const std::string name = path_text(file);
    const std::string activity = "Checking " + path_text(file.filename());
    Surveyor surveyor(frame_path, state_path);
    Survey& survey = surveyor.survey;
    LineReader lines(file);
    while (lines.next()) {
        report_progress(progress, activity, lines.done());
        const std::int64_t number = lines.number();
        try {
            surveyor.add_line(lines.text(), number);
        } catch (const SyntaxError& error) {
            if (!error.cut_off()) throw at_line(file, number, error);
            if (lines.next() || survey.last_frame < 0) {
                const std::string hint = survey.last_line == 0 ? "; write one object a line, with no array around" : "";
                throw at_line(file, number, Error(error.code(), error.what() + hint));
            }
            survey.cut_off = true;
            survey.warnings.push_back(
                fmt::format("{}, line {}: the last line is cut off and was left out", name, number));
            break;
        } catch (const Error& error) {
            throw at_line(file, number, error);
        }
    }
    if (survey.last_frame < 0) {
        throw Error(Code::not_found,
                    name + (survey.last_line == 0 ? ": the file is empty" : ": the log has no frames"));
    }
    surveyor.finish(name);
    return std::move(survey);
}

}  // namespace forkpoint::formats::jsonl
