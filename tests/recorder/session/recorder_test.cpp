#include <gmock/gmock.h>
#include <sqlite3.h>

#include <forkpoint/detail/engine.hpp>
#include <forkpoint/recorder.hpp>
#include <forkpoint/sync_test.hpp>
#include <future>
#include <thread>

#include "formats/recording/integrity.hpp"
#include "recorder/pipeline/pipeline.hpp"
#include "recorder/platform/environment.hpp"
#include "tests/recorder/toy/call_orders.hpp"
#include "tests/recorder/toy/soloist.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace {

using formats::FrameRange;
using formats::Track;
using testing::ElementsAre;
using testing::HasSubstr;
using toy::Soloist;

constexpr std::chrono::minutes patience{10};

class Recording : public testing::Test {
protected:
    Track track() const { return formats::open_recording(file).at(0); }

    /// Polls, as a tool that watches a running game would.
    template <class Condition>
    bool eventually(Condition&& holds) const {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        for (; std::chrono::steady_clock::now() < deadline;
             std::this_thread::sleep_for(std::chrono::milliseconds(30))) {
            try {
                if (holds(track())) return true;
            } catch (const std::exception&) {  // Nothing is committed yet.
            }
        }
        return false;
    }

    test::Scratch scratch;
    std::filesystem::path file = scratch / "A.fprec";
};

/// Keeps every other connection from writing, as a stalled disk would.
class DatabaseLock {
public:
    explicit DatabaseLock(const std::filesystem::path& file) {
        sqlite3_open(file.string().c_str(), &database_);
        sqlite3_busy_timeout(database_, 600000);
        EXPECT_EQ(sqlite3_exec(database_, "BEGIN EXCLUSIVE", nullptr, nullptr, nullptr), SQLITE_OK);
    }
    ~DatabaseLock() { sqlite3_close(database_); }

private:
    sqlite3* database_ = nullptr;
};

bool in_gap(const std::vector<formats::Gap>& gaps, Frame frame, bool whole) {
    return std::ranges::any_of(
        gaps, [&](const formats::Gap& gap) { return gap.frames.contains(frame) && !(whole && gap.states_only); });
}

/// Every frame to `last` is right, or its loss is stated.
void expect_right_or_stated(const Track& track, Frame last, std::size_t cells, int draws) {
    const std::vector<std::uint64_t> hashes = toy::soloist_hashes(last, cells, draws);
    const std::vector<formats::Gap> gaps = track.gaps();
    for (Frame frame = 0; frame < last; ++frame) {
        const auto record = track.read(frame);
        ASSERT_TRUE(record || in_gap(gaps, frame, true)) << frame;
        if (!record) continue;
        ASSERT_EQ(record->head.hash, hashes[frame]) << frame;
        ASSERT_TRUE((record->state && record->detailed) || in_gap(gaps, frame, false)) << frame;
        ASSERT_TRUE(record->inputs) << frame;
        ASSERT_EQ(record->last_pass()->inputs, *record->inputs) << frame;
        ASSERT_EQ(record->last_pass()->records.back().name, "rolled") << frame;
    }
}

TEST_F(Recording, HoldsEveryFinalStateAndTheWholeScheduleInOrder) {
    Soloist game;
    Recorder recorder(game.session, file, {.offline = true});
    ASSERT_TRUE(game.play(200));
    ASSERT_TRUE(recorder.close());

    const Track read = track();
    const Frame last = game.session.final_frame();
    EXPECT_EQ(read.summary().frames, (FrameRange{0, last}));
    EXPECT_TRUE(read.summary().complete);
    EXPECT_GT(game.session.stats().rollbacks, 15);
    EXPECT_EQ(read.summary().rollbacks, game.session.stats().rollbacks);
    EXPECT_TRUE(read.gaps().empty());
    expect_right_or_stated(read, last, 16, 2);

    std::vector<std::uint64_t> orders;
    std::int64_t passes = 0;
    for (Frame frame = 0; frame <= read.summary().last_recorded; ++frame) {
        const detail::FrameRecord record = read.read(frame).value();
        EXPECT_EQ(record.head.final, frame <= last);
        EXPECT_EQ(record.inputs.has_value(), frame < last);
        for (const detail::Step& step : record.steps) {
            orders.push_back(step.order);
            passes += step.kind == detail::StepKind::pass;
        }
    }
    EXPECT_EQ(passes, 200 + game.session.stats().resimulated_ticks);
    std::ranges::sort(orders);
    for (std::size_t i = 0; i < orders.size(); ++i) ASSERT_EQ(orders[i], i);
    EXPECT_THAT(read.read(5)->last_pass()->records.back().site->file, testing::EndsWith("soloist.cpp"));
}

