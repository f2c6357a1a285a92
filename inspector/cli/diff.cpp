// The diff command.

#include "inspector/cli/comparing.hpp"

namespace forkpoint::cli {
namespace {

Outcome run_diff(const ComparisonArguments& arguments, Console& console) {
    ChosenMatch match = choose_match(arguments.inputs, arguments.compare, console);
    const analysis::Comparison comparison = analyse(match, arguments, console);
    return comparison_outcome(match.tracks, comparison, match.context, console);
}

}  // namespace

Command diff_command() {
    return make_command("diff", "Find the first diverging frame, its fields and the cause",
                        "A.fprec B.fprec --game ./my-game", comparison_options, run_diff);
}

}  // namespace forkpoint::cli
