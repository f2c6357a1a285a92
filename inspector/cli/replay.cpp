// The replay command.

#include "formats/base/path_text.hpp"
#include "formats/job/variation.hpp"
#include "inspector/cli/comparing.hpp"
#include "inspector/cli/outputs.hpp"

namespace forkpoint::cli {
namespace {

struct ReplayArguments {
    Inputs inputs;
    Output output;
    GameArguments game;
    formats::Variation variation;
    detail::DiffOptions rules;
};

Options variation_options(formats::Variation& variation) {
    Options options;
    for (const formats::VariationMember& member : formats::variation_members()) {
        options.push_back({member.flag(), std::string(member.value_name), std::string(member.help),
                           [&variation, member](const std::string& text) { member.set(variation, text); }});
    }
    return options;
}

Options declare_replay(ReplayArguments& arguments) {
    const Options variations = variation_options(arguments.variation);
    // The help has the two that most people need ahead of the output and the rules.
    const auto rarer = variations.begin() + 2;
    return joined({input_options(arguments.inputs, Files::several,
                                 "The track to replay, if not the first file's; the others lend inputs"),
                   game_options(arguments.game), Options(variations.begin(), rarer),
                   output_options(arguments.output, "Keep the replay as a recording", true),
                   rule_options(arguments.rules), Options(rarer, variations.end())});
}

Outcome run_replay(const ReplayArguments& arguments, Console& console) {
    const analysis::GameChoice choice = game_choice(arguments.game);
    analysis::ReplayOptions options;
    options.diff = arguments.rules;
    options.out = formats::path_from_text(arguments.output.file);
    options.overwrite = arguments.output.force;
    // A bar would run through the debugger's prompt, and Ctrl+C there is meant for the debugger.
    if (!arguments.variation.break_at) options.progress = console.progress();
    if (!arguments.output.file.empty()) refuse_bad_output(arguments.output, arguments.inputs);

    formats::Tracks tracks = open_one_match(arguments.inputs, console);
    const std::size_t index = single_track(tracks, arguments.inputs);
    if (arguments.inputs.files.size() > 1 && arguments.inputs.tracks.empty()) {
        console.warn({"only " + tracks[index].name() + " is replayed, and the other files lend inputs"});
    }
    analysis::ReportContext context{.files = input_paths(arguments.inputs)};
    const analysis::Games games = required_games(choice, tracks, console);
    describe_games(arguments.game, games, context);
    const analysis::ReplayResult result = analysis::replay(tracks, index, games, arguments.variation, options);
    if (arguments.variation.break_at) Console::forget_interrupt();
    Outcome outcome = comparison_outcome({tracks[index], result.track}, result.comparison, context, console);
    if (!arguments.output.file.empty() && !console.wants_json()) outcome.out += line("Wrote " + arguments.output.file);
    return outcome;
}

}  // namespace

Command replay_command() {
    return make_command("replay", "Re-simulate a track in the game and check it against the recording",
                        "A.fprec --game ./my-game --mode as-played", declare_replay, run_replay);
}

}  // namespace forkpoint::cli
