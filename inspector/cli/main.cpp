// The command line of `forkpoint`. This is the only file that includes CLI11.

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <sstream>

#include "formats/base/output_file.hpp"
#include "inspector/cli/commands.hpp"

namespace forkpoint::cli {
namespace {

using Command = Outcome (*)(const Arguments&, Console&);

constexpr const char* overview =
    "Example:\n"
    "  forkpoint diff A.fprec B.fprec\n\n"
    "A FILE is a recording, JSON Lines or a JSON dump of one state. `forkpoint COMMAND --help` lists a command's\n"
    "options. The exit code is 0 for same or success, 1 for diverged and 2 for trouble.";

/// Declares the commands and their options, and holds what the user chose.
class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "forkpoint " + std::string(version()));
        app_.require_subcommand(0, 1);
        app_.footer(overview);
        app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
        add_viewing_commands();
        add_comparing_commands();
        add_replay_command();
        add_converting_commands();
        add_mending_commands();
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
            Console(colour_).fail(std::string(error.what()) + "; see `forkpoint " + name + "--help`");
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
        Console(colour_).fail("cannot write to standard output: " + cause);
        return exit_trouble;
    }

    Outcome execute() {
        Console console(colour_);
        Console::catch_interrupts();
        try {
            return command_(arguments_, console);
        } catch (const std::bad_alloc&) {
            console.fail("out of memory");
        } catch (const std::exception& error) {
            console.fail(error.what());
        }
        return {"", exit_trouble};
    }

    void add_viewing_commands() {
        add_command("info", info_command, "List tracks, setup, ranges and gaps", "A.fprec");
        add_files(true);
        add_tracks("Only this track; may be repeated");

        add_command("show", show_command, "Show one frame: state, inputs, queries, draws, events and rollbacks",
                    "A.fprec --frame 41");
        add_files(false);
        add_tracks("The track, where the file has several");
        add_number("--frame", arguments_.compare.frame, "The frame")->required();
        add_text("--path", arguments_.path, "PATH", "Only this part of the state, as in 'units[id=17]'");
        current_->add_flag("--all", arguments_.all, "Do not cut long lists short");
    }

    void add_comparing_commands() {
        add_command("diff", diff_command, "Find the first diverging frame, its fields and the cause",
                    "A.fprec B.fprec --game ./my-game");
        add_comparison();

        add_command("report", report_command, "Write the same as a file to attach to a bug",
                    "A.fprec B.fprec -o report.html");
        add_comparison();
        add_output("An .html, .md or .json file; an earlier report is replaced without --force")->required();
    }

    void add_replay_command() {
        add_command("replay", replay_command, "Re-simulate a track in the game and check it against the recording",
                    "A.fprec --game ./my-game --mode as-played");
        add_files(true);
        add_tracks("The track to replay, if not the first file's; the others lend inputs");
        add_game()->required();
        add_output("Keep the replay as a recording");
        add_diff_rules();
        for (const formats::VariationMember& member : formats::variation_members()) {
            current_->add_option(member.flag(), arguments_.variation[member.name], std::string(member.help))
                ->type_name(std::string(member.value_name));
        }
    }

    void add_converting_commands() {
        add_command("import", import_command, "Turn JSON Lines into a recording", "A.jsonl -o A.fprec");
        add_files(false);
        add_output("The recording to write")->required();

        add_command("export", export_command, "Write JSON Lines, or a SQLite database of plain rows",
                    "A.fprec B.fprec -o match.sqlite");
        add_files(true);
        add_tracks("Only this track; JSON Lines hold one");
        add_number("--from", arguments_.range.first, "The first frame to write");
        add_number("--to", arguments_.range.last, "The last frame to write");
        add_output("A .jsonl or .sqlite file")->required();

        add_command("pack", pack_command, "Merge tracks into one recording",
                    "A.fprec B.fprec --around-divergence -o bug.fprec");
        add_files(true);
        add_tracks("Only this track; may be repeated");
        current_->add_flag("--around-divergence", arguments_.around_divergence, "Cut it down to send");
        add_diff_rules();
        add_output("The recording to write")->required();
    }

    void add_mending_commands() {
        add_command("check", check_command, "Verify every checksum of a file", "A.fprec");
        add_files(false);

        add_command("recover", recover_command, "Salvage what is sound in a damaged recording",
                    "A.fprec -o saved.fprec");
        add_list("FILE", arguments_.files, "", "The damaged recording")->required();
        add_output("The recording to write")->required();
    }

    void add_command(const std::string& name, Command command, const std::string& job, const std::string& example) {
        current_ = app_.add_subcommand(name, job)->group("Commands");
        current_->footer("Example:\n  forkpoint " + name + " " + example);
        current_->callback([this, command] { command_ = command; });
        current_->add_flag("--json", arguments_.json, "Put one JSON document on stdout");
        add_choice("--color", colour_, "Whether to use colour; auto means on a terminal, unless NO_COLOR is set",
                   {{"auto", Colour::automatic}, {"always", Colour::always}, {"never", Colour::never}});
    }

    void add_files(bool several) {
        CLI::Option* files = add_list("FILE", arguments_.files, "", "A recording, JSON Lines or a JSON dump");
        files->required();
        // An open-ended list would read `[A]` as a list of its own and end at `--`. One that always lacks files does
        // neither, and take_all() lets it end short.
        if (several) files->expected(1 << 24, -1);
        add_number("--match", arguments_.match, "Only this one of the matches that a log holds, counted from 1", 1);
        add_text("--frame-path", arguments_.open.frame_path, "PATH",
                 "Where JSON Lines have the frame, as in meta.tick");
        add_text("--state-path", arguments_.open.state_path, "PATH", "Where they have the state; . is the whole line");
    }

    void add_tracks(const std::string& help) { add_list("--track", arguments_.tracks, "NAME", help); }

    void add_diff_rules() {
        detail::DiffOptions& rules = arguments_.compare.diff;
        add_list("--ignore", rules.ignore, "PATH", "Leave out these fields; * is the only wildcard; may be repeated");
        add_list("--key", rules.keys, "NAME", "Match list elements by this member, before id; may be repeated");
        add_list("--unordered", rules.unordered, "PATH", "The order of this list means nothing; may be repeated");
    }

    void add_comparison() {
        add_files(true);
        add_tracks("Compare only these tracks; may be repeated");
        add_number("--frame", arguments_.compare.frame, "List the fields of this frame, not of the first to diverge");
        add_diff_rules();
        add_number(
            "--fallout", arguments_.compare.fallout_frames,
            "Follow the fallout for N frames (default " + std::to_string(arguments_.compare.fallout_frames) + ")");
        add_game();
    }

    CLI::Option* add_game() {
        CLI::Option* game = add_list("--game", arguments_.games, "[TRACK=]COMMAND",
                                     "The game's program with its arguments, for every track or for one");
        current_->add_flag("--keep-folders", arguments_.keep_folders, "Leave folders in JSON and in a report's file");
        add_number("--time-limit", arguments_.time_limit,
                   "For each run of the game (default " + std::to_string(arguments_.time_limit) + ")", 1, 1'000'000)
            ->type_name("SECONDS");
        return game;
    }

    CLI::Option* add_output(const std::string& help) {
        CLI::Option* out = add_text("-o,--output", arguments_.out, "OUT", help);
        current_->add_flag("--force", arguments_.force, "Replace OUT if it exists");
        return out;
    }

    CLI::Option* add_text(const std::string& name, std::string& value, const char* type, const std::string& help) {
        const auto store = [&value, name](const std::string& text) {
            if (text.empty()) throw CLI::ValidationError(name + " must not be empty");
            value = text;
        };
        return current_->add_option_function<std::string>(name, store, help)->type_name(type);
    }

    /// One value each time it is given, so that files may follow it and `[3]` is not read as a list.
    CLI::Option* add_list(const std::string& name, std::vector<std::string>& values, const char* type,
                          const std::string& help) {
        const auto store = [&values](const CLI::results_t& given) {
            values = given;
            return true;
        };
        return current_->add_option(name, store, help)->take_all()->type_name(type);
    }

    /// Always decimal: CLI11 would read a frame such as 010, copied from a log, as octal.
    template <class Target>
    CLI::Option* add_number(const std::string& name, Target& target, const std::string& help, std::int64_t least = 0,
                            std::int64_t most = std::int64_t{1} << 60) {
        const auto store = [&target, name, least, most](const std::string& text) {
            std::int64_t number = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
            if (error != std::errc() || end != text.data() + text.size() || number < least) {
                throw CLI::ValidationError(name + " needs a whole number from " + std::to_string(least) + ", not " +
                                           text);
            }
            if (number > most) throw CLI::ValidationError(name + " can be at most " + std::to_string(most));
            target = static_cast<Target>(number);
        };
        return current_->add_option_function<std::string>(name, store, help)->type_name("N");
    }

    template <class Enum>
    void add_choice(const std::string& name, Enum& target, const std::string& help,
                    const std::vector<std::pair<std::string, Enum>>& choices) {
        std::string words;
        for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
        const auto store = [&target, name, choices, words](const std::string& text) {
            const auto named = [&](const auto& choice) { return choice.first == text; };
            const auto found = std::find_if(choices.begin(), choices.end(), named);
            if (found == choices.end()) throw CLI::ValidationError(name + " needs one of " + words + ", not " + text);
            target = found->second;
        };
        current_->add_option_function<std::string>(name, store, help)->type_name(words);
    }

    CLI::App app_{"Finds the frame, field, peer, line and cause of a desync.", "forkpoint"};
    /// The command whose options are being declared.
    CLI::App* current_ = nullptr;
    Arguments arguments_;
    Colour colour_ = Colour::automatic;
    Command command_ = nullptr;
};

}  // namespace
}  // namespace forkpoint::cli

int main(int argc, char** argv) {
    forkpoint::formats::survive_file_size_limit();
    try {
        return forkpoint::cli::CommandLine().run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "forkpoint: %s\n", error.what());
        return forkpoint::cli::exit_trouble;
    }
}
