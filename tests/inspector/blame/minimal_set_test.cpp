#include "inspector/blame/minimal_set.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace forkpoint::blame {
namespace {

TEST(MinimalSet, SufficesAndHasNothingToSpare) {
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        std::vector<unsigned> items(1 + random() % 40);
        std::iota(items.begin(), items.end(), 0U);
        // Any one of a few sets is enough.
        std::vector<std::uint64_t> remedies(1 + random() % 3);
        for (std::uint64_t& remedy : remedies) {
            for (auto size = 1 + random() % 4; size > 0; --size) remedy |= std::uint64_t{1} << random() % items.size();
        }
        const auto suffices = [&](const std::vector<unsigned>& some) {
            std::uint64_t held = 0;
            for (const unsigned item : some) held |= std::uint64_t{1} << item;
            return std::ranges::any_of(remedies, [&](std::uint64_t remedy) { return (remedy & ~held) == 0; });
        };
        const std::vector<unsigned> found = minimal_set<unsigned>(items, suffices);
        ASSERT_TRUE(suffices(found)) << round;
        for (const unsigned item : found) {
            std::vector<unsigned> fewer = found;
            std::erase(fewer, item);
            ASSERT_FALSE(suffices(fewer)) << round;
        }
    }
}

}  // namespace
}  // namespace forkpoint::blame
