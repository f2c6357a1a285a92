// Telling a write between ticks from something that the tick reads, in a game with its own netcode.

#include <forkpoint/forkpoint.h>

#include <forkpoint/hooks.hpp>
#include <forkpoint/json_state.hpp>
#include <unordered_map>

#include "inspector/compare/guard.hpp"
#include "recorder/pipeline/byte_queue.hpp"
#include "tests/recorder/hooks/fixture.hpp"

namespace forkpoint {
namespace guarded {

using analysis::Cause;
using analysis::Watch;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<std::string>;

Words codes_of(const analysis::Comparison& comparison) {
    Words codes;
    for (const analysis::Finding& finding : comparison.verdict.findings) codes.emplace_back(finding.code);
    return codes;
}

/// B rolls back three ticks whenever it reaches a tenth frame, so a write before tick 43 stands, and one before 48 not.
class Town : public test::TwoFiles {
protected:
    void play(const Words& calls, const Words& faults, Frame tick = 43) const {
        for (const Player seat : {0, 1}) {
            Words command{game, file(seat).string(), std::to_string(seat), std::to_string(tick)};
            command.insert(command.end(), calls.begin(), calls.end());
            command.insert(command.end(), faults.begin(), faults.end());
            ASSERT_EQ(test::run(command).exit_code, 0);
        }
    }

