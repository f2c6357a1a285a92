#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

QString log_shape(const std::string& name) {
    return QString::fromStdString((source_dir() / "tests/inspector/cli/shapes" / name).string());
}

TEST_F(Inspector, TheOpenDialogPreviewsTheFramesAsTheOptionsAreTyped) {
    trigger("open");
    choose({log_shape("cut-off-log/A.log"), log_shape("cut-off-log/B.log")});
    EXPECT_THAT(rows("preview_frames"), Contains("A | one state | no frame numbers"));
    EXPECT_THAT(label("preview_result"), HasSubstr(R"(Suggested: --frame-regex 'step (\d+)')"));

    find<QLineEdit>("frame_regex")->setText("step (");
    settle();
    EXPECT_THAT(label("preview_result"), HasSubstr("is no regular expression"));
    EXPECT_FALSE(find<QPushButton>("accept_logs")->isEnabled());
    find<QLineEdit>("frame_regex")->clear();
    settle();

    click("use_suggestions");
    EXPECT_THAT(rows("preview_frames"), Contains("B | 6 frames | frames 88-93"));
    EXPECT_THAT(rows("preview_frames"),
                Contains(StartsWith("89 | 4 lines | step 89: kettle heat 78  ¶ step 89: oven")));
    EXPECT_THAT(label("preview_warnings"), HasSubstr("only the end of frame 88"));
    click("save_project");
    choose({path("forkpoint.json")});
    EXPECT_THAT(read_file(scratch / "forkpoint.json"), HasSubstr(R"x("frame-regex": "step (\\d+)")x"));

    click("accept_logs");
    EXPECT_EQ(frame(), 91);
    EXPECT_THAT(
        rows("state"),
        Contains(StartsWith(
            R"(≠ ["step #: oven heat"] | line 13:  step 91: oven heat 181 | line 11:  step 91: oven heat 186)")));
    // The project's options now serve what is dropped on the window.
    drop({write("C.log", "step 3: a\nstep 4: a\n"), write("D.log", "step 3: a\nstep 4: b\n")});
    EXPECT_EQ(frame(), 4);
}

TEST_F(Inspector, AFolderOfFramesOpensAndItsOptionsCanBeChanged) {
    drop({log_shape("folder-of-frames")});
    EXPECT_THAT(label("verdict"), HasSubstr("4 more lines differ"));
    EXPECT_FALSE(find("diagnose_button")->isVisible());
    click("open_logs_button");
    click("load_project");
    choose({write("p.json", R"({"strip-regex": "^\\d+:\\d+ "})")});
    click("accept_logs");
    EXPECT_EQ(frame(), 419);
    EXPECT_THAT(rows("state"), Contains(HasSubstr("| absent | line 3:  roll() thermal.cpp:141")));

    EXPECT_FALSE(find("Scene")->isVisible());
    trigger("reset_layout");
    wait_for([&] { return !find("Scene")->isVisible(); });
    drop(coin_chase());
    EXPECT_TRUE(find("Scene")->isVisible());

    restart();
    auto* recent = find<QListWidget>("recent");
    click_at(recent->viewport(), recent->visualItemRect(recent->item(1)).center());
    EXPECT_THAT(label("verdict"), testing::EndsWith("range 0..15 gave 9\"."));
}

}  // namespace
}  // namespace forkpoint::test
