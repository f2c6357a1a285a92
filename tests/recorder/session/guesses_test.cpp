// What alarm(), flush() and close() store of the frames that are not final yet.

#include <gmock/gmock.h>

#include <forkpoint/detail/engine.hpp>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/hooks.hpp>
#include <thread>

#include "formats/recording/integrity.hpp"
#include "formats/recording/pack.hpp"
#include "formats/recording/writer.hpp"
#include "tests/recorder/toy/soloist.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace {

using formats::FrameRange;

class Guesses : public testing::Test {
protected:
    static constexpr std::chrono::minutes long_enough{10};

    formats::Track track() const { return formats::open_recording(file).at(0); }

    /// The session's frames after the last final one are in the track, as they stand now.
    static void expect_guesses(const formats::Track& read, const toy::Soloist& game) {
        const Frame final = game.session.final_frame();
        ASSERT_GT(game.session.frame(), final);
        EXPECT_EQ(read.summary().frames, (FrameRange{0, final}));
        ASSERT_EQ(read.summary().last_recorded, game.session.frame());
        for (Frame frame = final; frame <= game.session.frame(); ++frame) {
            const detail::FrameRecord record = read.read(frame).value();
            EXPECT_EQ(record.head.final, frame == final);
            EXPECT_EQ(record.head.hash, game.session.hash_at(frame)) << frame;
            EXPECT_TRUE(record.state) << frame;
            EXPECT_FALSE(record.inputs);
            EXPECT_EQ(record.last_pass() != nullptr, frame < game.session.frame());
        }
    }

    void open_hooks(RecordMode mode = RecordMode::full) {
        hooks.emplace(file, HookOptions{.recording = {.mode = mode, .offline = true}});
        hooks->save(0, 0);
    }

    /// Each state is its frame times the input that led to it.
    void play_to(Frame last, std::int32_t input = 1) {
        while (hooks->frame() < last) {
            hooks->advance({&input, 1});
            hooks->event("step");
            hooks->save(hooks->frame(), static_cast<std::int32_t>(hooks->frame()) * input);
            hooks->checksum(7);
        }
    }

    static void expect_played(const formats::Track& read, FrameRange frames, std::int32_t input) {
        for (Frame frame = frames.first; frame <= frames.last; ++frame) {
            const detail::FrameRecord record = read.read(frame).value();
            ASSERT_EQ(record.state, encode(static_cast<std::int32_t>(frame) * input)) << frame;
            EXPECT_EQ(record.head.hash, detail::hash_bytes(*record.state));
            EXPECT_EQ(record.head.checksum, 7U);
            EXPECT_EQ(read.read(frame - 1)->last_pass()->inputs.at(0).data, encode(input)) << frame;
        }
    }

    test::Scratch scratch;
    std::filesystem::path file = scratch / "A.fprec";
    std::optional<HookRecorder<std::int32_t, std::int32_t>> hooks;
};

TEST_F(Guesses, OfASessionAreOnDiskAfterAnAlarmAFlushAndAClose) {
    toy::Soloist game;
    Recorder recorder(game.session, file, {.offline = true});
    ASSERT_TRUE(game.play(52));
    recorder.alarm(50);
    expect_guesses(track(), game);
    const std::int64_t rollbacks = game.session.stats().rollbacks;
    for (int i = 0; i < 4; ++i) {
        ASSERT_TRUE(game.play(1));
        ASSERT_TRUE(recorder.flush(long_enough));
        expect_guesses(track(), game);
    }
    EXPECT_GT(game.session.stats().rollbacks, rollbacks);
    ASSERT_TRUE(game.play(20));
    ASSERT_TRUE(recorder.close());
    expect_guesses(track(), game);
}

TEST_F(Guesses, OfASessionThatEndsBeforeItsRecorderAreKept) {
    auto game = std::make_unique<toy::Soloist>();
    Recorder recorder(game->session, file);
    ASSERT_TRUE(game->play(20));
    const std::optional<std::uint64_t> hash = game->session.hash_at(20);
    game.reset();
    ASSERT_TRUE(recorder.close());
    EXPECT_EQ(track().read(20)->head.hash, hash);
}

TEST_F(Guesses, AreOnDiskWithTheAlarmWhenItReturns) {
    for (const RecordMode mode : {RecordMode::full, RecordMode::light}) {
        file = scratch / (mode == RecordMode::full ? "full.fprec" : "light.fprec");
        open_hooks(mode);
        play_to(280);
        ASSERT_TRUE(hooks->alarm(271));
        const formats::Track read = track();
        EXPECT_EQ(read.summary().frames, (FrameRange{0, 248}));
        EXPECT_EQ(read.summary().last_recorded, 280);
        EXPECT_EQ(read.notes().at(0).frame, 271);
        EXPECT_FALSE(read.read(249)->head.final);
        expect_played(read, {1, 280}, 1);
        EXPECT_EQ(read.events({279, 279}).at(0).fate, formats::Fate::pending);
        EXPECT_TRUE(formats::check_recording(file).findings.empty());
    }
}