    const std::string game = test::test_program("town");
};

const std::vector<Words> watched_games{{},
                                       {"animates"},
                                       {"animates", "keeps-pose"},
                                       {"guard", "heap", "animates"},
                                       {"guard", "packs"},
                                       {"guard", "lockstep"},
                                       {"guard", "saves-first", "heap", "animates"}};
const std::vector<Words> unwatched_games{{"heap"}, {"packs"}, {"lockstep"}, {"saves-first"}};

TEST_F(Town, ARendererThatWritesIsNamedFromTheRecordingsAlone) {
    for (const Words& calls : watched_games) {
        SCOPED_TRACE(testing::PrintToString(calls));
        play(calls, {"shakes"});
        const analysis::Comparison result = compare();
        const bool saves_first = std::ranges::count(calls, "saves-first") > 0;
        EXPECT_EQ(result.first_diverging_frame, saves_first ? 43 : 44);
        EXPECT_EQ(result.verdict.cause, Cause::write_outside_tick);
        EXPECT_THAT(result.verdict.suspects, ElementsAre("B"));
        EXPECT_THAT(paths(result), ElementsAre("workers[id=2].x"));
        EXPECT_EQ(track(1).read(43)->last_pass()->outside_write, saves_first ? "" : "workers[id=2].x");
    }
}

TEST_F(Town, OneFileAndItsReplayShowTheWriteToo) {
    for (const Words& calls : {Words{}, Words{"guard", "saves-first"}}) {
        play(calls, {"shakes"});
        formats::Tracks alone{track(1)};
        EXPECT_EQ(analysis::diagnose(alone, games(game)).verdict.cause, Cause::write_outside_tick);
    }
}

TEST_F(Town, APreviewThatTheTickReadsIsAnInfluence) {
    for (const Words& calls : watched_games) {
        SCOPED_TRACE(testing::PrintToString(calls));
        play(calls, {"previews"});
        EXPECT_EQ(compare().first_diverging_frame, 44);
        EXPECT_EQ(compare().verdict.cause, Cause::undetermined);
        EXPECT_FALSE(analysis::saw_write(track(1), 0, 44));
        EXPECT_EQ(analysis::watch_from(track(1), 43),
                  std::ranges::count(calls, "guard") > 0 ? Watch::whole : Watch::from_save);
    }
    const analysis::Comparison result = diagnose(game);
    EXPECT_EQ(result.verdict.cause, Cause::unrecorded_influence);
    EXPECT_THAT(result.verdict.suspects, ElementsAre("B"));
}

TEST_F(Town, WhereTheWorldCannotBeWatchedNothingIsClaimed) {
    for (const Words& calls : unwatched_games) {
        for (const char* fault : {"shakes", "previews"}) {
            SCOPED_TRACE(testing::PrintToString(calls) + fault);
            play(calls, {fault});
            EXPECT_TRUE(compare().diverged);
            EXPECT_EQ(compare().verdict.cause, Cause::undetermined);
            EXPECT_EQ(analysis::watch_from(track(1), 43), Watch::none);
        }
    }
}

TEST_F(Town, AFaultInTheMiddleOfARollbackSpeaksForAnInfluenceAndProvesNone) {
    play({"heap"}, {"previews"}, 49);
    const analysis::Comparison result = diagnose(game);
    EXPECT_EQ(result.first_diverging_frame, 48);
    EXPECT_EQ(result.verdict.cause, Cause::undetermined);
    EXPECT_THAT(codes_of(result), Contains("inside-rollback"));
    EXPECT_THAT(result.verdict.next_step, HasSubstr("forkpoint_guard()"));
}

TEST_F(Town, WritesThatDoNoHarmAreNeitherADesyncNorTheCauseOfAnother) {
    play({}, {"highlights"});
    EXPECT_FALSE(compare().diverged);
    play({}, {"highlights", "previews"});
    EXPECT_THAT(codes_of(compare()), Contains("guard-write-usual"));
    EXPECT_EQ(diagnose(game).verdict.cause, Cause::undetermined);
    play({}, {"highlights", "shakes"});
    EXPECT_EQ(compare().verdict.cause, Cause::write_outside_tick);
    play({}, {"highlights", "forgets"});
    EXPECT_EQ(analysis::compare({track(1)}).verdict.cause, Cause::undetermined);
    EXPECT_EQ(compare().verdict.cause, Cause::undetermined);
}

TEST_F(Town, AWriteThatARollbackUndidIsAWarning) {
    for (const Words& calls : {Words{"guard"}, Words{"guard", "saves-first"}}) {
        play(calls, {});
        EXPECT_THAT(compare().warnings, IsEmpty());
        play(calls, {"shakes"}, 48);
        EXPECT_FALSE(compare().diverged);
        EXPECT_THAT(compare().warnings, Contains(HasSubstr("On B the guard found")));
    }
}

TEST_F(Town, AStaticWorldIsWatchedFromItsFirstRollbackOn) {
    play({}, {"shakes"}, 4);
    EXPECT_EQ(analysis::watch_from(track(1), 6), Watch::none);
    EXPECT_EQ(analysis::watch_from(track(1), 7), Watch::from_save);
    EXPECT_EQ(compare().verdict.cause, Cause::undetermined);
}

struct Herd {
    std::vector<std::int32_t> cows = std::vector<std::int32_t>(3000);
    std::unordered_map<std::uint32_t, std::string> names;
    std::vector<bool> fed = std::vector<bool>(5000, true);
    nlohmann::json script = {{"b", 1}, {"a", {1.5, "two"}}};
    std::int32_t pose = 0;
};
FORKPOINT_FIELDS(Herd, cows, names, fed, script, local(pose))

TEST(GuardHash, IsTheHashOfTheEncoding) {
    Herd herd;
    detail::Encoder encoder;
    for (std::uint32_t id = 0; id < 1000; ++id) {
        herd.names[id * 7919] = std::string(id % 50, 'x');
        if (id % 111 != 0) continue;
        herd.cows.resize(id);
        EXPECT_EQ(encoder.hash([&] { detail::put_value(herd, encoder); }), hash(herd));
    }
}

class Guard : public test::TwoFiles {
protected:
    using Recorder = HookRecorder<Herd, std::uint8_t>;

