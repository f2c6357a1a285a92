// The commands that end in a comparison: diff, report and replay.

#include <fmt/format.h>

#include "formats/output_file.hpp"
#include "formats/path_text.hpp"
#include "inspector/analysis/report/report.hpp"
#include "inspector/cli/selection.hpp"

namespace forkpoint::cli {
namespace {

analysis::Games games_of(const Arguments& arguments, const formats::Tracks& tracks) {
    analysis::Games games = analysis::parse_games(arguments.games, tracks);
    games.time_limit = std::chrono::seconds(arguments.time_limit);
    return games;
}

/// Before a job that may take minutes. It also protects input files whose tracks are dropped or merged away.
void refuse_bad_output(const Arguments& arguments, bool overwrite) {
    const formats::OutputFile trial(formats::path_from_text(arguments.out), input_paths(arguments), overwrite);
}

analysis::Comparison analyse(formats::Tracks& tracks, const Arguments& arguments, Console& console) {
    analysis::CompareOptions options = arguments.compare;
    options.progress = console.progress();
    if (arguments.games.empty()) return analysis::compare(tracks, options);
    return analysis::diagnose(tracks, games_of(arguments, tracks), options);
}

Outcome comparison_outcome(const formats::Tracks& tracks, const analysis::Comparison& comparison,
                           const Arguments& arguments, Console& console) {
    // A desync may hide in frames that could not be checked, so a script must not take this for a pass.
    if (!comparison.diverged && comparison.unchecked_frames > 0) {
        console.warn(comparison.warnings);
        throw formats::Error(Code::not_found, comparison.headline);
    }
    using Format = analysis::ReportFormat;
    const Format text = console.coloured() ? Format::coloured_text : Format::text;
    // The text shows its warnings itself. JSON goes to a script, so the person who runs it gets them too.
    if (arguments.json) console.warn(comparison.warnings);
    return {analysis::render_report(tracks, comparison, arguments.json ? Format::json : text),
            comparison.diverged ? exit_diverged : exit_same};
}

}  // namespace

Outcome diff_command(const Arguments& arguments, Console& console) {
    formats::Tracks tracks = open_selected(arguments, console);
    const analysis::Comparison comparison = analyse(tracks, arguments, console);
    return comparison_outcome(tracks, comparison, arguments, console);
}

Outcome report_command(const Arguments& arguments, Console& console) {
    const std::filesystem::path out = formats::path_from_text(arguments.out);
    analysis::report_format_of(out);
    refuse_bad_output(arguments, true);

    formats::Tracks tracks = open_selected(arguments, console);
    const analysis::Comparison comparison = analyse(tracks, arguments, console);
    analysis::write_report(tracks, comparison, out);
    console.warn(comparison.warnings);
    if (arguments.json) return {analysis::render_report(tracks, comparison, analysis::ReportFormat::json)};
    return {line(comparison.headline) + line("Wrote " + arguments.out)};
}

Outcome replay_command(const Arguments& arguments, Console& console) {
    analysis::ReplayOptions options = arguments.replay;
    options.out = formats::path_from_text(arguments.out);
    options.overwrite = arguments.force;
    options.diff = arguments.compare.diff;
    if (!arguments.seat.empty()) options.seat = analysis::parse_seat(arguments.seat);
    // A bar would run through the debugger's prompt, and Ctrl+C there is meant for the debugger.
    if (!options.break_at) options.progress = console.progress();
    if (!arguments.out.empty()) refuse_bad_output(arguments, arguments.force);

    const formats::Tracks tracks = open_inputs(arguments, console);
    const std::size_t index = single_track(tracks, arguments);
    if (arguments.files.size() > 1 && arguments.tracks.empty()) {
        console.warn({"only " + tracks[index].name() + " is replayed, and the other files lend inputs"});
    }
    const analysis::ReplayResult result = analysis::replay(tracks, index, games_of(arguments, tracks), options);
    if (options.break_at) Console::forget_interrupt();
    Outcome outcome = comparison_outcome({tracks[index], result.track}, result.comparison, arguments, console);
    if (!arguments.out.empty() && !arguments.json) outcome.out += line("Wrote " + arguments.out);
    return outcome;
}

}  // namespace forkpoint::cli
