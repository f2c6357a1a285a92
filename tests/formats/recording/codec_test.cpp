#include <algorithm>
#include <forkpoint/json_state.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "formats/codec/block.hpp"
#include "formats/codec/records.hpp"
#include "formats/codec/schedule.hpp"
#include "formats/codec/states.hpp"
#include "tests/formats/recording/recording_test.hpp"

namespace forkpoint::formats::codec {
namespace {

struct Mover {
    std::uint8_t team = 0;
    std::int32_t x = 0;
    std::int64_t y = 0;
    std::uint16_t uid = 0;
};
FORKPOINT_FIELDS(Mover, team, x, y, uid)

struct Named {
    std::string name;
    Mover body;
    std::uint32_t id = 0;
};
FORKPOINT_FIELDS(Named, name, body, id)

struct Herd {
    std::vector<Mover> movers;
    std::vector<Named> named;
    std::map<std::uint32_t, Mover> by_number;
};
FORKPOINT_FIELDS(Herd, keyed(movers, uid), named, by_number)

/// Checks that every value comes back, and returns the mean size of the deltas after the first two, uncompressed.
std::size_t bytes_a_frame(const detail::SchemaPtr& schema, int frames, const std::function<Bytes(int)>& next) {
    DeltaEncoder encoder(schema);
    History decoder;
    std::size_t total = 0;
    for (int frame = 0; frame < frames; ++frame) {
        const Bytes value = next(frame);
        Bytes delta;
        encoder.encode(value, delta);
        EXPECT_LE(delta.size(), DeltaEncoder::largest_delta(value.size()));
        Reader in(delta);
        decoder.decode(in);
        EXPECT_TRUE(in.remaining() == 0 && std::ranges::equal(decoder.last(), value)) << "frame " << frame;
        if (frame >= 2) total += delta.size();
    }
    return total / (frames - 2);
}

Mover mover_at(int number, int frame) {
    return {static_cast<std::uint8_t>(number % 3), number * 7919 + 100000 + frame * (number * 37 % 501 - 250),
            (std::int64_t{number + 1} << 33) + std::int64_t{frame} * number * 1001, static_cast<std::uint16_t>(number)};
}

/// In each frame the first of 200 elements leaves, another arrives, and all move at their own speeds.
template <class Add>
void add_movers(int frame, const Add& add) {
    for (int number = frame; number < frame + 200; ++number) add(mover_at(number, frame));
}

Code decoding(const std::vector<std::uint64_t>& numbers, const std::function<void(ByteView)>& decode) {
    Bytes content;
    for (const std::uint64_t number : numbers) put_number(content, number);
    return test::failure_of([&] { decode(content); }).code();
}

TEST(StateCodec, FollowsKeyedElementsThatMoveAtAnyAlignment) {
    const auto cost = [](const std::function<void(Herd&, const Mover&)>& add) {
        return bytes_a_frame(detail::schema_of<Herd>(), 30, [&](int frame) {
            Herd herd;
            add_movers(frame, [&](const Mover& mover) { add(herd, mover); });
            return encode(herd);
        });
    };
    EXPECT_LT(cost([](Herd& herd, const Mover& mover) { herd.movers.push_back(mover); }), 80U);
    EXPECT_LT(cost([](Herd& herd, const Mover& mover) { herd.by_number[mover.uid] = mover; }), 80U);
    EXPECT_LT(cost([](Herd& herd, const Mover& mover) {
                  herd.named.push_back({std::string(mover.uid % 7, 'n'), mover, mover.uid});
              }),
              80U);
}

TEST(StateCodec, FollowsTheElementsOfAJsonState) {
    const auto next = [](int frame) {
        nlohmann::json state{{"title", std::string(frame % 5, 't')}};
        add_movers(frame, [&](const Mover& mover) { state["units"].push_back({{"a", mover.x}, {"id", mover.uid}}); });
        return encode(state);
    };
    EXPECT_LT(bytes_a_frame(detail::schema_of<nlohmann::json>(), 12, next), 100U);
}

TEST(StateCodec, FindsAnInsertionInBytesWithNoSchema) {
    Bytes blob = test::random_bytes(1, 5000);
    const auto next = [&](int frame) {
        const auto at = blob.begin() + frame * 97;
        if (frame % 2) {
            blob.insert(at, 3, std::byte{7});
        } else {
            blob.erase(at, at + 5);
        }
        return blob;
    };
    EXPECT_LT(bytes_a_frame(nullptr, 30, next), 30U);
}

TEST(StateCodec, AChangeOfSignDoesNotRippleThroughZeros) {
    const auto next = [](int frame) {
        std::array<std::int64_t, 1000> pool{frame % 8 < 4 ? 1 : -1};
        return encode(pool);
    };
    EXPECT_LT(bytes_a_frame(nullptr, 30, next), 30U);
}

TEST(StateCodec, NoiseCostsLittleMoreThanItself) {
    EXPECT_LE(bytes_a_frame(nullptr, 10, [](int frame) { return test::random_bytes(frame + 1, 1000); }), 1002U);
}

TEST(StateCodec, IsExactWhetherOrNotTheBytesFitTheSchema) {
    const Match match = test::make_match(1, 0, 200);
    std::mt19937_64 random(1);
    for (const auto& schema :
         {match.info.state_schema, detail::schema_of<Herd>(), detail::schema_of<nlohmann::json>()}) {
        bytes_a_frame(schema, 199, [&](int frame) {
            Bytes state = *match.frames[frame].state;
            if (random() % 3 == 0) state[random() % state.size()] = static_cast<std::byte>(random());
            if (random() % 5 == 0) state.resize(random() % 3 == 0 ? random() % 5 : random() % 300);
            return state;
        });
    }
}

TEST(RecordsCodec, DrawsOfSeveralGeneratorsCostAboutAByteEachEvenWhenRepeated) {
    std::array<std::uint64_t, 2> generators{1, 99};
    RecordsEncoder encoder;
    LabelNumbers labels;
    std::vector<detail::FrameRecord> frames(20);
    for (detail::FrameRecord& frame : frames) {
        detail::Step pass;
        for (int draw = 0; draw < 50; ++draw) {
            std::uint64_t& value = generators[draw / 25];
            value ^= value << 13;
            value ^= value >> 7;
            value ^= value << 17;
            pass.records.push_back({.kind = detail::RecordKind::draw, .value = value, .bound = 9});
        }
        frame.steps = {pass, pass};
        encoder.add(frame, labels);
    }
    EXPECT_LT(encoder.content().size(), 2000U * 11 / 10 + 40);
    const RecordsBlock decoded({encoder.content().begin(), encoder.content().end()}, frames.size(), {});
    EXPECT_EQ(decoded.entry(frames.size() - 1).at(1).at(49).value, generators[1]);
}

TEST(Blocks, RefuseToExpandBeyondTheLimits) {
    const auto states = [](ByteView content) {
        Reader in(content);
        History history;
        while (in.remaining() != 0) history.decode(in);
    };
    const std::uint64_t too_large = detail::max_state_bytes + 1;
    EXPECT_EQ(decoding({1, 3, 1, 65, 0, 0}, states), Code::ok);
    EXPECT_EQ(decoding({1, too_large * 2 + 1, 1}, states), Code::damaged);
    EXPECT_EQ(decoding({1, 3, 1, 65, 0, 0, 1, 4, 0, 0, 0}, states), Code::damaged) << "copies two bytes of one";
    EXPECT_EQ(decoding({1, 3, 1, 65, 0, 1, 2, 1, 2, 0}, states), Code::damaged) << "corrects beyond the end";

    const auto records = [](ByteView content) { RecordsBlock({content.begin(), content.end()}, 1, {}).entry(0); };
    // One record with 100,000 bytes of data, repeated for a byte each time.
    std::vector<std::uint64_t> repeats{1, 5000, 8, 0, 0, 0, 0, 0, 100'000};
    repeats.resize(repeats.size() + 100'000 + 4999);
    EXPECT_EQ(decoding(repeats, records), Code::damaged);
    repeats[1] = 50;
    EXPECT_EQ(decoding(repeats, records), Code::ok);

    EXPECT_EQ(decoding({~std::uint64_t{0}}, [](ByteView content) { decode_schedule(content, {0}, {}); }),
              Code::damaged);
    EXPECT_EQ(decoding({2, 0, 0, 0, 0}, [](ByteView content) { decode_heads(content, 255); }), Code::damaged);
}

}  // namespace
}  // namespace forkpoint::formats::codec
