#include "samples/maze/window/window.hpp"

#include <QtTest/qtestkeyboard.h>
#include <gtest/gtest.h>

#include <QApplication>
#include <QLabel>
#include <QSlider>

#include "samples/maze/match/local_match.hpp"

namespace maze {
namespace {

TEST(MazeWindow, KeysSteerTheSliderWorsensTheLinkAndUndoneEventsAreStruckOut) {
    ASSERT_TRUE(QApplication::instance()) << "the inspector's window fixture makes it, for the whole program";
    const Settings settings{.players = 4, .humans = 2, .bot = BotKind::random};
    auto match = LocalMatch::open(settings);
    ASSERT_TRUE(match);
    const Session& session = (*match)->peers().front()->session();
    Window window(**match, settings);
    window.show();
    const auto play = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) window.play(Seconds(1.0 / tick_rate));
    };
    const auto text_of = [&](const char* name) { return window.findChild<QLabel*>(name)->text(); };

    QTest::keyClick(&window, Qt::Key_Left);
    QTest::keyClick(&window, Qt::Key_D);
    play(80);
    EXPECT_LT(firefly_of(session.world(), 0)->at.x, start_of(0).x);
    EXPECT_GT(firefly_of(session.world(), 1)->at.x, start_of(1).x);
    EXPECT_TRUE(text_of("status").contains("in sync to frame"));

    // Player 0 is drawn in yellow where the world has it.
    const QImage board = window.childAt(1, 1)->grab().toImage();
    const Point at = firefly_of(session.world(), 0)->at;
    const double size = std::min(board.width() / double{columns}, board.height() / double{rows});
    const QColor pixel = board.pixelColor(qRound(board.width() / 2.0 + (at.x + 2 - well().x) * size / tile),
                                          qRound(board.height() / 2.0 + (at.y - well().y) * size / tile));
    EXPECT_GT(pixel.red(), 200);
    EXPECT_GT(pixel.red(), pixel.blue());

    window.findChild<QSlider*>("Latency")->setValue(300);
    for (int second = 0; second < 60 && !text_of("events").contains("<s>"); ++second) play(tick_rate);
    EXPECT_TRUE(text_of("events").contains("<s>"));
    EXPECT_GT(session.stats().longest_rollback, 10);
    EXPECT_EQ(window.failure().message(), "");
}

}  // namespace
}  // namespace maze
