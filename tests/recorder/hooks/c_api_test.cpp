#include <forkpoint/forkpoint.h>

#include <forkpoint/detail/hash.hpp>
#include <forkpoint/xorshift.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "formats/queue/state_form.hpp"
#include "formats/recording/integrity.hpp"
#include "tests/recorder/hooks/fixture.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint {
namespace {

class CApi : public test::TwoFiles {
protected:
    CApi() {
        options.prediction_window = 0;
        options.offline = options.overwrite = 1;
    }
    ~CApi() override { forkpoint_close(&recorder); }

    forkpoint_result open(Player seat = 0) { return forkpoint_open(file(seat).string().c_str(), &options, &recorder); }

    /// Records the states of a game without inputs.
    forkpoint_result record(Player seat, const std::vector<std::string>& states) {
        EXPECT_EQ(open(seat), FORKPOINT_OK) << forkpoint_last_error();
        for (const std::string& state : states) {
            if (&state != states.data()) forkpoint_advance(recorder, &no_inputs);
            forkpoint_observe(recorder, state.data(), state.size());
        }
        return forkpoint_close(&recorder);
    }

    static void expect_error(forkpoint_result result, forkpoint_result code, const std::string& words) {
        EXPECT_EQ(result, code) << words;
        EXPECT_THAT(forkpoint_last_error(), testing::HasSubstr(words));
    }

