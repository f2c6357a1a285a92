// The verify command.

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "inspector/cli/comparing.hpp"
#include "inspector/cli/verify_output.hpp"
#include "inspector/intake/intake.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::cli {
namespace {

struct VerifyArguments {
    Inputs inputs;
    GameArguments game;
    detail::DiffOptions rules;
    std::set<std::string> skipped;
    std::string junit;
    std::string folder;
    unsigned jobs = 0;
};

Option skip_option(std::set<std::string>& skipped) {
    const auto store = [&skipped](const std::string& name) {
        const std::vector<std::string> names(analysis::check_names.begin(), analysis::check_names.end());
        if (std::ranges::count(names, name) == 0) {
            throw formats::Error(Code::invalid_argument,
                                 fmt::format("--skip {}: the checks are {}", name, analysis::listed(names)));
        }
        skipped.insert(name);
    };
    return {"--skip", "CHECK", "Leave this check out; may be repeated", store, Arity::repeated};
}

Options declare_verify(VerifyArguments& arguments) {
    Option files =
        required(list_option("FILE", arguments.inputs.files, "", "Recordings, or folders and archives of them"));
    files.arity = Arity::rest;
    return joined(
        {{files},
         game_options(arguments.game),
         {text_option("--junit", arguments.junit, "FILE", "Also write the checks as JUnit XML"),
          text_option("-o,--output", arguments.folder, "DIR", "Keep the runs that fail a check there, as recordings"),
          skip_option(arguments.skipped),
          number_option("-j,--jobs", arguments.jobs, "Run so many replays at once (default: one for each core)", 1,
                        4096)},
         rule_options(arguments.rules),
         log_options(arguments.inputs.open)});
}

/// Never that of a file that is there.
std::filesystem::path new_file_in(const std::filesystem::path& folder, const std::string& match,
                                  std::string_view check) {
    std::string stem = formats::path_text(formats::path_from_text(analysis::abridged(match, 200)).stem());
    std::ranges::replace_if(
        stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
    std::filesystem::create_directories(folder);
    std::filesystem::path file = folder / fmt::format("{}-{}.fprec", stem, check);
    for (int number = 2; std::filesystem::exists(file); ++number)
        file = folder / fmt::format("{}-{}-{}.fprec", stem, check, number);
    return file;
}

/// The failure is put into words at once, so that no match's files stay open.
void verify_match(VerifiedMatch& match, formats::Tracks tracks, const analysis::GameChoice& choice,
                  analysis::Strangers strangers, const VerifyArguments& arguments, Console& console) {
    analysis::Games games = choice.games_for(tracks, strangers, match.result.warnings, console.progress());
    games.side_by_side = arguments.jobs;
    if (games.command.empty() && games.by_track.empty() && !match.result.warnings.empty())
        throw formats::Error(Code::not_found, std::exchange(match.result.warnings, {}).front());
    analysis::VerifyOptions options{{.diff = arguments.rules, .progress = console.progress()}, arguments.skipped};
    if (!arguments.folder.empty()) {
        options.place_for = [&](std::string_view check) {
            return new_file_in(formats::path_from_text(arguments.folder), match.name, check);
        };
    }
    const std::vector<std::string> warnings = std::move(match.result.warnings);
    match.result = analysis::verify(tracks, games, options);
    match.result.warnings.insert(match.result.warnings.begin(), warnings.begin(), warnings.end());
    analysis::ReportContext context;
    describe_games(arguments.game, games, context);
    put_failure_into_words(match, context, console.coloured());
}

Outcome run_verify(const VerifyArguments& arguments, Console& console) {
    analysis::GameChoice choice = game_choice(arguments.game);
    choice.naming.may_drop_states = true;
    std::optional<formats::OutputFile> junit;
    if (!arguments.junit.empty()) {
        const std::filesystem::path file = formats::path_from_text(arguments.junit);
        if (!is_free_for_junit(file)) {
            throw formats::Error(Code::already_exists,
                                 arguments.junit + ": the file exists, and is no earlier result; choose another name");
        }
        junit.emplace(file, input_paths(arguments.inputs), true);
    }
    const formats::TemporaryFolder unpacked;
    const analysis::Shelves shelves{{}, unpacked.path()};
    formats::OpenOptions open = arguments.inputs.open;
    open.progress = console.progress();
    analysis::Intake intake = analysis::take_in(shelves, input_paths(arguments.inputs), {open, arguments.jobs});
    for (const std::string& file : intake.ignored) {
        if (std::ranges::count(arguments.inputs.files, file) != 0)
            intake.unreadable.push_back({file, "this is no recording of a match"});
    }
    if (intake.matches.empty()) {
        if (intake.unreadable.empty())
            throw formats::Error(Code::not_found,
                                 "there is no recording in " + analysis::listed(arguments.inputs.files));
        throw formats::Error(Code::damaged, intake.unreadable.front().file + ": " + intake.unreadable.front().reason);
    }

    Verified verified{.unreadable = std::move(intake.unreadable), .keep_folders = arguments.game.keep_folders};
    const bool is_single = intake.matches.size() == 1;
    for (const analysis::MatchFiles& files : intake.matches) {
        VerifiedMatch& match = verified.matches.emplace_back(VerifiedMatch{files.name});
        for (const analysis::MatchFile& file : files.files) match.files.push_back(file.shown);
        const auto started = std::chrono::steady_clock::now();
        try {
            verify_match(match, analysis::open_match(files, shelves, open), choice,
                         is_single ? analysis::Strangers::refused : analysis::Strangers::passed_over, arguments,
                         console);
        } catch (const formats::Error& error) {
            if (error.code() == Code::cancelled || (is_single && !junit)) throw;
            match.trouble = error.what();
        }
        match.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    }
    if (junit) formats::write_whole(*junit, [&](std::ostream& out) { write_junit(out, verified); });
    return outcome_of(verified, console);
}

}  // namespace

Command verify_command() {
    return make_command("verify", "Prove a fix: hold a build against itself in recorded matches",
                        "matches/ --game ./my-game --junit results.xml", declare_verify, run_verify);
}

}  // namespace forkpoint::cli
