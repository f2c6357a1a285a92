// What the preloaded library does to a program.

#include "inspector/preload/heap_map.hpp"
#include "inspector/process/child.hpp"
#include "inspector/run/preloading.hpp"
#include "tests/inspector/diagnosis/toy_match.hpp"

namespace forkpoint::analysis {
namespace {

std::string output_under(const Variation& variation, const Words& command) {
    const test::Scratch scratch;
    const std::filesystem::path folder = scratch / (variation.clock == 1 ? "a folder" : "folder");
    std::filesystem::create_directory(folder);
    process::Child child(command, {.variables = preload_into(folder, variation)});
    EXPECT_TRUE(child.wait_for_exit(std::chrono::seconds(120)));
    EXPECT_TRUE(child.exit() && child.exit()->code == 0 && child.exit()->signal == 0) << child.out();
    return child.out();
}

std::string probed(const std::string& part, const Variation& variation) {
    return output_under(variation, {test::test_program("preload-probe"), part, "--forkpoint-replay"});
}

std::vector<std::uint64_t> numbers_in(const std::string& text) {
    std::istringstream in(text);
    return {std::istream_iterator<std::uint64_t>(in), {}};
}

TEST(Preload, FillsFreshAndFreedBlocksButNotCallocs) {
    EXPECT_EQ(probed("fills", {.fill = 75}), "75 75 0 2 75 2 75 ");
    EXPECT_EQ(probed("fills", {.fill = 75, .hold_freed = 1}), "75 75 0 2 75 2 75 ");
    EXPECT_EQ(probed("fills", {.fill = 0}), "0 1 0 2 0 2 0 ");
}

TEST(Preload, HoldsKnobsStillUntilTheMark) {
    EXPECT_EQ(probed("fills-from-mark", {.fill = 75, .float_mode = "up", .vary_from = 1}), "1 0 0 75 75 1 ");
    EXPECT_EQ(probed("fills-from-mark", {.fill = 75, .float_mode = "up"}), "75 1 75 75 75 1 ");
}

TEST(Preload, PlacementsMoveTheSameBlocksByTheMap) {
    const std::vector<std::uint64_t> in_order = numbers_in(probed("addresses", {.fill = 0}));
    ASSERT_EQ(in_order.size(), 600U);
    for (const std::uint32_t placement : {1U, 2U}) {
        std::vector<std::uint64_t> moved = numbers_in(probed("addresses", {.fill = 75, .placement = placement}));
        EXPECT_NE(moved, in_order);
        for (std::uint64_t& address : moved) address = preload::unplaced(address, placement);
        EXPECT_EQ(moved, in_order);
    }
}

TEST(Preload, PlacementOneReversesBlocksOfEverySize) {
    for (std::uint64_t size_class = 0; preload::slot_bytes(size_class) <= 1 << 20; ++size_class) {
        for (std::uint64_t slot = 1; slot < 256; ++slot) {
            ASSERT_LT(preload::slot_address(size_class, slot, 1), preload::slot_address(size_class, slot - 1, 1));
        }
    }
}

TEST(Preload, EachClockAndEachSourceOfRandomNumbersFollowsItsOwnSeed) {
    const Variation other_clock{.clock = 1};
    const Variation other_entropy{.entropy = 1};
    for (const auto& [part, own, foreign] :
         {std::tuple{"clocks", other_clock, other_entropy}, {"entropy", other_entropy, other_clock}}) {
        const std::vector<std::uint64_t> still = numbers_in(probed(part, {.fill = 0}));
        const std::vector<std::uint64_t> varied = numbers_in(probed(part, own));
        EXPECT_EQ(numbers_in(probed(part, foreign)), still);
        EXPECT_EQ(numbers_in(probed(part, own)), varied);
        ASSERT_GE(still.size(), 4U);
        for (std::size_t i = 0; i < still.size(); ++i) EXPECT_NE(still[i], varied.at(i)) << part << ' ' << i;
    }
}

TEST(Preload, TellsOneNumberOfCoresEverywhere) {
    EXPECT_EQ(probed("cores", {.cores = 37}), "37 37 37 37 ");
}

TEST(Preload, WaitsRunOutInVirtualTime) {
    for (const std::uint32_t order : {0U, 1U, 2U}) {
        EXPECT_EQ(probed("waits", {.fill = 0, .clock = order, .thread_order = order}), "1 -1 6 ");
    }
}

TEST(Preload, APoolRunsBeforeOrAfterWhoeverWokeIt) {
    EXPECT_EQ(probed("order", {.fill = 0}), "abcm ");
    EXPECT_EQ(probed("order", {.thread_order = 1}), "mcba ");
    std::set<std::string> orders;
    for (std::uint32_t seed = 3; seed < 9; ++seed) {
        const std::string order = probed("order", {.thread_order = seed});
        EXPECT_EQ(probed("order", {.thread_order = seed}), order);
        orders.insert(order);
    }
    EXPECT_GE(orders.size(), 3U);
}

TEST(Preload, SoundThreadsGetTheirResultInEveryOrder) {
    for (const std::uint32_t order : {0U, 1U, 2U, 3U}) {
        EXPECT_EQ(probed("cooperation", {.fill = 75, .thread_order = order}), "151 x -3 4 ") << order;
    }
}

TEST(Preload, LeavesALauncherAlone) {
    const std::string text = output_under({.cores = 37}, {"env", "sh", "-c", R"(nproc; "$0" cores "$1")",
                                                          test::test_program("preload-probe"), "--forkpoint-replay"});
    EXPECT_EQ(text, test::run({"nproc"}).out + "37 37 37 37 ");
}

}  // namespace
}  // namespace forkpoint::analysis
