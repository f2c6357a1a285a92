// Every frame that a game has shown outlives its crash.

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <forkpoint/hooks.hpp>

#include "formats/recording/integrity.hpp"
#include "formats/recording/pack.hpp"
#include "tests/formats/recording/fixtures/listing.hpp"
#include "tests/formats/recording/fixtures/tamper.hpp"
#include "tests/recorder/toy/call_orders.hpp"
#include "tests/recorder/toy/flock.hpp"
#include "tests/recorder/toy/soloist.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace last_frames {

using Path = std::filesystem::path;
/// Records into the file, and calls the second argument while the recorder is open.
using Play = std::function<void(const Path&, const std::function<void()>&)>;

class LastFrames : public testing::Test {
protected:
    void crash(const Play& play) const {
        const pid_t child = fork();
        if (child == 0) {
            play(crashed, [] { raise(SIGKILL); });
            _exit(1);
        }
        int status = 0;
        waitpid(child, &status, 0);
        ASSERT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    }

    /// Without source lines and the types of records, which the writer may not have seen yet.
    static std::vector<std::string> frames_in(const Path& file) {
        const formats::Track track = formats::open_recording(file).at(0);
        std::vector<detail::Note> notes = track.notes();
        std::erase_if(notes, [](const detail::Note& note) { return note.kind == "last-frames"; });
        std::vector<std::string> frames{test::listing(track.gaps()), test::listing(notes)};
        for (const detail::FrameHead& head : track.heads(test::whole_track)) {
            detail::FrameRecord frame = track.read(head.frame).value();
            for (detail::Step& step : frame.steps) {
                step.site = nullptr;
                for (detail::TickRecord& record : step.records)
                    std::tie(record.site, record.schema) = std::pair(nullptr, nullptr);
            }
            frames.push_back(test::listing(frame));
        }
        return frames;
    }

    void expect_as_if_closed(const Play& play) const {
        for (const Path& file : {closed, crashed}) std::filesystem::remove(file);
        crash(play);
        play(closed, [] {});
        EXPECT_FALSE(std::filesystem::exists(closed.string() + "-queue"));
        EXPECT_EQ(frames_in(crashed), frames_in(closed));
        const formats::CheckResult check = formats::check_recording(crashed);
        EXPECT_TRUE(check.findings.empty());
        EXPECT_THAT(check.warnings, testing::Not(testing::Contains(testing::HasSubstr("-queue"))));
    }

    static Play flock(const toy::FlockRecording& how, Frame frames) {
        return [=](const Path& file, const std::function<void()>& end) {
            const auto hooks = toy::record_flock(file, how);
            toy::Flock(*hooks, how.units).play_to(frames);
            end();
        };
    }

    std::string warnings() const { return testing::PrintToString(formats::open_recording(crashed).at(0).warnings()); }

    test::Scratch scratch;
    Path crashed = scratch / "crashed.fprec";
    Path closed = scratch / "closed.fprec";
    Path queue = scratch / "crashed.fprec-queue";
};

TEST_F(LastFrames, OfASessionSurviveWithItsGuesses) {
    for (const Frame ticks : {1, 2, 14, 55, 700}) {
        expect_as_if_closed([&](const Path& file, const std::function<void()>& end) {
            toy::Soloist game;
            Recorder recorder(game.session, file);
            game.play(ticks / 2);
            if (ticks > 50) (void)recorder.flush(std::chrono::minutes(10));
            game.play(ticks - ticks / 2);
            end();
        });
        EXPECT_TRUE(formats::open_recording(crashed).at(0).read(ticks)->state);
    }
}

TEST_F(LastFrames, SurviveInEveryFormOfStateFromTheFirstOn) {
    for (const toy::FlockForm form : {toy::FlockForm::layout, toy::FlockForm::raw, toy::FlockForm::described}) {
        for (const Frame frames : {0, 3, 100}) {
            expect_as_if_closed(flock({form, {}, 200}, frames));
            EXPECT_TRUE(formats::open_recording(crashed).at(0).read(frames)->state);
        }
    }
}

