#pragma once

#include <memory>

#include "inspector/cli/console.hpp"
#include "inspector/cli/options.hpp"

namespace forkpoint::cli {

enum ExitCode : int { exit_same = 0, exit_diverged = 1, exit_trouble = 2 };

/// What a command prints on stdout. It is printed once the command has removed its temporary files, which a closed
/// pipe would otherwise leave behind.
struct Outcome {
    std::string out;
    ExitCode code = exit_same;
};

struct Command {
    std::string name;
    std::string job;
    /// What follows the name in the help's example.
    std::string example;
    /// They store into what `run` holds.
    Options options;
    /// Throws formats::Error for trouble.
    std::function<Outcome(Console&)> run;
};

template <class Arguments>
Command make_command(const char* name, const char* job, const char* example, Options (*declare)(Arguments&),
                     Outcome (*run)(const Arguments&, Console&)) {
    const auto arguments = std::make_shared<Arguments>();
    return {name, job, example, declare(*arguments),
            [arguments, run](Console& console) { return run(*arguments, console); }};
}

// Each is in the file of its name.
Command info_command();
Command show_command();
Command diff_command();
Command report_command();
Command replay_command();
Command blame_command();
Command verify_command();
Command shrink_command();
std::vector<Command> triage_commands();
Command layout_command();
Command import_command();
Command export_command();
Command pack_command();
Command check_command();
Command recover_command();

}  // namespace forkpoint::cli