TEST_F(Recording, StatesItsEnvironmentAndKeepsAGivenBuildId) {
    Soloist game;
    Recorder recorder(game.session, file);
    ASSERT_TRUE(game.play(1));
    ASSERT_TRUE(recorder.close());
    const detail::TrackInfo info = track().info();
    EXPECT_THAT(info.environment,
                testing::Contains(testing::Pair("floating_point", "round to nearest, denormals kept")));
    for (const char* name : {"compiler", "standard_library", "cpu", "cores", "locale", "os"}) {
        EXPECT_NE(info.environment.at(name), "");
    }
#if !defined(FORKPOINT_EMULATED)  // There it is linked statically.
    EXPECT_THAT(info.environment.at("libraries"), testing::AnyOf(HasSubstr("libc.so"), HasSubstr("ntdll.dll")));
#endif
    EXPECT_THAT(info.environment.at("started"), testing::MatchesRegex("20..-..-..T..:..:..Z"));
    for (const auto& [name, value] : info.environment) {
        EXPECT_TRUE(name == "cpu" || value.find('/') == std::string::npos) << value;
    }
    EXPECT_GE(info.setup.build_id.size(), 16U);
    EXPECT_EQ(info.setup.build_id.find_first_not_of("0123456789abcdef"), std::string::npos);

    detail::TrackInfo named{.setup = {.build_id = "release 7"}};
    detail::add_environment(named);
    EXPECT_EQ(named.setup.build_id, "release 7");
}

TEST_F(Recording, CanBeOpenedWhileItIsWrittenAndIsCommittedUnasked) {
    Soloist game;
    Recorder recorder(game.session, file);
    ASSERT_TRUE(game.play(50));
    ASSERT_TRUE(recorder.flush(patience));
    const Frame flushed = game.session.final_frame();
    EXPECT_EQ(track().summary().frames, (FrameRange{0, flushed}));
    EXPECT_TRUE(track().read(flushed)->state);
    EXPECT_FALSE(track().summary().complete);

    ASSERT_TRUE(game.play(50));
    EXPECT_TRUE(eventually([&](const Track& read) { return read.summary().frames->last >= flushed + 49; }));
    ASSERT_TRUE(recorder.close());
    EXPECT_EQ(formats::open_recording(file).size(), 1U);
    EXPECT_TRUE(track().summary().complete);
    expect_right_or_stated(track(), game.session.final_frame(), 16, 2);
}

TEST_F(Recording, LightKeepsKeyframesAndTheDetailAroundAnAlarm) {
    Soloist game;
    Recorder recorder(game.session, file, {.mode = RecordMode::light, .offline = true});
    ASSERT_TRUE(game.play(1003));
    ASSERT_EQ(game.session.final_frame(), 1000);
    // As GekkoNet does, the alarm goes on for every later frame.
    for (Frame frame = 990; frame < 3700; ++frame) {
        recorder.alarm(frame);
        ASSERT_TRUE(game.play(1));
    }
    ASSERT_TRUE(recorder.close());

    const Track read = track();
    EXPECT_TRUE(read.info().light);
    EXPECT_THAT(read.state_ranges(),
                ElementsAre(FrameRange{0, 0}, FrameRange{400, 1290}, FrameRange{1800, 1800}, FrameRange{3600, 3600}));
    EXPECT_EQ(read.notes().size(), 1U);
    EXPECT_TRUE(read.gaps().empty());
    EXPECT_EQ(read.summary().rollbacks, game.session.stats().rollbacks);
    EXPECT_TRUE(read.read(990)->detailed);
    EXPECT_EQ(read.read(990)->last_pass()->records.size(), 5U);

    const detail::FrameRecord outline = read.read(2000).value();
    EXPECT_FALSE(outline.detailed);
    EXPECT_EQ(outline.head.hash, toy::soloist_hashes(2000).back());
    EXPECT_TRUE(outline.inputs);
    EXPECT_EQ(read.events({2000, 2000}).size(), 1U);
    EXPECT_EQ(read.events({990, 990}).size(), formats::events_of(*read.read(990)).size());
}

TEST_F(Recording, LightKeepsASecondWindowForALaterAlarm) {
    Soloist game;
    Recorder recorder(game.session, file, {.mode = RecordMode::light, .offline = true});
    ASSERT_TRUE(game.play(103));
    recorder.alarm(90);
    ASSERT_TRUE(game.play(1200));
    recorder.alarm(1290);
    ASSERT_TRUE(recorder.close());
    EXPECT_THAT(track().state_ranges(), ElementsAre(FrameRange{0, 390}, FrameRange{700, 1303}));
}

