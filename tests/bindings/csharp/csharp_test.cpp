// The C# binding under Mono. The cases are in this folder's C# files.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

class CSharpBinding : public testing::Test {
protected:
    using Lines = std::map<std::string, std::string>;
    using Words = std::vector<std::string>;

    void SetUp() override {
        ASSERT_TRUE(std::filesystem::exists(cases_)) << "Install mono-mcs and mono-runtime, and configure again.";
    }

    std::string file(const std::string& peer) const { return (folder_ / (peer + ".fprec")).string(); }

    /// What the case prints, by name.
    Lines play(const std::string& name) const {
        const Output output = run({"mono", cases_, name, folder_.path().string()});
        EXPECT_EQ(output.exit_code, 0) << output.out << output.err;
        Lines lines;
        std::istringstream text(output.out);
        for (std::string key, value; std::getline(text, key, ':') && std::getline(text, value);)
            lines[key] = value.substr(1);
        return lines;
    }

    static nlohmann::json ask(Words words, int exit_code) {
        words.insert(words.begin(), program("forkpoint"));
        words.emplace_back("--json");
        const Output output = run(words);
        EXPECT_EQ(output.exit_code, exit_code) << output.out << output.err;
        return nlohmann::json::parse(output.out);
    }

    /// Both values of each field in which A and B differ.
    Lines differences() const {
        const nlohmann::json report = ask({"diff", file("A"), file("B")}, 1);
        Lines fields;
        for (const auto& field : report.at("fields")) {
            const Words values = field.at("values");
            fields[field.at("path")] = values.at(0) + " / " + values.at(1);
        }
        return fields;
    }

    static Lines outcomes(const nlohmann::json& verified) {
        Lines checks;
        for (const auto& check : verified.at("checks")) checks[check.at("name")] = check.at("outcome");
        return checks;
    }

    void record_sample(const Words& options) const {
        Words command{"mono", program("archers.exe"), "--out", folder_.path().string()};
        command.insert(command.end(), options.begin(), options.end());
        const Output output = run(command);
        ASSERT_EQ(output.exit_code, 0) << output.err;
    }

    static std::string sample() { return fmt::format("mono \"{}\"", program("archers.exe")); }
    std::string tally(const std::string& flaw) const { return fmt::format("mono \"{}\" {}", cases_, flaw); }

    Scratch folder_;
    std::string cases_ = test_program("csharp-cases.exe");
};

TEST_F(CSharpBinding, AnUnsavedVariableIsSnapshotIncompleteAndFailsVerify) {
    record_sample({});
    const nlohmann::json report = ask({"diff", file("A"), file("B"), "--game", sample()}, 1);
    EXPECT_EQ(report.at("verdict").at("cause"), "snapshot-incomplete");
    EXPECT_EQ(report.at("first_diverging_frame"), 45);
    EXPECT_EQ(report.at("fields").at(0).at("path"), "arrows[id=2].kind");
    const nlohmann::json verified = ask({"verify", file("A"), file("B"), "--game", sample()}, 1);
    EXPECT_EQ(outcomes(verified)["rollbacks"], "failed");
    EXPECT_EQ(verified.at("verdict").at("cause"), "snapshot-incomplete");
}

TEST_F(CSharpBinding, TheFixedSampleIsIdenticalAndPassesVerify) {
    record_sample({"--fixed"});
    EXPECT_EQ(ask({"diff", file("A"), file("B"), "--game", sample()}, 0).at("status"), "identical");
    const nlohmann::json verified = ask({"verify", file("A"), file("B"), "--game", sample()}, 0);
    EXPECT_EQ(outcomes(verified)["rollbacks"], "passed");
    EXPECT_EQ(outcomes(verified)["rollback-every-frame"], "passed");
}

TEST_F(CSharpBinding, AStructsFieldsAreFoundInManagedMemory) {
    play("struct");
    EXPECT_EQ(differences(), (Lines{{"Flag", "false / true"},
                                    {"Letter", "65 / 321"},
                                    {"Stance", "Standing (1) / Fallen (-1)"},
                                    {"At.X", "0.25 / 1.5"},
                                    {"At.Seen", "false / true"},
                                    {"Cells[2]", "0 / -7"},
                                    {"Doors[1]", "false / true"},
                                    {"Tag[2]", "97 / 98"},
                                    {"Mask", "0 / All (18446744073709551615)"},
                                    {"Sparse.Late", "1 / 2"},
                                    {"Speed", "0.5 / 2.5"}}));
    const nlohmann::json padded = ask({"diff", file("A"), file("C")}, 0);
    EXPECT_EQ(padded.at("status"), "identical");
    EXPECT_TRUE(padded.at("other_bytes").is_null());
    EXPECT_THAT(run({program("forkpoint"), "info", file("A")}).out,
                testing::AllOf(testing::HasSubstr("binding:C#"), testing::HasSubstr("bytes_outside_layout = 0 of")));
}

