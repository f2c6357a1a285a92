#include "inspector/report/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/base/path_text.hpp"
#include "formats/import/imported.hpp"
#include "formats/text/text_track.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/line_words.hpp"
#include "inspector/model/signature.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis::report {
namespace {

constexpr std::size_t most_tick_rows = 21;
constexpr std::size_t longest_fallout_row = 600;
/// How many ticks before and after the guilty one a report shows.
constexpr Frame ticks_around = 4;
/// How far from it a rollback may begin.
constexpr Frame rollback_reach = 16;

Cell code_cell(std::string text, std::string aside = {}) {
    return {std::move(text), Tone::code, std::move(aside)};
}

Cell faint_cell(std::string text) {
    return {std::move(text), Tone::faint};
}

Cell frames_cell(FrameRange frames) {
    return {describe(frames), Tone::plain, {}, frames};
}

std::vector<std::string> header_of(std::vector<std::string> first, const std::vector<std::string>& sides) {
    first.insert(first.end(), sides.begin(), sides.end());
    return first;
}

std::vector<std::string> names_of(const Tracks& tracks) {
    std::vector<std::string> names;
    for (const Track& track : tracks) names.push_back(track.name());
    return names;
}

/// Where all sides say the same, it is said once, so that the rows that differ stand out.
void fold_if_alike(Row& row, std::size_t first_side) {
    const auto sides = std::span(row.cells).subspan(first_side);
    if (!row.differs && std::count(sides.begin(), sides.end(), sides[0]) == std::ssize(sides))
        std::fill(sides.begin() + 1, sides.end(), faint_cell("same"));
}

Table inputs_table(const Tracks& tracks, Frame tick) {
    Table table{"Confirmed inputs around the tick", header_of({"Tick", "Input of"}, names_of(tracks))};
    // Each player's latest row, and the ticks that it stands for.
    std::map<Player, std::pair<std::size_t, FrameRange>> runs;
    for (Frame frame = std::max<Frame>(0, tick - ticks_around); frame <= tick + ticks_around; ++frame) {
        std::vector<std::optional<detail::FrameRecord>> records;
        std::set<Player> players;
        std::vector<bool> guessed;
        for (const Track& track : tracks) {
            auto& record = records.emplace_back(track.read(frame, steps_only));
            // A tick that never settled has only the inputs that its last pass ran on.
            const detail::Step* pass = record && !record->inputs ? record->last_pass() : nullptr;
            guessed.push_back(pass != nullptr);
            if (pass) record->inputs = pass->inputs;
            if (record && !record->inputs) record.reset();
            if (!record) continue;
            for (const detail::PlayerInput& input : *record->inputs) players.insert(input.player);
        }
        for (const Player player : players) {
            Row row{{{std::to_string(frame)}, {describe_player(player)}}, false, frame == tick};
            std::set<std::string> texts;
            for (std::size_t i = 0; i < tracks.size(); ++i) {
                const auto text_in = [&](const detail::Inputs& inputs) {
                    const auto found = std::find_if(inputs.begin(), inputs.end(),
                                                    [&](const auto& each) { return each.player == player; });
                    return found == inputs.end() ? std::string("absent") : describe(tracks[i].info(), *found);
                };
                if (!records[i]) {
                    row.cells.push_back(faint_cell("not recorded"));
                    continue;
                }
                const std::string confirmed = text_in(*records[i]->inputs);
                if (guessed[i]) {
                    row.cells.push_back(code_cell(confirmed, "not confirmed"));
                    continue;
                }
                const detail::Step* pass = records[i]->last_pass();
                const std::string used = pass && !pass->inputs.empty() ? text_in(pass->inputs) : confirmed;
                row.cells.push_back(
                    code_cell(confirmed, used == confirmed ? "" : "the final pass ran on the guess " + used));
                texts.insert(confirmed);
            }
            row.differs = texts.size() > 1;
            fold_if_alike(row, 2);
            auto& [latest, ticks] = runs.try_emplace(player, 0, FrameRange{frame, frame}).first->second;
            if (ticks.last == frame - 1 &&
                std::equal(row.cells.begin() + 1, row.cells.end(), table.rows[latest].cells.begin() + 1)) {
                ticks.last = frame;
                table.rows[latest].cells[0].text = describe(ticks);
                table.rows[latest].pivotal = ticks.contains(tick);
            } else {
                latest = table.rows.size();
                ticks = {frame, frame};
                table.rows.push_back(std::move(row));
            }
        }
    }
    cut_to(table, most_report_rows);
    return table;
}

Table events_table(const Tracks& tracks, Frame tick, const Sharing& sharing) {
    Table table{"Events around the tick", {"Tick", "Tracks", "Event", "Fate"}};
    const FrameRange around{std::max<Frame>(0, tick - ticks_around), tick + ticks_around};
    std::map<const Track*, std::vector<formats::EventEntry>> events;
    for (const Track& track : tracks) events[&track] = track.events(around);
    for (Frame frame = around.first; frame <= around.last; ++frame) {
        // Events that several tracks have share a row. Within one track they are counted, not merged.
        std::map<std::tuple<std::string, std::string, formats::Fate, int>, std::size_t> rows;
        for (const Track& track : tracks) {
            std::map<std::string, int> counts;
            for (const formats::EventEntry& event : events.at(&track)) {
                if (event.frame != frame) continue;
                const Cell cell = code_cell(describe(event.record), sharing.cut(describe(event.record.site)));
                const auto [entry, added] =
                    rows.try_emplace({cell.text, cell.aside, event.fate, counts[cell.text]++}, table.rows.size());
                if (added) {
                    table.rows.push_back(
                        {{{std::to_string(frame)}, {track.name()}, cell, {std::string(name_of(event.fate))}},
                         false,
                         frame == tick});
                } else {
                    table.rows[entry->second].cells[1].text += ", " + track.name();
                }
            }
        }
    }
    cut_to(table, most_report_rows);
    return table;
}

Table rollbacks_table(const Tracks& tracks, Frame tick, const Sharing& sharing) {
    Table table{"Rollbacks around the tick", {"Track", "From", "To", "Trigger"}};
    for (const Track& track : tracks) {
        // A long rollback may begin far back and still run the tick again.
        const Frame first = tick - rollback_reach - std::min(track.summary().longest_rollback, tick);
        for (const formats::Rollback& rollback : track.rollbacks({std::max<Frame>(0, first), tick + rollback_reach})) {
            if (rollback.from < tick - rollback_reach) continue;
            const bool reran = rollback.to <= tick && tick < rollback.from;
            table.rows.push_back({{{track.name()},
                                   {std::to_string(rollback.from)},
                                   {std::to_string(rollback.to)},
                                   {sharing.cut(describe_trigger(rollback)), Tone::plain,
                                    reran ? fmt::format("ran tick {} again", tick) : ""}},
                                  false,
                                  reran});
        }
    }
    if (table.rows.empty()) table.note = fmt::format("None within {} frames of tick {}.", rollback_reach, tick);
    cut_to(table, most_report_rows);
    return table;
}

Table tick_table(const Comparison& comparison, const std::optional<TickAlignment>& alignment, std::string_view why) {
    if (!alignment) return {};
    const TickAlignment& tick = *alignment;
    Table table{fmt::format("Inside tick {}{}", tick.tick, why), {"Step"}};
    for (std::size_t side = 0; side < tick.known.size(); ++side) {
        if (tick.known[side]) table.header.push_back(comparison.sides[side]);
    }
    const std::size_t centre = tick.parting.value_or(0);
    const std::size_t end = std::min(tick.rows.size(), std::max(centre + most_tick_rows / 2 + 1, most_tick_rows));
    const std::size_t begin = end - std::min(end, most_tick_rows);
    for (std::size_t i = begin; i < end; ++i) {
        Row row{{faint_cell(std::to_string(i + 1))}, !tick.rows[i].agrees, i == tick.parting};
        const std::vector<std::string> texts = describe_sides(tick.rows[i]);
        for (std::size_t side = 0; side < tick.known.size(); ++side) {
            const auto& record = tick.rows[i].sides[side];
            if (tick.known[side])
                row.cells.push_back(record ? code_cell(texts[side], describe(record->site)) : faint_cell("nothing"));
        }
        fold_if_alike(row, 1);
        table.rows.push_back(std::move(row));
    }
    if (std::count(tick.known.begin(), tick.known.end(), true) < 2) return {};
    if (tick.rows.empty()) table.note = "No query, draw, checkpoint or event was recorded in this tick.";
    if (end - begin < tick.rows.size())
        table.note = fmt::format("Steps {} to {} of {}.", begin + 1, end, tick.rows.size());
    return table;
}

Table tracks_table(const Tracks& tracks) {
    Table table = owners_table(tracks, false);
    table.header.insert(table.header.end(), {"Kind", "Final frames", "Rollbacks"});
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        const Track& track = tracks[i];
        const formats::TrackSummary& summary = track.summary();
        std::vector<Cell>& cells = table.rows[i].cells;
        cells.push_back({fmt::format("{}, {}{}", name_of(track.info().origin), track.info().light ? "light" : "full",
                                     summary.complete ? "" : ", unfinished")});
        cells.push_back({summary.frames ? describe(*summary.frames) : "none"});
        cells.push_back({std::to_string(summary.rollbacks), Tone::plain,
                         summary.rollbacks > 0 ? "longest: " + counted(summary.longest_rollback, "frame") : ""});
    }
    return table;
}

