#include <algorithm>

#include "formats/job/replay_job.hpp"
#include "tests/inspector/diagnosis/toy_match.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::array all_modes{ReplayMode::straight, ReplayMode::guessed, ReplayMode::as_played, ReplayMode::cold};

formats::Error failure_of(const std::function<void()>& call) {
    try {
        call();
    } catch (const formats::Error& error) {
        return error;
    }
    return {Code::ok, "nothing was thrown"};
}

TEST(Replay, EveryModeReproducesAHealthyTrackToItsEnd) {
    const ToyMatch match;
    for (const ReplayMode mode : all_modes) {
        const ReplayResult result = replay(match.tracks, 1, toy_game(), {.mode = mode});
        EXPECT_FALSE(result.comparison.diverged) << mode_name(mode) << ": " << result.comparison.headline;
        EXPECT_EQ(result.comparison.last_equal_frame, 60);
        EXPECT_EQ(result.track.info().origin, detail::Origin::replay);
        EXPECT_EQ(result.track.info().setup.build_id, match.tracks[1].info().setup.build_id);
        EXPECT_TRUE(result.track.summary().complete);
        ASSERT_GT(match.tracks[1].summary().rollbacks, 0);
        EXPECT_EQ(result.track.summary().rollbacks,
                  mode == ReplayMode::as_played ? match.tracks[1].summary().rollbacks : 0);
    }
}

TEST(Replay, AResyncIsLoadedInEveryMode) {
    const ToyMatch match({"cheat", "resync"});
    ASSERT_EQ(compare(match.tracks).diverged_ranges, (std::vector<FrameRange>{{21, 39}}));
    for (const ReplayMode mode : all_modes) {
        const ReplayResult result = replay(match.tracks, 1, toy_game({"cheat"}), {.mode = mode});
        EXPECT_FALSE(result.comparison.diverged) << mode_name(mode) << ": " << result.comparison.headline;
        EXPECT_EQ(result.comparison.last_equal_frame, 60);
        EXPECT_EQ(result.track.summary().frames->first, mode == ReplayMode::cold ? 40 : 0);
    }
}

TEST(Replay, ShowsTheFrameAndFieldsWhereAChangedGameLeavesTheTrack) {
    const ToyMatch match;
    const Comparison comparison = replay(match.tracks, 1, toy_game({"cheat"})).comparison;
    EXPECT_EQ(comparison.first_diverging_frame, 21);
    ASSERT_EQ(comparison.fields.size(), 1U);
    EXPECT_EQ(comparison.fields[0].diff.path, "sum");
    EXPECT_FALSE(replay(match.tracks, 1, toy_game({"cheat"}), {.until = 20}).comparison.diverged);
}

TEST(Replay, BorrowsTheInputsThatATrackLacks) {
    const ToyMatch match;
    const Track& b = match.tracks[1];
    const Track holed = edited(b, match.folder / "holed.fprec", b.info(),
                               [](const auto& record) { return record.head.frame < 10 || record.head.frame > 14; });
    EXPECT_TRUE(mentions(failure_of([&] { replay({holed}, 0, toy_game()); }).what(), "lacks the inputs of tick 10"));
    const Tracks both{match.tracks[0], holed};
    EXPECT_EQ(replay(both, 1, toy_game()).comparison.last_equal_frame, 60);
    EXPECT_TRUE(mentions(failure_of([&] { replay(both, 1, toy_game(), {.mode = ReplayMode::as_played}); }).what(),
                         "lacks part of its schedule"));
}

TEST(Replay, AHoleInTheScheduleLeavesTheCauseUndetermined) {
    const ToyMatch match({"cheat"});
    const Track& b = match.tracks[1];
    Tracks tracks{match.tracks[0], edited(b, match.folder / "holed.fprec", b.info(), [](detail::FrameRecord& record) {
                      if (record.head.frame == 10) record.steps.erase(record.steps.begin());
                      return true;
                  })};
    const Verdict verdict = diagnose(tracks, toy_game()).verdict;
    EXPECT_EQ(verdict.cause, Cause::undetermined);
    EXPECT_TRUE(mentions(verdict.next_step, "schedule"));
}

