// The shapes in which games write their logs, each with its right answer, however it was saved or packed.

#include "tests/inspector/cli/text_fixture.hpp"

namespace forkpoint::test {
namespace {

struct LogShape {
    std::string name;
    Arguments options;
    /// Null if the logs are identical.
    nlohmann::json frame;
    /// Each field as its path, its values and, for text, its lines.
    std::vector<std::string> fields;
    /// Parts of the report in text.
    std::vector<std::string> says{};
};

void PrintTo(const LogShape& shape, std::ostream* out) {
    *out << shape.name;
}

const std::vector<LogShape> log_shapes{
    {"tabbed-sync-report",
     {"--frame-regex", R"(Report for step (\d+))"},
     2716,
     {R"x(Parts["58 tug Blue Fleet Winch (4)"] ["58 tug Blue Fleet Winch (4)","58 tug Blue Fleet Winch (7)"] [15,14])x",
      R"x(Parts["58 tug Blue Fleet Winch (4)"].rewindIn ["rewindIn: 4","rewindIn: 7"] [16,15])x"},
     {R"("rewindIn: 4" on A (line 16) and "rewindIn: 7" on B (line 15))"}},
    {"bracket-prefix-log",
     {"--frame-regex", R"(OPEN clock=(\d+))"},
     73500,
     {R"(["OPEN clock"] ["##### OPEN clock=73500, 4 lines, SUM 0x0B9D44F1 #####","##### OPEN clock=73500, 4 lines, SUM 0x7F31A9C4 #####"] [7,7])",
      R"(["[cartStep] > cart812"] ["...,610)^0,task1,flags4C,wear340,route(mode2,pace61,...","...,610)^0,task1,flags4C,wear341,route(mode2,pace61,..."] [10,10])",
      R"(["CLOSE clock"] ["##### CLOSE clock=73500, 4 lines, SUM 0x0B9D44F1 #####","##### CLOSE clock=73500, 4 lines, SUM 0x7F31A9C4 #####"] [12,12])"},
     {"(wear340 against wear341)", R"(wear341,route(mode2..." on B (line 10))"}},
    {"rollback-console-log",
     {"--frame-regex", R"(run@(\d+))", "--strip-regex", R"(^\[net\].*)", "--strip-regex", R"(^.*\]\[kart\] )"},
     nullptr,
     {},
     {"are identical in frames 50-56, in each frame's last pass", "4 of 22 lines were dropped"}},
    {"folder-of-frames",
     {"--strip-regex", R"(^\d+:\d+ )"},
     419,
     {R"(["roll() thermal.cpp:# range #..# gave"] [null,"roll() thermal.cpp:141 range 0..15 gave 9"] [null,3])"},
     {"only B (Step_000419.txt, line 3) has", "absent (Step_000419.txt, after line 2)"}},
    {"indented-dump", {}, 0, {R"(things["id: 340"].Basket.amount#2 ["amount: 14","amount: 13"] [16,16])"}},
    {"json-after-prefix", {"--line-prefix", "SYNC "}, 903, {R"(speech.letters_left ["38","47"])"}},
    {"json-array-of-frames", {}, 33, {R"(ball.spin ["2","3"])"}},
    {"mixed-record-lines",
     {"--frame-path", "tick"},
     4,
     {R"(["/root/Pond/Frog"].tongue ["0","1"])"},
     {"skipped: 11 in all"}},
    {"capital-id-keys",
     {"--frame-path", "Turn", "--state-path", "World"},
     12,
     {R"(Sheep[Id=7] ["{Id: 7, Wool: 8, X: 152}",null])", R"(Sheep[Id=9].Wool ["10","0"])"}},
    {"ordered-checkpoints",
     {},
     63,
     {},
     {R"(In tick 62 the tracks part: checkpoint "steering" = 13139 on A; 13539 on B)"}},
    {"signed-checksum", {}, nullptr, {}},
    {"lossy-restore-log",
     {},
     21,
     {R"(darts[id=3].tags[0] ["\"dart\"",null])"},
     {"State 21 as loaded differs from state 21 as saved"}},
    {"sectioned-history",
     {"--frame-regex", R"(beat (\d+))", "--no-rollbacks"},
     413,
     {R"(["beat # | asked by wander | sides # | got"] ["beat 413 | asked by wander | sides 6 | got 6","beat 413 | asked by shear | sides 6 | got 6"] [7,7])"},
     {"(wander against shear)"}},
    {"cut-off-log",
     {"--frame-regex", R"(step (\d+))"},
     91,
     {R"(["step #: oven heat"] ["step 91: oven heat 181","step 91: oven heat 186"] [13,11])"},
     {"Diverged   frame 91\n", "B has only the end of frame 88", "B has only the start of frame 93"}},
    {"one-frame-rollback",
     {"--frame-regex", R"(entering tick (\d+))", "--strip-regex", "^net:.*"},
     35,
     {R"(["entering tick"]["diver air"] ["diver air 165","diver air 161"] [18,22])"}},
    {"hex-frame-numbers",
     {"--frame-regex", "day ([0-9a-f]+)"},
     1024,
     {R"(["day #; dice #; ferries"] ["day 000400; dice dde6c400; ferries 4","day 000400; dice dde6c400; ferries 5"] [5,5])"},
     {"Frame 1024 (000400 in the logs)"}}};

class LogShapes : public TextCli, public testing::WithParamInterface<LogShape> {
protected:
    LogShapes() {
        std::filesystem::copy(shape(GetParam().name), folder / "sent", std::filesystem::copy_options::recursive);
    }

    Arguments sides(const std::string& below = "sent") const {
        Arguments paths;
        for (const auto& entry : std::filesystem::directory_iterator(folder / below))
            paths.push_back(entry.path().string());
        std::ranges::sort(paths);
        return paths;
    }

    static void expect_right_answer(const Arguments& files, bool with_lines = true,
                                    const Arguments& options = GetParam().options) {
        const nlohmann::json report = diff(joined(files, options));
        ASSERT_EQ(report["status"], GetParam().frame.is_null() ? "identical" : "diverged") << report["headline"];
        EXPECT_EQ(report["first_diverging_frame"], GetParam().frame);
        ASSERT_EQ(report["fields"].size(), GetParam().fields.size()) << report["fields"];
        for (std::size_t i = 0; i < report["fields"].size(); ++i) {
            const nlohmann::json& field = report["fields"][i];
            const std::string told = field["path"].get<std::string>() + ' ' + field["values"].dump();
            if (with_lines) {
                EXPECT_EQ(told + (field.contains("lines") ? ' ' + field["lines"].dump() : ""), GetParam().fields[i]);
            } else {
                EXPECT_THAT(GetParam().fields[i], testing::StartsWith(told));
            }
        }
    }
};

TEST_P(LogShapes, GivesItsRightAnswer) {
    expect_right_answer(sides());
    const std::string text =
        out(joined(joined({"diff"}, sides()), GetParam().options), GetParam().frame.is_null() ? 0 : 1);
    for (const std::string& part : GetParam().says) EXPECT_TRUE(holds(text, part));
}

TEST_P(LogShapes, GivesItHoweverOneSideWasSaved) {
    for (const std::string saved :
         {"b.replace(b'\\n', b'\\r\\n')", "b.replace(b'\\n', b'\\r')", "b'\\xef\\xbb\\xbf' + b",
          "b.decode().replace('\\n', '\\r\\n').encode('utf-16')", "('\\ufeff' + b.decode()).encode('utf-16-be')",
          "b'\\n' + b.replace(b'\\n', b' \\n\\n')", "b.rstrip()"}) {
        SCOPED_TRACE(saved);
        python(
            "shutil.rmtree('saved', True)\nshutil.copytree('sent', 'saved')\nlast = 'saved/' + "
            "max(os.listdir('saved'))\n"
            "for f in [last + '/' + n for n in os.listdir(last)] if os.path.isdir(last) else [last]:\n"
            " b = open(f, 'rb').read().replace(b'\\r', b'')\n open(f, 'wb').write(" +
            saved + ")");
        expect_right_answer(sides("saved"), saved.find("\\n\\n") == std::string::npos);
    }
}

TEST_P(LogShapes, GivesItFromAFolderOrPacked) {
    python(
        "shutil.make_archive('both', 'zip', '.', 'sent')\nshutil.make_archive('both', 'gztar', "
        "'sent')\nos.mkdir('each')\n"
        "for n in os.listdir('sent'):\n"
        " if os.path.isdir('sent/' + n): shutil.make_archive('each/' + n, 'zip', 'sent/' + n)\n"
        " else: open('each/' + n + '.gz', 'wb').write(gzip.compress(open('sent/' + n, 'rb').read()))");
    for (const Arguments& files :
         {Arguments{path("sent")}, {path("both.zip")}, {path("both.tar.gz")}, sides("each"), {path("each") + '/'}}) {
        SCOPED_TRACE(files.front());
        expect_right_answer(files);
    }
}

TEST_P(LogShapes, GivesItOnceImported) {
    std::filesystem::create_directory(folder / "imported");
    for (const std::filesystem::path side : sides())
        out(joined({"import", side.string(), "-o", path("imported/" + side.stem().string() + ".fprec")},
                   GetParam().options));
    std::filesystem::remove_all(folder / "sent");
    expect_right_answer(sides("imported"), true, {});
}

TEST_P(LogShapes, IsOneMatchInTriageAlsoInAnArchive) {
    python("os.mkdir('reports')\nshutil.make_archive('reports/two', 'zip', 'sent')\nos.rename('sent', 'reports/one')");
    for (const char* gone : {"", "reports/one"}) {
        if (*gone != 0) std::filesystem::remove_all(folder / gone);
        const bool diverges = !GetParam().frame.is_null();
        const auto result = nlohmann::json::parse(out(
            joined({"triage", path("reports"), "-o", path("out"), "--json"}, GetParam().options), diverges ? 1 : 0));
        // The second is a copy of the first.
        EXPECT_EQ(result["matches"], 1) << result;
        EXPECT_EQ(result["groups"].size(), diverges ? 1U : 0U) << result;
        EXPECT_EQ(result["healthy"], diverges ? 0 : 1) << result;
    }
}

INSTANTIATE_TEST_SUITE_P(All, LogShapes, testing::ValuesIn(log_shapes), [](const auto& test) {
    std::string name = test.param.name;
    std::ranges::replace(name, '-', '_');
    return name;
});

}  // namespace
}  // namespace forkpoint::test
