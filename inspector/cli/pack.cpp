// The pack command.

#include "formats/recording/pack.hpp"
#include "inspector/cli/outputs.hpp"

namespace forkpoint::cli {
namespace {

struct PackArguments {
    Inputs inputs;
    Output output;
    bool around_divergence = false;
    analysis::CompareOptions compare;
};

Options declare_pack(PackArguments& arguments) {
    Option from = from_option(arguments.compare.from);
    from.help = "Cut it down around the first divergence from state N on";
    return joined({input_options(arguments.inputs, Files::several, "Only this track; may be repeated"),
                   {flag_option("--around-divergence", arguments.around_divergence, "Cut it down to send"), from},
                   rule_options(arguments.compare.diff),
                   output_options(arguments.output, "The recording to write")});
}

Outcome run_pack(const PackArguments& arguments, Console& console) {
    formats::OutputFile out = output_of(arguments.output, arguments.inputs);
    const bool cut_down = arguments.around_divergence || arguments.compare.from > 0;
    const formats::Tracks tracks = cut_down ? choose_match(arguments.inputs, arguments.compare, console).tracks
                                            : open_selected(arguments.inputs, console);
    if (cut_down) {
        analysis::CompareOptions options = arguments.compare;
        options.progress = console.progress();
        const analysis::Comparison comparison = analysis::compare(tracks, options);
        out.fill(
            [&] { analysis::pack_around_divergence(tracks, comparison, out.temporary(), false, options.progress); });
    } else {
        out.fill([&] { formats::pack(tracks, out.temporary(), {}, console.progress()); });
    }
    return published(out, names_in(tracks), warnings_of(tracks), arguments.output, console);
}

}  // namespace

Command pack_command() {
    return make_command("pack", "Merge tracks into one recording", "A.fprec B.fprec --around-divergence -o bug.fprec",
                        declare_pack, run_pack);
}

}  // namespace forkpoint::cli