TEST_F(Recording, KeepsNotesAndAnotherPeersEvidence) {
    Soloist game;
    Recorder recorder(game.session, file);
    detail::Engine& engine = detail::engine_of(game.session);
    engine.note({0, "network", {}, "before the start"});
    ASSERT_TRUE(game.play(30));
    engine.note({20, "alarm", 1, "B differs"});

    detail::TrackInfo other = engine.info();
    other.id = 99;
    other.setup.peer = "B";
    const auto frame = [](Frame number) { return detail::FrameRecord{{.frame = number, .final = true, .hash = 5}}; };
    engine.evidence(other, {frame(19), frame(20)});
    engine.evidence(other, {frame(17), frame(18)});
    ASSERT_TRUE(recorder.close());

    const formats::Tracks tracks = formats::open_recording(file);
    ASSERT_EQ(tracks.size(), 2U);
    EXPECT_EQ(tracks[1].info().origin, detail::Origin::relayed);
    EXPECT_EQ(tracks[1].heads({0, 100}).size(), 4U);
    const std::vector<detail::Note> notes = tracks[0].notes();
    ASSERT_GE(notes.size(), 2U);
    EXPECT_EQ(notes.front().text, "before the start");
    EXPECT_EQ(notes.back().kind, "alarm");
    EXPECT_EQ(notes.back().player, 1U);
}

TEST_F(Recording, KeepsBothPassesOfAFailedSyncTest) {
    toy::Field world{{0}};
    std::uint32_t unsaved = 0;
    SyncTest<toy::Field, std::uint8_t> test(
        world, [&](toy::Field& field, Tick<std::uint8_t>& tick) { field.cells[0] = tick.frame() == 9 ? ++unsaved : 0; },
        {.players = {0}});
    Recorder recorder(test, file);
    while (test.queue_input(0, 0) && test.advance()) ASSERT_LT(test.frame(), 20);
    ASSERT_TRUE(recorder.close());
    const std::vector<detail::Conflict> conflicts = track().conflicts();
    ASSERT_EQ(conflicts.size(), 1U);
    EXPECT_EQ(conflicts[0].frame, 10);
    EXPECT_NE(conflicts[0].first_state, conflicts[0].second_state);
}

TEST_F(Recording, OutlivesItsSessionOrEndsBeforeIt) {
    auto game = std::make_unique<Soloist>();
    auto early = std::make_unique<Recorder>(game->session, scratch / "early.fprec");
    Recorder late(game->session, file);
    ASSERT_TRUE(game->play(20));
    early.reset();
    ASSERT_TRUE(game->play(20));
    game.reset();
    late.alarm(30);
    EXPECT_TRUE(late.close());
    EXPECT_TRUE(late.close());
    EXPECT_TRUE(late.flush(patience));
    EXPECT_EQ(track().summary().frames->last, 37);
    EXPECT_EQ(formats::open_recording(scratch / "early.fprec").at(0).summary().frames->last, 17);
}

TEST_F(Recording, CanBeginInTheMiddleOfAMatch) {
    Soloist game;
    ASSERT_TRUE(game.play(25));
    Recorder recorder(game.session, file);
    ASSERT_TRUE(game.play(25));
    ASSERT_TRUE(recorder.close());
    const FrameRange frames = track().summary().frames.value();
    EXPECT_EQ(frames, (FrameRange{23, 47}));
    EXPECT_EQ(track().read(frames.first)->head.hash, toy::soloist_hashes(frames.first).back());
}

TEST_F(Recording, MakesMissingFoldersWithAnyLetters) {
    file = scratch / "my matches" / std::u8string(u8"größe 試合") / "A.fprec";
    Soloist game;
    Recorder recorder(game.session, file);
    ASSERT_TRUE(game.play(10));
    ASSERT_TRUE(recorder.close());
    EXPECT_EQ(track().summary().frames->last, 7);
}

TEST_F(Recording, ReplacesAFileOnlyWhenAsked) {
    test::write_file(file, "precious");
    Soloist game;
    Recorder refused(game.session, file);
    EXPECT_EQ(refused.status().code(), Code::already_exists);
    EXPECT_THAT(refused.status().message(), HasSubstr("A.fprec"));
    EXPECT_EQ(refused.close().code(), Code::already_exists);
    EXPECT_EQ(test::read_file(file), "precious");
    EXPECT_FALSE(std::filesystem::exists(refused.path()));

    Recorder asked(game.session, file, {.overwrite = true});
    ASSERT_TRUE(game.play(10));
    ASSERT_TRUE(asked.close());
    EXPECT_TRUE(track().summary().complete);
}

