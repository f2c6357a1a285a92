#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "inspector/diagnosis/diagnosis.hpp"
#include "tests/support/program.hpp"
#include "tests/support/rounds.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::analysis {
namespace {

using Names = std::vector<std::string>;
/// A peer's live world at each final frame, in the game's own words.
using Worlds = std::map<Frame, std::string>;

constexpr int exit_skipped = 77;
constexpr Frame frames_after_fault = 72;

#ifdef FORKPOINT_SANITIZED
constexpr std::size_t usual_draws = 1;
#else
constexpr std::size_t usual_draws = 5;
#endif

struct Draw {
    int seed;
    Frame tick;
    int peers;
};

/// One run of the gallery.
class Played {
public:
    Played(const std::string& fault, Draw draw, const Names& more = {}) : draw_(draw) {
        Names command{test::program("fault-gallery"), "--fault", fault, "--worlds", "--out", folder_.path().string()};
        for (const auto& [flag, number] : std::map<std::string, Frame>{{"--seed", draw.seed},
                                                                       {"--tick", draw.tick},
                                                                       {"--peers", draw.peers},
                                                                       {"--frames", draw.tick + frames_after_fault}}) {
            command.insert(command.end(), {flag, std::to_string(number)});
        }
        command.insert(command.end(), more.begin(), more.end());
        output = test::run(command);
    }

    Names peers() const {
        Names names;
        for (char name = 'A'; name < 'A' + draw_.peers; ++name) names.push_back({name});
        return names;
    }

    Tracks open(const Names& names) const {
        Tracks tracks;
        for (const std::string& name : names) {
            tracks.push_back(formats::open_recording(folder_ / (name + ".fprec")).at(0));
        }
        return tracks;
    }

    Worlds worlds(const std::string& peer) const {
        Worlds worlds;
        std::ifstream in(folder_ / (peer + ".worlds"));
        for (Frame frame = 0; in >> frame;) std::getline(in, worlds[frame]);
        return worlds;
    }

    /// The first frame at which any two live worlds differ.
    std::optional<Frame> truth() const {
        std::map<Frame, Names> seen;
        for (const std::string& peer : peers()) {
            for (const auto& [frame, text] : worlds(peer)) seen[frame].push_back(text);
        }
        for (const auto& [frame, texts] : seen) {
            if (std::ranges::count(texts, texts.front()) != std::ssize(texts)) return frame;
        }
        return {};
    }

