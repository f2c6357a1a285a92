// Each mechanism is told from the others, and from the faults that it can pass for.

#include "tests/inspector/diagnosis/toy_match.hpp"

namespace forkpoint::analysis {
namespace {

struct ShakyMatch : ToyMatch {
    explicit ShakyMatch(Words words) : ToyMatch((words.emplace_back("shaky"), words)) {}
    Diagnosis diagnosed(const Games& games = toy_game({"shaky"})) { return diagnose(tracks, games); }
};

std::string finding_of(const Diagnosis& diagnosis, std::string_view code) {
    const auto found = std::ranges::find(diagnosis.verdict.findings, code, &Finding::code);
    return found == diagnosis.verdict.findings.end() ? "" : found->text;
}

std::string account_of(const Diagnosis& diagnosis) {
    std::string text = lines_of(evidence_of(diagnosis.verdict)) + lines_of(diagnosis.warnings);
    for (const Experiment& each : diagnosis.verdict.experiments) text += each.name + ": " + each.outcome + "\n";
    return text;
}

Words flags_that_differ(const Variation& a, const Variation& b) {
    Words flags;
    for (const formats::VariationMember& member : formats::variation_members()) {
        if (member.is_set(a) != member.is_set(b) || (member.is_set(a) && member.text(a) != member.text(b))) {
            flags.push_back(member.flag());
        }
    }
    return flags;
}

struct Shakiness {
    std::string word;
    std::string mechanism;
    /// In which the proof's runs differ.
    std::string flag;
    bool in_the_guilty_tick = true;
};

void PrintTo(const Shakiness& shakiness, std::ostream* out) {
    *out << shakiness.word;
}

class Mechanisms : public testing::TestWithParam<Shakiness> {};

TEST_P(Mechanisms, IsNamedWithTwoRunsThatDifferInItAlone) {
    ShakyMatch match({GetParam().word});
    const Diagnosis result = match.diagnosed();
    SCOPED_TRACE(account_of(result));
    ASSERT_TRUE(result.first_diverging_frame && result.proof && result.proof->bad);
    const Proof& proof = *result.proof;
    EXPECT_EQ(name_of(result.verdict.mechanism), GetParam().mechanism);
    EXPECT_EQ(result.verdict.cause,
              GetParam().word == "driver" ? Cause::unrecorded_influence : Cause::nondeterministic);
    EXPECT_EQ(finding_of(result, "other-dependence"), "");
    EXPECT_EQ(result.warnings, Words{});
    EXPECT_EQ(flags_that_differ(proof.good.variation, proof.bad->variation), Words{GetParam().flag});
    const Tracks pair{run_game(match.tracks, proof.good, launch_plain),
                      run_game(match.tracks, *proof.bad, launch_plain)};
    EXPECT_EQ(compare(pair).first_diverging_frame, proof.tick + 1);
    if (GetParam().in_the_guilty_tick) {
        EXPECT_EQ(proof.tick + 1, result.first_diverging_frame);
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Mechanisms,
                         testing::Values(Shakiness{"unset-once", "uninitialised-memory", "--fill"},
                                         Shakiness{"unset", "uninitialised-memory", "--fill"},
                                         Shakiness{"freed", "uninitialised-memory", "--fill"},
                                         Shakiness{"load-litters", "uninitialised-memory", "--fill"},
                                         Shakiness{"by-address", "address-dependent", "--placement", false},
                                         Shakiness{"budget", "clock-dependent", "--clock"},
                                         Shakiness{"entropy", "clock-dependent", "--entropy"},
                                         Shakiness{"by-cores", "thread-dependent", "--cores"},
                                         Shakiness{"late-join", "thread-dependent", "--thread-order"},
                                         Shakiness{"driver", "float-mode", "--float-mode"}));

TEST(Mechanism, GarbageThatALoadLeavesIsNoIncompleteSnapshot) {
    ShakyMatch match({"load-litters"});
    ASSERT_FALSE(
        replay(match.tracks, 1, toy_game({"shaky"}), {.mode = ReplayMode::as_played, .until = 21}).comparison.diverged);
    EXPECT_NE(finding_of(match.diagnosed(), "change-acts-through-mechanism"), "");
}

TEST(Mechanism, AFloatModeIsNamedWithTheUsualOneAndOnlyIfItReproducesThePeer) {
    const Diagnosis driven = ShakyMatch({"driver"}).diagnosed();
    EXPECT_TRUE(mentions(finding_of(driven, "float-mode-reproduces"), "round to nearest"));
    EXPECT_TRUE(mentions(finding_of(driven, "float-mode-reproduces"), "round down"));
    EXPECT_EQ(driven.verdict.suspects, Words{"B"});
    const Diagnosis innocent = ShakyMatch({"idle-driver", "unsaved"}).diagnosed();
    EXPECT_EQ(innocent.verdict.cause, Cause::snapshot_incomplete);
    EXPECT_EQ(innocent.verdict.mechanism, Mechanism::none);
}

TEST(Mechanism, ADependenceInOtherFieldsIsASecondFinding) {
    for (const std::string fault : {"unsaved", "cheat"}) {
        const Diagnosis result = ShakyMatch({"latent", fault}).diagnosed();
        SCOPED_TRACE(account_of(result));
        EXPECT_EQ(result.verdict.cause == Cause::snapshot_incomplete, fault == "unsaved");
        EXPECT_NE(result.verdict.cause, Cause::nondeterministic);
        EXPECT_EQ(result.verdict.mechanism, Mechanism::none);
        EXPECT_TRUE(
            mentions(finding_of(result, "other-dependence"), "in gold. That is a fault (uninitialised-memory)"));
    }
}

TEST(Mechanism, ADependenceInTheSameFieldsDoesNotHideAnIncompleteSnapshot) {
    const Diagnosis result = ShakyMatch({"kept-budget", "unsaved"}).diagnosed();
    EXPECT_EQ(result.verdict.cause, Cause::snapshot_incomplete) << account_of(result);
    EXPECT_TRUE(mentions(finding_of(result, "other-dependence"), "clock-dependent"));
}

TEST(Mechanism, SoundThreadsAreNoFinding) {
    ShakyMatch healthy({"sound-threads"});
    healthy.tracks.pop_back();
    for (const Diagnosis& result : {healthy.diagnosed(), ShakyMatch({"sound-threads", "cheat"}).diagnosed()}) {
        SCOPED_TRACE(account_of(result));
        EXPECT_NE(result.verdict.cause, Cause::nondeterministic);
        EXPECT_EQ(finding_of(result, "other-dependence") + finding_of(result, "mechanisms-not-varied"), "");
    }
    EXPECT_EQ(healthy.tracks.size(), 2U) << "it was held against its replay";
}

TEST(Mechanism, OnePeersFileShowsADependenceThatItEscaped) {
    ShakyMatch match({"budget"});
    match.tracks.pop_back();
    const Diagnosis result = match.diagnosed();
    EXPECT_EQ(result.verdict.mechanism, Mechanism::clock_dependent) << account_of(result);
    EXPECT_EQ(result.first_diverging_frame, 1);
    EXPECT_EQ(result.fields.size(), 1U);
}

TEST(Mechanism, ARunWithoutTheLibraryIsNoEvidence) {
    ShakyMatch match({"entropy"});
    const Games games = without_library(toy_game({"shaky"}));
    EXPECT_THROW(replay(match.tracks, 0, games, {.fill = 0}), formats::Error);
    const Diagnosis result = match.diagnosed(games);
    EXPECT_EQ(result.verdict.cause, Cause::nondeterministic);
    EXPECT_EQ(result.verdict.mechanism, Mechanism::none);
    EXPECT_TRUE(mentions(finding_of(result, "mechanisms-not-varied"), "from outside env -u LD_PRELOAD"));
    for (const LoggedRun& each : result.log) EXPECT_FALSE(each.run.variation.is_preloaded());
}

TEST(Mechanism, ALateJoinersReplayIsVariedToo) {
    ToyMatch match({"cheat", "spectator"});
    Tracks joiner_first{match.tracks[2], match.tracks[1], match.tracks[0]};
    ToyMatch seated({"seat", "spectator"});
    for (Tracks tracks : {joiner_first, Tracks{seated.tracks[2], seated.tracks[1]}}) {
        EXPECT_EQ(finding_of(diagnose(tracks, toy_game()), "mechanisms-not-varied"), "");
    }
}

TEST(Mechanism, TheFlagsOfReplayRepeatAProofAndKeepTheUsersOwnPreload) {
    const ShakyMatch match({"unset"});
    const std::string seen = (match.folder / "seen").string();
    test::write_file(match.folder / "launch",
                     "echo \"$LD_PRELOAD\" >'" + seen + "'\nexec '" + toy_game().command[0] + "' shaky \"$@\"\n");
    for (const char* fill : {"0", "75"}) {
        test::run({"env", "LD_PRELOAD=libm.so.6", test::program("forkpoint"), "replay",
                   (match.folder / "A.fprec").string(), "--game", "sh \"" + (match.folder / "launch").string() + '"',
                   "--fill", fill, "--vary-from", "30", "-o",
                   (match.folder / (fill + std::string(".fprec"))).string()});
    }
    EXPECT_TRUE(mentions(test::read_file(seen), "libforkpoint_preload.so:libm.so.6"));
    const test::Output output = test::run({test::program("forkpoint"), "diff", (match.folder / "0.fprec").string(),
                                           (match.folder / "75.fprec").string(), "--json"});
    EXPECT_TRUE(mentions(output.out, R"("first_diverging_frame": 31)")) << output.err;
}

TEST(Mechanism, ValuesOutOfRangeAreRefusedByTheirFlag) {
    const ShakyMatch match({});
    for (const auto& [variation, flag] : {std::pair{Variation{.fill = 256}, "--fill"},
                                          {Variation{.cores = 5000}, "--cores"},
                                          {Variation{.float_mode = "sideways"}, "--float-mode"},
                                          {Variation{.pause_at = 1, .vary_from = 1}, "--vary-from"}}) {
        try {
            replay(match.tracks, 0, toy_game({"shaky"}), variation);
            ADD_FAILURE() << flag;
        } catch (const formats::Error& error) {
            EXPECT_TRUE(mentions(error.what(), flag));
        }
    }
}

TEST(Mechanism, ALongMatchIsReplayedWithOnlyItsRecentRollbacks) {
    const Diagnosis result = ShakyMatch({"long", "unsaved"}).diagnosed();
    ASSERT_EQ(result.verdict.cause, Cause::snapshot_incomplete) << account_of(result);
    EXPECT_GT(result.proof->bad->variation.schedule_from, 0);
    EXPECT_EQ(result.proof->rollback.value().to, result.proof->tick);
}

}  // namespace
}  // namespace forkpoint::analysis
