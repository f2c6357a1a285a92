// How the program treats bad usage, bad files, its outputs and the terminal.

#include "formats/base/platform.hpp"
#include "tests/inspector/cli/cli_fixture.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::test {
namespace {

class Manners : public Cli {
protected:
    /// The output of the program on a terminal of its own.
    std::string on_terminal(const std::string& variable, const std::string& arguments) const {
        const std::string command = "\"$FORKPOINT\" " + arguments;
        return run({"env", "-u", "NO_COLOR", "TERM=xterm", "SHELL=/bin/sh", "FORKPOINT=" + program("forkpoint"),
                    "A=" + a, "B=" + b, variable, "script", "-qec", command, "/dev/null"})
            .out;
    }

    const std::string one_frame = "{\"frame\":0,\"state\":1}\n";
};

TEST_F(Manners, BadUsageIsOneLineAndExitTwo) {
    EXPECT_TRUE(holds(trouble({"diff"}), "FILE is required; see `forkpoint diff --help`"));
    EXPECT_TRUE(holds(trouble({"dif", a}), "dif"));
    EXPECT_TRUE(holds(trouble({"diff", a, "--frames", "3"}), "--frames"));
    EXPECT_TRUE(holds(trouble({"show", a}), "--frame is required"));
    EXPECT_TRUE(holds(trouble({"show", a, b, "--frame", "1"}), "B.fprec"));
    EXPECT_TRUE(holds(trouble({"recover", a, b, "-o", path("c.fprec")}), "B.fprec"));
    EXPECT_TRUE(holds(trouble({"show", a, "--frame", "1x"}), "--frame needs a whole number"));
    EXPECT_TRUE(holds(trouble({"replay", a, "--game", "g", "--mode", "fast"}), "straight|guessed|as-played|cold"));
    EXPECT_TRUE(holds(trouble({"export", a, "-o", path("a.csv")}), ".jsonl or .sqlite"));
    EXPECT_TRUE(holds(trouble({"export", a, "-o", path("a.jsonl"), "--from", "5", "--to", "4"}), "--from"));
    EXPECT_EQ(forkpoint({}).exit_code, 2);
}

TEST_F(Manners, EachCommandHasAnExampleAndEachOptionIsDocumented) {
    const std::string manual = read_file(source_dir() / "docs/cli.md");
    for (const std::string command :
         {"info", "show", "diff", "report", "replay", "import", "export", "pack", "check", "recover"}) {
        const std::string help = out({command, "--help"});
        EXPECT_TRUE(holds(help, "Example:\n  forkpoint " + command));
        for (std::size_t at = help.find("\n  --"); at != std::string::npos; at = help.find("\n  --", at + 1)) {
            EXPECT_TRUE(holds(manual, help.substr(at + 3, help.find(' ', at + 3) - at - 3)));
        }
    }
}

TEST_F(Manners, AMissingEmptyForeignOrTooNewFileGetsOneSentence) {
    record();
    std::string too_new = read_file(a);
    too_new[63] = 99;  // The last byte of SQLite's user_version.
    ASSERT_EQ(run({"sqlite3", path("other.db"), "CREATE TABLE t(x)"}).exit_code, 0);
    std::filesystem::create_directory(scratch / "none");
    const std::vector<std::pair<std::string, std::string>> cases{
        {path("missing.fprec"), "no such file"},
        {path("missing.jsonl"), "no such file"},
        {write("empty.fprec", ""), "is empty"},
        {write("empty.jsonl", ""), "is empty"},
        {write("text.fprec", "Dear diary, today we desynced.\n"), "not a Forkpoint recording"},
        {path("other.db"), "not a Forkpoint recording"},
        {write("log.gz", std::string("\x1f\x8b\x08\0\0\0\0\0", 8)), "foreign binary file"},
        {(scratch / "none").string(), "no recording or log in this folder"},
        {write("new.fprec", too_new), "update Forkpoint"},
        {write("new.jsonl", "{\"forkpoint\":2}\n" + one_frame), "update Forkpoint"}};
    const std::ptrdiff_t files = file_count();
    for (const auto& [file, cause] : cases) {
        for (const std::vector<std::string>& command :
             std::vector<std::vector<std::string>>{{"info", file},
                                                   {"diff", a, file, "--json"},
                                                   {"check", file},
                                                   {"import", file, "-o", path("out.fprec")}}) {
            const std::string message = trouble(command);
            EXPECT_TRUE(holds(message, file));
            EXPECT_TRUE(holds(message.substr(message.find(file) + file.size()), cause));
        }
    }
    EXPECT_EQ(file_count(), files);
}

TEST_F(Manners, NoCommandOverwritesAnInput) {
    record();
    const std::string log = write("A.jsonl", one_frame);
    const std::string dump = write("dump.json", "[1]");
    const std::string recording = read_file(a);
    formats::on_windows ? std::filesystem::create_hard_link(a, path("link.fprec"))
                        : std::filesystem::create_symlink(a, path("link.fprec"));
    for (const std::vector<std::string>& command :
         std::vector<std::vector<std::string>>{{"import", log, "-o", log, "--force"},
                                               {"export", log, "-o", path("./A.jsonl"), "--force"},
                                               {"report", dump, log, "--track", "A", "-o", dump},
                                               {"pack", b, path("link.fprec"), "-o", a, "--force"},
                                               {"recover", a, "-o", a, "--force"},
                                               {"replay", a, "--game", program("coin-chase"), "-o", a, "--force"}}) {
        EXPECT_TRUE(holds(trouble(command), "one of the inputs"));
    }
    EXPECT_EQ(read_file(log), one_frame);
    EXPECT_EQ(read_file(dump), "[1]");
    EXPECT_EQ(read_file(a), recording);
}

TEST_F(Manners, RecordingsAndExportsAreReplacedOnlyWithForce) {
    const std::string log = write("A.jsonl", one_frame);
    for (const auto& [command, name] :
         {std::pair{"import", "a.fprec"}, {"pack", "b.fprec"}, {"export", "c.jsonl"}, {"export", "d.sqlite"}}) {
        const std::string output = write(name, "old");
        EXPECT_TRUE(holds(trouble({command, log, "-o", output}), "--force"));
        EXPECT_EQ(read_file(output), "old");
        out({command, log, "-o", output, "--force"});
        EXPECT_NE(read_file(output), "old");
    }
    EXPECT_TRUE(holds(trouble({"import", log, "-o", path("nowhere/a.fprec")}), "cannot write there"));
}

TEST_F(Manners, ABadLineLeavesNoOutputAndKeepsTheOldOne) {
    const std::string log = write("A.jsonl", one_frame + "{\"state\":1}\n");
    write("A.fprec", "old");
    EXPECT_TRUE(holds(trouble({"import", log, "-o", a, "--force"}), "A.jsonl, line 2: "));
    EXPECT_EQ(read_file(a), "old");
    EXPECT_EQ(file_count(), 2);
}

TEST_F(Manners, ACutOffLineIsAWarningOnStderr) {
    const std::string log = write("A.jsonl", one_frame + "{\"fra");
    for (const Output& output : {forkpoint({"import", log, "-o", a}), forkpoint({"diff", log, a, "--json"})}) {
        EXPECT_EQ(output.exit_code, 0);
        EXPECT_TRUE(holds(output.err, "warning: " + log + ", line 2: the last line is cut off"));
    }
}

TEST_F(Manners, EscapeSequencesFromFilesNeverReachTheTerminal) {
    const auto log = [&](const std::string& name, const std::string& value) {
        return write(name, R"({"forkpoint":1,"peer":"\u001b[2J)" + value +
                               R"(","game":"\u001b]0;x\u0007\u009b"})"
                               "\n"
                               R"({"frame":0,"state":{"\u001b[1m":"\u009b)" +
                               value + R"("},"events":["\u001bc"]})");
    };
    const std::string first = log(formats::on_windows ? "a\u009b5m.jsonl" : "a\x1b[5m.jsonl", "1");
    const std::string second = log("b.jsonl", "2");
    for (std::vector<std::string> command :
         std::vector<std::vector<std::string>>{{"info", first},
                                               {"show", first, "--frame", "0"},
                                               {"show", first, "--frame", "9"},
                                               {"diff", first, second},
                                               {"report", first, second, "-o", path("r.md")},
                                               {"pack", first, "-o", a, "--force"},
                                               {"check", first},
                                               {"info", first, "--track", "\x1b"},
                                               {"info", "--\x1b"}}) {
        for (int with_json = 0; with_json < 2; ++with_json, command.emplace_back("--json")) {
            const Output output = forkpoint(command);
            const std::string all = output.out + output.err;
            EXPECT_NE(all, "");
            EXPECT_EQ(all.find_first_of("\x1b\x07\x9b"), std::string::npos) << command[0] << ' ' << with_json;
        }
    }
}

