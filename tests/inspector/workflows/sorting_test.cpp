#include "inspector/intake/sorting.hpp"

#include <gmock/gmock.h>

#include <random>

namespace forkpoint::analysis {
namespace {

using Matches = std::vector<std::vector<std::size_t>>;

/// The recording of one seat of a match, whose start and inputs are its own.
Sighting sent(std::string shown, std::uint64_t match, Player seat, std::string id = {}) {
    const std::size_t zip = shown.find(".zip/");
    return {.shown = std::move(shown),
            .archive = zip == std::string::npos ? 0 : zip + 4,
            .match_id = std::move(id),
            .peers = {{match * 10 + seat, seat, {seat}, true, match, match, {match * 2, match * 2 + 1}}}};
}

Matches sorted(const std::vector<Sighting>& sightings) {
    return sort_into_matches(sightings, false);
}

TEST(Sorting, AnIdCountsAcrossFoldersAndAFolderWithoutOne) {
    EXPECT_EQ(sorted({sent("mon/A", 1, 0, "x"), sent("mon/B", 2, 1, "y"), sent("tue.zip/B", 1, 1, "x")}),
              (Matches{{0, 2}, {1}}));
    EXPECT_EQ(sorted({sent("mon/A", 1, 0), sent("mon/B", 1, 1), sent("tue/B", 2, 1)}), (Matches{{0, 1}, {2}}));
    EXPECT_EQ(sorted({sent("a/A", 1, 0), sent("b/B", 1, 1)}), (Matches{{0}, {1}}));
    EXPECT_EQ(sort_into_matches({sent("a/A", 1, 0), sent("b/B", 1, 1)}, true), (Matches{{0, 1}}));
}

TEST(Sorting, AnArchiveIsOneMatchUnlessItsFoldersAre) {
    EXPECT_EQ(sorted({sent("m.zip/ann/A", 1, 0), sent("m.zip/bob/B", 1, 1)}), (Matches{{0, 1}}));
    EXPECT_EQ(sorted({sent("m/ann.zip/A", 1, 0), sent("m/bob.zip/B", 1, 1)}), (Matches{{0, 1}}));
    EXPECT_EQ(
        sorted({sent("w.zip/1/A", 1, 0), sent("w.zip/1/B", 1, 1), sent("w.zip/2/A", 2, 0), sent("w.zip/2/B", 2, 1)}),
        (Matches{{0, 1}, {2, 3}}));
}

TEST(Sorting, LoneFilesOfTwoMatchesAreNoDesyncButPeersThatStartApartAre) {
    EXPECT_EQ(sorted({sent("A", 1, 0), sent("B", 2, 1)}), (Matches{{0}, {1}}));
    Sighting other_start = sent("B", 1, 1);
    other_start.peers[0].start = 99;
    EXPECT_EQ(sorted({sent("A", 1, 0), other_start}), (Matches{{0, 1}}));
    Sighting other_inputs = sent("B", 2, 1);
    other_inputs.peers[0].start = 1;
    EXPECT_EQ(sorted({sent("A", 1, 0), other_inputs}), (Matches{{0}, {1}})) << "another match on the same map";
    other_inputs.peers[0].habits[0] = 2;
    EXPECT_EQ(sorted({sent("A", 1, 0), other_inputs}), (Matches{{0, 1}})) << "one player's inputs are wrong";
}

TEST(Sorting, PeersThatBeganAlikeMayClaimOneSeatButNotOneName) {
    Sighting second = sent("B", 1, 1);
    second.peers[0].seat = {0};
    EXPECT_EQ(sorted({sent("A", 1, 0), second}), (Matches{{0, 1}}));
    second.peers[0].name = 0;
    EXPECT_EQ(sorted({sent("A", 1, 0), second}), (Matches{{0}, {1}}));
}

TEST(Sorting, APeerThatComesBackTakesItsSeatAgain) {
    Sighting rejoined = sent("m/B again", 7, 1);
    rejoined.peers[0].start = 0;
    EXPECT_EQ(sorted({sent("m/A", 1, 0), sent("m/B", 1, 1), rejoined}), (Matches{{0, 1, 2}}));
}

TEST(Sorting, InAHeapAJoinerGoesByItsLastInputsAndAPeerWithAnotherSeedByItsFirst) {
    std::vector heap{sent("A1", 1, 0), sent("B1", 1, 1), sent("A2", 2, 0),
                     sent("B2", 2, 1), sent("C2", 2, 2), sent("C3", 3, 2)};
    heap[1].peers[0].start = 99;
    heap[0].peers[0].closing = {5, 11};
    heap[2].peers[0].closing = {5, 21, 22};
    heap[4].peers[0] = {.id = 40, .is_own = true, .closing = {5, 22, 23}};
    heap[5].peers[0] = {.id = 50, .is_own = true, .closing = {5, 31}};
    EXPECT_EQ(sorted(heap), (Matches{{0, 1}, {2, 3, 4}, {5}}));
}

TEST(Sorting, EveryMatchComesBackWholeFromAHeapOfFilesAndCopies) {
    std::mt19937 random(3);
    for (const char* id : {"", "the same for all"}) {
        std::vector<Sighting> sightings;
        for (std::uint64_t match = 1; match <= 200; ++match) {
            const std::string folder = random() % 2 == 0 ? "heap/" : fmt::format("{}/", match);
            for (Player seat = 0; seat < 2 + match % 3; ++seat) {
                sightings.push_back(sent(folder + std::to_string(sightings.size()), match, seat, id));
                if (random() % 8 == 0)
                    sightings.push_back(sent("again/" + std::to_string(sightings.size()), match, seat, id));
            }
        }
        std::ranges::shuffle(sightings, random);
        const Matches matches = sorted(sightings);
        EXPECT_EQ(matches.size(), 200U);
        for (const std::vector<std::size_t>& match : matches) {
            for (const std::size_t index : match)
                EXPECT_EQ(sightings[index].peers[0].start, sightings[match[0]].peers[0].start);
        }
    }
}

}  // namespace
}  // namespace forkpoint::analysis
