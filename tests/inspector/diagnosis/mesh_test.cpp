// Matches on the real mesh, where C joins late, peers relay their evidence, and a desync is repaired.

#include <algorithm>

#include "tests/inspector/diagnosis/toy_match.hpp"

namespace forkpoint::analysis {
namespace {

struct MeshFault {
    Words planted;
    Cause cause;
    /// Those that may be suspects.
    Words guilty;
};

void PrintTo(const MeshFault& fault, std::ostream* out) {
    for (const std::string& word : fault.planted) *out << word << ' ';
}

Tracks tracks_in(const ToyMatch& match, const Words& peers) {
    Tracks tracks;
    for (const std::string& peer : peers) {
        for (Track& track : formats::open_recording(match.folder / (peer + ".fprec")))
            tracks.push_back(std::move(track));
    }
    return formats::merge_copies(std::move(tracks));
}

bool adopted(const Track& track, detail::Adoption how) {
    return std::ranges::count(track.heads(*track.summary().frames), how, &detail::FrameHead::adoption) != 0;
}

TEST(OnTheMesh, AHealthyLateJoinerIsReproducedInEveryMode) {
    const ToyMatch match({"mesh"});
    const Tracks tracks = tracks_in(match, {"A", "B", "C"});
    ASSERT_TRUE(adopted(tracks.at(2), detail::Adoption::join));
    for (const ReplayMode mode : {ReplayMode::straight, ReplayMode::guessed, ReplayMode::as_played, ReplayMode::cold}) {
        for (const std::size_t track : {0, 2}) {
            const Comparison result = replay(tracks, track, toy_game(), {.mode = mode}).comparison;
            EXPECT_FALSE(result.diverged) << result.headline;
            EXPECT_GT(result.last_equal_frame, 200);
        }
    }
}

class FaultOnTheMesh : public testing::TestWithParam<MeshFault> {};

TEST_P(FaultOnTheMesh, GetsItsCauseFromAllFilesAndNoWrongOneFromAnyOne) {
    Words planted = GetParam().planted;
    planted.insert(planted.end(), {"mesh", "resync"});
    const ToyMatch match(planted);
    ASSERT_TRUE(std::ranges::any_of(tracks_in(match, {"A", "B", "C"}),
                                    [](const Track& track) { return adopted(track, detail::Adoption::resync); }));
    for (const Words& files : {Words{"A", "B", "C"}, Words{"A"}, Words{"B"}, Words{"C"}}) {
        Tracks tracks = tracks_in(match, files);
        const Comparison result = diagnose(tracks, toy_game());
        SCOPED_TRACE(lines_of(files) + lines_of(evidence_of(result.verdict)));
        EXPECT_GT(result.first_diverging_frame, 110);
        if (files.size() > 1 || result.verdict.cause != Cause::undetermined) {
            EXPECT_EQ(name_of(result.verdict.cause), name_of(GetParam().cause));
        }
        for (const std::string& suspect : result.verdict.suspects) {
            EXPECT_EQ(std::ranges::count(GetParam().guilty, suspect), 1) << suspect;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(OnTheMesh, FaultOnTheMesh,
                         testing::Values(MeshFault{{"seat"}, Cause::seat_dependent, {}},
                                         MeshFault{{"cheat"}, Cause::unrecorded_influence, {"B"}},
                                         MeshFault{{"cache"}, Cause::snapshot_incomplete, {}},
                                         MeshFault{{"unsaved"}, Cause::snapshot_incomplete, {"A", "B", "C"}}));

}  // namespace
}  // namespace forkpoint::analysis