TEST_F(Recording, AnUnwritableFolderIsAStatusAndTheGameGoesOn) {
    test::write_file(scratch / "folder", "a file");
    Soloist game;
    Recorder recorder(game.session, scratch / "folder" / "A.fprec", {.offline = true});
    EXPECT_EQ(recorder.status().code(), Code::io);
    EXPECT_THAT(recorder.status().message(), HasSubstr("folder"));
    EXPECT_TRUE(game.play(100));
    recorder.alarm(50);
    EXPECT_EQ(recorder.flush(patience).code(), Code::io);
}

TEST_F(Recording, ALockedFileIsAStatusAndTheGameGoesOn) {
    Soloist game;
    Recorder recorder(game.session, file);
    ASSERT_TRUE(game.play(20));
    ASSERT_TRUE(recorder.flush(patience));
    {
        const DatabaseLock lock(file);
        ASSERT_TRUE(game.play(100));
        EXPECT_EQ(recorder.flush(std::chrono::milliseconds(1)).code(), Code::timed_out);
        ASSERT_TRUE(game.play(100));
        EXPECT_THAT(recorder.flush(patience).message(), HasSubstr("locked"));
    }
    ASSERT_TRUE(game.play(20));
    EXPECT_FALSE(recorder.close());
    EXPECT_TRUE(track().summary().complete);
    expect_right_or_stated(track(), game.session.final_frame(), 16, 2);
}

/// Records as Recorder does, with a writer thread that can be held.
class HeldRecorder : public detail::Observer {
public:
    HeldRecorder(SessionBase& session, const std::filesystem::path& file, bool offline)
        : pipeline(file, {.offline = offline}, {}) {
        detail::engine_of(session).attach(*this);
    }

    void hold() {
        pipeline.errand([this](detail::TrackFile&) { gate.get_future().wait(); });
    }

    void on_start(const detail::TrackInfo& info, Frame /*first*/) override {
        pipeline.errand([info](detail::TrackFile& track) { track.start(info); });
    }
    void on_save(Frame frame, std::uint32_t slot) override { pipeline.save(frame, slot); }
    void on_load(const detail::LoadView& load) override { pipeline.load(load); }
    void on_pass(const detail::PassView& pass) override { pipeline.pass(pass); }
    void on_final(const detail::FinalView& state) override { pipeline.final(state); }

    std::promise<void> gate;
    detail::Pipeline pipeline;
};

class StalledWriter : public Recording {
protected:
    /// Plays on while the writer stands still. A game that waited for it would never end.
    std::vector<formats::Gap> gaps_after(std::size_t cells, Frame ticks) {
        auto game = std::make_unique<Soloist>(cells);
        HeldRecorder recorder(game->session, file, false);
        EXPECT_TRUE(game->play(20));
        recorder.hold();
        EXPECT_TRUE(game->play(ticks));
        EXPECT_THAT(recorder.pipeline.status().message(), HasSubstr("gaps"));
        recorder.gate.set_value();
        EXPECT_EQ(recorder.pipeline.flush(patience).code(), Code::limit);
        EXPECT_TRUE(game->play(20));
        const Frame last = game->session.final_frame();
        game.reset();
        EXPECT_EQ(recorder.pipeline.close().code(), Code::limit);

        EXPECT_TRUE(track().read(last - 1)->state);
        expect_right_or_stated(track(), last, cells, 2);
        EXPECT_TRUE(formats::check_recording(file).findings.empty());
        return track().gaps();
    }
};

TEST_F(StalledWriter, CostsALiveGameItsStatesFirst) {
    const std::vector<formats::Gap> gaps = gaps_after(65536, 200);
    ASSERT_EQ(gaps.size(), 1U);
    EXPECT_TRUE(gaps[0].states_only);
    EXPECT_TRUE(track().read(gaps[0].frames.last)->detailed);
}

TEST_F(StalledWriter, CostsWholeFramesLastAndLeavesAHoleInTheSchedule) {
    const std::vector<formats::Gap> gaps = gaps_after(16, 7000);
    const auto lost = std::ranges::find(gaps, false, &formats::Gap::states_only);
    ASSERT_NE(lost, gaps.end());
    EXPECT_TRUE(gaps.front().states_only);
    const detail::FrameRecord before = track().read(lost->frames.first - 1).value();
    const detail::FrameRecord after = track().read(lost->frames.last + 1).value();
    EXPECT_FALSE(before.detailed);
    EXPECT_GT(after.steps.front().order - before.steps.back().order, 2U * (lost->frames.last - lost->frames.first));
}