TEST_F(Manners, ColourIsForTerminalsUnlessAskedOtherwise) {
    record();
    const std::string diff = R"(diff "$A" "$B")";
    EXPECT_FALSE(holds(out({"diff", a, b}, 1), "\x1b["));
    EXPECT_TRUE(holds(out({"diff", a, b, "--color", "always"}, 1), "\x1b[0m"));
    if (formats::on_windows) return;  // tests/crossplay gives it a console.
    EXPECT_TRUE(holds(on_terminal("NO_COLOR=", diff), "\x1b[0m"));
    for (const std::string& plain :
         {on_terminal("NO_COLOR=1", diff), on_terminal("NO_COLOR=", diff + " --color never")}) {
        EXPECT_TRUE(holds(plain, "rng"));
        EXPECT_FALSE(holds(plain, "\x1b[0m"));
    }
}

TEST_F(Manners, DirectUseLeavesNoTemporaryFiles) {
    const std::vector<std::string> info{program("forkpoint"), "info", write("A.jsonl", one_frame)};
    EXPECT_EQ(run_in({}, {{temporary_variable, folder.string()}}, info).exit_code, 0);
    EXPECT_EQ(file_count(), 1);
    EXPECT_TRUE(
        holds(run_in({}, {{temporary_variable, path("none")}}, info).err, std::string("check ") + temporary_variable));
}

