// The shrink command.

#include "inspector/workflows/shrink.hpp"

#include <fmt/format.h>

#include "formats/base/path_text.hpp"
#include "inspector/cli/comparing.hpp"
#include "inspector/cli/json.hpp"
#include "inspector/cli/outputs.hpp"
#include "inspector/report/text_page.hpp"

namespace forkpoint::cli {
namespace {

struct ShrinkArguments {
    Inputs inputs;
    Output output;
    GameArguments game;
    analysis::CompareOptions compare;
    std::optional<std::int64_t> stop_after;
};

Options declare_shrink(ShrinkArguments& arguments) {
    Option limit = number_option("--stop-after", arguments.stop_after,
                                 "Keep the best so far after this time, as Ctrl+C does", 1, 1'000'000);
    limit.value_name = "SECONDS";
    return joined({input_options(arguments.inputs, Files::several, "Take only these tracks; may be repeated"),
                   program_options(arguments.game),
                   output_options(arguments.output, "The recording to write"),
                   {limit, from_option(arguments.compare.from)},
                   rule_options(arguments.compare.diff)});
}

Json size_json(const analysis::MatchSize& size) {
    return {{"frames", size.frames}, {"rollbacks", size.rollbacks}, {"input_changes", size.input_changes}};
}

std::string shrink_text(const analysis::Shrunk& result, const std::string& file, bool coloured) {
    analysis::report::TextPage page(coloured, Console::columns());
    page.prose("", result.headline, analysis::report::bold_style);
    const auto change = [&](std::int64_t analysis::MatchSize::*part) {
        return fmt::format("{} (was {})", result.after.*part, result.before.*part);
    };
    page.facts({{"Signature", result.signature, analysis::report::Tone::code},
                {"Frames", change(&analysis::MatchSize::frames)},
                {"Rollbacks", change(&analysis::MatchSize::rollbacks)},
                {"Input changes", change(&analysis::MatchSize::input_changes)}});
    page.line("");
    page.line(fmt::format("Wrote {}{}", file, result.stopped ? ", the best so far. Shrink that file to go on." : ""));
    return page.take();
}

Outcome run_shrink(const ShrinkArguments& arguments, Console& console) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point started = Clock::now();
    const analysis::GameChoice choice = game_choice(arguments.game);
    Output output = arguments.output;
    refuse_bad_output(output, arguments.inputs);
    formats::Tracks tracks = choose_match(arguments.inputs, arguments.compare, console).tracks;
    const analysis::Games games = required_games(choice, tracks, console);
    analysis::ShrinkOptions options{arguments.compare};
    bool has_result = false;
    options.compare.progress = [&, progress = console.progress()](std::string_view activity, double done) {
        const bool is_late =
            arguments.stop_after && Clock::now() - started > std::chrono::seconds(*arguments.stop_after);
        return progress(activity, done) && !(is_late && has_result);
    };
    options.keep = [&](const std::filesystem::path& better) {
        formats::OutputFile out = output_of(output, arguments.inputs);
        std::filesystem::copy_file(better, out.temporary());
        out.publish();
        output.force = has_result = true;
    };
    const analysis::Shrunk result = analysis::shrink(tracks, games, options);
    Console::forget_interrupt();
    console.warn(result.warnings);
    if (!console.wants_json()) return {shrink_text(result, output.file, console.coloured())};
    return {json_line({{"output", output.file},
                       {"signature", result.signature},
                       {"headline", formats::FolderCutter().cut(result.headline)},
                       {"before", size_json(result.before)},
                       {"after", size_json(result.after)},
                       {"stopped", result.stopped},
                       {"warnings", result.warnings}})};
}

}  // namespace

Command shrink_command() {
    return make_command("shrink", "Cut a failing match down to a regression test",
                        "A.fprec B.fprec --game ./my-game -o bug.fprec", declare_shrink, run_shrink);
}

}  // namespace forkpoint::cli