/// The last frame of the first divergence, if the states were then seen to agree again before `frame`.
std::optional<Frame> end_of_first_divergence(const Comparison& comparison, Frame frame) {
    const std::vector<FrameRange>& diverged = comparison.diverged_ranges;
    auto compared = comparison.compared.begin();
    for (std::size_t i = 0; i < diverged.size() && diverged[i].last < frame; ++i) {
        // A stretch that ends at a gap may well go on behind it.
        while (compared != comparison.compared.end() && compared->last <= diverged[i].last) ++compared;
        if (compared == comparison.compared.end()) break;
        const Frame next = std::max(compared->first, diverged[i].last + 1);
        if (next <= frame && (i + 1 == diverged.size() || next < diverged[i + 1].first)) return diverged[i].last;
    }
    return std::nullopt;
}

/// When the game's own checksum noticed the divergence. Empty if there is nothing to say.
std::string checksum_remark(const Tracks& tracks, const Comparison& comparison) {
    if (!comparison.first_diverging_frame || comparison.by_checksum || comparison.conflict) return {};
    const Frame frame = *comparison.first_diverging_frame;
    if (const auto noticed = comparison.first_checksum_mismatch) {
        if (*noticed <= frame) return *noticed == frame ? "The game's own checksum noticed at once." : "";
        if (const auto end = end_of_first_divergence(comparison, *noticed)) {
            return fmt::format(
                "The states agree again after frame {}, so the game's own checksum never noticed this; it first "
                "differs at frame {}.",
                *end, *noticed);
        }
        return fmt::format("The game's own checksum only noticed at frame {}, {} later.", *noticed,
                           counted(*noticed - frame, "frame"));
    }
    const auto has_checksum = [&](const Track& track) {
        const auto heads = track.heads({frame, frame});
        return !heads.empty() && heads[0].checksum;
    };
    return std::all_of(tracks.begin(), tracks.end(), has_checksum) ? "The game's own checksum never noticed." : "";
}

