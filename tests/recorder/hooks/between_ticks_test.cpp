// What a game does to its world between two ticks, and what its layout leaves out.

#include <forkpoint/detail/pass_log.hpp>
#include <forkpoint/hooks.hpp>
#include <forkpoint/xorshift.hpp>

#include "core/state/left_out.hpp"
#include "tests/recorder/hooks/fixture.hpp"

namespace forkpoint {
namespace between_ticks {

using analysis::Cause;
using testing::ElementsAre;
using testing::HasSubstr;

struct Table {
    XorShift rng{7};
    std::uint64_t pips = 0;
    std::int32_t lamp = 0;

    void roll() { pips += rng.below(1000); }
};
FORKPOINT_FIELDS(Table, rng, pips, lamp)

using TableRecorder = HookRecorder<Table, std::uint8_t>;
constexpr std::uint8_t no_input[1] = {};

class BetweenTicks : public test::TwoFiles {
protected:
    /// Two peers take turns on one thread. `meddle` runs on the second, whenever it has saved.
    void play(const std::function<void(TableRecorder&, Table&)>& meddle) {
        const HookOptions options{.prediction_window = 4};
        TableRecorder recorders[] = {{file(0), options}, {file(1), options}};
        Table tables[2];
        for (Frame frame = 0; frame <= 60; ++frame) {
            for (const int seat : {1, 0}) {
                if (frame > 0) {
                    recorders[seat].advance(no_input);
                    tables[seat].roll();
                }
                recorders[seat].save(frame, tables[seat]);
                if (seat == 1) meddle(recorders[1], tables[1]);
            }
        }
        for (TableRecorder& recorder : recorders) EXPECT_TRUE(recorder.close());
    }
};

TEST_F(BetweenTicks, ADrawFromTheStatesGeneratorIsNamedAndOneFromACopyIsNot) {
    std::uint32_t line = 0;
    play([&](TableRecorder& recorder, Table& table) {
        line = std::source_location::current().line() + 1;
        if (recorder.frame() == 30) table.rng.below(360);
        for (XorShift preview = table.rng; preview.below(200) != 0;) continue;
    });
    const analysis::Comparison result = compare();
    EXPECT_EQ(result.first_diverging_frame, 31);
    EXPECT_EQ(result.verdict.cause, Cause::write_outside_tick);
    EXPECT_THAT(result.verdict.suspects, ElementsAre("B"));
    EXPECT_EQ(result.verdict.location.value().line, line);
}

TEST_F(BetweenTicks, ADrawThatTheGameReportsIsKeptUnlessALoadUndidIt) {
    play([](TableRecorder& recorder, Table&) {
        if (recorder.frame() != 30 && recorder.frame() != 40) return;
        EXPECT_TRUE(recorder.draw(3, 6));
        if (recorder.frame() == 40) recorder.load(40);
    });
    EXPECT_TRUE(is_outside_draw(track(1).read(30)->last_pass()->records.at(0)));
    EXPECT_EQ(track(1).read(40)->last_pass()->records.size(), 1U);
}

TEST_F(BetweenTicks, AWriteBetweenTwoShowingsIsNotBlamedOnTheTickBefore) {
    play([](TableRecorder& recorder, Table& table) {
        if (recorder.frame() == 30) table.lamp = 1;
        recorder.observe(table);
    });
    const analysis::Comparison result = compare();
    EXPECT_EQ(result.first_diverging_frame, 30);
    EXPECT_EQ(result.verdict.cause, Cause::write_outside_tick);
    EXPECT_THAT(result.verdict.suspects, ElementsAre("B"));
    EXPECT_FALSE(result.guilty_tick);
}

TEST_F(BetweenTicks, AWriteIsFoundAfterManyThatRollbacksUndid) {
    Table saved;
    play([&](TableRecorder& recorder, Table& table) {
        const Frame frame = recorder.frame();
        if (frame > 0 && frame <= 50) {
            table.lamp = 1;
            recorder.observe(table);
        }
        if (frame > 0 && frame < 50) {
            table = saved;
            recorder.load(frame - 1);
            recorder.advance(no_input);
            table.roll();
            recorder.save(frame, table);
        }
        saved = table;
    });
    EXPECT_EQ(compare().first_diverging_frame, 50);
    EXPECT_EQ(compare().verdict.cause, Cause::write_outside_tick);
    EXPECT_LT(track(1).conflicts().size(), 10U);
}

TEST_F(BetweenTicks, AStateThatALoadAltersIsFoundInOneFileAndInTwo) {
    play([](TableRecorder& recorder, Table& table) {
        if (recorder.frame() != 30) return;
        table.lamp = -1;
        recorder.load(30);
        recorder.save(30, table);
    });
    const analysis::Comparison alone = analysis::compare({track(1)});
    EXPECT_TRUE(alone.diverged);
    EXPECT_EQ(alone.headline,
              "State 30 as loaded differs from state 30 as saved, in lamp: a load does not give back what was saved "
              "(suspect: B).");
    EXPECT_EQ(alone.verdict.cause, Cause::snapshot_incomplete);
    EXPECT_EQ(compare().verdict.cause, Cause::snapshot_incomplete);
    EXPECT_FALSE(analysis::compare({track(0)}).diverged);
}

struct Slot {
    std::uint8_t kind;
    std::uint32_t hp;
    std::uint32_t aim;  // Left out.
};

struct Camp {
    char name[10];
    std::uint32_t count;
    Slot slots[3];
    std::uint64_t morale;  // Left out.
    std::uint8_t last;
};

class RawStates : public test::TwoFiles {
protected:
    static Layout layout() {
        using enum LayoutKind;
        const std::vector<LayoutField> slot{{"kind", unsigned_int, 0, 1}, {"hp", unsigned_int, offsetof(Slot, hp), 4}};
        return *Layout::make(sizeof(Camp), {{"name", c_string, 0, 10},
                                            {"count", unsigned_int, offsetof(Camp, count), 4},
                                            {"slots", record, offsetof(Camp, slots), sizeof(Slot), 3, 0, "count", slot},
                                            {"last", unsigned_int, offsetof(Camp, last), 1}});
    }