TEST(Replay, NarrowsDownADivergenceBetweenSparseStates) {
    const ToyMatch match({"seat"});
    const Track& b = match.tracks[1];
    Tracks tracks{match.tracks[0], edited(b, match.folder / "sparse.fprec", b.info(), [](detail::FrameRecord& record) {
                      if (record.head.frame % 15 == 0) return true;
                      record.head.hash.reset();
                      record.state.reset();
                      return true;
                  })};
    const Comparison result = diagnose(tracks, toy_game());
    EXPECT_FALSE(result.exact);
    EXPECT_EQ(result.verdict.cause, Cause::seat_dependent) << lines_of(evidence_of(result.verdict));
    EXPECT_TRUE(mentions(result.verdict.next_step, "--break-at 20"));
}

TEST(Replay, ATrackThatIsNotLoadableSkipsColdVisibly) {
    const ToyMatch match;
    detail::TrackInfo info = match.tracks[0].info();
    info.loadable = false;
    const Tracks tracks{edited(match.tracks[0], match.folder / "raw.fprec", info, [](const auto&) { return true; })};
    EXPECT_TRUE(mentions(failure_of([&] { replay(tracks, 0, toy_game(), {.mode = ReplayMode::cold}); }).what(),
                         "not loadable"));
    EXPECT_FALSE(replay(tracks, 0, toy_game(), {.mode = ReplayMode::as_played}).comparison.diverged);
}

TEST(Replay, AsPlayedTakesAStateWhereTheTrackLastShowedIt) {
    for (const char* after_load : {"second-save", "no-second-save"}) {
        const ToyMatch match({"hooks", "lossy", after_load});
        for (const Frame until : {20, 40}) {
            const Comparison result =
                replay(match.tracks, 1, toy_game({"hooks"}), {.mode = ReplayMode::as_played, .until = until})
                    .comparison;
            EXPECT_EQ(result.last_equal_frame, until) << after_load << ": " << result.headline;
        }
    }
}

std::string first_file_of(const Track& track) {
    return track.read(5)->last_pass()->records.at(0).site->file;
}

TEST(Replay, NamesSourceFilesFromTheRootThatTheRecordingHad) {
    for (const char* mode : {"full", "light"}) {
        const ToyMatch session({"rooted", mode});
        EXPECT_EQ(first_file_of(replay(session.tracks, 0, toy_game()).track), "toy_game/rules.hpp") << mode;
        const ToyMatch hooked({"hooks", "rooted", mode});
        EXPECT_EQ(first_file_of(replay(hooked.tracks, 0, toy_game({"hooks"})).track), "toy_game/on_hooks.cpp") << mode;
    }
    const ToyMatch rootless;
    EXPECT_EQ(first_file_of(replay(rootless.tracks, 0, toy_game()).track), first_file_of(rootless.tracks[0]));
}

TEST(Replay, FindsTheSourceRootOfABuildFromAnotherFolderByTheRecordedLines) {
    for (const char* mode : {"full", "light"}) {
        const ToyMatch match({"rooted", mode});
        detail::TrackInfo info = match.tracks[0].info();
        info.environment["source_root_hash"] = "another";
        const Tracks moved{edited(match.tracks[0], match.folder / "moved.fprec", info, [](auto&) { return true; })};
        EXPECT_EQ(first_file_of(replay(moved, 0, toy_game()).track), "toy_game/rules.hpp") << mode;
    }
}

TEST(Replay, ABuildWithAnAddedFieldIsComparedInTheOthers) {
    const ToyMatch match;
    const Comparison result = replay(match.tracks, 1, toy_game({"mended"})).comparison;
    EXPECT_FALSE(result.diverged) << result.headline;
    EXPECT_EQ(result.last_equal_frame, 60);
    EXPECT_EQ(replay(match.tracks, 1, toy_game({"mended", "cheat"})).comparison.first_diverging_frame, 21);
}

