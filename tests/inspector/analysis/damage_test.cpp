// Damage must never look like a desync, nor move one.

#include <fmt/format.h>

#include <forkpoint/xorshift.hpp>

#include "formats/open/open.hpp"
#include "inspector/report/report.hpp"
#include "tests/formats/recording/fixtures/tamper.hpp"
#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

class Damage : public TapeTest {
protected:
    /// Has something in every table that a comparison reads.
    static Tape busy(const std::string& name) {
        Tape tape(name, {0, 700});
        tape.info.setup.content = {{"map", "v1"}, {"rules", "v2"}};
        tape.info.setup.match_id = "monday";
        for (Frame tick = 0; tick < 700; tick += 20) tape.records(tick, {draw(3, 9, tick), event(4, "boom", 1)});
        return tape.checksums();
    }

    /// Compares with the block of B that has this codec and holds frames 256 to 511 spoilt.
    Comparison diff_without_block(int codec, const Tape& b, const CompareOptions& options = {}) {
        const std::filesystem::path file = write(b);
        test::Sql sql(file);
        sql(fmt::format("UPDATE blocks SET data = zeroblob(9) WHERE first_frame = 256 AND codec = {}", codec));
        EXPECT_EQ(sql("SELECT changes()"), "1");
        tracks = formats::open_tracks({write(busy("A")), file});
        return compare(tracks, options);
    }
};

constexpr int heads_codec = 1;
constexpr int states_codec = 4;

TEST_F(Damage, LostFramesBecomeAStatedGap) {
    const Comparison result = diff_without_block(heads_codec, busy("B").score({300, forever}));
    EXPECT_EQ(result.headline, "The tracks diverged between frames 255 and 512, in score.");
    EXPECT_THAT(result.warnings, Contains(HasSubstr("damaged")));
}

TEST_F(Damage, ABlockLostAtTheDivergenceLeavesTheFrameAndInventsNothing) {
    for (int codec = heads_codec + 1; codec <= states_codec; ++codec) {
        const Comparison result = diff_without_block(codec, busy("B").score({301, forever}));
        EXPECT_EQ(result.first_diverging_frame, 301);
        EXPECT_EQ(result.verdict.cause, Cause::undetermined);
        EXPECT_FALSE(result.verdict.location);
        EXPECT_THAT(result.fields, IsEmpty());
        EXPECT_THAT(result.warnings, Contains(HasSubstr("damaged")));
    }
}

TEST_F(Damage, LostStatesAreUncheckedWhereOnlyFieldsCouldTell) {
    const Comparison result =
        diff_without_block(states_codec, busy("B").score({0, forever}), {.diff = {.ignore = {"score"}}});
    EXPECT_FALSE(result.diverged);
    EXPECT_EQ(result.unchecked_frames, 256);
}

TEST_F(Damage, NoFlippedBitMakesHealthyPeersDiverge) {
    // Without checksums A has other digests than B, so that every frame is read.
    const std::filesystem::path a =
        write(busy("A").each({0, forever}, [](auto& frame) { frame.head.checksum.reset(); }));
    const std::string sound = test::read_file(write(busy("B")));
    XorShift random(3);
    int warned = 0;
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
        std::string bytes = sound;
        std::size_t offset = random.below(bytes.size());
        while (bytes[offset] == 0) offset = random.below(bytes.size());
        bytes[offset] = static_cast<char>(bytes[offset] ^ (1 << random.below(8)));
        test::write_file(folder / "flipped.fprec", bytes);
        const Status status = test::failure_of([&] {
            const Comparison result = compare(formats::open_tracks({a, folder / "flipped.fprec"}));
            EXPECT_FALSE(result.diverged) << "byte " << offset << ": " << result.headline;
            warned += result.warnings.empty() ? 0 : 1;
        });
        refused += status.ok() ? 0 : 1;
        EXPECT_THAT(status.message(), Not(HasSubstr("different matches")));
    }
    EXPECT_GT(warned, 20);
    EXPECT_GT(refused, 20);
}

TEST_F(Damage, ALostSettingIsNotAnotherSetup) {
    const std::filesystem::path file = write(busy("B"));
    test::Sql sql(file);
    sql("DELETE FROM settings WHERE name = 'map'");
    ASSERT_EQ(sql("SELECT changes()"), "1");
    EXPECT_EQ(test::failure_of([&] { compare(formats::open_tracks({write(busy("A")), file})); }).code(), Code::damaged);
}

}  // namespace forkpoint::analysis::tests