    /// `each_frame` runs once the state is saved, and returns whether the next tick gets its guard calls.
    void play(Player seat, const std::function<bool(Recorder&, Herd&)>& each_frame) const {
        Recorder recorder(file(seat), {.prediction_window = 4, .recording = {.offline = true}});
        Herd herd;
        for (recorder.save(0, herd); recorder.frame() < 40; recorder.save(recorder.frame(), herd)) {
            ++herd.pose;
            const bool guards = each_frame(recorder, herd);
            if (guards) recorder.guard(herd);
            recorder.advance(std::array<std::uint8_t, 1>{});
            ++herd.cows[1];
            if (guards) recorder.guard(herd);
        }
        EXPECT_TRUE(recorder.close());
    }
    static bool behave(Recorder& /*recorder*/, Herd& /*herd*/) { return true; }
};

TEST_F(Guard, NamesTheFieldOfADescribedState) {
    play(0, behave);
    play(1, [](Recorder& recorder, Herd& herd) {
        if (recorder.frame() == 20) herd.cows[2999] = 1;
        return true;
    });
    EXPECT_EQ(analysis::watch_from(track(0), 0), Watch::whole);
    EXPECT_FALSE(analysis::saw_write(track(0), 0, 40));
    EXPECT_EQ(track(1).read(20)->last_pass()->outside_write, "cows[2999]");
    EXPECT_EQ(compare().verdict.cause, Cause::write_outside_tick);
}

TEST_F(Guard, PromisesNothingOnceATickHasGoneWithoutIt) {
    play(0, [](Recorder& recorder, Herd&) { return recorder.frame() != 30; });
    EXPECT_EQ(analysis::watch_from(track(0), 30), Watch::none);
}

TEST_F(Guard, DoesNotTakeALossyLoadForAWrite) {
    play(0, [](Recorder& recorder, Herd& herd) {
        if (recorder.frame() != 20) return true;
        herd.fed.clear();
        recorder.load(20);
        return true;
    });
    EXPECT_FALSE(analysis::saw_write(track(0), 0, 40));
    EXPECT_EQ(analysis::watch_from(track(0), 20), Watch::none);
}

TEST_F(Guard, TakesJsonTextByItsContent) {
    for (const Player seat : {0, 1}) {
        forkpoint_options options = forkpoint_make_options();
        options.json = 1;
        options.prediction_window = 0;
        forkpoint_recorder* recorder = nullptr;
        ASSERT_EQ(forkpoint_open(file(seat).string().c_str(), &options, &recorder), FORKPOINT_OK);
        const forkpoint_tick tick = forkpoint_make_tick("a", 1, 1);
        const std::string made = R"({"hp": 1, "x": 2})";
        for (int frame = 0; frame < 10; ++frame) {
            const std::string shown = seat == 1 && frame >= 5 ? R"({"x":3,"hp":1})" : R"({"x":2,"hp":1})";
            forkpoint_observe(recorder, shown.data(), shown.size());
            forkpoint_guard(recorder, shown.data(), shown.size());
            forkpoint_advance(recorder, &tick);
            forkpoint_guard(recorder, made.data(), made.size());
        }
        EXPECT_EQ(forkpoint_guard(recorder, nullptr, 4), FORKPOINT_INVALID_ARGUMENT);
        forkpoint_close(&recorder);
    }
    EXPECT_FALSE(analysis::saw_write(track(0), 0, 9));
    EXPECT_EQ(compare().first_diverging_frame, 5);
    EXPECT_THAT(codes_of(compare()), Contains("written-before-save"));
}

TEST(QueuedCopy, CanBeComparedAcrossTheEndOfTheRingUntilItIsOverwritten) {
    detail::ByteQueue queue(8);
    const auto pass_through = [&](std::string_view text) {
        Bytes read(text.size());
        queue.write(detail::bytes_of(text));
        queue.publish();
        queue.read(read);
        queue.release(queue.read_position());
        return queue.place_of_last(text.size());
    };
    pass_through("12345");
    const detail::ByteQueue::Place place = pass_through("abcde");
    pass_through("xyz");
    EXPECT_EQ(queue.holds(place, detail::bytes_of("abcde")), true);
    for (const char* other : {"Abcde", "abcdE", "abcd"}) EXPECT_EQ(queue.holds(place, detail::bytes_of(other)), false);
    const detail::ByteQueue::Place last = pass_through("!");
    EXPECT_EQ(queue.holds(place, detail::bytes_of("abcde")), std::nullopt);
    queue.grow(64);
    EXPECT_EQ(queue.holds(last, detail::bytes_of("!")), std::nullopt);
}

}  // namespace guarded
}  // namespace forkpoint
