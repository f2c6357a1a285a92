#pragma once

// Tracks made by hand, so that a test can say exactly what differs and where.

#include <gmock/gmock.h>

#include <forkpoint/fields.hpp>

#include "inspector/compare/compare.hpp"
#include "tests/formats/recording/fixtures/match.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::analysis::tests {

using detail::Origin;
using detail::TickRecord;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Unit {
    std::uint32_t id = 0;
    std::int32_t hp = 100;
};
FORKPOINT_FIELDS(Unit, id, hp)

struct World {
    Frame clock = 0;
    std::int32_t score = 0;
    float heat = 1;
    std::vector<Unit> units{{1}, {2}, {3}};
};
FORKPOINT_FIELDS(World, clock, score, heat, units)

inline constexpr Frame forever = 1'000'000;

/// A peer's own track, in which each frame is final and has a state, the inputs of two players and one pass.
struct Tape : test::Match {
    Tape(const std::string& name, FrameRange range = {0, 99});

    detail::FrameRecord& at(Frame frame);
    detail::Step& pass(Frame tick) { return at(tick).steps.back(); }
    Tape& each(FrameRange range, const std::function<void(detail::FrameRecord&)>& change);
    /// Changes the states in the range.
    Tape& edit(FrameRange range, const std::function<void(World&)>& change);
    Tape& score(FrameRange range, std::int32_t points = 1);
    /// Gives each frame a checksum of the game's own: 0, but 1 in the range.
    Tape& checksums(FrameRange other = {forever, forever});
    /// Removes frames, and states the gap.
    Tape& lose(FrameRange range);
    Tape& origin(Origin value);
    Tape& records(Frame tick, std::vector<TickRecord> list);
    /// Gives each frame the state that `make` returns for its World.
    template <class Make>
    Tape& convert(Make make) {
        info.state_schema = detail::schema_of<decltype(make(World()))>();
        return each({0, forever}, [&](detail::FrameRecord& frame) { set_state(frame, encode(make(world_of(frame)))); });
    }

    static World world_of(const detail::FrameRecord& frame);
    static void set_state(detail::FrameRecord& frame, Bytes state);
};

detail::SitePtr line(std::uint32_t number);
TickRecord draw(std::uint32_t at, std::uint64_t bound, std::uint64_t output);
TickRecord query(std::uint32_t at, bool answer, std::uint64_t arguments = 0);
TickRecord event(std::uint32_t at, std::string type, std::int32_t data = 0);
TickRecord checkpoint(std::uint32_t at, std::string name, const std::vector<Unit>& units);

/// "path: value | value", with "-" for an absent one.
std::vector<std::string> fields_of(const Comparison& comparison);
/// As "41-50 and 60".
std::string ranges_of(const Comparison& comparison);

class TapeTest : public testing::Test {
protected:
    /// Writes a new file.
    std::filesystem::path write(const Tape& tape);
    /// Writes a file for each tape, opens them as `tracks`, and compares them.
    Comparison diff(const std::vector<Tape>& tapes, const CompareOptions& options = {});
    /// The message of the error that comparing throws.
    std::string trouble(const std::vector<Tape>& tapes, const CompareOptions& options = {});

    test::Scratch folder;
    Tracks tracks;

private:
    int files_ = 0;
};

}  // namespace forkpoint::analysis::tests