/// Whether the side's value is another than that of all sides that are not shown wrong, or else not outvoted.
bool is_odd_value(const Comparison& comparison, const FieldDiff& diff, std::size_t side) {
    const Verdict& verdict = comparison.verdict;
    const auto is_doubted = [&](std::size_t each) {
        return std::ranges::count(verdict.suspects.empty() ? verdict.outliers : verdict.suspects,
                                  comparison.sides[each]) > 0;
    };
    bool has_witness = false;
    for (std::size_t other = 0; other < diff.values.size(); ++other) {
        if (is_doubted(other) || (other < comparison.fields_known.size() && !comparison.fields_known[other])) continue;
        if (diff.values[other] == diff.values[side]) return false;
        has_witness = true;
    }
    return has_witness && is_doubted(side);
}

}  // namespace

void cut_to(Table& table, std::size_t most_rows) {
    if (table.rows.size() <= most_rows) return;
    table.note =
        fmt::format("... and {} more.{}{}", table.rows.size() - most_rows, table.note.empty() ? "" : " ", table.note);
    table.rows.resize(most_rows);
}

bool Table::has_signs() const {
    return std::any_of(rows.begin(), rows.end(), [](const Row& row) { return row.differs || row.pivotal; });
}

Link link_to(const Location& location) {
    return location.file.empty() ? Link() : Link(location);
}