    /// Every byte that means nothing is `leftover`.
    void record(Player seat, const Layout& names, char leftover, const std::function<void(Frame, Camp&)>& change) {
        HookRecorder<ByteView, std::uint8_t> recorder(file(seat), {.prediction_window = 0, .layout = names});
        Camp camp;
        std::memset(&camp, leftover, sizeof camp);
        std::memset(&camp.slots[3], 0, reinterpret_cast<char*>(&camp + 1) - reinterpret_cast<char*>(&camp.slots[3]));
        std::memcpy(camp.name, "fort", 5);
        camp.count = 1;
        camp.slots[0].kind = 1;
        camp.slots[0].hp = camp.slots[0].aim = 2;
        for (Frame frame = 0; frame <= 150; ++frame) {
            if (frame > 0) recorder.advance(no_input);
            change(frame, camp);
            recorder.observe(std::as_bytes(std::span(&camp, 1)));
        }
        EXPECT_TRUE(recorder.close());
    }
    static void leave(Frame /*frame*/, Camp& /*camp*/) {}
};

TEST_F(RawStates, LeftoverMemoryIsNeverRecorded) {
    record(0, layout(), '#', leave);
    const detail::FrameRecord frame = *track().read(100);
    EXPECT_EQ(std::ranges::count(detail::unpack_left_out(frame.unmapped).value().content, std::byte{'#'}), 0);
    EXPECT_EQ(std::ranges::count(*frame.state, std::byte{'#'}), 0);
    EXPECT_EQ(layout().scatter_rest(frame.unmapped).at(offsetof(Camp, slots) + offsetof(Slot, aim)), std::byte{2});
}

TEST_F(RawStates, TheHeadlineSaysWhereMembersOutsideTheLayoutDiffer) {
    record(0, layout(), '#', leave);
    record(1, layout(), '%', [](Frame frame, Camp& camp) { camp.morale = frame > 100 ? 5 : 0; });
    const analysis::Comparison result = compare();
    EXPECT_FALSE(result.diverged);
    EXPECT_EQ(result.headline,
              "A and B agree in frames 0-150, in the fields that their layout names; but bytes outside the layout "
              "differ from state 101, at offset 56.");
}

TEST_F(RawStates, TheyAreEvidenceWhereNamedFieldsPartLater) {
    record(0, layout(), '#', [](Frame, Camp& camp) { camp.morale = 99; });
    record(1, layout(), '#', [](Frame frame, Camp& camp) {
        camp.slots[0].aim = frame > 100 ? 3 : 2;
        camp.last = frame > 120 ? 1 : 0;
    });
    EXPECT_THAT(evidence_of(compare().verdict), testing::Contains(HasSubstr("from state 101, at offset 24")));
}

TEST_F(RawStates, BytesThatDifferFromTheStartDoNotProveAnotherSetup) {
    record(0, {}, '#', leave);
    record(1, {}, '%', leave);
    const analysis::Comparison result = compare();
    EXPECT_EQ(result.first_diverging_frame, 0);
    EXPECT_EQ(result.verdict.cause, Cause::undetermined);
    EXPECT_THAT(result.verdict.next_step, HasSubstr("padding or pointers"));
}

TEST(SourcePaths, KeepNoFolderOutsideTheRoot) {
    const auto stored = [](const char* root, const char* file) {
        return detail::PassExpander(root).site({file, 1})->file;
    };
    EXPECT_EQ(stored("", "../../home/alice/game/b.c"), "b.c");
    EXPECT_EQ(stored("/home/alice/game", "../../home/alice/game/src/b.c"), "src/b.c");
    EXPECT_EQ(stored("/home/alice/game", "/home/alice/game/../secret/b.c"), "b.c");
    EXPECT_EQ(stored("..", "../src/b.c"), "src/b.c");
    EXPECT_EQ(stored("..", "../../alice/b.c"), "b.c");
    EXPECT_EQ(stored("", "./src\\b.c"), "src/b.c");
}

}  // namespace between_ticks
}  // namespace forkpoint
