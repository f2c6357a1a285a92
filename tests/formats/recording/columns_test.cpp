#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <forkpoint/json_state.hpp>
#include <nlohmann/json.hpp>
#include <random>
#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

#include "formats/codec/block.hpp"
#include "formats/codec/delta.hpp"
#include "tests/formats/recording/fixtures/tamper.hpp"
#include "tests/support/rounds.hpp"

namespace forkpoint::formats::codec {
namespace columns {

/// The prediction of a float or a double, word for word as docs/format.md has it.
template <class Word>
Word specified(const std::vector<Word>& past) {
    constexpr int bits = 8 * sizeof(Word);
    constexpr int fraction = bits == 32 ? 23 : 52;
    constexpr int top = bits == 32 ? 240 : 2032;
    const auto exponent_of = [](Word word) { return static_cast<int>(static_cast<Word>(word << 1) >> (fraction + 1)); };
    const int largest = exponent_of(*std::ranges::max_element(past, {}, exponent_of));
    if (largest <= fraction || largest > top) return past[0];
    const std::vector<std::vector<int>> weights{{2, -1}, {3, -3, 1}, {4, -6, 4, -1}, {5, -10, 10, -5, 1}};
    constexpr std::int64_t one = std::int64_t{1} << fraction;
    std::int64_t sum = 0;
    for (std::size_t age = 0; age < past.size(); ++age) {
        const std::int64_t size =
            (static_cast<std::int64_t>(past[age] % one) + one) >> std::min(63, largest - exponent_of(past[age]));
        sum += weights[past.size() - 2][age] * (past[age] >> (bits - 1) ? -size : size);
    }
    if (sum >= 4 * one || sum < -4 * one) {
        sum &= ~31;
    } else if (sum >= 2 * one || sum < -2 * one) {
        sum &= ~1;
    }
    if (sum == 0) return 0;
    const auto size = static_cast<std::uint64_t>(std::abs(sum));
    const int excess = static_cast<int>(std::bit_width(size)) - (fraction + 1);
    const std::uint64_t significand = excess > 0 ? size >> excess : size << -excess;
    return static_cast<Word>(std::uint64_t{sum < 0} << (bits - 1) |
                             static_cast<std::uint64_t>(largest + excess) << fraction | significand % one);
}

/// Calls `work` in each rounding mode, and where the processor can, with denormals flushed.
void in_every_float_mode(const std::function<void()>& work) {
    for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(rounding);
        work();
#if defined(__SSE2__)
        _mm_setcsr(_mm_getcsr() | 0x8040);
        work();
#endif
        std::fesetenv(FE_DFL_ENV);
    }
}

template <class Word>
void expect_as_specified() {
    constexpr int fraction = sizeof(Word) == 4 ? 23 : 52;
    std::mt19937_64 random(1);
    for (int round = 0; round < test::rounds(2000); ++round) {
        // Near each other, with either sign, around any exponent: those of denormals and NaNs too.
        Past<Word> past;
        for (std::size_t i = 0; i < batch_rows; ++i) {
            const auto middle = static_cast<Word>(i % 4 == 0 ? (random() % 80 - 40) << fraction : random());
            const std::uint64_t spread = std::uint64_t{1} << random() % (fraction + 7);
            for (Batch<Word>& values : past)
                values[i] = static_cast<Word>(middle + random() % spread + (random() % 8 == 0 ? ~(~Word{0} >> 1) : 0));
        }
        const std::size_t order = 2 + round % 4;
        Batch<Word> expected;
        for (std::size_t i = 0; i < batch_rows; ++i) {
            std::vector<Word> values(order);
            for (std::size_t age = 0; age < order; ++age) values[age] = past[age][i];
            expected[i] = specified(values);
        }
        in_every_float_mode([&] { ASSERT_EQ((Predictor{order, true}(past)), expected) << round; });
    }
}

TEST(Extrapolation, OfFloatsAndDoublesIsAsSpecifiedInEveryFloatMode) {
    expect_as_specified<std::uint32_t>();
    expect_as_specified<std::uint64_t>();
}

struct Body {
    std::uint8_t kind = 0;
    float x = 0;
    double y = 0;
    std::int32_t fixed = 0;
    std::uint16_t id = 0;
};
FORKPOINT_FIELDS(Body, kind, x, y, fixed, id)

struct Scene {
    std::string title;
    std::vector<Body> bodies;
    std::vector<float> heights;
};
FORKPOINT_FIELDS(Scene, title, bodies, heights)

void swing(Scene& scene, int frame) {
    for (Body& body : scene.bodies) {
        const double angle = body.id + frame * (0.01 + body.id % 13 * 0.001);
        body = {body.kind, static_cast<float>(300 * std::sin(angle)), 7 + std::cos(angle),
                static_cast<std::int32_t>(1e7 * std::sin(2 * angle)), body.id};
    }
    for (std::size_t i = 0; i < scene.heights.size(); ++i)
        scene.heights[i] = static_cast<float>(std::sin(static_cast<double>(i) + frame * 0.02));
}

Scene scene_of(std::uint16_t bodies) {
    Scene scene{.heights = std::vector<float>(200)};
    for (std::uint16_t id = 0; id < bodies; ++id) scene.bodies.push_back({.id = id});
    return scene;
}

struct Coded {
    Bytes content;
    std::size_t column_numbers = 0;
};

Coded coded(const detail::SchemaPtr& schema, const std::vector<Bytes>& states) {
    DeltaEncoder encoder(schema);
    Bytes content;
    for (const Bytes& state : states) {
        const std::size_t before = content.size();
        encoder.encode(state, content);
        EXPECT_LE(content.size() - before, DeltaEncoder::largest_delta(state.size()));
    }
    return {content, encoder.column_numbers()};
}

void expect_decodes(ByteView content, const std::vector<Bytes>& states) {
    Reader in(content);
    History history;
    for (const Bytes& state : states) {
        history.decode(in);
        ASSERT_TRUE(std::ranges::equal(history.last(), state)) << &state - states.data();
    }
    EXPECT_EQ(in.remaining(), 0U);
}

/// The stored size, as a share of the states' own.
double share_stored(const detail::SchemaPtr& schema, const std::function<Bytes(int)>& state_at) {
    std::vector<Bytes> states(48);
    for (std::size_t frame = 0; frame < states.size(); ++frame) states[frame] = state_at(static_cast<int>(frame));
    const Bytes content = coded(schema, states).content;
    expect_decodes(content, states);
    return static_cast<double>(compress(content).data.size()) /
           static_cast<double>(states.size() * states.back().size());
}

TEST(Columns, MakeSmoothMotionSmallWithASchemaAndWithout) {
    Scene scene = scene_of(500);
    const auto next = [&](int frame) {
        swing(scene, frame);
        return encode(scene);
    };
    EXPECT_LT(share_stored(detail::schema_of<Scene>(), next), 0.3);
    EXPECT_LT(share_stored(nullptr, next), 0.35);
}

TEST(Columns, FollowAListThatShiftsAndWhoseElementsComeAndGo) {
    Scene scene = scene_of(500);
    const auto next = [&](int frame) {
        scene.title.assign(frame % 7, 't');
        scene.bodies.erase(scene.bodies.begin() + frame * 37 % 400);
        scene.bodies.push_back({.id = static_cast<std::uint16_t>(500 + frame)});
        std::swap(scene.bodies[frame], scene.bodies[frame + 100]);
        swing(scene, frame);
        return encode(scene);
    };
    EXPECT_LT(share_stored(detail::schema_of<Scene>(), next), 0.32);
}

TEST(Columns, AreFoundInAJsonState) {
    Scene scene = scene_of(200);
    const auto next = [&](int frame) {
        swing(scene, frame);
        nlohmann::json state;
        for (const Body& body : scene.bodies) state.push_back({{"id", body.id}, {"y", body.y}});
        return encode(state);
    };
    EXPECT_LT(share_stored(detail::schema_of<nlohmann::json>(), next), 0.14);
}

template <class Real>
Real odd_number(std::mt19937_64& random) {
    using Limits = std::numeric_limits<Real>;
    const std::array odd{
        Limits::quiet_NaN(), Limits::infinity(), Limits::denorm_min() * static_cast<Real>(random() % 999),
        Limits::min(),       Limits::max(),      Real{0}};
    Real number = odd[random() % odd.size()];
    if (std::isnan(number)) std::memset(&number, static_cast<int>(random()), 2);
    return random() % 2 ? number : -number;
}

void disturb(Scene& scene, std::uint16_t& next_id, std::mt19937_64& random) {
    std::vector<Body>& bodies = scene.bodies;
    const auto place = [&] { return bodies.begin() + static_cast<std::ptrdiff_t>(random() % (bodies.size() + 1)); };
    switch (random() % 12) {
        case 0: std::shuffle(place(), bodies.end(), random); break;
        case 1: bodies.erase(bodies.begin(), std::min(place(), place())); break;
        case 2: scene.heights.resize(random() % 300); break;
        case 3: scene.title.assign(random() % 9, 't'); break;
        case 4:
        case 5:
            for (std::size_t count = random() % 60; count > 0; --count) bodies.insert(place(), {.id = next_id++});
            break;
        default: break;
    }
}

TEST(Columns, GiveBackOddNumbersInListsThatGrowShrinkAndReorderInEveryFloatMode) {
    std::size_t column_numbers = 0;
    for (int seed = 0; seed < test::rounds(24); ++seed) {
        std::mt19937_64 random(seed);
        std::uint16_t next_id = 150;
        Scene scene = scene_of(next_id);
        std::vector<Bytes> states;
        for (int frame = 0; frame < 70; ++frame) {
            disturb(scene, next_id, random);
            swing(scene, frame);
            const std::size_t rarity = random() % 20 == 0 ? 1 : 60;
            for (Body& body : scene.bodies) {
                if (random() % rarity == 0) body.x = odd_number<float>(random);
                if (random() % rarity == 0) body.y = odd_number<double>(random);
            }
            states.push_back(encode(scene));
        }
        const detail::SchemaPtr schema = seed % 3 == 0 ? nullptr : detail::schema_of<Scene>();
        const Coded first = coded(schema, states);
        column_numbers += first.column_numbers;
        expect_decodes(first.content, states);
        if (seed > 1) continue;
        in_every_float_mode([&] {
            EXPECT_TRUE(coded(schema, states).content == first.content);
            expect_decodes(first.content, states);
        });
    }
    EXPECT_GT(column_numbers, 20'000U);
}

TEST(Columns, ThatDoNotFitTheirValueAreRefused) {
    // Eight zeros, and then a delta with one grid of one column.
    const auto decoding = [](std::initializer_list<std::uint64_t> grid) {
        Bytes content;
        for (const std::uint64_t number : {1, 17, 1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 1}) put_number(content, number);
        for (const std::uint64_t number : grid) put_number(content, number);
        put_number(content, 0);
        Reader in(content);
        return test::failure_of([&] { History().decode(in); }).code();
    };
    EXPECT_EQ(decoding({0, 4, 2, 1, 0, 0, 1, 1, 3, 0}), Code::ok);
    EXPECT_EQ(decoding({0, 4, 3, 1, 0, 0, 1, 1, 7, 0}), Code::damaged) << "too many rows";
    EXPECT_EQ(decoding({0, 4, 2, 1, 1, 0, 1, 1, 3, 0}), Code::damaged) << "beyond its row";
    EXPECT_EQ(decoding({0, 4, 2, 1, 0, 2, 1, 1, 3, 0}), Code::damaged) << "from three values, of two";
    EXPECT_EQ(decoding({0, 4, 2, 1, 0, 0, 1, 1, 1, 0}), Code::damaged) << "one class for two rows";
    EXPECT_EQ(decoding({0, 4, 2, 1, 0, 0, 9, 1, 3, 0}), Code::damaged) << "no digits";
    EXPECT_EQ(decoding({0, 4, 2, 1, 0, 0, 65, 1, 3, 0}), Code::damaged) << "32 low bits";
}

}  // namespace columns
}  // namespace forkpoint::formats::codec