std::string change_remark(const FieldDiff& diff) {
    if (diff.change == Change::order) return "reordered";
    if (diff.change == Change::type) return "another type";
    // Whole numbers show their distance at a glance, or are hashes and seeds, whose distance means nothing.
    const bool whole = !diff.ulps && diff.difference && *diff.difference == std::trunc(*diff.difference);
    return whole ? "" : detail::distance_text(diff);
}

Standing standing_of(const Comparison& comparison) {
    if (comparison.diverged) return Standing::diverged;
    return comparison.sides.size() == 1 || comparison.unchecked_frames > 0 ? Standing::inconclusive
                                                                           : Standing::identical;
}

std::vector<Fact> verdict_facts(const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    std::vector<Fact> facts;
    if (comparison.diverged) {
        facts.push_back({"Symptom", std::string(name_of(verdict.symptom))});
        facts.push_back({"Cause", std::string(name_of(verdict.cause))});
    }
    if (verdict.mechanism != Mechanism::none) facts.push_back({"Mechanism", std::string(name_of(verdict.mechanism))});
    if (!verdict.suspects.empty()) facts.push_back({"Suspects", listed(verdict.suspects)});
    if (!verdict.outliers.empty()) facts.push_back({"Outliers", listed(verdict.outliers)});
    if (const auto& location = verdict.location) {
        const bool is_consequence = comes_from_outside(verdict.cause) && location->how == How::record;
        facts.push_back({is_consequence ? "First seen at" : "Location", describe_with_function(*location), Tone::code,
                         link_to(*location)});
    }
    if (const auto& rollback = verdict.rollback) {
        facts.push_back({"Rollback", fmt::format("{}'s, from {} to {}", rollback->track, rollback->from, rollback->to),
                         Tone::plain, FrameRange{rollback->to + 1, rollback->to + 1}});
    }
    if (comparison.diverged) facts.push_back({"Signature", signature_of(comparison), Tone::code});
    return facts;
}

std::vector<Fact> advice_of(const Comparison& comparison) {
    std::vector<Fact> advice{{"Usual fix", std::string(usual_fix(comparison))},
                             {"Next step", comparison.verdict.next_step}};
    std::erase_if(advice, [](const Fact& fact) { return fact.text.empty(); });
    return advice;
}

std::vector<Fact> facts_of(const Tracks& tracks, const Comparison& comparison) {
    std::vector<Fact> facts = verdict_facts(comparison);
    if (const Frame rate = tracks.front().info().tick_rate; rate > 0 && comparison.first_diverging_frame >= rate) {
        // Players say when it happened, not in which frame.
        const Frame seconds = *comparison.first_diverging_frame / rate;
        facts.push_back({"Match time", fmt::format("{}:{:02}", seconds / 60, seconds % 60)});
    }
    const bool has_frames = !comparison.text || comparison.text->has_frames;
    if (!comparison.diverged_ranges.empty() && has_frames)
        facts.push_back({"Diverged", describe_frames(comparison.diverged_ranges)});
    // Events that differ after the states do are only fallout.
    if (const auto tick = comparison.first_event_mismatch;
        tick && *tick < comparison.first_diverging_frame.value_or(*tick + 1))
        facts.push_back({"Events differ", fmt::format("first in tick {}", *tick)});
    if (!comparison.compared.empty() && has_frames) facts.push_back({"Compared", describe_frames(comparison.compared)});
    for (Fact& rule : rule_facts(tracks.front().info(), comparison.rules)) facts.push_back(std::move(rule));
    return facts;
}

std::vector<Fact> rule_facts(const detail::TrackInfo& first, const detail::DiffOptions& rules) {
    std::vector<Fact> facts;
    if (std::string options = formats::environment_entry(first, formats::text::read_with_key); !options.empty())
        facts.push_back({"Read with", std::move(options), Tone::code});
    for (const auto& [label, list] :
         {std::pair{"Ignored", &rules.ignore}, {"Unordered", &rules.unordered}, {"Keys", &rules.keys}}) {
        if (!list->empty()) facts.push_back({label, fmt::format("{}", fmt::join(*list, ", ")), Tone::code});
    }
    return facts;
}

