// The triage command, and its three steps as commands of their own.

#include "inspector/workflows/triage.hpp"

#include <fmt/format.h>

#include <fstream>

#include "formats/base/path_text.hpp"
#include "inspector/cli/comparing.hpp"
#include "inspector/cli/triage_output.hpp"

namespace forkpoint::cli {
namespace {

struct TriageArguments {
    std::string reports;
    std::string folder;
    std::string key;
    GameArguments game;
    analysis::TriageOptions options;
};

Option reports_option(TriageArguments& arguments) {
    return required(text_option("DIR", arguments.reports, "", "The folder of recordings, logs and archives"));
}

Option folder_option(TriageArguments& arguments) {
    return required(text_option("-o,--output", arguments.folder, "OUTDIR",
                                "The folder for the index, the reports and what a later run reuses"));
}

Option jobs_option(TriageArguments& arguments) {
    return number_option("-j,--jobs", arguments.options.jobs, "Do so many at once (default: one for each core)", 1,
                         4096);
}

Options job_options(TriageArguments& arguments) {
    return joined({game_options(arguments.game),
                   {flag_option("--again", arguments.options.again, "Do not reuse an earlier run's results")},
                   rule_options(arguments.options.rules),
                   scene_options(arguments.options.scene),
                   log_options(arguments.options.open)});
}

analysis::TriageOptions options_of(const TriageArguments& arguments, Console& console) {
    std::error_code ignored;
    const std::filesystem::path reports = formats::path_from_text(arguments.reports);
    if (!std::filesystem::is_directory(reports, ignored))
        throw formats::Error(Code::not_found,
                             arguments.reports + ": this is no folder; put the files into one, and name that");
    if (std::filesystem::equivalent(reports, formats::path_from_text(arguments.folder), ignored))
        throw formats::Error(Code::invalid_argument,
                             arguments.folder + ": this is the folder to be read; name another for the output");
    analysis::TriageOptions options = arguments.options;
    options.open.progress = console.progress();
    options.games = game_choice(arguments.game, true);
    options.source = arguments.game.source;
    options.keep_folders = arguments.game.keep_folders;
    return options;
}

Options declare_triage(TriageArguments& arguments) {
    return joined(
        {{reports_option(arguments), folder_option(arguments), jobs_option(arguments)}, job_options(arguments)});
}

Outcome run_triage(const TriageArguments& arguments, Console& console) {
    const analysis::TriageOptions options = options_of(arguments, console);
    const std::filesystem::path reports = formats::path_from_text(arguments.reports);
    const analysis::TriageFolder out(formats::path_from_text(arguments.folder), true);
    analysis::Intake plan = analysis::plan_triage(reports, out, options);
    const std::size_t fresh = analysis::triage_matches(plan.matches, reports, out, options);
    return outcome_of(analysis::merge_triage(std::move(plan), out), out, fresh, console);
}

Options declare_plan(TriageArguments& arguments) {
    return joined({{reports_option(arguments), folder_option(arguments), jobs_option(arguments)},
                   log_options(arguments.options.open)});
}

Outcome run_plan(const TriageArguments& arguments, Console& console) {
    const analysis::TriageOptions options = options_of(arguments, console);
    const analysis::TriageFolder out(formats::path_from_text(arguments.folder), true);
    const analysis::Intake plan = analysis::plan_triage(formats::path_from_text(arguments.reports), out, options);
    std::string keys;
    for (const analysis::MatchFiles& match : plan.matches) {
        formats::write_whole(out.job(match.key), [&](std::ostream& stream) { analysis::write_job(stream, match); });
        keys += match.key + '\n';
    }
    return {console.wants_json() ? plan_json(plan) : keys};
}

Options declare_match(TriageArguments& arguments) {
    const Option key = required(text_option("KEY", arguments.key, "", "A line that triage-plan has printed"));
    return joined({{reports_option(arguments), key, folder_option(arguments)}, job_options(arguments)});
}

Outcome run_match(const TriageArguments& arguments, Console& console) {
    analysis::TriageOptions options = options_of(arguments, console);
    options.jobs = 1;
    const analysis::TriageFolder out(formats::path_from_text(arguments.folder), false);
    std::ifstream job(analysis::is_match_key(arguments.key) ? out.job(arguments.key) : "", std::ios::binary);
    if (!job)
        throw formats::Error(
            Code::not_found,
            arguments.key + ": there is no such match; give a line that `forkpoint triage-plan` printed");
    const analysis::MatchFiles match = analysis::read_job(job);
    const bool is_fresh = analysis::triage_match(match, formats::path_from_text(arguments.reports), out, options);
    return outcome_of(match, out.summary_of(match.key).value(), is_fresh, console);
}

Options declare_merge(TriageArguments& arguments) {
    return {
        required(text_option("OUTDIR", arguments.folder, "", "The folder that the plan and the jobs have written"))};
}

Outcome run_merge(const TriageArguments& arguments, Console& console) {
    const analysis::TriageFolder out(formats::path_from_text(arguments.folder), false);
    std::ifstream plan(out.plan(), std::ios::binary);
    return outcome_of(analysis::merge_triage(analysis::read_plan(plan), out), out, {}, console);
}

}  // namespace

std::vector<Command> triage_commands() {
    return {
        make_command("triage", "Group a folder of players' reports by bug", "reports/ --game ./my-game -o triage/",
                     declare_triage, run_triage),
        make_command("triage-plan", "Its first step: list the matches", "reports/ -o triage/", declare_plan, run_plan),
        make_command("triage-match", "Its job for one match", "reports/ KEY --game ./my-game -o triage/", declare_match,
                     run_match),
        make_command("triage-merge", "Its last step: write the index", "triage/", declare_merge, run_merge)};
}

}  // namespace forkpoint::cli
