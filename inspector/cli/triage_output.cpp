#include "inspector/cli/triage_output.hpp"

#include <fmt/format.h>

#include "formats/base/path_text.hpp"
#include "inspector/cli/json.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/report/text_page.hpp"

namespace forkpoint::cli {
namespace {

constexpr std::size_t most_groups_on_a_screen = 20;

Json files_json(const analysis::MatchFiles& match) {
    return {{"name", match.name},
            {"key", match.key},
            {"files", array_of(match.files, [](const analysis::MatchFile& file) { return file.shown; })},
            {"copies", match.copies}};
}

Json unreadable_json(const analysis::Intake& plan) {
    return array_of(plan.unreadable, [](const analysis::Unreadable& each) {
        return Json{{"file", each.file}, {"reason", each.reason}};
    });
}

Json tally_json(const analysis::Tally& tally) {
    return array_of(tally, [](const auto& entry) { return Json{{"name", entry.first}, {"count", entry.second}}; });
}

/// As text, since a tree of thousands of matches would take several times the memory.
Json compact(const Json& json) {
    return verbatim(json.dump(-1, ' ', true, Json::error_handler_t::replace));
}

Json group_json(const analysis::Triage& triage, const analysis::TriageGroup& group) {
    const auto report_of = [&](std::size_t index) {
        return analysis::TriageFolder::report_link(triage.plan.matches[index].key);
    };
    const auto member_json = [&](const auto& member) {
        Json match = files_json(triage.plan.matches[member.first]);
        match["frame"] = member.second;
        match["report"] = report_of(member.first);
        return compact(match);
    };
    return {{"signature", group.example.signature},
            {"headline", group.example.bug},
            {"count", group.matches.size()},
            {"report", report_of(group.matches.front().first)},
            {"builds", tally_json(group.builds)},
            {"platforms", tally_json(group.platforms)},
            {"matches", array_of(group.matches, member_json)}};
}

std::string triage_json(const analysis::Triage& triage, const std::string& index, std::optional<std::size_t> fresh,
                        const std::vector<std::string>& warnings) {
    const auto undecided_json = [&](const analysis::Undecided& each) {
        Json match = files_json(triage.plan.matches[each.match]);
        match["reason"] = each.reason;
        return compact(match);
    };
    return json_line({{"headline", headline_of(triage)},
                      {"output", index},
                      {"matches", triage.plan.matches.size()},
                      {"healthy", triage.healthy},
                      {"new", or_null(fresh)},
                      {"groups", array_of(triage.groups, [&](const auto& group) { return group_json(triage, group); })},
                      {"undecided", array_of(triage.undecided, undecided_json)},
                      {"unreadable", unreadable_json(triage.plan)},
                      {"ignored", triage.plan.ignored},
                      {"warnings", warnings}});
}

std::string triage_text(const analysis::Triage& triage, const std::string& index, std::optional<std::size_t> fresh,
                        bool coloured) {
    using namespace analysis::report;
    TextPage page(coloured, Console::columns());
    page.prose("", headline_of(triage), triage.groups.empty() ? bold_style : bad_style);
    if (!triage.groups.empty()) page.line("");
    for (const analysis::TriageGroup& group :
         std::span(triage.groups).first(std::min(triage.groups.size(), most_groups_on_a_screen))) {
        page.prose(fmt::format("{:>6}  ", group.matches.size()), group.example.bug);
        page.line("        " + group.example.signature, faint_style);
    }
    if (triage.groups.size() > most_groups_on_a_screen)
        page.line(fmt::format("        And {} more.", triage.groups.size() - most_groups_on_a_screen));
    std::vector<Fact> facts{{"Healthy", std::to_string(triage.healthy)}};
    if (!triage.undecided.empty()) facts.push_back({"Undecided", std::to_string(triage.undecided.size())});
    if (!triage.plan.unreadable.empty())
        facts.push_back({"Unreadable", analysis::counted(std::ssize(triage.plan.unreadable), "file")});
    if (fresh && *fresh < triage.plan.matches.size())
        facts.push_back({"New", fmt::format("{}; the rest had their results", *fresh)});
    page.facts(facts);
    page.line("");
    page.line("Wrote " + index);
    return page.take();
}

}  // namespace

Outcome outcome_of(const analysis::Triage& triage, const analysis::TriageFolder& out, std::optional<std::size_t> fresh,
                   Console& console) {
    std::vector<std::string> warnings;
    for (const auto& [text, count] : triage.warnings)
        warnings.push_back(count == 1 ? text : fmt::format("{} ({} matches)", text, count));
    console.warn({warnings.begin(), warnings.begin() + std::min<std::ptrdiff_t>(std::ssize(warnings), 5)});
    if (triage.pending > 0)
        console.tell(
            fmt::format("{} of the jobs have not been done; run `forkpoint triage-match` for each line of the plan",
                        triage.pending));
    if (triage.plan.matches.empty()) console.tell("the folder holds no recording or log that can be read");
    const std::string index = formats::path_text(out.index());
    const bool is_whole = triage.pending == 0 && !triage.plan.matches.empty();
    return {console.wants_json() ? triage_json(triage, index, fresh, warnings)
                                 : triage_text(triage, index, fresh, console.coloured()),
            !is_whole               ? exit_trouble
            : triage.groups.empty() ? exit_same
                                    : exit_diverged};
}

Outcome outcome_of(const analysis::MatchFiles& match, const analysis::MatchSummary& summary, bool is_fresh,
                   Console& console) {
    console.warn(summary.warnings);
    if (!console.wants_json())
        return {
            line(fmt::format("{}: {}", match.name, summary.signature.empty() ? summary.headline : summary.signature))};
    Json json = files_json(match);
    json.update({{"status", name_of(summary.status)},
                 {"headline", summary.headline},
                 {"signature", summary.signature.empty() ? Json() : Json(summary.signature)},
                 {"new", is_fresh}});
    return {json_line(json)};
}

std::string plan_json(const analysis::Intake& plan) {
    return json_line({{"matches", array_of(plan.matches, [](const auto& match) { return compact(files_json(match)); })},
                      {"unreadable", unreadable_json(plan)},
                      {"ignored", plan.ignored}});
}

}  // namespace forkpoint::cli