std::vector<std::string> remarks_of(const Tracks& tracks, const Comparison& comparison, const ReportContext& context) {
    std::vector<std::string> remarks{checksum_remark(tracks, comparison), later_desync_remark(comparison),
                                     match_remark(context)};
    std::erase(remarks, "");
    return remarks;
}

std::optional<Frame> tick_of_interest(const Comparison& comparison) {
    if (comparison.text && !comparison.text->has_passes) return {};
    if (comparison.guilty_tick) return comparison.guilty_tick->tick;
    if (!comparison.first_diverging_frame && comparison.first_event_mismatch) return comparison.first_event_mismatch;
    const auto frame =
        comparison.first_diverging_frame ? comparison.first_diverging_frame : comparison.first_checksum_mismatch;
    return frame && *frame > 0 ? std::optional(*frame - 1) : std::nullopt;
}

Table frames_table(const Comparison& comparison, std::size_t most_ranges) {
    Table table{"Frames"};
    const auto at_frame = [&](const char* label, std::optional<Frame> frame) {
        if (frame) table.rows.push_back({{{label}, frames_cell({*frame, *frame})}});
    };
    // A tick is shown with the frame that it made.
    const auto in_tick = [&](const char* label, Frame tick) {
        table.rows.push_back(
            {{{label}, {fmt::format("tick {}", tick), Tone::plain, {}, FrameRange{tick + 1, tick + 1}}}});
    };
    const auto over = [&](const char* label, std::span<const FrameRange> ranges) {
        if (ranges.empty()) return;
        Row row{{{label}}};
        for (const FrameRange& range : ranges.first(std::min(ranges.size(), most_ranges)))
            row.cells.push_back(frames_cell(range));
        if (ranges.size() > most_ranges) row.cells.push_back({fmt::format("and {} more", ranges.size() - most_ranges)});
        table.rows.push_back(std::move(row));
    };
    at_frame("Last equal", comparison.last_equal_frame);
    at_frame(comparison.exact ? "First diverging" : "First known to diverge", comparison.first_diverging_frame);
    at_frame("The game's checksums first differ", comparison.first_checksum_mismatch);
    if (comparison.other_bytes) at_frame("Bytes outside the layout first differ", comparison.other_bytes->frame);
    if (comparison.first_event_mismatch) in_tick("Events first differ", *comparison.first_event_mismatch);
    if (comparison.checkpoint_mismatch) in_tick("Checkpoints first differ", comparison.checkpoint_mismatch->tick);
    if (comparison.stray_tick) in_tick("The stray draw", comparison.stray_tick->tick);
    over("Diverged", comparison.diverged_ranges);
    over("Compared", comparison.compared);
    return table;
}

Table fields_table(const Comparison& comparison, std::size_t most_rows) {
    if (!comparison.fields_frame) return {};
    Table table{fmt::format("Fields that differ in state {}", *comparison.fields_frame),
                header_of({"Field"}, comparison.sides)};
    if (comparison.text) {
        table.title = comparison.text->has_frames
                          ? fmt::format("Lines that differ in frame {}", *comparison.fields_frame)
                          : "Lines that differ";
        table.header[0] = "Line";
    }
    const auto& fields = comparison.fields;
    const auto known = [&](std::size_t side) {
        return side >= comparison.fields_known.size() || comparison.fields_known[side];
    };
    if (fields.empty()) {
        const bool stored = std::count(comparison.fields_known.begin(), comparison.fields_known.end(), false) == 0;
        table.note = stored ? "None." : "The states are not stored on every track.";
    }
    const bool agreed = std::any_of(fields.begin(), fields.end(),
                                    [](const FieldFinding& field) { return field.last_agreed.has_value(); });
    if (agreed) table.header.push_back(fmt::format("Last agreed ({})", comparison.fields_agreed_frame.value_or(0)));
    for (const FieldFinding& field : std::span(fields).first(std::min(most_rows, fields.size()))) {
        Row row{{{field.diff.path, Tone::code, field.line ? line_remark(field) : change_remark(field.diff),
                  field.diff.path}},
                true};
        for (std::size_t side = 0; side < field.diff.values.size(); ++side) {
            const auto& value = field.diff.values[side];
            row.cells.push_back(value ? code_cell(*value) : faint_cell(known(side) ? "absent" : "not recorded"));
            row.cells.back().odd = known(side) && is_odd_value(comparison, field.diff, side);
            if (field.line && known(side)) row.cells.back().aside = describe_place(*field.line, side);
        }
        if (agreed) row.cells.push_back(field.last_agreed ? code_cell(*field.last_agreed) : faint_cell("-"));
        table.rows.push_back(std::move(row));
    }
    if (fields.size() > most_rows || comparison.fields_truncated) {
        table.note = fmt::format("... and {}{} more. The JSON report lists {}.",
                                 comparison.fields_truncated ? "over " : "", fields.size() - table.rows.size(),
                                 comparison.fields_truncated ? fmt::format("{}", fields.size()) : "all");
    }
    return table;
}