TEST_F(CSharpBinding, TheWriterLosesNoBitInAnyCulture) {
    play("writer");
    EXPECT_EQ(differences(), (Lines{{"zero", "0 / -0.0"},
                                    {"nan", R"("NaN:7ff8000000000000" / "NaN:7ff8000000000001")"},
                                    {"nan32", R"("NaN:7fc00000" / "NaN:ffc00000")"},
                                    {"infinity", "Infinity / -Infinity"},
                                    {"signed", "-9223372036854775808 / -9223372036854775807"},
                                    {"unsigned", "18446744073709551615 / 18446744073709551614"},
                                    {"half", R"("\ud83d" / "\ud83e")"},
                                    {"text", R"(null / "\"é\\\n")"},
                                    {"stance", R"("Fallen" / -2)"},
                                    {"mask", R"("All" / 18446744073709551614)"},
                                    {"units[id=17].seen[1]", "false / true"}}));
}

TEST_F(CSharpBinding, RealsOfEveryExponentAreRecordedExactly) {
    play("reals");
    const nlohmann::json state = ask({"show", file("A"), "--frame", "0", "--all"}, 0).at("state");
    const nlohmann::json& doubles = state.at("doubles");
    const nlohmann::json& floats = state.at("floats");
    ASSERT_EQ(doubles.size(), 2047U * 8);
    ASSERT_EQ(floats.size(), 255U * 8);
    for (std::size_t i = 0; i < doubles.size(); i += 2)
        ASSERT_EQ(doubles[i + 1].get<double>(), std::bit_cast<double>(doubles[i].get<std::int64_t>())) << i;
    for (std::size_t i = 0; i < floats.size(); i += 2)
        ASSERT_EQ(floats[i + 1].get<double>(), double{std::bit_cast<float>(floats[i].get<std::int32_t>())}) << i;
}

TEST_F(CSharpBinding, EveryCallReachesTheRecording) {
    EXPECT_THAT(play("tally"), testing::IsSupersetOf(Lines{{"alarm", "Ok"},
                                                           {"flush", "Ok"},
                                                           {"frame", "40"},
                                                           {"close", "Ok"},
                                                           {"path", file("A")},
                                                           {"after", "OutOfOrder"}}));
    const nlohmann::json frame = ask({"show", file("A"), "--frame", "3"}, 0);
    EXPECT_EQ(frame.at("state").at("Sum"), 42);
    EXPECT_EQ(frame.at("checksum"), "000000000000002a");
    EXPECT_EQ(frame.at("label"), 1003);
    EXPECT_EQ(frame.at("passes"), 2);
    EXPECT_EQ(frame.at("inputs").at(1).at("used"), "0300");
    EXPECT_EQ(frame.at("inputs").at(2).at("used"), "03");
    EXPECT_EQ(frame.at("checkpoints").at(0).at("name"), "größe");
    EXPECT_EQ(frame.at("events").at(0).at("data"), "0300");
    const nlohmann::json& draw = frame.at("draws").at(0);
    EXPECT_EQ(draw.at("bound"), 256);
    std::istringstream source(read_file(source_dir() / draw.at("location").at("file").get<std::string>()));
    std::string line;
    for (int left = draw.at("location").at("line"); left > 0; --left) std::getline(source, line);
    EXPECT_THAT(line, testing::HasSubstr("Recorder.Draw("));
}

TEST_F(CSharpBinding, AReplayGetsSharedContextAndAStructFromAnotherProcess) {
    play("tally");
    const nlohmann::json verified = ask({"verify", file("A"), "--game", tally("healthy")}, 0);
    EXPECT_EQ(verified.at("reproduces"), true);
    EXPECT_EQ(outcomes(verified)["rejoin"], "passed");
}

