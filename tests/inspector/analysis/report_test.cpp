// The four forms of a report, and the recording that is cut down to send with it.

#include "inspector/report/report.hpp"

#include <forkpoint/json_state.hpp>
#include <nlohmann/json.hpp>

#include "formats/base/claim.hpp"
#include "formats/open/open.hpp"
#include "tests/inspector/analysis/tapes.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::analysis::tests {

using nlohmann::json;

class Reports : public TapeTest {
protected:
    Comparison coin_chase() {
        const test::Output run =
            test::run({test::program("coin-chase"), "--stray-draw", "40", "--out", folder.path().string()});
        EXPECT_EQ(run.exit_code, 0) << run.err;
        tracks = formats::open_tracks({folder / "A.fprec", folder / "B.fprec"});
        return compare(tracks);
    }

    json json_of(const Comparison& comparison) const {
        return json::parse(render_report(tracks, comparison, ReportFormat::json));
    }

    /// Every name and value that a file can hold is `text`.
    Comparison filled_with(const std::string& text) {
        std::vector<Tape> tapes{Tape(text),
                                Tape("B").score({41, forever}).edit({50, 50}, [](World& world) { world.heat = 2; })};
        for (Tape& tape : tapes) {
            tape.convert([&](const World& world) {
                return json{{text, world.score == 0 ? text : "other"}, {text + '2', world.heat}};
            });
            tape.info.setup.game = tape.info.setup.game_version = text;
            tape.info.setup.options[text] = tape.info.environment[text] = text;
            tape.notes = {{10, text, {}, text}};
            tape.gaps = {{{80, 81}, true, text}};
        }
        TickRecord record = event(1, text);
        record.site = std::make_shared<const detail::Site>(detail::Site{text, 1});
        tapes[1].records(40, {record}).pass(40).outside_write = text;
        return diff(tapes);
    }
};

/// Every member of `expected` is in `actual`, which may have more.
void expect_members(const json& actual, const json& expected, const std::string& where = "") {
    if (!expected.is_structured()) {
        EXPECT_EQ(actual, expected) << where;
        return;
    }
    ASSERT_EQ(actual.type(), expected.type()) << where;
    if (expected.is_array()) {
        ASSERT_EQ(actual.size(), expected.size()) << where;
    }
    for (const auto& item : expected.items())
        expect_members(actual.at(json::json_pointer("/" + item.key())), item.value(), where + "/" + item.key());
}

