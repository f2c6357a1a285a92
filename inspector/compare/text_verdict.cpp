// Text logs show no inputs and no ticks, so they name no cause. What they can tell is whether their first difference is
// one of the game at all, and not of how each peer writes its log.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/state/outline.hpp"
#include "core/state/path.hpp"
#include "core/state/words.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/imported.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/import/log_files.hpp"
#include "formats/text/hints.hpp"
#include "formats/text/text_track.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/line_words.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t most_suggestions = 3;
constexpr std::size_t searched_for_marks = 400;

bool is_utf8(std::string_view text) {
    return formats::utf8_length(text) == text.size();
}

/// The side that is not UTF-8, if the lines are the same but for their letters beyond ASCII.
std::optional<std::size_t> foreign_side(const FieldFinding& field) {
    const std::vector<detail::LineSide>& sides = field.line->diff.sides;
    const auto foreign =
        std::ranges::find_if(sides, [](const auto& side) { return side.text && !is_utf8(*side.text); });
    if (field.diff.change != Change::value || foreign == sides.end()) return {};
    std::set<std::string> plain;
    for (const detail::LineSide& side : sides) {
        if (!side.text) continue;
        std::string text = *side.text;
        std::erase_if(text, [](char c) { return (c & 0x80) != 0 || c == '?'; });
        plain.insert(text);
    }
    return plain.size() == 1 ? std::optional<std::size_t>(foreign - sides.begin()) : std::nullopt;
}

/// The brackets with which a line begins, up to the last that holds a digit.
std::string_view leading_brackets(std::string_view line) {
    std::size_t end = 0;
    for (std::size_t at = 0; at < line.size() && line[at] == '[';) {
        const std::size_t close = line.find(']', at);
        if (close == std::string_view::npos) break;
        if (line.find_first_of("0123456789", at) < close) end = close + 1;
        at = line.find_first_not_of(' ', close + 1);
    }
    return line.substr(0, end);
}

class LineExaminer {
public:
    LineExaminer(Comparison& comparison, const Tracks& tracks)
        : comparison_(comparison), verdict_(comparison.verdict), facts_(*comparison.text), tracks_(tracks) {
        FinalStates states(tracks, *comparison.fields_frame);
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            const detail::Value state = states.state(track);
            line_counts_.push_back(comparison.fields_known[track] ? std::ranges::count(state.lines(), '\n') : -1);
            const std::string spelling = formats::text::Places::read(states.unmapped(track)).spelling;
            const std::optional<formats::FrameNumber> number = formats::FrameNumber::read(spelling);
            if (number && (number->is_hex || number->value(false) != states.frame())) facts_.frame_spelling = spelling;
        }
        is_table_ = tracks.front().info().environment.contains(formats::text::table_key);
    }

    void run() {
        const std::vector<FieldFinding>& fields = comparison_.fields;
        std::vector<std::size_t> of_the_game;
        std::int64_t foreign = 0;
        for (std::size_t i = 0; i < fields.size(); ++i) {
            if (const std::optional<std::size_t> side = foreign_side(fields[i])) {
                if (foreign++ == 0) encoding_ = describe_encoding(fields[i], *side);
            } else if (!differs_in_marks_alone(fields[i])) {
                of_the_game.push_back(i);
            }
        }
        if (foreign > 0 && of_the_game.empty() && stamped_ == 0) throw formats::Error(Code::unsupported, encoding_);
        if (foreign > 0) verdict_.note("other-encoding", capitalised(encoding_) + '.');
        choose_leading_field(of_the_game);
        if (stamped_ > 0) tell_of_marks(of_the_game.empty());
        if (is_table_) compare_columns();
        if (!of_the_game.empty()) look_for_harmless_causes(of_the_game);
    }