    forkpoint_options options = forkpoint_make_options();
    forkpoint_tick no_inputs = forkpoint_make_tick(nullptr, 0, 0);
    forkpoint_recorder* recorder = nullptr;
};

TEST_F(CApi, ComparesJsonByMeaningAndNamesTheField) {
    options.json = 1;
    ASSERT_EQ(record(0, {R"({"a": 1, "units": []})", R"({"a": 1, "units": [{"id": 7, "hp": 9}]})"}), FORKPOINT_OK);
    ASSERT_EQ(record(1, {R"({"units":[],"a":1.0})", R"({"a": 1, "units": [{"id": 7, "hp": 8}]})"}), FORKPOINT_OK);
    EXPECT_EQ(compare().first_diverging_frame, 1);
    EXPECT_THAT(paths(compare()), testing::ElementsAre("units[id=7].hp"));
}

TEST_F(CApi, BadJsonCostsOnlyItsOwnState) {
    options.json = 1;
    expect_error(record(0, {"{}", "{oops", "{}"}), FORKPOINT_INVALID_ARGUMENT,
                 "state 1 was not recorded: it is not JSON");
    EXPECT_FALSE(track().read(1)->head.hash);
    EXPECT_TRUE(track().read(2)->state);
    EXPECT_EQ(track().gaps().at(0).frames, (formats::FrameRange{1, 1}));
    expect_error(record(0, {std::string(100000, '[') + std::string(100000, ']')}), FORKPOINT_LIMIT, "levels deep");
    EXPECT_EQ(record(0, {std::string(128, '[') + std::string(128, ']')}), FORKPOINT_OK);
}

TEST(StateForm, GivesAReplayBackWhatTheGameGave) {
    const Layout layout = *Layout::make(4, {{"a", LayoutKind::unsigned_int, 2, 2}});
    for (detail::StateForm form : {detail::StateForm::json_text(), detail::StateForm(), detail::StateForm(layout)}) {
        const ByteView original = detail::bytes_of(R"({"a":[1,2.5]})");
        Bytes given(original.begin(), original.end());
        Bytes state;
        Bytes unmapped;
        ASSERT_TRUE(form.store(given, state, unmapped));
        EXPECT_EQ(detail::text_of(*form.restore(state, unmapped)), detail::text_of(original));
        state.pop_back();
        EXPECT_FALSE(form.restore(state, unmapped));
    }
}

TEST_F(CApi, ComparesBytesWithoutALayoutByOffset) {
    ASSERT_EQ(record(0, {"abcdefgh", "abcdefgh"}), FORKPOINT_OK);
    ASSERT_EQ(record(1, {"abcdefgh", "abcdeXgh"}), FORKPOINT_OK);
    EXPECT_THAT(paths(compare()), testing::ElementsAre(testing::StartsWith("state[5")));
}

TEST_F(CApi, KeepsAndCountsTheBytesOutsideALayout) {
    const forkpoint_field fields[] = {{"hp", FORKPOINT_UINT, 0, 2}, {"pointer", FORKPOINT_LOCAL, 4, 2}, {}};
    options.layout = fields;
    options.state_size = 7;
    ASSERT_EQ(record(0, {"hpABppC"}), FORKPOINT_OK);
    ASSERT_EQ(record(1, {"hpXYqqZ"}), FORKPOINT_OK);
    EXPECT_FALSE(compare().diverged);
    EXPECT_THAT(std::string(detail::text_of(track().read(0)->unmapped)), testing::EndsWith("ABC"));
    EXPECT_EQ(track().info().environment.at("bytes_outside_layout"), "3 of 7");
    expect_error(record(0, {"short"}), FORKPOINT_INVALID_ARGUMENT, "5 bytes, but its layout describes 7");
}

TEST_F(CApi, NamesOneLiveElementOfAHalfMegabytePool) {
    struct Slot {
        std::uint32_t id;
        std::uint8_t work[3580];
    };
    struct Pool {
        std::uint32_t used;
        Slot slots[128];
    };
    const forkpoint_field slot[] = {
        {FORKPOINT_MEMBER(Slot, id, FORKPOINT_UINT)}, {FORKPOINT_ARRAY(Slot, work, FORKPOINT_UINT)}, {}};
    const forkpoint_field fields[] = {
        {FORKPOINT_MEMBER(Pool, used, FORKPOINT_UINT)},
        {FORKPOINT_ARRAY(Pool, slots, FORKPOINT_STRUCT), .live_count = "used", .fields = slot},
        {}};
    options.layout = fields;
    options.state_size = sizeof(Pool);
    for (const Player seat : {0, 1}) {
        ASSERT_EQ(open(seat), FORKPOINT_OK);
        const auto pool = std::make_unique<Pool>();
        for (std::uint32_t i = 0; i < 128; ++i) pool->slots[i].id = 1000 + i;
        pool->slots[100].work[7] = static_cast<std::uint8_t>(seat);
        for (pool->used = 98; pool->used < 103; ++pool->used) {
            forkpoint_observe(recorder, pool.get(), sizeof(Pool));
            forkpoint_advance(recorder, &no_inputs);
        }
        ASSERT_EQ(forkpoint_close(&recorder), FORKPOINT_OK);
    }
    EXPECT_EQ(compare().first_diverging_frame, 3);
    EXPECT_THAT(paths(compare()), testing::ElementsAre(testing::StartsWith("slots[id=1100].work[7")));
}

// GGPO's sync test breaks into the debugger at its first mismatch, so the game never gets to close.
TEST_F(CApi, AFlushSavesAConflictAndAnAlarmWithoutAClose) {
    options.prediction_window = 8;
    ASSERT_EQ(open(), FORKPOINT_OK);
    const char buffers[2] = {};
    forkpoint_save(recorder, &buffers[0], "start", 5);
    for (const char* result : {"first", "other"}) {
        forkpoint_load(recorder, &buffers[0]);
        forkpoint_advance(recorder, &no_inputs);
        forkpoint_save(recorder, &buffers[1], result, 5);
    }
    EXPECT_EQ(forkpoint_alarm(recorder, 1), FORKPOINT_OK);
    ASSERT_EQ(forkpoint_flush(recorder, 600000), FORKPOINT_OK);
    EXPECT_FALSE(track().summary().complete);
    EXPECT_EQ(track().notes().at(0).kind, "alarm");
    EXPECT_EQ(analysis::compare({track()}).first_diverging_frame, 1);
}

TEST_F(CApi, ComparesSharedDataLikeInputButNeverTheContext) {
    for (const Player seat : {0, 1}) {
        ASSERT_EQ(open(seat), FORKPOINT_OK);
        const std::size_t sizes[] = {3, 0, 1};
        forkpoint_tick tick = forkpoint_make_tick("abcd", 0, 3);
        tick.input_sizes = sizes;
        tick.context = &seat;
        tick.context_size = tick.shared_size = 1;
        for (int frame = 0; frame < 5; ++frame) {
            const int state = frame > 2 ? static_cast<int>(seat) : 0;
            forkpoint_observe(recorder, &state, sizeof state);
            tick.shared = frame == 2 && seat == 1 ? "y" : "n";
            EXPECT_EQ(forkpoint_advance(recorder, &tick), FORKPOINT_OK);
        }
        ASSERT_EQ(forkpoint_close(&recorder), FORKPOINT_OK);
    }
    EXPECT_EQ(compare().verdict.cause, analysis::Cause::input_differs);
    const detail::Inputs inputs = track(0).read(1)->inputs.value();
    EXPECT_EQ(inputs, track(1).read(1)->inputs);
    ASSERT_EQ(inputs.size(), 4U);
    EXPECT_EQ(detail::text_of(inputs[2].data), "d");
}

TEST_F(CApi, TakesStructsOfALaterVersionUnlessTheyUseItsMembers) {
    struct {
        forkpoint_options known;
        std::uint64_t added;
    } later{options, 0};
    later.known.struct_size = sizeof later;
    EXPECT_EQ(forkpoint_open(file(0).string().c_str(), &later.known, &recorder), FORKPOINT_OK);
    forkpoint_close(&recorder);
    later.added = 1;
    expect_error(forkpoint_open(file(0).string().c_str(), &later.known, &recorder), FORKPOINT_UNSUPPORTED, "newer");
    options.struct_size = 0;
    expect_error(open(), FORKPOINT_INVALID_ARGUMENT, "forkpoint_make_options");
}

TEST_F(CApi, RefusesBadArgumentsWithASentence) {
    expect_error(forkpoint_open(nullptr, nullptr, &recorder), FORKPOINT_INVALID_ARGUMENT, "path");
    expect_error(forkpoint_save(nullptr, nullptr, nullptr, 0), FORKPOINT_INVALID_ARGUMENT, "NULL");
    expect_error(forkpoint_close(nullptr), FORKPOINT_INVALID_ARGUMENT, "NULL");
    EXPECT_EQ(forkpoint_replay_open(0, nullptr), nullptr);

    forkpoint_field endless[] = {{"next", FORKPOINT_STRUCT, 0, 4}, {}};
    endless[0].fields = endless;
    options.layout = endless;
    options.state_size = 4;
    expect_error(open(), FORKPOINT_LIMIT, "contain itself");
    EXPECT_EQ(recorder, nullptr);

    ASSERT_EQ(forkpoint_open(file(0).string().c_str(), nullptr, &recorder), FORKPOINT_OK);
    expect_error(forkpoint_observe(recorder, nullptr, 4), FORKPOINT_INVALID_ARGUMENT, "the state is NULL");
    expect_error(forkpoint_observe(recorder, "", SIZE_MAX), FORKPOINT_LIMIT, "128 MiB");
    expect_error(forkpoint_event(recorder, "early", nullptr, 0, FORKPOINT_HERE), FORKPOINT_OUT_OF_ORDER,
                 "outside a tick");
    expect_error(forkpoint_replay_begin(recorder, nullptr), FORKPOINT_INVALID_ARGUMENT, "forkpoint_replay_open");
    expect_error(forkpoint_load(recorder, &options), FORKPOINT_OUT_OF_ORDER, "same token as save");
    expect_error(forkpoint_close(&recorder), FORKPOINT_OUT_OF_ORDER, "the recording ends here");
    expect_error(forkpoint_open(file(0).string().c_str(), nullptr, &recorder), FORKPOINT_ALREADY_EXISTS, "A.fprec");
}

TEST_F(CApi, CallsInAnyOrderNeverCrashAndLeaveASoundFile) {
    XorShift random(3);
    int rollbacks = 0;
    for (int round = 0; round < 30; ++round) {
        options.prediction_window = static_cast<int>(random.below(10));
        options.light = round % 2;
        ASSERT_EQ(open(), FORKPOINT_OK);
        const char tokens[3] = {};
        const char* saved = nullptr;
        for (int call = 0; call < 300; ++call) {
            const std::uint64_t value = random.below(3);
            const std::int64_t frame = forkpoint_frame(recorder) + 5 - static_cast<std::int64_t>(random.below(30));
            switch (random.below(11)) {
                case 0: forkpoint_save(recorder, saved = &tokens[value], &value, sizeof value); break;
                case 1: rollbacks += forkpoint_load(recorder, random.below(20) ? saved : &tokens[value]) == 0; break;
                case 2: forkpoint_observe(recorder, &value, value); break;
                case 3: forkpoint_checksum(recorder, value); break;
                case 4: forkpoint_label(recorder, frame); break;
                case 5: forkpoint_confirm(recorder, frame); break;
                case 6: forkpoint_event(recorder, "e", &value, value, std::to_string(value).c_str(), 1); break;
                case 7: random.below(9) ? forkpoint_status(recorder) : forkpoint_alarm(recorder, frame); break;
                default: forkpoint_advance(recorder, random.below(300) ? &no_inputs : nullptr);
            }
        }
        const forkpoint_result closed = forkpoint_close(&recorder);
        ASSERT_LE(closed, FORKPOINT_OUT_OF_ORDER) << forkpoint_last_error();
        ASSERT_TRUE(formats::check_recording(file(0)).findings.empty()) << round;
    }
    EXPECT_GT(rollbacks, 50);
}

TEST(CLibrary, ExportsTheApiAndNothingElse) {
    NEEDS_UNIX("nm");
    const test::Output listed = test::run({NM, "-D", "--defined-only", "--format=just-symbols", C_LIBRARY});
    ASSERT_EQ(listed.exit_code, 0) << listed.err;
    const std::string header = test::read_file(test::source_dir() / "recorder/include/forkpoint/forkpoint.h");
    std::istringstream lines(listed.out);
    int count = 0;
    for (std::string name; std::getline(lines, name); ++count) EXPECT_NE(header.find(name + "("), header.npos) << name;
    EXPECT_EQ(count, 27);
    EXPECT_EQ(forkpoint_version(), version());
}

class PlainC : public test::TwoFiles {
protected:
    test::Output play(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {test::program("plain-c"), "--out", scratch.path().string()});
        return test::run(arguments);
    }

