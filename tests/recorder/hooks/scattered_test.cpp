// Bit-fields, enums, and state that is not one block.

#include <gmock/gmock.h>

#include <forkpoint/c_layout.hpp>
#include <random>

#include "core/state/value.hpp"

namespace forkpoint {
namespace {

Bytes encoded_by(const Layout& layout, ByteView raw = {}) {
    Bytes state;
    detail::Encoder encoder;
    encoder.fill(state, nullptr, [&] { layout.encode(raw, encoder); });
    return state;
}

TEST(BitFields, EveryWidthAtEveryBitReadsItsOwnBitsAndComesBack) {
    std::mt19937_64 random(5);
    for (std::uint32_t first = 0; first < 8; ++first) {
        for (std::uint32_t bits = 1; first + bits <= 64; ++bits) {
            const Layout layout = *Layout::make(
                8, {{.name = "n", .kind = LayoutKind::signed_int, .size = 8, .bits = bits, .first_bit = first}});
            const std::uint64_t word = random();
            std::uint64_t expected = 0;
            for (std::uint32_t bit = 0; bit < 64; ++bit)
                expected |= (word >> (first + std::min(bit, bits - 1)) & 1) << bit;
            const Bytes state = encoded_by(layout, std::as_bytes(std::span(&word, 1)));
            ASSERT_TRUE(std::ranges::equal(state, std::as_bytes(std::span(&expected, 1)))) << first << ' ' << bits;
            Bytes raw;
            detail::Decoder in(state);
            layout.decode(raw, in);
            EXPECT_TRUE(in.finished());
            EXPECT_EQ(encoded_by(layout, raw), state);
        }
    }
}

TEST(BitFields, WhatIsLeftOutLiesInsideItsStructWhateverElseItClaims) {
    EXPECT_FALSE(Layout::make(8, {{.kind = LayoutKind::padding, .offset = 7, .size = 64, .bits = 1}}));
    EXPECT_FALSE(Layout::make(
        16, {{.name = "p", .kind = LayoutKind::pointers, .size = 8, .count = 2, .stride = 64, .local = true}}));
}

TEST(Enumerators, AreShownAndStoredButAreNoPartOfTheId) {
    LayoutField way{.name = "way", .kind = LayoutKind::signed_int, .size = 1};
    const detail::SchemaPtr plain = Layout::make(1, {way})->schema();
    way.enumerators = {{"BACK", -2}};
    const detail::SchemaPtr named = *detail::Schema::parse(Layout::make(1, {way})->schema()->text());
    EXPECT_EQ(named->id(), plain->id());
    EXPECT_EQ(detail::describe(named, Bytes{std::byte{0xFE}}), "{way: BACK (-2)}");
    EXPECT_EQ(detail::describe(named, Bytes{std::byte{3}}), "{way: 3}");
}

struct Beast {
    std::int32_t id = 0;
    Beast* next = nullptr;
    const Beast* prey = nullptr;
};

class Scattered : public testing::Test {
protected:
    static forkpoint_field beasts_at(const void* address, int kind) {
        static const forkpoint_field members[] = {{FORKPOINT_MEMBER(Beast, id, FORKPOINT_INT)}, {}};
        return {.name = "beasts",
                .kind = kind,
                .size = sizeof(Beast),
                .fields = members,
                .address = address,
                .link = offsetof(Beast, next)};
    }

    std::string shown(const forkpoint_field& field) const {
        const forkpoint_field table[] = {field, {FORKPOINT_GLOBAL(count, FORKPOINT_INT)}, {}};
        const Result<Layout> layout = make_layout(0, table);
        if (!layout) return layout.status().message();
        const Bytes state = encoded_by(*layout);
        const detail::SchemaPtr schema = layout->schema();
        return detail::Value::open(*schema, state)->member("beasts").json();
    }

    std::array<Beast, 3> herd{{{1}, {2}, {3}}};
    Beast* first = herd.data();
    int count = 2;
};

TEST_F(Scattered, AHeapBlockHasOneStructOrItsCount) {
    forkpoint_field field = beasts_at(&first, FORKPOINT_HEAP);
    EXPECT_EQ(shown(field), R"({"id":1})");
    field.live_count = "count";
    EXPECT_EQ(shown(field), R"([{"id":1},{"id":2}])");
    count = -1;
    EXPECT_EQ(shown(field), "[]");
    count = 2;
    first = nullptr;
    EXPECT_EQ(shown(field), "[]");
    EXPECT_EQ(shown(beasts_at(&first, FORKPOINT_HEAP)), "null");
}

TEST_F(Scattered, PointersLieInPlaceOrOnTheHeap) {
    const Beast* const slots[] = {&herd[2], nullptr, herd.data()};
    forkpoint_field field = beasts_at(slots, FORKPOINT_POINTERS);
    EXPECT_THAT(shown(field), testing::HasSubstr("needs a count"));
    field.count = 3;
    EXPECT_EQ(shown(field), R"([{"id":3},{"id":1}])");
    const Beast* const* list = slots;
    field = beasts_at(&list, FORKPOINT_POINTERS);
    field.live_count = "count";
    EXPECT_EQ(shown(field), R"([{"id":3}])");
}

TEST_F(Scattered, AListEndsAtNullAtItsStartOrInALoop) {
    forkpoint_field field = beasts_at(&first, FORKPOINT_LINKED);
    herd[0].next = &herd[2];
    herd[2].next = &herd[1];
    const std::string whole = R"([{"id":1},{"id":3},{"id":2}])";
    for (Beast* after_the_last : {static_cast<Beast*>(nullptr), herd.data(), &herd[2]}) {
        herd[1].next = after_the_last;
        EXPECT_EQ(shown(field), whole);
    }
    field.link = sizeof(Beast);
    EXPECT_THAT(shown(field), testing::HasSubstr("link outside"));
}

TEST_F(Scattered, AReferenceNamesItsTargetAndIsNeverFollowed) {
    static const Beast* walked;
    walked = herd.data();
    const forkpoint_field members[] = {
        {FORKPOINT_MEMBER(Beast, id, FORKPOINT_INT)},
        {.name = "prey", .kind = FORKPOINT_REFERENCE, .offset = offsetof(Beast, prey), .size = sizeof(void*)},
        {}};
    forkpoint_field field = beasts_at(nullptr, FORKPOINT_WALKED);
    EXPECT_THAT(shown(field), testing::HasSubstr("no function"));
    field.fields = members;
    field.walk = [](const void* previous) -> const void* {
        return !previous ? walked : previous == walked + 2 ? nullptr : static_cast<const Beast*>(previous) + 1;
    };
    herd[0].prey = &herd[2];
    herd[1].prey = herd.data() + herd.size();
    EXPECT_EQ(shown(field), R"x([{"id":1,"prey":"beasts[id=3]"},{"id":2,"prey":"(elsewhere)"},{"id":3,"prey":null}])x");
    field.key = "name";
    EXPECT_THAT(shown(field), testing::HasSubstr("beasts[2]"));
}

TEST_F(Scattered, AFieldWithoutAnAddressNeedsAState) {
    EXPECT_THAT(shown({.name = "beasts", .kind = FORKPOINT_INT, .size = 4}), testing::HasSubstr("has no address"));
}

}  // namespace
}  // namespace forkpoint
