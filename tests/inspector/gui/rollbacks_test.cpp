// Passes that were thrown away, and time by the wall clock.

#include <QTreeView>

#include "formats/recording/writer.hpp"
#include "inspector/gui/panels/clock_view.hpp"
#include "inspector/gui/panels/timeline.hpp"
#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

class Rollbacks : public Inspector {
protected:
    /// Frames 0 to 300 with no states, each with one pass. `change` may add to a frame.
    QString write_track(const std::function<void(detail::FrameRecord&)>& change,
                        const std::vector<detail::Note>& notes = {}) {
        formats::Writer writer(path("made.fprec").toStdString());
        const auto track = writer.add_track({.id = 1, .setup = {.peer = "A"}, .tick_rate = 50, .prediction_window = 8});
        for (Frame frame = 0; frame <= 300; ++frame) {
            detail::FrameRecord record{.head = {frame, true, {}, {}, 1}, .inputs = detail::Inputs()};
            record.steps.push_back({.order = static_cast<std::uint64_t>(10 * frame)});
            change(record);
            writer.append(track, std::move(record));
        }
        for (const detail::Note& note : notes) writer.add_note(track, note);
        writer.finish();
        return path("made.fprec");
    }

    /// Loads this frame's state when the game stands at `from`, and runs its tick again.
    static void run_again(detail::FrameRecord& record, Frame from, detail::LoadCause cause = {}) {
        const auto order = static_cast<std::uint64_t>(10 * from - 5);
        record.steps.push_back({.kind = detail::StepKind::load, .order = order, .from = from, .cause = cause});
        record.steps.push_back({.order = order + 1});
    }
};

TEST_F(Rollbacks, TheLastThatRanTheGuiltyTickIsPickedOutAndItsDiscardedStateIsShown) {
    drop(record("flock", {"--full", "0"}, {"90", "20"}));
    const std::vector<gui::KeyRollback> picked = window->workspace().document()->judgement().rollbacks;
    ASSERT_FALSE(picked.empty());
    const Frame diverged = frame();
    EXPECT_TRUE(picked[0].to < diverged && diverged <= picked[0].from);
    auto& timeline = panel<gui::Timeline>("timeline");
    const QPoint on_it(qRound(timeline.frames().centre_of(diverged)), timeline.lanes().top_of(picked[0].track) + 24);
    EXPECT_THAT(tooltip(&timeline, on_it), HasSubstr("is the last to run the guilty tick"));

    // Both passes had the same inputs, so it is the gust that tells their states apart.
    window->set_game('"' + QString::fromStdString(program("flock")) + '"');
    show_panel("Passes");
    const std::string name = window->workspace().document()->facts[picked[0].track].raw_name;
    click_row("passes", name + " | 1");
    click("show_pass");
    const QAbstractItemModel& state = *find<QTreeView>("state")->model();
    EXPECT_EQ(state.headerData(1, Qt::Horizontal).toString().toStdString(), name + ", pass 1")
        << label("replay_outcome");
    EXPECT_EQ(state.headerData(2, Qt::Horizontal).toString().toStdString(), name + ", final");
    EXPECT_THAT(rows("state"), Contains(StartsWith("Δ vx")));

    press("Ctrl+Right");
    EXPECT_EQ(state.headerData(1, Qt::Horizontal).toString(), "A");
}

TEST_F(Rollbacks, APassAfterAResyncSaysWhyItRan) {
    drop({write_track([](detail::FrameRecord& record) {
        if (record.head.frame != 100) return;
        record.head.adoption = detail::Adoption::resync;
        run_again(record, 101, detail::LoadCause::adoption);
    })});
    go_to(101);
    EXPECT_THAT(rows("passes"), Contains(HasSubstr("from 101 to 100: another peer's state was adopted")));
}

TEST_F(Rollbacks, TheWallClockShowsAStallAndTheBurstAfterIt) {
    const auto burst = [](detail::FrameRecord& record) {
        if (record.head.frame >= 150 && record.head.frame < 153) run_again(record, record.head.frame + 1);
    };
    const auto time = [](Frame tick, const char* milliseconds) {
        return detail::Note{tick, "clock", {}, milliseconds};
    };
    drop({write_track(burst, {time(0, "0"), time(100, "2000"), time(101, "3000"), time(201, "5000")})});
    show_panel("Wall Clock");
    auto& clock = panel<gui::ClockView>("wall_clock");
    const auto at = [&](double milliseconds) { return QPoint(qRound(clock.times().x_of(milliseconds)), 40); };
    EXPECT_THAT(tooltip(&clock, at(2500)), HasSubstr("stalled for 1 s before tick 101"));
    EXPECT_THAT(tooltip(&clock, at(4050)), HasSubstr("3 ticks ran again in 125 ms"));
    EXPECT_THAT(tooltip(&clock, at(1000)), Not(HasSubstr("\n")));
    click_at(&clock, at(4010));
    EXPECT_EQ(frame(), 152);
}

}  // namespace
}  // namespace forkpoint::test