Table schema_table(const Comparison& comparison, std::size_t most_rows) {
    Table table{"Fields that not every track has, and that were not compared", {"Field", "Only on"}};
    for (const FieldDiff& field : comparison.schema_only) {
        std::vector<std::string> holders;
        for (std::size_t side = 0; side < field.values.size(); ++side) {
            if (field.values[side]) holders.push_back(comparison.sides[side]);
        }
        table.rows.push_back({{code_cell(field.path), {listed(holders)}}});
    }
    cut_to(table, most_rows);
    return table;
}

Table fallout_table(const Comparison& comparison, std::size_t most_rows, std::size_t most_characters) {
    Table table{"Fallout: the fields that diverged next", {"Frame", "Fields"}};
    std::map<Frame, std::pair<std::string, std::size_t>> frames;
    for (const Fallout& fallout : comparison.fallout) {
        if (fallout.widespread) {
            table.note +=
                fmt::format("From frame {} on, too much differs in {} to list. ", fallout.frame, fallout.path);
            continue;
        }
        auto& [text, left_out] = frames[fallout.frame];
        if (text.empty() || (left_out == 0 && text.size() + fallout.path.size() <= most_characters)) {
            text += (text.empty() ? "" : ", ") + fallout.path;
        } else {
            ++left_out;
        }
    }
    for (const auto& [frame, entry] : frames) {
        table.rows.push_back({{frames_cell({frame, frame}),
                               code_cell(entry.first, entry.second ? fmt::format("and {} more", entry.second) : "")}});
    }
    if (comparison.fallout_until) {
        table.note +=
            fmt::format("{} up to frame {}.", comparison.fallout.empty() ? "No other field differs" : "Followed",
                        *comparison.fallout_until);
    }
    cut_to(table, most_rows);
    return table;
}

Table experiments_table(const Comparison& comparison) {
    Table table{.title = "Experiments", .header = {"Track", "Run", "Outcome", "To repeat it"}, .is_reference = true};
    for (const Experiment& run : comparison.verdict.experiments) {
        table.rows.push_back({{{run.track}, {run.name}, {run.outcome}, code_cell(run.command)}});
    }
    return table;
}

Table experiments_grid(const Comparison& comparison) {
    Table table{"What the replays showed", {"Replay"}};
    const std::vector<Experiment>& runs = comparison.verdict.experiments;
    for (const std::string& side : comparison.sides) {
        if (std::ranges::count(runs, side, &Experiment::track) > 0) table.header.push_back(side);
    }
    for (const Experiment& run : runs) {
        if (std::count(table.header.begin() + 1, table.header.end(), run.track) == 0) table.header.push_back(run.track);
    }
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const auto column =
            std::find(table.header.begin() + 1, table.header.end(), runs[i].track) - table.header.begin();
        auto row = std::ranges::find_if(table.rows, [&](const Row& each) {
            return each.cells[0].text == runs[i].name && each.cells[column].tone == Tone::faint;
        });
        if (row == table.rows.end()) {
            row = table.rows.insert(row, {std::vector(table.header.size(), faint_cell("-"))});
            row->cells[0] = {runs[i].name};
        }
        row->cells[column] = {runs[i].brief, Tone::plain, {}, ExperimentIndex{i}, runs[i].differs};
    }
    return table;
}