TEST(Replay, ABuildWithAnAddedFieldLoadsRecordedStates) {
    const ToyMatch match({"resync", "spectator"});
    for (const auto& [track, mode] : {std::pair{1, ReplayMode::as_played}, {2, ReplayMode::cold}}) {
        const Comparison result = replay(match.tracks, track, toy_game({"mended"}), {.mode = mode}).comparison;
        EXPECT_FALSE(result.diverged) << result.headline;
        EXPECT_GT(result.last_equal_frame, 55);
        EXPECT_EQ(result.schema_only.size(), 2U);
    }
}

TEST(Replay, ABuildWithAWiderInputGetsTheRecordedOnesByName) {
    const ToyMatch match;
    const Comparison result =
        replay(match.tracks, 1, toy_game({"wider-input"}), {.mode = ReplayMode::as_played}).comparison;
    EXPECT_FALSE(result.diverged) << result.headline;
    EXPECT_EQ(result.last_equal_frame, 60);
}

TEST(Replay, ABuildWithAnAddedFieldServesADiagnosisUnlessTheStatesAreMissing) {
    const ToyMatch full({"seat"});
    Tracks tracks = full.tracks;
    EXPECT_EQ(diagnose(tracks, toy_game({"mended"})).verdict.cause, Cause::seat_dependent);
    const ToyMatch light({"seat", "light"});
    tracks = light.tracks;
    const Diagnosis blind = diagnose(tracks, toy_game({"mended"}));
    EXPECT_EQ(blind.verdict.cause, Cause::undetermined);
    EXPECT_FALSE(blind.warnings.empty());
    const ToyMatch cheated({"cheat"});
    tracks = cheated.tracks;
    EXPECT_EQ(diagnose(tracks, toy_game({"mended"})).verdict.cause, Cause::undetermined)
        << "nothing is ruled out by another build";
}

TEST(Replay, KeepsItsRecordingButNeverOverAnotherFile) {
    const ToyMatch match;
    const std::filesystem::path out = match.folder / "kept.fprec";
    replay(match.tracks, 0, toy_game(), {}, {.out = out});
    EXPECT_FALSE(compare({match.tracks[0], formats::open_recording(out).at(0)}).diverged);
    EXPECT_EQ(failure_of([&] { replay(match.tracks, 0, toy_game(), {}, {.out = out}); }).code(), Code::already_exists);
    const ReplayOptions onto_input{.out = match.folder / "B.fprec", .overwrite = true};
    EXPECT_TRUE(mentions(failure_of([&] { replay(match.tracks, 0, toy_game(), {}, onto_input); }).what(), "inputs"));
}

TEST(Replay, AJobWrittenByHandRunsWithoutTheTools) {
    const ToyMatch match;
    test::write_file(match.folder / "job.json", R"({"format": "forkpoint-replay-job", "version": 1,
        "recording": "B.fprec", "track": "B", "output": "out.fprec", "mode": "as-played", "until": 30})");
    const Words command{toy_game().command[0], "--forkpoint-replay", (match.folder / "job.json").string()};
    const test::Output output = test::run(command);
    ASSERT_EQ(output.exit_code, 0) << output.err;
    EXPECT_EQ(compare({match.tracks[1], formats::open_recording(match.folder / "out.fprec").at(0)}).last_equal_frame,
              30);
    EXPECT_TRUE(mentions(test::run(command).err, "exists"));
}

