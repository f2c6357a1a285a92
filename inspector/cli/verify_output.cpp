#include "inspector/cli/verify_output.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "inspector/cli/json.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/report/text_page.hpp"
#include "inspector/report/verdict_json.hpp"

namespace forkpoint::cli {
namespace {

using analysis::Check;
using analysis::CheckOutcome;
using analysis::report::TextPage;

std::ptrdiff_t count_of(const Verified& verified, CheckOutcome outcome) {
    return std::ranges::count(verified.matches, outcome, &VerifiedMatch::outcome);
}

/// A script must not take a file that could not be read, or a check that could not run, for a pass.
CheckOutcome overall_outcome(const Verified& verified) {
    if (count_of(verified, CheckOutcome::failed) > 0) return CheckOutcome::failed;
    const bool is_whole = verified.unreadable.empty() && count_of(verified, CheckOutcome::trouble) == 0;
    return is_whole ? CheckOutcome::passed : CheckOutcome::trouble;
}

std::string_view status_name(CheckOutcome outcome) {
    return outcome == CheckOutcome::trouble ? "inconclusive" : name_of(outcome);
}

std::string_view style_of(CheckOutcome outcome) {
    using namespace analysis::report;
    constexpr std::string_view styles[] = {good_style, bad_style, faint_style, warning_style};
    return styles[static_cast<std::size_t>(outcome)];
}

std::string sentence_on(const VerifiedMatch& match) {
    return match.trouble.empty() ? match.result.sentence() : match.trouble;
}

std::string verify_headline(const Verified& verified) {
    const CheckOutcome outcome = overall_outcome(verified);
    const std::string word = analysis::capitalised(status_name(outcome));
    if (verified.matches.size() == 1 && verified.matches.front().outcome() == outcome)
        return fmt::format("{}. {}", word, sentence_on(verified.matches.front()));
    std::vector<std::string> parts;
    for (const auto& [each, what] : {std::pair{CheckOutcome::failed, "failed"},
                                     {CheckOutcome::passed, "passed"},
                                     {CheckOutcome::trouble, "could not be checked"}}) {
        const std::ptrdiff_t count = count_of(verified, each);
        if (count > 0)
            parts.push_back(fmt::format("{} {}{}", count,
                                        !parts.empty() ? ""
                                        : count == 1   ? "match "
                                                       : "matches ",
                                        what));
    }
    if (!verified.unreadable.empty())
        parts.push_back(analysis::counted(std::ssize(verified.unreadable), "file") + " could not be read");
    return fmt::format("{}. {}.", word, analysis::listed(parts));
}

void list_checks(TextPage& page, const VerifiedMatch& match) {
    for (const Check& check : match.result.checks) {
        const bool is_plain = check.outcome == CheckOutcome::passed;
        page.prose(fmt::format("  {:<8} {:<21} ", name_of(check.outcome), check.name), check.text,
                   is_plain ? "" : style_of(check.outcome));
    }
    if (!match.result.reproduction.empty()) page.prose("  ", match.result.reproduction);
}

/// Of several matches that fail with one signature, only the first is shown in full.
std::string verify_text(const Verified& verified, bool coloured) {
    const bool is_single = verified.matches.size() == 1;
    std::string text;
    std::map<std::string, std::string> first_with;
    for (const VerifiedMatch& match : verified.matches) {
        TextPage page(coloured, Console::columns());
        const Json signature =
            match.json_report.empty() ? Json() : Json::parse(match.json_report).at("verdict").at("signature");
        const auto [first, is_new] = first_with.try_emplace(signature.dump(), match.name);
        const bool in_full = !signature.is_null() && is_new;
        if (!is_single) {
            const std::string same =
                signature.is_null() || is_new ? "" : fmt::format(" It is the bug of {}.", first->second);
            page.prose(fmt::format("{:<8} ", name_of(match.outcome())),
                       fmt::format("{}: {}{}", match.name, sentence_on(match), same),
                       match.outcome() == CheckOutcome::passed ? "" : style_of(match.outcome()));
        }
        if (is_single || in_full || match.outcome() == CheckOutcome::trouble) list_checks(page, match);
        for (const std::string& warning : match.result.warnings)
            page.prose("  Warning: ", warning, analysis::report::warning_style);
        if (!match.kept.empty()) page.line("  Wrote " + match.kept);
        text += page.take() + (in_full ? '\n' + match.screen_report + (is_single ? "" : "\n") : "");
    }
    TextPage page(coloured, Console::columns());
    for (const analysis::Unreadable& each : verified.unreadable)
        page.prose("trouble  ", each.file + ": " + each.reason, analysis::report::warning_style);
    page.line("");
    page.prose("", verify_headline(verified), style_of(overall_outcome(verified)));
    return text + page.take();
}

Json match_json(const VerifiedMatch& match, const Verified& verified) {
    const auto shared = [&](const std::string& text) { return verified.shared(text); };
    const Json report = match.json_report.empty() ? Json() : Json::parse(match.json_report);
    const auto check_json = [&](const Check& check) {
        return Json{{"name", check.name},
                    {"outcome", name_of(check.outcome)},
                    {"text", shared(check.text)},
                    {"match", shared(match.name)}};
    };
    return {{"name", shared(match.name)},
            {"files", array_of(match.files, shared)},
            {"status", status_name(match.outcome())},
            {"headline", shared(sentence_on(match))},
            {"reproduces", or_null(match.result.reproduces)},
            {"checks", array_of(match.result.checks, check_json)},
            {"verdict", report.is_null() ? Json() : report.at("verdict")},
            {"report", report},
            {"output", match.kept.empty() ? Json() : Json(match.kept)},
            {"warnings", array_of(match.result.warnings, shared)}};
}

std::string verify_json(const Verified& verified) {
    Json document{{"status", status_name(overall_outcome(verified))},
                  {"headline", verified.shared(verify_headline(verified))},
                  {"reproduces", true},
                  {"checks", Json::array()},
                  {"verdict", nullptr},
                  {"warnings", Json::array()}};
    Json matches = Json::array();
    for (const VerifiedMatch& each : verified.matches) {
        const Json& match = matches.emplace_back(match_json(each, verified));
        if (document["reproduces"] != false && match["reproduces"] != true)
            document["reproduces"] = match["reproduces"];
        if (document["verdict"].is_null()) document["verdict"] = match["verdict"];
        for (const char* list : {"checks", "warnings"})
            document[list].insert(document[list].end(), match[list].begin(), match[list].end());
    }
    document["matches"] = std::move(matches);
    document["unreadable"] = array_of(verified.unreadable, [&](const analysis::Unreadable& each) {
        return Json{{"file", verified.shared(each.file)}, {"reason", each.reason}};
    });
    return json_line(document);
}

}  // namespace

std::string Verified::shared(std::string_view text) const {
    return keep_folders ? std::string(text) : formats::FolderCutter().cut(text);
}

void put_failure_into_words(VerifiedMatch& match, const analysis::ReportContext& context, bool coloured) {
    using Format = analysis::ReportFormat;
    const std::optional<analysis::Failure> failure = std::exchange(match.result.failure, {});
    if (!failure) return;
    const analysis::Tracks& tracks = failure->tracks;
    match.kept = formats::path_text(failure->file);
    const analysis::Comparison shared =
        analysis::report::Sharing(tracks, failure->diagnosis, context).cut(failure->diagnosis);
    if (tracks.empty()) {
        match.screen_report = line(failure->diagnosis.verdict.next_step);
        match.shared_report = line(shared.verdict.next_step);
        match.json_report =
            json_line({{"headline", shared.headline}, {"verdict", analysis::report::verdict_json(shared)}});
        return;
    }
    match.screen_report =
        render_report(tracks, failure->diagnosis, coloured ? Format::coloured_text : Format::text, context);
    match.shared_report = analysis::report::render_text(tracks, shared, {}, {}, false);
    match.json_report = render_report(tracks, failure->diagnosis, Format::json, context);
}

Outcome outcome_of(const Verified& verified, Console& console) {
    const CheckOutcome outcome = overall_outcome(verified);
    const ExitCode code = outcome == CheckOutcome::passed   ? exit_same
                          : outcome == CheckOutcome::failed ? exit_diverged
                                                            : exit_trouble;
    if (!console.wants_json()) return {verify_text(verified, console.coloured()), code};
    for (const VerifiedMatch& match : verified.matches) console.warn(match.result.warnings);
    if (code == exit_trouble) console.tell(verify_headline(verified));
    return {verify_json(verified), code};
}

}  // namespace forkpoint::cli
