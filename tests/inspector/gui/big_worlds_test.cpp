// Many differences at once, and a scene that is set up to look like the game.

#include <nlohmann/json.hpp>
#include <numbers>

#include "inspector/cli/project.hpp"
#include "inspector/gui/panels/history_plot.hpp"
#include "inspector/gui/panels/scene_view.hpp"
#include "inspector/gui/panels/spread_view.hpp"
#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

class BigWorlds : public Inspector {
protected:
    /// On B, body N is off in `px` from frame 10 + N on. That doubles until frame 20, and is then 2^-N, or 2 for
    /// body 5. Body 0's `hp` is off by 1 from frame 12 on. Bodies stand at x = 10 N, z = the frame.
    void SetUp() override {
        Inspector::SetUp();
        const auto world = [](bool off) {
            return [=](Frame frame) {
                nlohmann::json bodies;
                for (int id = 0; id < 8; ++id) {
                    const bool is_off = off && frame >= 10 + id;
                    bodies.push_back(
                        {{"id", id},
                         {"px", 10 * id + (is_off ? std::ldexp(1, static_cast<int>(std::min<Frame>(frame, 20)) - 20 +
                                                                      (id == 5 ? 1 : -id))
                                                  : 0)},
                         {"py", 7},
                         {"pz", frame},
                         {"yaw", 90},
                         {"r", 2},
                         {"kind", id % 2 ? "ball" : "crate"},
                         {"hp", off && id == 0 && frame >= 12 ? 8 : 9}});
                }
                return R"("state": )" + nlohmann::json{{"bodies", bodies}}.dump();
            };
        };
        drop({log("A", 40, world(false)), log("B", 40, world(true))});
    }

    /// The first three cells of each row.
    Lines listed() const {
        Lines lines = rows("differences");
        for (std::string& line : lines)
            line = QString::fromStdString(line).section(" | ", 0, 2).trimmed().toStdString();
        return lines;
    }

    void set_up_the_scene() {
        click("scene_setup");
        for (const auto& [name, text] : {std::pair{"scene_position", "px,py,pz"},
                                         {"scene_angle", "yaw*deg"},
                                         {"scene_size", "r*2"},
                                         {"scene_shape", "kind"},
                                         {"scene_up", "z"}}) {
            type(name, text);
        }
    }

    const std::vector<gui::Entity>& entities() const { return window->workspace().view()->scene.entities; }
};

TEST_F(BigWorlds, DifferencesAreGroupedSortedAndFiltered) {
    go_to(20);
    show_panel("Differences");
    EXPECT_THAT(listed(), ElementsAre("▸ bodies[*].px (8) | 2 | 10", "bodies[id=0].hp | 1 | 12"));
    click_row("differences", "▸ bodies[*].px");
    EXPECT_THAT(Lines(listed()).at(1), "bodies[id=5].px | 2 | 15");
    EXPECT_EQ(listed().size(), 10U);
    click_row("differences", "    bodies[id=1].px");
    EXPECT_EQ(window->workspace().selected(), "bodies[id=1].px");
    EXPECT_FALSE(find("differences")->visibleRegion().isEmpty());

    click("differences_grouped");
    type("differences_size", "0.5");
    EXPECT_THAT(listed(), ElementsAre("bodies[id=5].px | 2 | 15", "bodies[id=0].hp | 1 | 12",
                                      "bodies[id=0].px | 1 | 10", "bodies[id=1].px | 0.5 | 11"));
    pick("differences_order", "Earliest first");
    type("differences_seen", "12");
    EXPECT_THAT(listed(),
                ElementsAre("bodies[id=0].px | 1 | 10", "bodies[id=1].px | 0.5 | 11", "bodies[id=0].hp | 1 | 12"));
    type("differences_search", "HP");
    EXPECT_EQ(label("differences_summary"), "9 differences, 1 after the filters.");
    go_to(5);
    EXPECT_THAT(listed(), IsEmpty());
}