TEST_F(CSharpBinding, AReplayThatCannotGoOnSaysWhy) {
    play("tally");
    for (const auto& [flaw, reason] : Lines{{"refuses", "forêt True False True"},
                                            {"throws", "InvalidOperationException: out of arrows"},
                                            {"wide-input", "a recorded input has 2 bytes, and Int32 4"}}) {
        const Output output = run({program("forkpoint"), "replay", file("A"), "--game", tally(flaw)});
        EXPECT_EQ(output.exit_code, 2) << flaw;
        EXPECT_THAT(output.err, testing::HasSubstr(reason));
    }
}

TEST_F(CSharpBinding, SteadyFramesAllocateNothing) {
    Lines bytes = play("garbage");
    EXPECT_GT(std::stoi(bytes.at("one object")), 0);
    bytes.erase("one object");
    EXPECT_EQ(
        bytes,
        (Lines{{"struct", "0"}, {"struct closed", "Ok"}, {"writer", "0"}, {"writer closed", "Ok"}, {"off", "0"}}));
}

TEST_F(CSharpBinding, MistakesAreReportedAndNotThrown) {
    Lines said = play("mistakes");
    for (const auto& [name, start] : Lines{{"reference", "InvalidArgument Roster.Leader.Name is a reference"},
                                           {"pointer", "InvalidArgument Pointing.Body is a pointer"},
                                           {"nullable", "InvalidArgument Doubtful.Target is nullable"},
                                           {"number", "InvalidArgument Int32 is no struct"},
                                           {"raw", "InvalidArgument Roster.Leader.Name is a reference"},
                                           {"other", "InvalidArgument the state is of type Point"},
                                           {"input", "InvalidArgument Named.Name is a reference"},
                                           {"trace", "InvalidArgument Roster.Leader.Name is a reference"},
                                           {"unended", "InvalidArgument state 0 was not recorded"},
                                           {"token", "OutOfOrder the load at frame 0"},
                                           {"again", "AlreadyExists"},
                                           {"no path", "InvalidArgument"}}) {
        EXPECT_THAT(said[name], testing::StartsWith(start)) << name;
    }
    EXPECT_FALSE(std::filesystem::exists(file("reference")));
}

TEST_F(CSharpBinding, AGameRunsOnWithoutTheNativeLibrary) {
    std::filesystem::copy_file(cases_, folder_ / "alone.exe");
    cases_ = (folder_ / "alone.exe").string();
    write_file(cases_ + ".config",
               fmt::format(R"(<configuration><dllmap dll="forkpoint_c" target="{}"/></configuration>)",
                           (folder_ / "absent.so").string()));
    const std::string reason = "the native library forkpoint_c could not be loaded";
    Lines said = play("tally");
    EXPECT_THAT(said, testing::IsSupersetOf(Lines{{"flush", "NotFound"}, {"frame", "-1"}, {"version", "none"}}));
    EXPECT_THAT(said["close"], testing::StartsWith("NotFound " + reason));
    const Output replay = run({"mono", cases_, "--forkpoint-replay", "job.json"});
    EXPECT_EQ(replay.exit_code, 2);
    EXPECT_THAT(replay.err, testing::HasSubstr(reason));
}

/// The C# declarations, asked of the C compiler: each line of the case becomes an assertion.
TEST_F(CSharpBinding, StructsAndNumbersAreThoseOfTheHeader) {
    const Lines prefixes{{"Result", "FORKPOINT_"}, {"Kind", "FORKPOINT_"}, {"StepAction", "FORKPOINT_STEP_"}};
    const Lines declared = play("abi");
    std::string source = "#include <forkpoint/forkpoint.h>\n";
    for (const auto& [name, value] : declared) {
        const std::string type = name.substr(0, name.find('.'));
        std::string in_c = fmt::format("sizeof({})", type);
        if (prefixes.contains(type)) {
            in_c = prefixes.at(type);
            for (const char c : name.substr(type.size() + 1)) {
                if (std::isupper(c) && !in_c.ends_with('_')) in_c += '_';
                in_c += static_cast<char>(std::toupper(c));
            }
        } else if (type != name) {
            in_c = fmt::format("offsetof({}, {})", type, name.substr(type.size() + 1));
        }
        source += fmt::format("_Static_assert({} == {}, \"{}\");\n", in_c, value, name);
    }
    write_file(folder_ / "abi.c", source);
    const Output compiled = run({FORKPOINT_CC, "-std=c11", "-fsyntax-only", "-I",
                                 (source_dir() / "recorder/include").string(), (folder_ / "abi.c").string()});
    EXPECT_EQ(compiled.exit_code, 0) << compiled.err;
    EXPECT_GT(declared.size(), 80U);
}

}  // namespace
}  // namespace forkpoint::test