    static test::Output tool(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), test::program("forkpoint"));
        arguments.insert(arguments.end(), {"--game", test::program("plain-c"), "--time-limit", "600"});
        return test::run(arguments);
    }
};

TEST_F(PlainC, IsDiagnosedAsAnIncompleteSnapshot) {
    ASSERT_EQ(play({}).exit_code, 0);
    const test::Output diff =
        tool({"diff", file(0).string(), file(1).string(), "--json", "--source", FORKPOINT_SOURCE_DIR});
    ASSERT_EQ(diff.exit_code, 1) << diff.out << diff.err;
    const auto report = nlohmann::json::parse(diff.out);
    EXPECT_EQ(report.at("verdict").at("cause"), "snapshot-incomplete") << diff.out;
    EXPECT_EQ(report.at("verdict").at("location").at("file"), "samples/plain_c/game.c");
    // Player 1 dashes in tick 353, just before it hears that player 0 did so in tick 351.
    EXPECT_EQ(report.at("first_diverging_frame"), 354);
    EXPECT_EQ(report.at("fields").at(0).at("path"), "runners[1].x");
    EXPECT_THAT(report.at("verdict").at("suspects"), testing::Contains("B"));
}

TEST_F(PlainC, IsNeverGivenPointersFromAnotherProcess) {
    ASSERT_EQ(play({"--frames", "20"}).exit_code, 0);
    const test::Output cold = tool({"replay", file(0).string(), "--mode", "cold"});
    EXPECT_EQ(cold.exit_code, 2);
    EXPECT_THAT(cold.err, testing::HasSubstr("not loadable"));
}

