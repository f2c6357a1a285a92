// The report command.

#include "formats/base/path_text.hpp"
#include "inspector/cli/comparing.hpp"
#include "inspector/cli/outputs.hpp"
#include "inspector/report/blame_tables.hpp"
#include "inspector/report/text_page.hpp"

namespace forkpoint::cli {
namespace {

struct ReportArguments : ComparisonArguments {
    Output output;
    analysis::SceneSettings scene;
};

Options declare_report(ReportArguments& arguments) {
    return joined(
        {comparison_options(arguments),
         output_options(arguments.output, "An .html, .md or .json file; an earlier report is replaced without --force"),
         scene_options(arguments.scene)});
}

Outcome run_report(const ReportArguments& arguments, Console& console) {
    const std::filesystem::path out = formats::path_from_text(arguments.output.file);
    analysis::report_format_of(out);
    refuse_bad_output({arguments.output.file, arguments.output.force || analysis::is_free_for_report(out)},
                      arguments.inputs);

    ChosenMatch match = choose_match(arguments.inputs, arguments.compare, console);
    const analysis::Comparison comparison = analyse(match, arguments, console);
    match.context.scene = arguments.scene;
    analysis::write_report(match.tracks, comparison, out, arguments.output.force, match.context);
    console.warn(comparison.warnings);
    if (console.wants_json())
        return {analysis::render_report(match.tracks, comparison, analysis::ReportFormat::json, match.context)};
    analysis::report::TextPage page(false, Console::columns());
    std::vector<std::string> sentences = analysis::report::headline_lines(comparison);
    sentences.insert(sentences.end(),
                     {analysis::later_desync_remark(comparison), analysis::match_remark(match.context)});
    std::erase(sentences, "");
    for (const std::string& sentence : sentences) page.prose("", sentence);
    page.line("Wrote " + arguments.output.file);
    return {page.take()};
}

}  // namespace

Command report_command() {
    return make_command("report", "Write the same as a file to attach to a bug", "A.fprec B.fprec -o report.html",
                        declare_report, run_report);
}

}  // namespace forkpoint::cli