TEST_F(BigWorlds, ThePlotShowsTheDifferenceAlsoOnALogScale) {
    const auto plotted = [&](Frame at) {
        return panel<gui::HistoryPlot>("plot").history().samples.at(at).tracks.at(1).value().height;
    };
    ASSERT_EQ(window->workspace().selected(), "bodies[id=0].px");
    pick("history_curves", "Difference");
    EXPECT_EQ(label("history_title"), "bodies[id=0].px: A − B");
    EXPECT_EQ(plotted(9), 0);
    EXPECT_EQ(plotted(18), -0.25);
    pick("history_curves", "Log difference");
    EXPECT_DOUBLE_EQ(plotted(10), std::log10(1.0 / 1024));
}

TEST_F(BigWorlds, TheSpreadShowsWhenEachEntityIsReachedAndLeadsThere) {
    show_panel("Spread");
    auto& spread = panel<gui::SpreadView>("spread");
    const auto cell = [&](int body, int at) {
        return spread.area().topLeft() +
               QPoint(spread.area().width() * (2 * (at - 10) + 1) / 62, spread.area().height() * (2 * body + 1) / 16);
    };
    EXPECT_EQ(tooltip(&spread, cell(6, 15)), "bodies[id=6], frame 15: agrees");
    EXPECT_EQ(tooltip(&spread, cell(5, 30)), "bodies[id=5], frame 30: ≠ up to 2 apart");
    const QImage picture = spread.grab().toImage();
    EXPECT_GT(picture.pixelColor(cell(6, 15)).green(), picture.pixelColor(cell(6, 17)).green());
    EXPECT_GT(picture.pixelColor(cell(6, 17)).green(), picture.pixelColor(cell(5, 30)).green());
    click_at(&spread, cell(3, 25));
    EXPECT_EQ(frame(), 25);
    EXPECT_EQ(window->workspace().selected(), "bodies[id=3]");
}

TEST_F(BigWorlds, TheSceneIsSetUpAndKeptInTheProjectFile) {
    EXPECT_THAT(entities(), IsEmpty());
    set_up_the_scene();
    ASSERT_EQ(entities().size(), 8U);
    const analysis::Pose ball = entities()[3].first_pose();
    EXPECT_EQ(std::tuple(ball.x, ball.y, ball.width, ball.round), std::tuple(30, -10, 4, true));
    EXPECT_NEAR(ball.angle.value(), -std::numbers::pi / 2, 1e-9);
    EXPECT_FALSE(entities()[2].first_pose().round);

    type("scene_right", "z");
    EXPECT_EQ(label("scene_trouble"), "right and up must be two different axes");
    EXPECT_FALSE(find("scene_keep")->isEnabled());
    click("scene_cancel");
    EXPECT_THAT(entities(), IsEmpty());

    const QString project = write("forkpoint.json", R"({"ignore": ["fx"], "scene-right": "-x"})");
    set_up_the_scene();
    click("scene_keep");
    choose({project});
    EXPECT_EQ(nlohmann::json::parse(read_file(project.toStdString())),
              nlohmann::json::parse(R"({"ignore": ["fx"], "scene-position": "px,py,pz", "scene-angle": "yaw*deg",
                                        "scene-size": "r*2", "scene-shape": "kind", "scene-up": "z"})"));
    cli::keep_in_project(project.toStdString(), {}, false);
    EXPECT_EQ(cli::scene_in(cli::read_project(project.toStdString())), window->workspace().request().scene.settings);
}

TEST_F(BigWorlds, TheSceneHasTrailsAndFollowsTheSelectedEntity) {
    set_up_the_scene();
    click("scene_use");
    auto& scene = panel<gui::SceneView>("scene");
    click_at(&scene, scene.camera().to_pixels(QPointF(70, -10)).toPoint());
    EXPECT_EQ(window->workspace().selected(), "bodies[id=7]");
    click("scene_follow");
    click("scene_trails");
    go_to(16);
    EXPECT_EQ(scene.camera().centre, QPointF(70, -16));
    ASSERT_EQ(scene.trails().size(), 16U);
    EXPECT_EQ(scene.trails()[0].points, QPolygonF({{70, -1}, {70, -4}, {70, -7}, {70, -10}, {70, -13}, {70, -16}}));
    click("scene_trails");
    EXPECT_THAT(scene.trails(), IsEmpty());
}

}  // namespace
}  // namespace forkpoint::test