TEST_F(Manners, OutputThatCannotBeWrittenIsTrouble) {
    NEEDS_UNIX("a shell");
    for (const std::string option : {"", "--json", "--help"}) {
        const Output output = run({"sh", "-c", R"("$0" info "$1" $2 > /dev/full)", program("forkpoint"),
                                   write("A.jsonl", one_frame), option});
        EXPECT_EQ(output.exit_code, 2);
        EXPECT_TRUE(holds(output.err, "cannot write to standard output: No space left"));
    }
}

TEST_F(Manners, ALimitOnFileSizeIsTroubleAndLeavesNothingBehind) {
    NEEDS_UNIX("a shell");
    record();
    const std::ptrdiff_t files = file_count();
    for (const auto& [command, name] : {std::pair{"report", "r.html"},
                                        {"pack", "p.fprec"},
                                        {"recover", "r.fprec"},
                                        {"export", "e.jsonl"},
                                        {"export", "e.sqlite"}}) {
        const Output output =
            run({"sh", "-c", R"(ulimit -f 2; exec "$@")", "sh", program("forkpoint"), command, a, "-o", path(name)});
        EXPECT_EQ(output.exit_code, 2) << name;
        EXPECT_FALSE(holds(output.err, ".part"));
        EXPECT_TRUE(holds(output.err, "File too large") || holds(output.err, "ulimit -f")) << output.err;
        EXPECT_EQ(file_count(), files) << name;
    }
}

