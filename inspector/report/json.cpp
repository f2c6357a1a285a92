#include "formats/base/path_text.hpp"
#include "formats/import/imported.hpp"
#include "inspector/model/signature.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/report/document.hpp"
#include "inspector/report/json_values.hpp"
#include "inspector/report/verdict_json.hpp"

namespace forkpoint::analysis::report {
namespace {

Json text_or_null(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

Json site_json(const detail::Site* site) {
    return site ? Json{{"file", site->file}, {"line", site->line}} : Json();
}

Json place_json(const Location& location) {
    return {{"file", location.file},
            {"line", location.line},
            {"function", text_or_null(location.function)},
            {"module", text_or_null(location.module)},
            {"offset", location.module.empty() ? Json() : Json(location.offset)}};
}

Json variable_json(const Variable& variable) {
    return {{"name", variable.name},
            {"declared", variable.declared ? place_json(*variable.declared) : Json()},
            {"read_at", variable.read_at ? location_json(*variable.read_at) : Json()},
            {"written_at", variable.written_at ? location_json(*variable.written_at) : Json()},
            {"values", variable.values},
            {"proven", variable.proven}};
}

Json build_difference_json(const BuildDifference& difference) {
    return {{"name", difference.name},
            {"values", array_of(difference.values, or_null<std::string>)},
            {"location", difference.location ? location_json(*difference.location) : Json()}};
}

Json contrast_json(const std::optional<Contrast>& runs) {
    return runs ? Json{{"tick", runs->tick}, {"good", runs->good}, {"bad", text_or_null(runs->bad)}} : Json();
}

Json track_json(const Track& track) {
    const auto& frames = track.summary().frames;
    return {{"name", track.name()},
            {"file", formats::path_text(track.source().filename())},
            {"origin", name_of(track.info().origin)},
            {"first_frame", frames ? Json(frames->first) : Json()},
            {"last_frame", frames ? Json(frames->last) : Json()},
            {"local_players", track.info().local_players},
            {"started", text_or_null(formats::environment_entry(track.info(), "started"))},
            {"os", text_or_null(formats::environment_entry(track.info(), "os"))}};
}

Json diff_json(const FieldDiff& diff) {
    Json field{
        {"path", diff.path}, {"change", name_of(diff.change)}, {"values", array_of(diff.values, or_null<std::string>)}};
    if (diff.ulps) {
        field["ulps"] = *diff.ulps;
        field["rounding"] = diff.rounding;
    }
    if (diff.difference) field["difference"] = *diff.difference;
    return field;
}

Json finding_json(const FieldFinding& finding) {
    Json field = diff_json(finding.diff);
    field["last_agreed"] = or_null(finding.last_agreed);
    if (!finding.line) return field;
    field["lines_below"] = finding.line->diff.lines_below;
    for (std::size_t side = 0; side < finding.line->places.size(); ++side) {
        const detail::LineSide& line = finding.line->diff.sides[side];
        const LinePlace& place = finding.line->places[side];
        const Json number = place.number > 0 ? Json(place.number) : Json();
        field["lines"].push_back(line.text ? number : Json());
        field["after_lines"].push_back(line.text ? Json() : number);
        field["files"].push_back(text_or_null(place.file));
        field["words"].push_back(array_of(line.words, [](const auto& word) { return Json(word.second); }));
    }
    return field;
}

Json tick_json(const TickAlignment& tick) {
    const auto row = [](const AlignedRecord& aligned) {
        const std::vector<std::string> texts = describe_sides(aligned);
        Json records = Json::array();
        for (std::size_t i = 0; i < texts.size(); ++i) {
            const auto& side = aligned.sides[i];
            records.push_back(
                side
                    ? Json{{"kind", name_of(side->kind)}, {"text", texts[i]}, {"location", site_json(side->site.get())}}
                    : Json());
        }
        return Json{{"agrees", aligned.agrees}, {"records", records}};
    };
    return {{"tick", tick.tick},
            {"known", tick.known},
            {"first_mismatch", or_null(tick.first_mismatch)},
            {"parting", or_null(tick.parting)},
            {"rows", array_of(tick.rows, row)}};
}

Json checkpoint_json(const std::optional<TickAlignment>& tick) {
    if (!tick || !tick->first_mismatch) return {};
    const detail::TickRecord& record = first_record(tick->rows[*tick->first_mismatch]);
    return {{"tick", tick->tick}, {"name", record.name}, {"location", site_json(record.site.get())}};
}

Json setup_json(const SetupRow& row) {
    constexpr const char* parts[] = {"must-match", "option", "environment"};
    return {{"name", row.name},
            {"part", parts[static_cast<std::size_t>(row.part)]},
            {"values", array_of(row.values, or_null<std::string>)},
            {"differs", row.differs && !is_start_time(row)}};
}

}  // namespace

Json verdict_json(const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    const auto experiment = [](const Experiment& run) {
        return Json{{"track", run.track}, {"name", run.name}, {"outcome", run.outcome}, {"command", run.command}};
    };
    return {{"symptom", name_of(verdict.symptom)},
            {"cause", name_of(verdict.cause)},
            {"mechanism", text_or_null(name_of(verdict.mechanism))},
            {"signature", text_or_null(signature_of(comparison))},
            {"rollback", verdict.rollback ? Json{{"track", verdict.rollback->track},
                                                 {"from", verdict.rollback->from},
                                                 {"to", verdict.rollback->to}}
                                          : Json()},
            {"outliers", verdict.outliers},
            {"suspects", verdict.suspects},
            {"location", verdict.location ? location_json(*verdict.location) : Json()},
            {"variables", array_of(verdict.variables, variable_json)},
            {"runs", contrast_json(verdict.contrast)},
            {"build_differences", array_of(verdict.build_differences, build_difference_json)},
            {"evidence", evidence_of(verdict)},
            {"findings", array_of(verdict.findings,
                                  [](const Finding& finding) {
                                      return Json{{"code", finding.code}, {"text", finding.text}};
                                  })},
            {"experiments", array_of(verdict.experiments, experiment)},
            {"usual_fix", text_or_null(usual_fix(comparison))},
            {"next_step", text_or_null(verdict.next_step)}};
}

Json location_json(const Location& location) {
    Json json = place_json(location);
    json["how"] = name_of(location.how);
    json["stack"] = array_of(location.stack, [](const Location& frame) {
        Json each = place_json(frame);
        each["foreign"] = frame.foreign;
        return each;
    });
    return json;
}

std::string render_json(const Tracks& tracks, const Comparison& comparison, const ReportContext& context) {
    Json report;
    report["format"] = "forkpoint-report";
    report["version"] = 1;
    report["status"] = comparison.diverged               ? "diverged"
                       : comparison.unchecked_frames > 0 ? "inconclusive"
                                                         : "identical";
    report["headline"] = comparison.headline;
    report["tracks"] = array_of(tracks, track_json);
    report["sides"] = comparison.sides;
    report["rules"] = {{"ignore", comparison.rules.ignore},
                       {"unordered", comparison.rules.unordered},
                       {"keys", comparison.rules.keys}};
    report["match"] = context.shown_match + 1;
    report["matches"] = array_of(
        context.matches.empty() ? std::vector{result_of(comparison)} : context.matches, [](const MatchResult& match) {
            return Json{{"status", name_of(match.status)}, {"headline", text_or_null(match.headline)}};
        });
    report["from"] = comparison.from;
    report["last_equal_frame"] = or_null(comparison.last_equal_frame);
    report["first_diverging_frame"] = or_null(comparison.first_diverging_frame);
    report["frame_spelling"] = comparison.text ? text_or_null(comparison.text->frame_spelling) : Json();
    report["exact"] = comparison.exact;
    report["first_checksum_mismatch"] = or_null(comparison.first_checksum_mismatch);
    report["first_event_mismatch"] = or_null(comparison.first_event_mismatch);
    report["diverged_ranges"] = array_of(comparison.diverged_ranges, range_json);
    const auto& later = comparison.later_desync;
    report["later_desync"] = later ? Json{{"frame", later->frame}, {"from", later->from}} : Json();
    report["compared_ranges"] = array_of(comparison.compared, range_json);
    report["unchecked_frames"] = comparison.unchecked_frames;
    report["fields_frame"] = or_null(comparison.fields_frame);
    report["last_agreed_frame"] = or_null(comparison.fields_agreed_frame);
    report["fields_known"] = comparison.fields_known;
    report["fields"] = array_of(comparison.fields, finding_json);
    report["fields_truncated"] = comparison.fields_truncated;
    report["schema_only"] = array_of(comparison.schema_only, diff_json);
    report["verdict"] = verdict_json(comparison);
    report["fallout"] = array_of(comparison.fallout, [](const Fallout& each) {
        return Json{{"frame", each.frame}, {"path", each.path}, {"widespread", each.widespread}};
    });
    report["fallout_until"] = or_null(comparison.fallout_until);
    report["guilty_tick"] = comparison.guilty_tick ? tick_json(*comparison.guilty_tick) : Json();
    report["stray_tick"] = comparison.stray_tick ? tick_json(*comparison.stray_tick) : Json();
    report["first_checkpoint_mismatch"] = checkpoint_json(comparison.checkpoint_mismatch);
    const auto& bytes = comparison.other_bytes;
    report["other_bytes"] = bytes ? Json{{"frame", bytes->frame}, {"offset", or_null(bytes->offset)}} : Json();
    report["setup"] = array_of(comparison.setup, setup_json);
    report["suggested_options"] = Json::array();
    for (const auto& [name, value] : comparison.text.value_or(TextFacts()).suggestions) {
        report["suggested_options"].push_back("--" + name);
        report["suggested_options"].push_back(value);
    }
    report["warnings"] = comparison.warnings;
    // As ASCII, the document is safe on a terminal too.
    return report.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace forkpoint::analysis::report