TEST(Replay, ABadJobIsRefusedWithItsCause) {
    const ToyMatch match;
    const std::string head = R"({"format": "forkpoint-replay-job", "version": 1, "recording": "A.fprec", )";
    const std::map<std::string, std::string> jobs{
        {"", "JSON"},
        {"[1]", "not a replay job"},
        {R"({"format": "forkpoint-replay-job", "version": 2})", "version 2"},
        {head + R"("track": "A"})", "output"},
        {head + R"("output": "A.fprec", "overwrite": true})", "one of the inputs"},
        {head + R"("output": "o", "mode": "sideways"})", "sideways"},
        {head + R"("output": "o", "until": -1})", "whole numbers"},
        {head + R"("output": "o", "seat": [4294967296]})", "whole numbers"},
        {head + R"("output": "o", "speed": 2})", "speed"},
        {head + R"("output": "o", "track": "Z"})", "no track"},
    };
    for (const auto& [job, cause] : jobs) {
        test::write_file(match.folder / "job.json", job);
        const test::Output output =
            test::run({toy_game().command[0], "--forkpoint-replay", (match.folder / "job.json").string()});
        EXPECT_EQ(output.exit_code, 2) << job;
        EXPECT_TRUE(mentions(output.err, cause));
        EXPECT_FALSE(std::filesystem::exists(match.folder / "o"));
    }
    EXPECT_TRUE(mentions(test::run({toy_game().command[0], "--forkpoint-replay"}).err, "needs a job file"));
}

Variation with_option(std::string_view name, std::string_view argument) {
    Variation variation;
    std::ranges::find(formats::variation_members(), name, &formats::VariationMember::name)->set(variation, argument);
    return variation;
}

std::optional<std::vector<Player>> parse_seat(std::string_view text) {
    return with_option("seat", text).seat;
}

TEST(Replay, EveryMemberOfAVariationSurvivesAJobFileAndACommandLine) {
    Variation all;
    Variation for_the_game;
    for (const formats::VariationMember& member : formats::variation_members()) {
        const std::string name = member.name;
        const std::string argument = name == "mode"   ? "as-played"
                                     : name == "seat" ? "0,2"
                                                      : std::to_string(name.size());
        EXPECT_FALSE(member.is_set(all)) << name;
        member.set(all, argument);
        ASSERT_TRUE(member.is_set(all)) << name;
        EXPECT_EQ(member.text(all), argument);
        if (!member.from_outside) member.set(for_the_game, argument);
    }

    const test::Scratch folder;
    formats::write_replay_job(folder / "job.json", {.recording = "a", .output = "b", .variation = all});
    EXPECT_TRUE(formats::read_replay_job(folder / "job.json").variation == for_the_game);
    for (const char* bad : {"", "-1", "1x", "0x10", "4294967296"}) {
        EXPECT_TRUE(mentions(failure_of([&] { with_option("pause_ms", bad); }).what(), "--pause-ms "));
    }
}

TEST(Replay, AGameIsRunByTheLauncherThatIsGiven) {
    const ToyMatch match;
    const GameRun run{.track = 1, .command = toy_game().command, .time_limit = toy_game().time_limit};
    const Track result = run_game(match.tracks, run, [](Launch launch) {
        launch.command.emplace(launch.command.begin() + 1, "cheat");
        return launch_plain(launch);
    });
    EXPECT_EQ(compare({match.tracks[1], result}).first_diverging_frame, 21);
}

TEST(Replay, GameArgumentsNameProgramsAndTracks) {
    const ToyMatch match;
    const std::string spaced = (match.folder / "my game").string();
    test::write_file(spaced, "");
    const Games games = parse_games({R"(./game --level=2 "a b")", "B=" + spaced}, match.tracks);
    EXPECT_EQ(games.command_for(match.tracks[0]), (Words{"./game", "--level=2", "a b"}));
    EXPECT_EQ(games.command_for(match.tracks[1]), Words{spaced});
    for (const Words& bad : {Words{"C=./game"}, Words{"A="}, Words{" "}, Words{"one", "two"}, Words{"A=x", "A=y"}}) {
        EXPECT_EQ(failure_of([&] { parse_games(bad, match.tracks); }).code(), Code::invalid_argument) << bad[0];
    }
    EXPECT_EQ(parse_seat("2,0"), (std::vector<Player>{0, 2}));
    EXPECT_EQ(parse_seat("none"), std::vector<Player>{});
    for (const char* bad : {"", "1,", "-1", "1 2", "B"}) {
        EXPECT_EQ(failure_of([&] { parse_seat(bad); }).code(), Code::invalid_argument) << bad;
    }
}

}  // namespace
}  // namespace forkpoint::analysis