TEST_F(Manners, AReportReplacesOnlyAReportUnlessForced) {
    const std::string log = write("A.jsonl", one_frame);
    for (const auto& [name, content] : {std::pair{"NOTES.md", "# Notes\n"},
                                        {"package.json", "{}\n"},
                                        {"index.html", "<!DOCTYPE html>\n<title>Mine</title>"}}) {
        const std::string file = write(name, content);
        EXPECT_TRUE(holds(trouble({"report", log, "-o", file}), "--force"));
        EXPECT_EQ(read_file(file), content);
        out({"report", log, "-o", file, "--force"});
        out({"report", write("Other.jsonl", one_frame), "-o", file});
        EXPECT_TRUE(holds(read_file(file), "Other"));
    }
}

TEST_F(Manners, AFileThatAppearsDuringAJobIsNotReplaced) {
    NEEDS_UNIX("a shell");
    record(false);
    const std::string game = write("game.sh", "echo mine > \"$OUT\"; exec \"$GAME\" \"$@\"\n");
    const Output output = run({"env", "OUT=" + path("out.fprec"), "GAME=" + program("coin-chase"), program("forkpoint"),
                               "replay", a, "--game", "sh \"" + game + '"', "-o", path("out.fprec")});
    EXPECT_TRUE(holds(output.err, "the file exists"));
    EXPECT_EQ(read_file(path("out.fprec")), "mine\n");
}

TEST_F(Manners, AnyFileNameCanBeGiven) {
    for (const char* name : {"[A]", "[A,B]", "-B.jsonl", "info"}) write(name, one_frame);
    for (std::vector<std::string> command :
         std::vector<std::vector<std::string>>{{"diff", "[A]", "[A,B]", "info"},
                                               {"diff", "info", "--", "-B.jsonl", "[A]"},
                                               {"diff", "[A]", "--json", "info"},
                                               {"check", "[A]"},
                                               {"check", "--", "-B.jsonl"}}) {
        command.insert(command.begin(), program("forkpoint"));
        const Output output = run_in(folder, {}, command);
        EXPECT_EQ(output.exit_code, 0) << testing::PrintToString(command) << ": " << output.err;
    }
}

TEST_F(Manners, FilesOfTheSameNameAreToldApart) {
    record();
    for (const auto& [file, owner] : {std::pair{a, "ann"}, {b, "bob"}}) {
        std::filesystem::create_directory(folder / owner);
        std::filesystem::rename(file, folder / owner / "match.fprec");
    }
    std::vector<std::string> command{"diff", path("ann/match.fprec"), path("bob/match.fprec")};
    EXPECT_TRUE(holds(out(command, 1), formats::on_windows ? R"(bob\match.fprec)" : "bob/match.fprec  player 1"));
    command.insert(command.end(), {"--game", program("coin-chase"), "--json"});
    EXPECT_TRUE(holds(out(command, 1), formats::on_windows ? R"(replay \"1/match.fprec\" \"2/match.fprec\")"
                                                           : "replay '1/match.fprec' '2/match.fprec'"));
}

TEST_F(Manners, JsonOfADiagnosisHoldsNoFolderUnlessAskedTo) {
    record();
    std::vector<std::string> command{"diff", a, b, "--game", program("coin-chase"), "--json"};
    const std::string json = out(command, 1);
    EXPECT_TRUE(holds(json, formats::on_windows
                                ? R"(forkpoint replay \"A.fprec\" \"B.fprec\" --track A --game ./coin-chase)"
                                : "forkpoint replay 'A.fprec' 'B.fprec' --track A --game ./coin-chase"));
    EXPECT_FALSE(holds(json, "s matches"));
    command.emplace_back("--keep-folders");
    EXPECT_TRUE(holds(out(command, 1), formats::on_windows ? R"(s matches\\A.fprec)" : "s matches/A.fprec"));
}

}  // namespace
}  // namespace forkpoint::test