Table setup_table(const std::vector<std::string>& track_names, const std::vector<SetupRow>& rows) {
    constexpr const char* parts[] = {"must match", "option", "environment"};
    Table table{"Setup", header_of({"Name", "Part"}, track_names)};
    for (const SetupRow& setup : rows) {
        // Seats and start times are meant to differ.
        Row row{{{setup.name}, faint_cell(parts[static_cast<std::size_t>(setup.part)])},
                setup.differs && setup.name != "local players" && !is_start_time(setup)};
        for (const auto& value : setup.values)
            row.cells.push_back(value ? code_cell(*value) : faint_cell("not stated"));
        row.cells.resize(table.header.size());
        table.rows.push_back(std::move(row));
    }
    return table;
}

Table matches_table(const ReportContext& context, std::size_t most_rows) {
    Table table{"Matches in these files", {"Match", "Result"}};
    for (std::size_t i = 0; i < context.matches.size(); ++i) {
        const MatchResult& match = context.matches[i];
        if (match.status == MatchStatus::skipped) continue;
        const bool shown = i == context.shown_match;
        table.rows.push_back({{{std::to_string(i + 1)}, shown ? faint_cell("shown here") : Cell{match.headline}},
                              match.status == MatchStatus::diverged,
                              shown});
    }
    if (table.rows.size() < 2) return {};
    const auto diverged = std::ranges::count(context.matches, MatchStatus::diverged, &MatchResult::status);
    table.note = fmt::format("Diverged: {} of {}. --match N shows another.", diverged, context.matches.size());
    if (table.rows.size() > most_rows) std::ranges::stable_partition(table.rows, &Row::differs);
    cut_to(table, most_rows);
    return table;
}

Table owners_table(const Tracks& tracks, bool with_folders) {
    Table table{"Tracks", {"Track"}};
    for (const Track& track : tracks) table.rows.push_back({{{track.name()}}});
    const auto add_column = [&](const char* title, Tone tone, const std::function<std::string(const Track&)>& text_of) {
        if (std::ranges::all_of(tracks, &std::string::empty, text_of)) return;
        table.header.emplace_back(title);
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            const std::string text = text_of(tracks[i]);
            table.rows[i].cells.push_back(text.empty() ? faint_cell("-") : Cell{text, tone});
        }
    };
    add_column("File", Tone::code, [&](const Track& track) {
        return formats::path_text(with_folders ? track.source() : track.source().filename());
    });
    add_column("Seat", Tone::plain, [](const Track& track) {
        std::vector<std::string> players;
        for (const Player player : track.info().local_players) players.push_back(describe_player(player));
        return listed(players);
    });
    add_column("Started", Tone::plain,
               [](const Track& track) { return formats::environment_entry(track.info(), "started"); });
    add_column("System", Tone::plain,
               [](const Track& track) { return formats::environment_entry(track.info(), "os"); });
    return table;
}

bool is_start_time(const SetupRow& row) {
    return row.part == SetupPart::environment && row.name == "started";
}

std::vector<Table> detail_tables(const Tracks& tracks, const Comparison& comparison, const Sharing& sharing) {
    std::vector<Table> tables{tick_table(comparison, comparison.stray_tick, ", which moved the generator"),
                              tick_table(comparison, comparison.guilty_tick, ""),
                              tick_table(comparison, comparison.checkpoint_mismatch, ", whose checkpoints differ"),
                              experiments_table(comparison),
                              fallout_table(comparison, most_report_rows, longest_fallout_row),
                              schema_table(comparison, most_report_rows)};
    if (const auto tick = tick_of_interest(comparison)) {
        tables.push_back(inputs_table(tracks, *tick));
        tables.push_back(events_table(tracks, *tick, sharing));
        tables.push_back(rollbacks_table(tracks, *tick, sharing));
    }
    tables.push_back(tracks_table(tracks));
    std::vector<SetupRow> setup = comparison.setup;
    std::erase_if(setup, is_start_time);
    tables.push_back(setup_table(names_of(tracks), setup));
    std::erase_if(tables, [](const Table& table) { return table.empty(); });
    return tables;
}

}  // namespace forkpoint::analysis::report
