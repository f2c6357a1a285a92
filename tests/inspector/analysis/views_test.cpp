// What the scene makes of a state, how a desync spreads, and the report's pictures of both.

#include <forkpoint/json_state.hpp>
#include <nlohmann/json.hpp>
#include <numbers>

#include "inspector/compare/states.hpp"
#include "inspector/report/figures.hpp"
#include "inspector/report/report.hpp"
#include "inspector/views/spread.hpp"
#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

class Views : public TapeTest {
protected:
    /// "x y", then the size and the degrees if it has them. "none" if it has no position.
    std::string pose(const std::string& entity, const SceneSettings& settings) {
        diff({Tape("A", {0, 1}).convert([&](const World&) { return nlohmann::json::parse(entity); })});
        FinalStates states(tracks, 0);
        const std::optional<Pose> found = SceneReader(settings).pose_of(states.state(0));
        if (!found) return "none";
        std::ostringstream text;
        text << found->x + 0.0 << ' ' << found->y + 0.0;
        if (found->width > 0) text << (found->round ? " round " : " box ") << found->width << 'x' << found->height;
        if (found->angle) text << " at " << std::lround(*found->angle * 180 / std::numbers::pi);
        return text.str();
    }

    /// Twenty bodies in a row. On the tape that is `pushed`, body N drifts upwards from state 41 + N on.
    static Tape bodies(const std::string& name, bool pushed, Frame together = 0) {
        return Tape(name).convert([=](const World& world) {
            nlohmann::json list;
            for (int id = 0; id < 20; ++id) {
                const Frame drifted = std::max<Frame>(0, world.clock - 40 - (id < together ? 0 : id));
                list.push_back({{"id", id},
                                {"x", id},
                                {"y", pushed ? 0.5 + 0.25 * static_cast<double>((id + 1) * drifted) : 0.5}});
            }
            return nlohmann::json{{"bodies", list}};
        });
    }
};

TEST_F(Views, APoseIsReadFromTheMembersThatTheUserNames) {
    EXPECT_EQ(pose(R"({"pos": [3, 4]})", {}), "3 4");
    EXPECT_EQ(pose(R"({"px": 3, "py": 4})", {}), "none");
    EXPECT_EQ(pose(R"({"px": 6, "py": 8})", {.position = "px*0.5, py*0.5", .up = "y"}), "3 -4");
    EXPECT_EQ(pose(R"({"t": {"p": {"x": 1, "y": 2, "z": 3}}})", {.position = "at | t.p", .up = "z"}), "1 -3");
    EXPECT_EQ(pose(R"({"x": 1, "y": 2, "z": 3})", {.right = "-z", .up = "x"}), "-3 -1");
    EXPECT_EQ(pose(R"({"x": 1e300, "y": 0})", {}), "none");

    const SceneSettings sized{.size = "half*2 | r*2 | 1", .shape = "kind"};
    EXPECT_EQ(pose(R"({"x": 0, "y": 0, "half": [1, 2], "kind": "Crate"})", sized), "0 0 box 2x4");
    EXPECT_EQ(pose(R"({"x": 0, "y": 0, "r": 3, "kind": "BigBall"})", sized), "0 0 round 6x6");
    EXPECT_EQ(pose(R"({"x": 0, "y": 0})", sized), "0 0 box 1x1");
    EXPECT_EQ(pose(R"({"x": 0, "y": 0, "kind": 2})", {.size = "1", .shape = "kind=2"}), "0 0 round 1x1");
    EXPECT_EQ(pose(R"({"x": 0, "y": 0, "kind": 3})", {.size = "1", .shape = "kind=2"}), "0 0 box 1x1");
}

TEST_F(Views, EveryFormOfAnAngleGivesTheSameTurn) {
    // 30 degrees from x towards y, which is anticlockwise where y is up.
    for (const std::string angle :
         {"0.5235988", R"({"c": 0.8660254, "s": 0.5})", "[1.7320508, 1]", "[0, 0, 0.258819, 0.9659258]",
          R"({"w": 0.9659258, "x": 0, "y": 0, "z": 0.258819})"}) {
        const std::string entity = R"({"x": 0, "y": 0, "a": )" + angle + "}";
        EXPECT_EQ(pose(entity, {.angle = "a"}), "0 0 at 30") << angle;
        EXPECT_EQ(pose(entity, {.angle = "a", .up = "y"}), "0 0 at -30") << angle;
    }
    EXPECT_EQ(pose(R"({"x": 0, "y": 0, "a": 30})", {.angle = "a*-deg"}), "0 0 at -30");
    // A turn about y takes x towards -z.
    EXPECT_EQ(pose(R"({"x": 0, "z": 0, "a": [0, 0.258819, 0, 0.9659258]})", {.angle = "a", .up = "-z"}), "0 0 at -30");
}