TEST_F(Guesses, AreReplacedByARollbackWhileAnEarlierReaderKeepsItsMoment) {
    open_hooks();
    play_to(100);
    ASSERT_TRUE(hooks->flush(long_enough));
    const formats::Track earlier = track();
    ASSERT_TRUE(hooks->load(90));
    play_to(95, 2);
    ASSERT_TRUE(hooks->flush(long_enough));
    expect_played(track(), {91, 95}, 2);
    EXPECT_FALSE(track().read(96)->head.hash);
    EXPECT_EQ(track().rollbacks({0, 100}).size(), 1U);

    play_to(200, 2);
    ASSERT_TRUE(hooks->close());
    expect_played(track(), {91, 200}, 2);
    EXPECT_TRUE(track().read(100)->head.final);
    expect_played(earlier, {1, 100}, 1);
}

TEST_F(Guesses, OutlastTheCommitsThatFollow) {
    open_hooks();
    play_to(100);
    ASSERT_TRUE(hooks->alarm(95));
    play_to(120);
    const auto deadline = std::chrono::steady_clock::now() + long_enough;
    while (track().summary().frames->last < 72) {
        ASSERT_LT(std::chrono::steady_clock::now(), deadline);
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
    }
    expect_played(track(), {1, 100}, 1);
}

TEST_F(Guesses, DoNotGrowTheFileWithEveryFlush) {
    std::vector<std::uintmax_t> sizes;
    for (const bool flushes : {false, true}) {
        file = scratch / (flushes ? "flushed.fprec" : "plain.fprec");
        open_hooks();
        for (Frame frame = 40; frame < 100; ++frame) {
            play_to(frame);
            ASSERT_TRUE(!flushes || hooks->flush(long_enough));
        }
        ASSERT_TRUE(hooks->close());
        sizes.push_back(std::filesystem::file_size(file));
    }
    EXPECT_LE(sizes[1], sizes[0] + 4096);
}

TEST_F(Guesses, ArePacked) {
    open_hooks();
    play_to(100);
    ASSERT_TRUE(hooks->alarm(95));
    formats::pack({track()}, scratch / "packed.fprec");
    const formats::Track packed = formats::open_recording(scratch / "packed.fprec").at(0);
    expect_played(packed, {1, 100}, 1);
    EXPECT_EQ(packed.summary().frames, (FrameRange{0, 68}));
}

TEST_F(Guesses, AreNotMixedWithWhatAnotherPeerRelayedLater) {
    open_hooks();
    play_to(100);
    ASSERT_TRUE(hooks->flush(long_enough));
    formats::Track own = track();
    detail::TrackInfo info = own.info();
    info.origin = detail::Origin::relayed;
    formats::Writer writer(scratch / "B.fprec");
    writer.append(writer.add_track(info), {.head = {.frame = 80, .final = true, .hash = 5}});
    writer.finish();

    const formats::Track merged =
        formats::merge_copies({own, formats::open_recording(scratch / "B.fprec").at(0)}).at(0);
    EXPECT_TRUE(merged.read(79)->state);
    EXPECT_EQ(merged.read(80)->head.hash, 5U);
    EXPECT_FALSE(merged.read(81)->state);
    EXPECT_FALSE(merged.heads({81, 81}).at(0).hash);
}

using Alarms = Guesses;

TEST_F(Alarms, OfSeparateDesyncsEachKeepANoteAndTheirStates) {
    open_hooks(RecordMode::light);
    for (Frame frame = 60; frame <= 900; frame += 60) {
        play_to(frame + 5);
        ASSERT_TRUE(hooks->alarm(frame));
    }
    ASSERT_TRUE(hooks->close());
    EXPECT_EQ(track().notes().size(), 15U);
    EXPECT_THAT(track().state_ranges(), testing::ElementsAre(FrameRange{0, 905}));
}

TEST_F(Alarms, OfTheNetworkAreNeverTakenForRepeats) {
    toy::Soloist game;
    Recorder recorder(game.session, file, {.mode = RecordMode::light, .offline = true});
    for (int i = 0; i < 15; ++i) {
        ASSERT_TRUE(game.play(30));
        detail::engine_of(game.session).note({game.session.final_frame(), "alarm", {}, "B differs"});
    }
    EXPECT_EQ(track().notes().size(), 15U);
    EXPECT_THAT(track().state_ranges(), testing::ElementsAre(FrameRange{0, 450}));
}

}  // namespace
}  // namespace forkpoint