private:
    std::string describe_encoding(const FieldFinding& field, std::size_t side) const {
        return fmt::format(
            "{}, {}: this is not in UTF-8 but in another encoding, so its letters cannot be compared with "
            "the other log's; save both as UTF-8",
            formats::path_text(tracks_[side].source().filename()), describe_place(*field.line, side));
    }

    /// Also keeps what would strip the marks that do differ.
    bool differs_in_marks_alone(const FieldFinding& field) {
        if (field.diff.change != Change::value) return false;
        // What nearly every line begins with, each peer in its own way, is a thread's or a process's number.
        const auto differing = std::ssize(comparison_.fields);
        const bool is_everywhere =
            differing > 1 && (comparison_.fields_truncated || 4 * differing >= 3 * std::ranges::max(line_counts_));
        bool any = false;
        bool all = true;
        for (const detail::LineSide& side : field.line->diff.sides) {
            if (!side.text) continue;
            const std::string_view line = std::string_view(*side.text).substr(0, searched_for_marks);
            std::vector<std::string_view> marks = formats::text::stamps_in(line);
            if (is_everywhere) marks.push_back(leading_brackets(line));
            for (const auto& [at, word] : side.words) {
                const auto holds_it = [&, at = at](std::string_view mark) {
                    const auto start = static_cast<std::size_t>(mark.data() - line.data());
                    return start <= at && at < start + mark.size();
                };
                const auto mark = std::ranges::find_if(marks, holds_it);
                any = any || mark != marks.end();
                all = all && mark != marks.end();
                if (mark != marks.end()) suggest_to_leave_out(field, line, *mark);
            }
        }
        stamped_ += any ? 1 : 0;
        return any && all;
    }

    void suggest_to_leave_out(const FieldFinding& field, std::string_view line, std::string_view mark) {
        if (facts_.suggestions.size() == most_suggestions) return;
        const std::vector<std::string_view> above = detail::paths_above(field.diff.path);
        const std::pair<std::string, std::string> suggestion =
            is_table_ && !above.empty() ? std::pair("ignore", '*' + field.diff.path.substr(above.back().size()))
                                        : std::pair("strip-regex", formats::text::pattern_like(line, mark));
        if (std::ranges::count(facts_.suggestions, suggestion) == 0) facts_.suggestions.push_back(suggestion);
    }

    /// A frame's first line and a heading tend to carry no more than the checksum of the lines below.
    void choose_leading_field(const std::vector<std::size_t>& candidates) {
        const auto is_telling = [&](std::size_t index) {
            const FieldFinding& field = comparison_.fields[index];
            const detail::LineSide& side = field.line->diff.sides.front();
            return field.diff.change != Change::value ||
                   (!field.line->diff.is_heading && (side.index > 0 || !facts_.has_frames));
        };
        const auto telling = std::ranges::find_if(candidates, is_telling);
        facts_.leading_field = telling != candidates.end() ? *telling : candidates.empty() ? 0 : candidates.front();
    }

    void tell_of_marks(bool alone) {
        constexpr std::string_view marks = "what look like time stamps or other marks of each peer's own";
        const std::string lines = counted(stamped_, "line") + (stamped_ == 1 ? " differs" : " differ");
        facts_.doubts.push_back(alone ? fmt::format("{} differ only in {}, so this may be no desync",
                                                    comparison_.fields_truncated ? "the first of them" : "they", marks)
                                      : fmt::format("{} in {}", lines, marks));
        verdict_.note("time-stamps",
                      fmt::format("{} in {}. Those say nothing of the game, so leave them out.", lines, marks));
    }

    void compare_columns() {
        const auto columns_of = [](const Track& track) {
            return formats::environment_entry(track.info(), formats::text::table_key);
        };
        const auto other = std::ranges::adjacent_find(tracks_, std::not_equal_to(), columns_of);
        if (other == tracks_.end()) return;
        facts_.doubts.emplace_back("the tables have different columns");
        verdict_.note("columns-differ",
                      fmt::format("{} has the columns {}, and {} has {}. --ignore '*.NAME' leaves one out.",
                                  other->name(), columns_of(*other), (other + 1)->name(), columns_of(*(other + 1))));
    }

    /// Where no rule leaves such a frame out: at frame 0, and where all logs end.
    bool lacks_only_an_end(std::size_t track, const std::vector<std::size_t>& candidates) const {
        const formats::TrackSummary& summary = tracks_[track].summary();
        return std::ranges::all_of(candidates, [&](std::size_t index) {
            const detail::LineSide& side = comparison_.fields[index].line->diff.sides[track];
            return !side.text &&
                   ((side.index == 0 && comparison_.fields_frame == summary.frames->first &&
                     has_frames_by_line(tracks_[track])) ||
                    (side.index == line_counts_[track] && comparison_.fields_frame == summary.last_recorded));
        });
    }

    void look_for_harmless_causes(const std::vector<std::size_t>& candidates) {
        const auto all = [&](const auto& test) {
            return std::ranges::all_of(candidates, [&](std::size_t index) { return test(comparison_.fields[index]); });
        };
        if (all([](const FieldFinding& field) {
                return field.diff.change == Change::value && field.diff.difference == 0.0;
            })) {
            facts_.doubts.emplace_back("the numbers are the same, and only spelled differently");
            verdict_.note("numbers-respelled",
                          "The numbers that differ have the same value. Print them in one way on every platform.");
        }
        if (!facts_.has_frames || !all([](const FieldFinding& field) { return field.diff.change == Change::presence; }))
            return;
        const Frame frame = *comparison_.fields_frame;
        const auto fewest =
            std::ranges::min(line_counts_, {}, [](std::int64_t count) { return static_cast<std::uint64_t>(count); });
        for (std::size_t track = 0; track < tracks_.size(); ++track) {
            const std::string& name = tracks_[track].name();
            if (line_counts_[track] == 0) {
                verdict_.note(
                    "frame-has-no-lines",
                    fmt::format("{} has no line of frame {}, though it has earlier and later ones.", name, frame));
            } else if (line_counts_[track] == fewest && lacks_only_an_end(track, candidates)) {
                verdict_.note("frame-may-be-cut", fmt::format("{} lacks only lines at an end of its log.", name));
                facts_.doubts.push_back(fmt::format("{} may just be cut off there", name));
            } else if (line_counts_[track] == 2 * fewest && has_frames_by_line(tracks_[track])) {
                verdict_.note(
                    "frame-has-twice-the-lines",
                    fmt::format("{} has twice the lines in frame {}. If it ran the frame twice in a row, begin "
                                "each frame with a line that is the same in both passes.",
                                name, frame));
            } else if (line_counts_[track] > fewest && frame == tracks_[track].summary().last_recorded) {
                verdict_.note(
                    "lines-at-the-end",
                    fmt::format("Frame {} is the last of {}, and so holds all that the game wrote as it ended. "
                                "--strip-regex leaves such lines out.",
                                frame, name));
            }
        }
    }

    Comparison& comparison_;
    Verdict& verdict_;
    TextFacts& facts_;
    const Tracks& tracks_;
    /// For each track; -1 if it does not hold the frame.
    std::vector<std::int64_t> line_counts_;
    bool is_table_ = false;
    /// How many lines differ in a mark, and perhaps elsewhere too.
    std::int64_t stamped_ = 0;
    std::string encoding_;
};

}  // namespace

void place_lines(Comparison& comparison, FinalStates& states) {
    for (std::size_t side = 0; comparison.text && side < comparison.sides.size(); ++side) {
        const auto places = formats::text::Places::read(states.unmapped(side));
        for (FieldFinding& field : comparison.fields) {
            const detail::LineSide& line = field.line->diff.sides[side];
            const std::size_t index = line.text ? line.index : line.index - std::size_t{1};
            field.line->places.push_back({index < places.numbers.size() ? places.numbers[index] : 0, places.file});
        }
    }
}

void explain_lines(Comparison& comparison, const Tracks& tracks) {
    if (!comparison.fields.empty()) LineExaminer(comparison, tracks).run();
    comparison.verdict.next_step = !comparison.text->has_frames ? dumps_advice
                                   : !comparison.last_equal_frame
                                       ? "The desync may have begun earlier. Log from an earlier frame on both peers."
                                       : "Look at the code that writes that line's value, and log what it reads.";
}

}  // namespace forkpoint::analysis