TEST_F(StalledWriter, HoldsUpAnOfflineRunWhichLosesNothing) {
    auto game = std::make_unique<Soloist>(65536);
    HeldRecorder recorder(game->session, file, true);
    recorder.hold();
    std::atomic<bool> done = false;
    std::thread player([&] {
        EXPECT_TRUE(game->play(200));
        done = true;
    });
    while (!recorder.pipeline.held_up() && !done) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_FALSE(done);
    recorder.gate.set_value();
    player.join();
    game.reset();
    ASSERT_TRUE(recorder.pipeline.close());
    EXPECT_TRUE(track().gaps().empty());
    EXPECT_THAT(track().state_ranges(), ElementsAre(FrameRange{0, 197}));
}

/// Holds the writer up from one frame to another: each flush then waits for a lock.
class StallingTaps : public toy::CppTaps {
public:
    StallingTaps(Hooks<toy::World, std::uint8_t>& hooks, std::filesystem::path file, FrameRange stall)
        : CppTaps(hooks), recorder_(hooks), file_(std::move(file)), stall_(stall) {}

    void advance(const toy::Pads& pads, ByteView shared, ByteView context) override {
        if (!lock_ && !over_ && recorder_.frame() == stall_.first) {
            lock_.emplace(file_);
            for (int i = 0; i < 300; ++i) (void)recorder_.flush({});
        } else if (lock_ && recorder_.frame() == stall_.last) {
            lock_.reset();
            over_ = true;
            EXPECT_FALSE(recorder_.flush(patience));
        }
        CppTaps::advance(pads, shared, context);
    }

private:
    Hooks<toy::World, std::uint8_t>& recorder_;
    std::filesystem::path file_;
    FrameRange stall_;
    std::optional<DatabaseLock> lock_;
    bool over_ = false;
};

TEST_F(StalledWriter, NeverPassesOffAGuessOfAGameWithItsOwnNetcodeAsFinal) {
    constexpr Frame frames = 4000;
    {
        HookRecorder<toy::World, std::uint8_t> recorder(file, {.prediction_window = toy::library_window + 3});
        StallingTaps taps(recorder, file, {100, frames - 100});
        toy::Game game(taps, 0);
        toy::play_gekko(game, frames, {.run_ahead = 3});
    }
    HookRecorder<toy::World, std::uint8_t> spectator(scratch / "truth.fprec", toy::Game::options(0, {}, 0));
    toy::CppTaps taps(spectator);
    toy::Game game(taps, 0);
    toy::play_spectator(game, frames);
    ASSERT_TRUE(spectator.close());
    const auto truth = formats::open_recording(scratch / "truth.fprec").at(0).heads({0, frames});

    const std::vector<formats::Gap> gaps = track().gaps();
    EXPECT_THAT(gaps, testing::Contains(testing::Field(&formats::Gap::states_only, false)));
    std::vector<bool> held(frames);
    for (const detail::FrameHead& head : track().heads({0, frames})) {
        if (!head.final || !head.hash) continue;
        ASSERT_EQ(head.hash, truth[head.frame].hash) << head.frame;
        held[head.frame] = true;
    }
    for (Frame frame = 0; frame < frames - 20; ++frame) ASSERT_TRUE(held[frame] || in_gap(gaps, frame, false)) << frame;
    EXPECT_TRUE(held[frames - 20]);
}

TEST_F(Recording, AStateOverTheLimitIsNamedAsTheCauseAndKeepsItsHash) {
    auto game = std::make_unique<Soloist>();
    HeldRecorder recorder(game->session, file, true);
    ASSERT_TRUE(game->play(10));
    game.reset();
    constexpr std::size_t size = detail::max_state_bytes + 1;
    const auto untouched = std::make_unique_for_overwrite<std::byte[]>(size);
    recorder.pipeline.final({.head = {.frame = 8, .hash = 5}, .state = {untouched.get(), size}});
    EXPECT_THAT(recorder.pipeline.close().message(), HasSubstr("larger than 128 MiB"));
    EXPECT_EQ(track().read(8)->head.hash, 5U);
}

TEST_F(Recording, FollowsAStateThatOutgrowsTheQueue) {
    Soloist game(16, 2, 0);
    Recorder recorder(game.session, file);
    ASSERT_TRUE(game.play(3));
    game.world.cells.resize(std::size_t{2} << 20);
    ASSERT_TRUE(game.play(2));
    ASSERT_TRUE(recorder.close());
    EXPECT_GT(track().read(5)->state->size(), std::size_t{8} << 20);
}

}  // namespace
}  // namespace forkpoint