TEST_F(Reports, TheCoinChaseGivesTheContractsJson) {
    const json report = json_of(coin_chase());
    expect_members(report, json::parse(R"(
        {"format": "forkpoint-report", "version": 1, "status": "diverged",
         "tracks": [{"name": "A"}, {"name": "B"}],
         "last_equal_frame": 40, "first_diverging_frame": 41, "exact": true,
         "first_checksum_mismatch": 87, "first_event_mismatch": null,
         "diverged_ranges": [[41, 128]],
         "fields": [{"path": "rng", "change": "value", "values": ["16468242507113480302", "6952104724901651054"]}],
         "verdict": {"symptom": "random-draw", "cause": "undetermined", "outliers": [], "suspects": [],
                     "location": {"file": "samples/coin_chase/game.cpp"}},
         "warnings": []})"));

    std::istringstream source(test::read_file(test::source_dir() / "samples/coin_chase/game.cpp"));
    std::string text;
    for (int left = report["verdict"]["location"]["line"]; left > 0; --left) std::getline(source, text);
    EXPECT_THAT(text, HasSubstr("rng.below(4)"));
}

TEST_F(Reports, TheTerminalLeadsWithFrameFieldPeerLineAndTheLateChecksum) {
    const Comparison result = coin_chase();
    const std::string text = render_report(tracks, result, ReportFormat::text);
    EXPECT_THAT(text, testing::StartsWith("State 41 is the first that differs, in rng: B made an extra random draw at "
                                          "samples/coin_chase/game.cpp:" +
                                          std::to_string(result.verdict.location->line) +
                                          ".\nThe game's own checksum only noticed at frame 87, 46 frames later.\n"));
    EXPECT_THAT(text, Not(HasSubstr("\x1b")));
    EXPECT_THAT(render_report(tracks, result, ReportFormat::coloured_text), testing::StartsWith("\x1b[1;31mState 41"));
}

TEST_F(Reports, ALongTerminalReportEndsWithItsHeadlineToo) {
    Comparison result = diff({Tape("A"), Tape("B").score({41, forever})});
    EXPECT_THAT(render_report(tracks, result, ReportFormat::text), Not(testing::EndsWith(result.headline + '\n')));
    result.verdict.findings.resize(40, {"more", "More."});
    EXPECT_THAT(render_report(tracks, result, ReportFormat::text), testing::EndsWith(result.headline + '\n'));
}

TEST_F(Reports, DocumentsShowFieldsSetupInputsDrawsAndRollbacksAndNoFolder) {
    const Comparison result = coin_chase();
    for (const ReportFormat format : {ReportFormat::html, ReportFormat::markdown}) {
        const std::string page = render_report(tracks, result, format);
        for (const char* part :
             {"random-draw", "Last agreed (40)", "16468242507113480302", "tick rate", "{x: 1, y: -1}",
              "input of player 1 = ", "draw below(4) = 2", "changed its answer for player 1", "coin.x"})
            EXPECT_THAT(page, HasSubstr(part));
        EXPECT_THAT(page, Not(HasSubstr(folder.path().filename().string())));
    }
    const std::string html = render_report(tracks, result, ReportFormat::html);
    EXPECT_THAT(html, HasSubstr("<title>frames 41-128: diverged</title>"));
    for (const char* outside : {"<script", "<link", "src=", "href=", "url(", "@import"})
        EXPECT_THAT(html, Not(HasSubstr(outside)));
}

TEST_F(Reports, InputsAreShownInRunsAndEventsWithTheirFate) {
    Tape b = Tape("B").score({41, forever}).records(41, {event(3, "guessed")});
    b.at(41).steps.push_back({.inputs = b.pass(41).inputs, .records = {event(4, "real")}});
    b.each({41, 99}, [](detail::FrameRecord& frame) { frame.steps.back().order = frame.head.frame + 1; });
    const Comparison result = diff({Tape("A").records(41, {event(4, "real")}), b});
    const std::string page = render_report(tracks, result, ReportFormat::markdown);
    EXPECT_THAT(page, HasSubstr("| 36-44 | player 1 | `0` | same |"));
    EXPECT_THAT(page, HasSubstr("| 41 | B | `event \"guessed\" 0` (game.cpp:3) | cancelled |"));
    EXPECT_THAT(page, HasSubstr("| 41 | A, B | `event \"real\" 0` (game.cpp:4) | confirmed |"));
}

TEST_F(Reports, JsonHasNullsWhereThereIsNothing) {
    expect_members(json_of(diff({Tape("A"), Tape("B")})), json::parse(R"(
        {"status": "identical", "last_equal_frame": 99, "first_diverging_frame": null, "exact": true,
         "first_checksum_mismatch": null, "first_event_mismatch": null, "diverged_ranges": [], "fields": [],
         "verdict": {"symptom": "none", "cause": "undetermined", "location": null, "evidence": []}})"));
    expect_members(json_of(diff({Tape("A"), Tape("B").edit({5, 5}, [](World& world) { world.units.pop_back(); })})),
                   json::parse(R"(
        {"diverged_ranges": [[5, 5]],
         "fields": [{"path": "units[id=3]", "change": "presence", "values": ["{id: 3, hp: 100}", null]}]})"));
}

TEST_F(Reports, TheManualNamesEveryMemberOfTheJson) {
    const std::string manual = test::read_file(test::source_dir() / "docs/json-report.md");
    const json report = json_of(coin_chase());
    for (const char* object : {"", "/tracks/0", "/fields/0", "/verdict", "/fallout/0", "/guilty_tick", "/setup/0"}) {
        for (const auto& item : report.at(json::json_pointer(object)).items())
            EXPECT_NE(manual.find('`' + item.key() + '`'), std::string::npos) << item.key();
    }
}

TEST_F(Reports, AChecksumIsNotSaidToNoticeADifferenceThatHadHealed) {
    const auto text_of = [&](const Tape& b) {
        const Comparison result = diff({Tape("A").checksums(), Tape(b).checksums({90, 99})});
        return render_report(tracks, result, ReportFormat::text);
    };
    const std::string healed = text_of(Tape("B").score({5, 10}).score({80, forever}));
    EXPECT_THAT(healed, HasSubstr("agree again after frame 10"));
    EXPECT_THAT(healed, Not(HasSubstr("only noticed")));
    EXPECT_THAT(text_of(Tape("B").score({5, forever}).lose({11, 20})), HasSubstr("only noticed at frame 90"));
}

TEST_F(Reports, EachFormatListsTheRulesInForce) {
    const detail::DiffOptions rules{.ignore = {"heat", "clock"}, .unordered = {"units"}, .keys = {"uid"}};
    for (const Tape& b : {Tape("B"), Tape("B").score({41, forever})}) {
        const Comparison result = diff({Tape("A"), b}, {.diff = rules});
        for (const ReportFormat format : {ReportFormat::text, ReportFormat::html, ReportFormat::markdown}) {
            for (const char* part : {"Ignored", "heat, clock", "Unordered", "units", "uid"})
                EXPECT_THAT(render_report(tracks, result, format), HasSubstr(part));
        }
        EXPECT_EQ(json_of(result)["rules"],
                  json::parse(R"({"ignore": ["heat", "clock"], "unordered": ["units"], "keys": ["uid"]})"));
    }
}

TEST_F(Reports, SayWhoseFileIsWhoseAndTakeNoOffenceAtTheStartTimes) {
    std::vector<Tape> tapes{Tape("A"), Tape("B").score({41, forever})};
    tapes[0].info.environment = {{"started", "2026-03-01T10:00:00Z"}, {"os", "Debian 12"}};
    tapes[1].info.environment = {{"started", "2026-03-01T10:00:02Z"}, {"os", "Windows 11"}};
    tapes[1].info.local_players = {1};
    const Comparison result = diff(tapes);
    const std::string page = render_report(tracks, result, ReportFormat::markdown);
    EXPECT_THAT(page, HasSubstr(".fprec` | player 1 | 2026-03-01T10:00:02Z | Windows 11 |"));
    EXPECT_THAT(page, Not(HasSubstr("≠ | started")));
    const json report = json_of(result);
    expect_members(report["tracks"][1],
                   {{"local_players", {1}}, {"started", "2026-03-01T10:00:02Z"}, {"os", "Windows 11"}});
    for (const json& row : report["setup"]) EXPECT_FALSE(row["name"] == "started" && row["differs"] == true);
}

TEST_F(Reports, JsonDoesNotCallUncheckedFramesIdentical) {
    Comparison result = diff({Tape("A"), Tape("B")});
    result.unchecked_frames = 10;
    EXPECT_EQ(json_of(result)["status"], "inconclusive");
}

TEST_F(Reports, APackNeverReplacesARecordingInProgress) {
    const Comparison result = diff({Tape("A"), Tape("B").score({41, forever})});
    const formats::Claim running(folder / "live.fprec", false);
    EXPECT_THAT([&] { pack_around_divergence(tracks, result, folder / "live.fprec", true); },
                testing::ThrowsMessage<formats::Error>(HasSubstr("a running game is recording into it")));
}

TEST_F(Reports, TheTickOfAnEarlierStrayDrawIsShownAndPacked) {
    const Tape a = Tape("A").records(60, {draw(9, 4, 1)});
    const Tape b = Tape("B").score({61, forever}).records(20, {draw(5, 4, 1)}).records(60, {draw(9, 4, 2)});
    const Comparison result = diff({a, b});
    EXPECT_EQ(json_of(result)["stray_tick"]["tick"], 20);
    EXPECT_THAT(render_report(tracks, result, ReportFormat::markdown), HasSubstr("Inside tick 20, which moved"));
    pack_around_divergence(tracks, result, folder / "cut.fprec", false);
    EXPECT_EQ(compare(formats::open_recording(folder / "cut.fprec")).verdict.location, location_of(*line(5)));
}

TEST_F(Reports, JsonNamesACheckpointThatDiffersOverEqualStates) {
    const Comparison result = diff(
        {Tape("A").records(7, {checkpoint(3, "moved", {{1}})}), Tape("B").records(7, {checkpoint(3, "moved", {{2}})})});
    expect_members(json_of(result)["first_checkpoint_mismatch"],
                   json::parse(R"({"tick": 7, "name": "moved", "location": {"line": 3}})"));
}

TEST_F(Reports, TheLastAgreedValueIsFromBeforeTheFrameThatIsListed) {
    const Comparison result = diff({Tape("A"), Tape("B").score({5, 10}).score({80, forever})}, {.frame = 85});
    EXPECT_THAT(render_report(tracks, result, ReportFormat::text), HasSubstr("Last agreed (79)"));
}

TEST_F(Reports, OneTrackIsNotCalledIdentical) {
    const Comparison alone = diff({Tape("A")});
    EXPECT_THAT(render_report(tracks, alone, ReportFormat::html), HasSubstr("No difference found"));
    EXPECT_THAT(render_report(tracks, alone, ReportFormat::markdown), HasSubstr("no difference found"));
}

TEST_F(Reports, ControlCharactersAndBadUtf8NeverComeOut) {
    const Comparison result = filled_with("\x1b]0;title\x07\r\nforged\xc2\x9b\x9b\xe2\x80\xae\xe2\x80\xac\x7f\xff");
    for (const ReportFormat format :
         {ReportFormat::text, ReportFormat::html, ReportFormat::markdown, ReportFormat::json}) {
        const std::string page = render_report(tracks, result, format);
        EXPECT_THAT(page, HasSubstr("forged"));
        EXPECT_EQ(page.find_first_of("\x1b\x07\r\x9b\x7f\xff"), std::string::npos);
        EXPECT_THAT(page, Not(HasSubstr("\nforged")));
        EXPECT_EQ(page.find("\x80\xae"), std::string::npos);
    }
    EXPECT_EQ(printable("grün 日本 \"a\\b\"\t"), "grün 日本 \"a\\b\"\\t");
}

TEST_F(Reports, MarkupFromAFileStaysTextInHtml) {
    const Comparison result = filled_with("\"'><img onerror=x>{{version}}&amp;");
    const std::string page = render_report(tracks, result, ReportFormat::html);
    EXPECT_THAT(page, HasSubstr("&quot;&apos;&gt;&lt;img onerror=x&gt;{{version}}&amp;amp;"));
    EXPECT_THAT(page, Not(HasSubstr("<img")));
    EXPECT_THAT(page, Not(HasSubstr("\"'")));
}

TEST_F(Reports, MarkupFromAFileStaysTextInMarkdown) {
    const Comparison result = filled_with("# <img> `c`|![a](http://b) *e* _f_ @all");
    const std::string page = render_report(tracks, result, ReportFormat::markdown);
    EXPECT_THAT(page, HasSubstr(R"(\# &lt;img&gt; \`c\`&#124;\!\[a\](http&#58;//b) \*e\* \_f\_ &#64;all)"));
    for (const char* markup : {"<img", "`c`", "![a]", "://", "*e*", "_f_", "@all"})
        EXPECT_THAT(page, Not(HasSubstr(markup)));
}

TEST_F(Reports, APackAroundTheDivergenceGivesTheSameFinding) {
    const FrameRange all{0, 1500};
    const auto noisy = [](World& world) { world.units.resize(40, {static_cast<std::uint32_t>(hash(world.clock))}); };
    const Tape a = Tape("A", all).edit(all, noisy).checksums();
    const Tape b = Tape("B", all).edit(all, noisy).checksums();
    const Tape stray = Tape(b).score({900, 1100}).checksums({1000, 1100}).records(899, {draw(5, 4, 1)});
    const std::pair<Tape, CompareOptions> cases[] = {
        {stray, {}},
        {Tape(stray).lose({800, 950}), {}},
        {Tape(stray).edit({100, forever}, [](World& world) { world.heat = 2; }), {.diff = {.ignore = {"heat"}}}},
        {Tape(b).records(600, {event(7, "boom")}), {}},
    };
    for (const auto& [other, options] : cases) {
        const Comparison whole = diff({a, other}, options);
        ASSERT_TRUE(whole.diverged);
        const json expected = json_of(whole);
        pack_around_divergence(tracks, whole, folder / "cut.fprec", true);
        tracks = formats::open_tracks({folder / "cut.fprec"});
        const json cut = json_of(compare(tracks, options));
        for (const char* member : {"/headline", "/first_diverging_frame", "/last_equal_frame", "/exact", "/fields",
                                   "/first_event_mismatch", "/verdict/location", "/verdict/symptom", "/verdict/cause"})
            EXPECT_EQ(cut.at(json::json_pointer(member)), expected.at(json::json_pointer(member))) << member;
        EXPECT_FALSE(tracks[0].read(300)->state);
    }
}

}  // namespace forkpoint::analysis::tests
