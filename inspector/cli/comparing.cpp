// The commands that end in a comparison: diff, report and replay.

#include <fmt/format.h>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/cli/selection.hpp"
#include "inspector/report/report.hpp"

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

void note_games(analysis::ReportContext& context, const analysis::Games& games) {
    context.games.push_back(games.command);
    for (const auto& own : games.by_track) context.games.push_back(own.second);
}

/// Trouble with the match that is shown, which says which that is where there are several.
formats::Error trouble_with(const analysis::ReportContext& context, Code code, const std::string& message) {
    if (context.matches.size() < 2 || code == Code::cancelled) return {code, message};
    return {code, fmt::format("match {} of {} (--match N picks another): {}", context.shown_match + 1,
                              context.matches.size(), message)};
}

analysis::Comparison analyse(ChosenMatch& match, const Arguments& arguments, Console& console) {
    analysis::CompareOptions options = arguments.compare;
    options.progress = console.progress();
    const analysis::Games games = games_of(arguments, match.tracks);
    note_games(match.context, games);
    try {
        analysis::Comparison comparison = arguments.games.empty() ? analysis::compare(match.tracks, options)
                                                                  : analysis::diagnose(match.tracks, games, options);
        match.context.matches[match.context.shown_match] = analysis::result_of(comparison);
        return comparison;
    } catch (const formats::Error& error) {
        throw trouble_with(match.context, error.code(), error.what());
    }
}

Outcome comparison_outcome(const formats::Tracks& tracks, const analysis::Comparison& comparison,
                           const analysis::ReportContext& context, const Arguments& arguments, Console& console) {
    // A desync may hide in frames that could not be checked, so a script must not take this for a pass.
    if (!comparison.diverged && comparison.unchecked_frames > 0) {
        console.warn(comparison.warnings);
        throw trouble_with(context, Code::not_found, comparison.headline);
    }
    using Format = analysis::ReportFormat;
    const Format text = console.coloured() ? Format::coloured_text : Format::text;
    // The text shows its warnings itself. JSON goes to a script, so the person who runs it gets them too.
    if (arguments.json) console.warn(comparison.warnings);
    return {analysis::render_report(tracks, comparison, arguments.json ? Format::json : text, context),
            comparison.diverged ? exit_diverged : exit_same};
}

}  // namespace

Outcome diff_command(const Arguments& arguments, Console& console) {
    ChosenMatch match = choose_match(arguments, console);
    const analysis::Comparison comparison = analyse(match, arguments, console);
    return comparison_outcome(match.tracks, comparison, match.context, arguments, console);
}

Outcome report_command(const Arguments& arguments, Console& console) {
    const std::filesystem::path out = formats::path_from_text(arguments.out);
    analysis::report_format_of(out);
    refuse_bad_output(arguments, arguments.force || analysis::is_free_for_report(out));

    ChosenMatch match = choose_match(arguments, console);
    const analysis::Comparison comparison = analyse(match, arguments, console);
    analysis::write_report(match.tracks, comparison, out, arguments.force, match.context);
    console.warn(comparison.warnings);
    if (arguments.json)
        return {analysis::render_report(match.tracks, comparison, analysis::ReportFormat::json, match.context)};
    const std::string which = analysis::match_remark(match.context);
    return {line(comparison.headline) + (which.empty() ? "" : line(which)) + line("Wrote " + arguments.out)};
}

Outcome replay_command(const Arguments& arguments, Console& console) {
    analysis::ReplayOptions options;
    options.out = formats::path_from_text(arguments.out);
    options.overwrite = arguments.force;
    options.diff = arguments.compare.diff;
    analysis::Variation variation;
    for (const formats::VariationMember& member : formats::variation_members()) {
        if (const auto& argument = arguments.variation.at(member.name)) member.set(variation, *argument);
    }
    // A bar would run through the debugger's prompt, and Ctrl+C there is meant for the debugger.
    if (!variation.break_at) options.progress = console.progress();
    if (!arguments.out.empty()) refuse_bad_output(arguments, arguments.force);

    const std::vector<formats::Tracks> matches = open_each_match(arguments, console);
    if (matches.size() > 1 && !arguments.match) {
        throw formats::Error(Code::invalid_argument,
                             fmt::format("the files hold {} matches; choose one with --match", matches.size()));
    }
    const formats::Tracks& tracks = matches[arguments.match.value_or(1) - 1];
    const std::size_t index = single_track(tracks, arguments);
    if (arguments.files.size() > 1 && arguments.tracks.empty()) {
        console.warn({"only " + tracks[index].name() + " is replayed, and the other files lend inputs"});
    }
    const analysis::Games games = games_of(arguments, tracks);
    const analysis::ReplayResult result = analysis::replay(tracks, index, games, variation, options);
    analysis::ReportContext context{.files = input_paths(arguments), .keep_folders = arguments.keep_folders};
    note_games(context, games);
    if (variation.break_at) Console::forget_interrupt();
    Outcome outcome = comparison_outcome({tracks[index], result.track}, result.comparison, context, arguments, console);
    if (!arguments.out.empty() && !arguments.json) outcome.out += line("Wrote " + arguments.out);
    return outcome;
}

}  // namespace forkpoint::cli