    test::Output output;

private:
    test::Scratch folder_;
    Draw draw_;
};

Games games_of(const std::string& fault) {
    Games games{.command = {test::program("fault-gallery")}, .time_limit = std::chrono::seconds(600)};
    if (fault == "fused-multiply") games.by_track["B"] = {test::program("fault-gallery-fma")};
    return games;
}

std::string story_of(const Comparison& comparison) {
    std::string text = comparison.headline + "\n";
    for (const std::string& line : evidence_of(comparison.verdict)) text += line + "\n";
    for (const Experiment& each : comparison.verdict.experiments) {
        text += fmt::format("{} {}: {}\n", each.track, each.name, each.outcome);
    }
    for (const std::string& line : comparison.warnings) text += line + "\n";
    return text;
}

/// Who may be, and who must be, a suspect.
enum class Blame : std::uint8_t {
    nobody,
    b,
    /// B may be named, and need not: the recordings cannot tell whose content or input is the right one.
    at_most_b,
    /// Those whose world is not what it would have been with no latency.
    the_rolled_back,
};

struct Exhibit {
    std::string fault;
    std::string cause;
    /// Empty where the fault may show in several ways.
    std::string symptom;
    Blame blame;
    /// From B's file alone. Empty if nothing there is wrong.
    std::string cause_on_b_alone;
};

void PrintTo(const Exhibit& exhibit, std::ostream* out) {
    *out << exhibit.fault;
}

std::vector<Exhibit> exhibits() {
    return {
        {"stray-draw", "seat-dependent", "random-draw", Blame::nobody, "seat-dependent"},
        {"local-seat", "seat-dependent", "value", Blame::nobody, "seat-dependent"},
        {"unsaved-flag", "snapshot-incomplete", "", Blame::the_rolled_back, "snapshot-incomplete"},
        {"unsaved-counter", "snapshot-incomplete", "presence", Blame::the_rolled_back, "snapshot-incomplete"},
        {"stale-cache", "snapshot-incomplete", "value", Blame::nobody, ""},
        {"draw-writes", "write-outside-tick", "value", Blame::b, "write-outside-tick"},
        {"wall-clock", "nondeterministic", "value", Blame::nobody, "nondeterministic"},
        {"pointer-order", "nondeterministic", "order", Blame::nobody, "nondeterministic"},
        {"fused-multiply", "build-differs", "float-rounding", Blame::nobody, ""},
        {"tuning-file", "setup-differs", "", Blame::at_most_b, "setup-differs"},
        {"late-command", "input-differs", "", Blame::at_most_b, ""},
        {"padded-checksum", "checksum-fault", "none", Blame::nobody, "checksum-fault"},
        {"impure-query", "unsafe-query", "", Blame::the_rolled_back, "unsafe-query"},
        {"debug-key", "unrecorded-influence", "value", Blame::b, "unrecorded-influence"},
    };
}

/// FORKPOINT_SCOREBOARD_DRAWS=N makes a longer sweep.
std::vector<Draw> draws() {
    const char* wanted = std::getenv("FORKPOINT_SCOREBOARD_DRAWS");
    std::vector<Draw> list(wanted ? std::stoul(wanted) : usual_draws);
    for (int i = 0; i < std::ssize(list); ++i) list[i] = {i + 1, 77 * i % 331, 2 + i % 3};
    return list;
}

Names wrong_by(const Played& played, const Played& without_latency, Frame frame) {
    Names wrong;
    for (const std::string& peer : played.peers()) {
        const Worlds real = played.worlds(peer);
        const Worlds right = without_latency.worlds(peer);
        if (!std::equal(real.begin(), real.upper_bound(frame), right.begin())) wrong.push_back(peer);
    }
    return wrong;
}

class Scoreboard : public testing::TestWithParam<Exhibit> {
protected:
#ifdef FORKPOINT_SANITIZED
    void SetUp() override {
        // AddressSanitizer keeps freed memory from being used again, which leaves a heap with no past to depend on.
        const char* options = std::getenv("ASAN_OPTIONS");
        if (options) asan_options_ = options;
        if (GetParam().fault != "pointer-order") return;
        setenv("ASAN_OPTIONS", (asan_options_ + ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0").c_str(), 1);
    }
    void TearDown() override { setenv("ASAN_OPTIONS", asan_options_.c_str(), 1); }
    std::string asan_options_;
#endif

    static void expect_suspects(const Played& played, Draw draw, const Names& suspects) {
        switch (GetParam().blame) {
            case Blame::nobody: EXPECT_EQ(suspects, Names{}); break;
            case Blame::b: EXPECT_EQ(suspects, Names{"B"}); break;
            case Blame::at_most_b: EXPECT_EQ(suspects, suspects.empty() ? Names{} : Names{"B"}); break;
            case Blame::the_rolled_back:
                EXPECT_EQ(suspects,
                          wrong_by(played, Played(GetParam().fault, draw, {"--latency", "0"}), *played.truth()));
        }
    }

    /// Makes the proof's runs again. Where it has no bad one, the recording stands in for that.
    static void expect_proof(const Tracks& tracks, const Diagnosis& result) {
        ASSERT_TRUE(result.proof);
        const Proof& proof = *result.proof;
        EXPECT_EQ(proof.cause, result.verdict.cause);
        EXPECT_EQ(proof.bad.has_value(), proof.cause != Cause::unrecorded_influence);
        const Track good = run_game(tracks, proof.good, launch_plain);
        const Track bad = proof.bad ? run_game(tracks, *proof.bad, launch_plain) : tracks[proof.good.track];
        EXPECT_EQ(compare({good, bad}).first_diverging_frame, proof.tick + 1);
    }

    static void score(const Played& played, Draw draw) {
        const Exhibit& exhibit = GetParam();
        const std::optional<Frame> truth = played.truth();
        ASSERT_EQ(truth.has_value(), exhibit.fault != "padded-checksum");
        EXPECT_GT(truth.value_or(draw.tick + 1), draw.tick);

        Tracks tracks = played.open(played.peers());
        EXPECT_GT(tracks.back().summary().rollbacks, 0);
        const Comparison unaided = compare(tracks);
        EXPECT_EQ(unaided.first_diverging_frame, truth);
        if (unaided.verdict.cause != Cause::undetermined) {
            EXPECT_EQ(name_of(unaided.verdict.cause), exhibit.cause);
        }

        const Diagnosis result = diagnose(tracks, games_of(exhibit.fault));
        SCOPED_TRACE(story_of(result));
        EXPECT_TRUE(result.diverged);
        EXPECT_EQ(result.first_diverging_frame, truth);
        EXPECT_EQ(name_of(result.verdict.cause), exhibit.cause);
        EXPECT_EQ(result.warnings, Names{});
        if (!exhibit.symptom.empty()) {
            EXPECT_EQ(name_of(result.verdict.symptom), exhibit.symptom);
        }
        expect_suspects(played, draw, result.verdict.suspects);
        if (unaided.verdict.cause == Cause::undetermined) expect_proof(tracks, result);
    }
};

TEST_P(Scoreboard, NamesTheFrameTheCauseAndNoInnocentPeer) {
    for (const Draw draw : draws()) {
        SCOPED_TRACE(fmt::format("--seed {} --tick {} --peers {}", draw.seed, draw.tick, draw.peers));
        const Played played(GetParam().fault, draw);
        if (played.output.exit_code == exit_skipped) GTEST_SKIP() << played.output.err;
        ASSERT_EQ(played.output.exit_code, 0) << played.output.err;
        score(played, draw);
    }
}

// Under the sanitizers each fault is played once. The diagnosis's own tests take these paths there.
#ifndef FORKPOINT_SANITIZED
TEST_P(Scoreboard, LightRecordingsGiveTheSameCause) {
    const Played played(GetParam().fault, {6, 25, 2}, {"--light"});
    if (played.output.exit_code == exit_skipped) GTEST_SKIP() << played.output.err;
    Tracks tracks = played.open(played.peers());
    const Comparison result = diagnose(tracks, games_of(GetParam().fault));
    EXPECT_EQ(result.first_diverging_frame, played.truth());
    EXPECT_EQ(name_of(result.verdict.cause), GetParam().cause) << story_of(result);
}

TEST_P(Scoreboard, OnePeersFileGivesAVerdictOnThatPeer) {
    const Played played(GetParam().fault, {7, 30, 2});
    if (played.output.exit_code == exit_skipped) GTEST_SKIP() << played.output.err;
    Tracks tracks = played.open({"B"});
    const Comparison result = diagnose(tracks, games_of(GetParam().fault));
    SCOPED_TRACE(story_of(result));
    const std::string& expected = GetParam().cause_on_b_alone;
    EXPECT_EQ(result.diverged, !expected.empty());
    EXPECT_EQ(name_of(result.verdict.cause), expected.empty() ? "undetermined" : expected);
    EXPECT_EQ(result.sides.size(), tracks.size());
    EXPECT_FALSE(result.verdict.experiments.empty());
}
#endif

INSTANTIATE_TEST_SUITE_P(Gallery, Scoreboard, testing::ValuesIn(exhibits()), [](const auto& row) {
    std::string name = row.param.fault;
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST(Gallery, TheScoreboardCoversEveryFault) {
    const test::Output help = test::run({test::program("fault-gallery"), "--help"});
    const std::size_t from = help.out.find("Faults:\n");
    const std::string list = help.out.substr(from, help.out.find("\n\n", from) - from);
    EXPECT_EQ(std::ranges::count(list, '\n'), std::ssize(exhibits()) + 1) << "one more is `none`";
}

class HealthyMatches : public testing::TestWithParam<int> {};

TEST_P(HealthyMatches, RaiseNoAlarmUnderHeavyRollback) {
    for (int seed = 50 * GetParam(); seed < 50 * GetParam() + test::rounds(50); ++seed) {
        SCOPED_TRACE(fmt::format("--seed {}", seed));
        const Played played("none", {seed, 24, 2 + seed % 3 / 2}, {"--latency", std::to_string(40 + seed)});
        ASSERT_EQ(played.output.exit_code, 0) << played.output.err;
        Tracks tracks = played.open(played.peers());
        for (const Track& track : tracks) EXPECT_GE(track.summary().rollbacks, 8);
        const Comparison together = diagnose(tracks, games_of("none"));
        EXPECT_FALSE(together.diverged) << story_of(together);
        EXPECT_EQ(together.last_equal_frame, 24 + frames_after_fault);
        if (seed % 10 != 0) continue;
        Tracks alone{tracks.back()};
        const Comparison replayed = diagnose(alone, games_of("none"));
        EXPECT_FALSE(replayed.diverged) << story_of(replayed);
        EXPECT_GE(replayed.verdict.experiments.size(), 3U);
        EXPECT_EQ(replayed.warnings, Names{});
    }
}

INSTANTIATE_TEST_SUITE_P(Gallery, HealthyMatches, testing::Range(0, 4));

TEST(Gallery, AStrayDrawIsTracedToItsLineEvenInLightRecordings) {
    for (const Names& mode : {Names{}, Names{"--light"}}) {
        const Played played("stray-draw", {1, 20, 2}, mode);
        Tracks tracks = played.open(played.peers());
        const Comparison result = diagnose(tracks, games_of("stray-draw"));
        ASSERT_TRUE(result.verdict.location) << story_of(result);
        std::ifstream source(test::source_dir() / result.verdict.location->file);
        std::string line;
        for (std::uint32_t number = 0; number < result.verdict.location->line; ++number) std::getline(source, line);
        EXPECT_NE(line.find("spark_angle"), std::string::npos) << line;
        ASSERT_EQ(result.fields.size(), 1U);
        EXPECT_EQ(result.fields[0].diff.path, "rng");
        EXPECT_TRUE(result.fields[0].last_agreed);
    }
}

TEST(Gallery, OneBuildAloneNeverGivesAWrongVerdictOnTheOther) {
    const Played played("fused-multiply", {1, 20, 2});
    if (played.output.exit_code == exit_skipped) GTEST_SKIP() << played.output.err;
    const std::string plain = test::program("fault-gallery");
    const std::string fused = test::program("fault-gallery-fma");
    for (const auto& [argument, missing] :
         {std::pair{plain, "B"}, {fused, "A"}, {"A=" + plain, "B"}, {"B=" + fused, "A"}}) {
        Tracks tracks = played.open(played.peers());
        const Comparison result = diagnose(tracks, parse_games({argument}, tracks));
        SCOPED_TRACE(story_of(result));
        EXPECT_EQ(result.verdict.cause, Cause::undetermined);
        EXPECT_EQ(result.verdict.suspects, Names{});
        EXPECT_NE(result.verdict.next_step.find(fmt::format("--game {}=", missing)), std::string::npos);
    }
}

TEST(Gallery, RecordsIntoTheSameFolderAgainOnlyWhenForced) {
    const test::Scratch folder;
    Names command{test::program("fault-gallery"), "--frames", "30", "--out", (folder / "new").string()};
    ASSERT_EQ(test::run(command).exit_code, 0);
    const std::string before = test::read_file(folder / "new/A.fprec");
    const test::Output refused = test::run(command);
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_NE(refused.err.find("--force"), std::string::npos);
    EXPECT_EQ(test::read_file(folder / "new/A.fprec"), before);
    command.emplace_back("--force");
    EXPECT_EQ(test::run(command).exit_code, 0);
    EXPECT_NE(test::read_file(folder / "new/A.fprec"), before);
}

TEST(Gallery, RefusesAnUnknownFaultAndImpossibleNumbers) {
    for (const Played& played : {Played("stray", {1, 20, 2}), Played("none", {1, 20, 9}), Played("none", {1, -1, 2})}) {
        EXPECT_EQ(played.output.exit_code, 2);
        EXPECT_NE(played.output.err, "");
    }
}

}  // namespace
}  // namespace forkpoint::analysis