TEST_F(PlainC, AgreesOnceTheVariableIsSaved) {
    ASSERT_EQ(play({"--fixed"}).exit_code, 0);
    EXPECT_GT(track(0).summary().rollbacks, 10);
    EXPECT_FALSE(compare().diverged);
    EXPECT_EQ(compare().last_equal_frame, 596);
    EXPECT_FALSE(analysis::replay({track(1)}, 0, games(test::program("plain-c"))).comparison.diverged);
}

TEST_F(PlainC, ExplainsMistakesAndReplacesNothingUnasked) {
    ASSERT_EQ(play({"--frames", "20"}).exit_code, 0);
    EXPECT_THAT(play({}).err, testing::HasSubstr("--force"));
    EXPECT_EQ(track().summary().last_recorded, 19);
    EXPECT_EQ(play({"--force"}).exit_code, 0);
    EXPECT_EQ(play({"--frames", "many"}).exit_code, 2);
    EXPECT_THAT(play({"--help"}).out, testing::HasSubstr("Example"));
    const test::Output no_job = play({"--forkpoint-replay", "missing.json"});
    EXPECT_EQ(no_job.exit_code, 2);
    EXPECT_THAT(no_job.err, testing::HasSubstr("missing.json"));
}

}  // namespace
}  // namespace forkpoint
