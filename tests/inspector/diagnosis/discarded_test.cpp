#include "inspector/diagnosis/discarded.hpp"

#include "inspector/compare/states.hpp"
#include "tests/inspector/diagnosis/toy_match.hpp"

namespace forkpoint::analysis {
namespace {

std::uint64_t sum_in(const Track& track, Frame frame) {
    const detail::FrameRecord record = track.read(frame).value();
    return detail::Value::open(*track.info().state_schema, record.state.value())->member("sum").bits();
}

/// The toy's rule without its draw.
std::uint64_t with_inputs(const Track& track, std::uint64_t sum, const detail::Inputs& inputs) {
    for (const detail::PlayerInput& input : inputs) {
        const double x = detail::Value::open(*track.info().input_schema, input.data)->member("x").number().value();
        sum = sum * 31 + static_cast<std::uint64_t>(x + 1);
    }
    return sum;
}

/// What the last pass of the tick made, of those up to that place in the schedule.
std::uint64_t sum_made(const Track& track, Frame tick, std::uint64_t order) {
    if (tick < 0) return sum_in(track, 0);
    const detail::FrameRecord record = track.read(tick).value();
    const detail::Step* pass = nullptr;
    for (const detail::Step& step : record.steps) {
        if (step.kind == detail::StepKind::pass && step.order <= order) pass = &step;
    }
    if (!pass) throw std::logic_error("the tick had not run");
    const std::uint64_t draw = sum_in(track, tick + 1) - with_inputs(track, sum_in(track, tick), record.inputs.value());
    return with_inputs(track, sum_made(track, tick - 1, pass->order), pass->inputs) + draw;
}

TEST(DiscardedPasses, HaveTheStatesThatTheirGuessesMade) {
    const ToyMatch match;
    const Track& b = match.tracks[1];
    int discarded = 0;
    for (Frame tick = 0; tick < 35; ++tick) {
        const detail::FrameRecord record = b.read(tick).value();
        const auto first = std::ranges::find(record.steps, detail::StepKind::pass, &detail::Step::kind);
        if (&*first == record.last_pass()) continue;
        const std::uint64_t sum = sum_in(replay_to_discarded_pass(b, toy_game(), tick, 0), tick + 1);
        EXPECT_EQ(sum, sum_made(b, tick, first->order)) << tick;
        discarded += sum != sum_in(b, tick + 1) ? 1 : 0;
    }
    EXPECT_GE(discarded, 3);
}

TEST(DiscardedPasses, AreNotMadeUpByAGameThatLeavesTheTrack) {
    const ToyMatch match;
    const auto failure = [&](const Words& words, std::size_t pass) -> std::string {
        try {
            replay_to_discarded_pass(match.tracks[1], toy_game(words), 40, pass);
        } catch (const formats::Error& error) {
            return error.what();
        }
        return "";
    };
    EXPECT_TRUE(mentions(failure({"cheat"}, 0), "leaves B at frame 21"));
    EXPECT_TRUE(mentions(failure({}, 9), "no such pass of tick 40"));
}

}  // namespace
}  // namespace forkpoint::analysis