TEST_F(LastFrames, SurviveWhereTheRingHoldsFarFewerThanAreOpen) {
    expect_as_if_closed(flock({.options = {.offline = true, .max_bytes = 0}, .units = 32'000, .window = 100}, 150));
    EXPECT_EQ(formats::open_recording(crashed).at(0).state_ranges(), (std::vector<formats::FrameRange>{{0, 150}}));
}

TEST_F(LastFrames, SurviveUnderTheCallOrdersOfRealLibraries) {
    for (const bool gekko : {false, true}) {
        expect_as_if_closed([&](const Path& file, const std::function<void()>& end) {
            HookRecorder<toy::World, std::uint8_t> recorder(
                file, toy::Game::options(0, toy::Bug::none, toy::library_window + 2));
            toy::CppTaps taps(recorder);
            toy::Game game(taps, 0);
            gekko ? toy::play_gekko(game, 120, {.run_ahead = 2, .limited_saving = true}) : toy::play_ggpo(game, 120);
            game.observe();
            end();
        });
    }
}

TEST_F(LastFrames, OfAGameThatRanAheadInAStallTakeLittleMoreRoomForThat) {
    expect_as_if_closed([](const Path& file, const std::function<void()>& end) {
        HookRecorder<ByteView> recorder(file, {.recording = {.offline = true}});
        const Bytes state(64'000);
        recorder.observe(state);
        recorder.advance({});
        recorder.save(1, state);
        for (int i = 0; i < 2000; ++i) {
            recorder.observe(state);
            recorder.advance({});
            recorder.observe(state);
            recorder.load(1);
        }
        end();
    });
    EXPECT_LT(std::filesystem::file_size(queue), 60'000'000U);
}

TEST_F(LastFrames, AreFoundAfterTheRecordingWasRenamedAndAreMissedWhenTheyAreGone) {
    crash(flock({.options = {}, .units = 10}, 50));
    const Path renamed = scratch / "keep.fprec";
    std::filesystem::rename(crashed, renamed);
    EXPECT_EQ(formats::open_recording(renamed).at(0).summary().last_recorded, 50);
    formats::pack(formats::open_recording(renamed), scratch / "packed");
    std::filesystem::remove(queue);
    EXPECT_THAT(formats::open_recording(renamed).at(0).warnings().at(0), testing::HasSubstr("-queue file"));
    EXPECT_THAT(formats::open_recording(scratch / "packed").at(0).warnings().at(0),
                testing::Not(testing::HasSubstr("-queue file")));
}

TEST_F(LastFrames, SurviveWhileAnotherProgramKeepsTheRecordingLocked) {
    crash([](const Path& file, const std::function<void()>& end) {
        toy::Soloist game;
        Recorder recorder(game.session, file);
        game.play(1);
        test::Sql browser(file);
        browser("BEGIN; SELECT * FROM tracks");
        game.play(99);
        if (recorder.flush(std::chrono::minutes(10)).code() == Code::timed_out) end();
    });
    EXPECT_EQ(formats::open_recording(crashed).at(0).state_ranges(), (std::vector<formats::FrameRange>{{0, 100}}));
}

TEST_F(LastFrames, AreNotTrustedWhereTheGameRolledBackPastItsWindow) {
    expect_as_if_closed([](const Path& file, const std::function<void()>& end) {
        HookRecorder<std::int32_t> recorder(file, {.prediction_window = 2});
        for (std::int32_t frame = 0; frame < 40; ++frame) {
            recorder.save(frame, frame);
            recorder.advance({});
        }
        recorder.load(5);
        end();
    });
    EXPECT_EQ(formats::open_recording(crashed).at(0).gaps().size(), 1U);
}

TEST_F(LastFrames, KeepTheirSourceLinesAndGiveTheFieldOfADesyncInTheVeryLast) {
    const auto play = [](std::int32_t last) {
        return [=](const Path& file, const std::function<void()>& end) {
            HookRecorder<std::int32_t> recorder(file, {.prediction_window = 0});
            recorder.observe(0);
            for (std::int32_t frame = 1; frame <= 30; ++frame) {
                recorder.advance({});
                recorder.trace("score", frame == 30 ? last : frame);
                recorder.observe(frame == 30 ? last : frame);
                if (frame == 2) (void)recorder.flush(std::chrono::minutes(10));
            }
            end();
        };
    };
    crash(play(77));
    play(30)(closed, [] {});
    const test::Output diff = test::run({test::program("forkpoint"), "diff", scratch.path()});
    EXPECT_EQ(diff.exit_code, 1) << diff.err;
    EXPECT_THAT(diff.out, testing::AllOf(testing::HasSubstr("30"), testing::HasSubstr("77"),
                                         testing::HasSubstr("last_frames_test.cpp:")));

    formats::recover_recording(crashed, scratch / "saved");
    EXPECT_EQ(frames_in(scratch / "saved"), frames_in(crashed));
}

TEST_F(LastFrames, EndAtDamageAndAreNeverTakenFromAnotherMatchOrAnEarlierMoment) {
    const Path earlier = scratch / "earlier";
    const Play play = [&](const Path& file, const std::function<void()>& end) {
        HookRecorder<std::string> recorder(file, {});
        for (int frame = 0; frame < 200; ++frame) {
            if (frame == 10)
                std::filesystem::copy_file(queue, earlier, std::filesystem::copy_options::overwrite_existing);
            if (frame > 0) recorder.advance({});
            recorder.observe("state " + std::to_string(frame));
        }
        (void)recorder.flush(std::chrono::minutes(10));
        recorder.advance({});
        recorder.observe("the last");
        end();
    };
    const auto last_frame = [&] { return formats::open_recording(crashed).at(0).summary().last_recorded; };
    crash(play);
    EXPECT_EQ(last_frame(), 200);
    const std::string sound = test::read_file(queue);

    std::string damaged = sound;
    damaged.at(damaged.find("state 190")) = 'S';
    test::write_file(queue, damaged);
    EXPECT_EQ(last_frame(), 199);
    EXPECT_EQ(formats::open_recording(crashed).at(0).read(190)->state, encode(std::string("state 190")));
    EXPECT_THAT(warnings(), testing::HasSubstr("a message is damaged"));

    test::write_file(queue, test::read_file(earlier));
    EXPECT_EQ(last_frame(), 199);
    EXPECT_THAT(warnings(), testing::HasSubstr("older than the recording"));

    std::filesystem::remove(crashed);
    crash(play);
    test::write_file(queue, sound);
    EXPECT_EQ(last_frame(), 199);
    EXPECT_THAT(warnings(), testing::HasSubstr("of another recording"));
}

}  // namespace last_frames
}  // namespace forkpoint