TEST_F(Views, AMalformedSettingIsNamed) {
    for (const auto& [settings, option] :
         std::vector<std::pair<SceneSettings, std::string>>{{{.position = "a,b,c,d"}, "--scene-position"},
                                                            {{.position = "a,,b"}, "--scene-position"},
                                                            {{.angle = "a,b"}, "--scene-angle"},
                                                            {{.size = "r*two"}, "--scene-size"},
                                                            {{.size = "r*inf"}, "--scene-size"},
                                                            {{.right = "w"}, "--scene-right"},
                                                            {{.up = "-x"}, "two different axes"}}) {
        EXPECT_THAT([given = settings] { SceneReader{given}; },
                    testing::ThrowsMessage<formats::Error>(HasSubstr(option)));
    }
}

TEST_F(Views, TheSpreadHasEntitiesInTheOrderInWhichTheyAreReached) {
    const Comparison result = diff({bodies("A", false), bodies("B", true)});
    const Spread spread = read_spread(tracks, result, {41, 99}, {});
    ASSERT_EQ(spread.entities.size(), 20U);
    EXPECT_EQ(spread.entities[7], "bodies[id=7]");
    EXPECT_EQ(spread.first_seen.at("bodies[id=7].y"), 48);
    EXPECT_THAT(spread.sizes.at(1), ElementsAre(0.5F, 0.5F));

    EXPECT_THAT(sample_frames(tracks, {41, 500}, 6), ElementsAre(41, 42, 43, testing::_, testing::_, testing::Le(99)));
}

TEST_F(Views, TheReportDrawsWhatDiffersForEachTrackAndPlotsTheFurthestField) {
    const Comparison result = diff({bodies("A", false), bodies("B", true, 3)});
    const std::vector<report::Figure> scenes = report::scene_figures(tracks, result, {.size = "0.5"});
    ASSERT_EQ(scenes.size(), 2U);
    EXPECT_EQ(scenes[0].caption, "State 41: 3 of 20 differ");
    EXPECT_EQ(scenes[1].caption, "State 99: 20 of 20 differ");
    std::map<std::string, std::ptrdiff_t> shapes;
    for (const report::Stroke& stroke : scenes[0].strokes)
        shapes[stroke.kind.substr(0, 5)] += std::ranges::count(stroke.path, 'M');
    EXPECT_EQ(shapes["alike"], 17);
    EXPECT_EQ(shapes["side0"], 3);
    EXPECT_EQ(shapes["side1"], 3);

    const std::vector<report::Figure> plots = report::plot_figures(tracks, result);
    ASSERT_EQ(plots.size(), 2U);
    EXPECT_EQ(plots[0].caption, "bodies[id=2].y");
    EXPECT_EQ(plots[0].left.at(0).text, "44.75");
    EXPECT_EQ(plots[1].left.at(0).text + " " + plots[1].left.at(1).text, "100 0.1");
}

TEST_F(Views, TheHtmlReportMarksTheOddValueAndFoldsTheLongList) {
    const Comparison result = diff({bodies("A", false), bodies("B", true, 20), bodies("C", false)});
    const std::string page = render_report(tracks, result, ReportFormat::html);
    const std::size_t fold = page.find("<details>");
    ASSERT_NE(fold, std::string::npos);
    const std::string open = page.substr(0, fold);
    EXPECT_THAT(open, HasSubstr("State 41: 20 of 20 differ"));
    EXPECT_THAT(open, HasSubstr("The 8 furthest apart of 20."));
    EXPECT_THAT(open, HasSubstr(R"(<td class="odd"><span class="code whole">5.5</span>)"));
    EXPECT_THAT(open, Not(HasSubstr(R"(<td class="odd"><span class="code whole">0.5</span>)")));
    EXPECT_THAT(open, Not(HasSubstr(">bodies[id=5].y<")));
    EXPECT_THAT(page.substr(fold), HasSubstr(">bodies[id=5].y<"));

    // Two peers have no majority.
    const Comparison pair = diff({bodies("A", false), bodies("B", true, 20)});
    EXPECT_THAT(render_report(tracks, pair, ReportFormat::html), Not(HasSubstr(R"(<td class="odd">)")));
}

}  // namespace forkpoint::analysis::tests
