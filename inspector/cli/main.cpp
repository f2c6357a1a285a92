// The command line of `forkpoint`. This is the only file that includes CLI11.

#include <CLI/CLI.hpp>
#include <cstdio>
#include <forkpoint/types.hpp>
#include <sstream>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/recording/track.hpp"
#include "inspector/cli/command.hpp"
#include "inspector/cli/project.hpp"
#include "inspector/cli/terminal.hpp"

namespace forkpoint::cli {
namespace {

constexpr const char* overview =
    "Example:\n"
    "  forkpoint diff A.fprec B.fprec\n\n"
    "A FILE is a recording, a log or a dump in text or JSON, or a folder or archive of those.\n"
    "`forkpoint COMMAND --help` lists a command's options.\n"
    "The exit code is 0 for same or success, 1 for diverged and 2 for trouble.";

Option colour_option(Colour& colour) {
    const std::string words = "auto|always|never";
    return {"--color", words, "Whether to use colour; auto means on a terminal, unless NO_COLOR is set",
            [&colour, words](const std::string& text) {
                if (text != "auto" && text != "always" && text != "never") {
                    throw formats::Error(Code::invalid_argument, "--color needs one of " + words + ", not " + text);
                }
                colour = text == "auto" ? Colour::automatic : text == "always" ? Colour::always : Colour::never;
            }};
}

void declare_option(CLI::App& app, const Option& option) {
    if (option.arity == Arity::none) {
        app.add_flag_callback(
            option.name, [store = option.store] { store(""); }, option.help);
        return;
    }
    const auto store_each = [store = option.store](const CLI::results_t& given) {
        try {
            for (const std::string& text : given) store(text);
        } catch (const formats::Error& error) {
            throw CLI::ValidationError(error.what());
        }
        return true;
    };
    CLI::Option* added = app.add_option(option.name, store_each, option.help);
    added->type_name(option.value_name)->required(option.required);
    // One value each time it is given, so that files may follow it and `[3]` is not read as a list.
    if (option.arity != Arity::one) added->take_all();
    // An open-ended list would read `[A]` as a list of its own and end at `--`. One that always lacks values does
    // neither, and take_all() lets it end short.
    if (option.arity == Arity::rest) added->expected(1 << 24, -1);
}

/// In the order of the help.
std::vector<Command> all_commands() {
    std::vector<Command> commands{info_command(),  show_command(),   diff_command(),   report_command(),
                                  blame_command(), replay_command(), verify_command(), shrink_command()};
    for (Command& command : triage_commands()) commands.push_back(std::move(command));
    commands.insert(commands.end(), {layout_command(), import_command(), export_command(), pack_command(),
                                     check_command(), recover_command()});
    return commands;
}

/// Hands the commands and their options to the parser, and runs the one that the user chose.
class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "forkpoint " + std::string(version()));
        app_.allow_windows_style_options(false);  // A path may begin with a slash there too.
        app_.require_subcommand(0, 1);
        app_.footer(overview);
        app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
        for (const Command& command : commands_) add_command(command);
    }

    int run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::Success& request) {
            std::ostringstream text;
            app_.exit(request, text);
            return print({text.str()});
        } catch (const CLI::ParseError& error) {
            const auto used = app_.get_subcommands();
            const std::string name = used.empty() ? "" : used.front()->get_name() + " ";
            Console(colour_).tell(std::string(error.what()) + "; see `forkpoint " + name + "--help`");
            return exit_trouble;
        }
        if (command_ == nullptr) {
            std::fputs(app_.help().c_str(), stderr);
            return exit_trouble;
        }
        const Outcome outcome = execute();
        Console::resume_interrupt();
        return print(outcome);
    }

private:
    int print(const Outcome& outcome) const {
        const std::string& text = outcome.out;
        if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
            return outcome.code;
        // Read first, because making a Console asks whether there is a terminal, which sets errno anew.
        const std::string cause = std::generic_category().message(errno);
        Console(colour_).tell("cannot write to standard output: " + cause);
        return exit_trouble;
    }

    Outcome execute() {
        Console console(colour_, json_);
        Console::catch_interrupts();
        try {
            const Project project = project_.settle(command_->options, saves_project_);
            if (!project_.file().empty() && !saves_project_)
                console.tell("using " + formats::path_text(project_.file()));
            Outcome outcome = command_->run(console);
            if (saves_project_) save(project, console);
            return outcome;
        } catch (const std::bad_alloc&) {
            console.tell("out of memory");
        } catch (const std::exception& error) {
            console.tell(error.what());
        }
        return {"", exit_trouble};
    }

    void save(const Project& project, Console& console) const {
        const std::filesystem::path file = project_.file().empty() ? project_file_name : project_.file();
        write_project(file, project);
        console.tell("kept the options in " + formats::path_text(file));
    }

    void add_command(const Command& command) {
        CLI::App* added = app_.add_subcommand(command.name, command.job)->group("Commands");
        added->footer("Example:\n  forkpoint " + command.name + " " + command.example);
        added->callback([this, &command] { command_ = &command; });
        declare_option(*added, flag_option("--json", json_, "Put one JSON document on stdout"));
        declare_option(*added, colour_option(colour_));
        for (const Option& option : project_.declare(command.options)) declare_option(*added, option);
        if (command.name == "diff")
            declare_option(*added, flag_option("--save-project", saves_project_,
                                               "Keep these log options and rules in the project file"));
    }

    std::vector<Command> commands_ = all_commands();
    CLI::App app_{"Finds the frame, field, peer, line and cause of a desync.", "forkpoint"};
    ProjectChoice project_;
    bool saves_project_ = false;
    bool json_ = false;
    Colour colour_ = Colour::automatic;
    const Command* command_ = nullptr;
};

}  // namespace
}  // namespace forkpoint::cli

int main(int argc, char** argv) {
    forkpoint::cli::prepare_terminal();
    forkpoint::formats::survive_file_size_limit();
    forkpoint::formats::prepare_for_many_readers();
    try {
        return forkpoint::cli::CommandLine().run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "forkpoint: %s\n", error.what());
        return forkpoint::cli::exit_trouble;
    }
}
