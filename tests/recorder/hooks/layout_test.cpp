#include <gmock/gmock.h>

#include <forkpoint/fields.hpp>
#include <forkpoint/layout.hpp>
#include <forkpoint/state_history.hpp>
#include <forkpoint/xorshift.hpp>

#include "core/state/diff.hpp"

namespace forkpoint {
namespace {

struct Effect {
    std::uint16_t id;
    bool visible;
    const void* sprite;
    union {
        float speed;
        std::int16_t colour;
    } as;
    std::int8_t type;
};

struct Arena {
    char name[8];
    Effect effects[4];
    std::int16_t effect_count;
    std::int32_t lanes[3][2];
    std::int32_t gravity;
};

const Layout& arena_layout() {
    using enum LayoutKind;
    static const std::vector<LayoutField> effect = {
        {"id", unsigned_int, offsetof(Effect, id), 2},
        {"visible", boolean, offsetof(Effect, visible), 1},
        {.name = "sprite", .offset = offsetof(Effect, sprite), .size = sizeof(void*), .local = true},
        {.name = "as",
         .kind = choice,
         .offset = offsetof(Effect, as),
         .size = 4,
         .fields = {{.name = "speed", .kind = real, .size = 4, .when = 1},
                    {.name = "colour", .kind = signed_int, .size = 2, .when = -2}},
         .selector = "type"},
        {"type", signed_int, offsetof(Effect, type), 1}};
    static const Layout layout = *Layout::make(
        sizeof(Arena),
        {{"name", c_string, offsetof(Arena, name), 8},
         {"effects", record, offsetof(Arena, effects), sizeof(Effect), 4, 0, "effect_count", effect},
         {"effect_count", signed_int, offsetof(Arena, effect_count), 2},
         {"lanes", signed_int, offsetof(Arena, lanes), 4, 3, 8},
         {.name = "gravity", .kind = fixed, .offset = offsetof(Arena, gravity), .size = 4, .fraction_bits = 8}});
    return layout;
}

}  // namespace

template <>
struct Adapter<Arena> {
    static void save(const Arena& arena, Bytes& out) {
        out.resize(sizeof arena);
        std::memcpy(out.data(), &arena, sizeof arena);
    }
    static void load(ByteView saved, Arena& arena) { std::memcpy(&arena, saved.data(), sizeof arena); }
    static const Layout& layout() { return arena_layout(); }
};

namespace {

/// The same fields every time, and `garbage` in every byte that means nothing.
void fill_arena(Arena& arena, int garbage) {
    std::memset(&arena, garbage, sizeof arena);
    std::memcpy(arena.name, "dojo", 5);
    arena.effect_count = 3;
    for (const int i : {0, 1, 2}) {
        arena.effects[i].id = static_cast<std::uint16_t>(10 + i);
        arena.effects[i].visible = true;
        arena.lanes[i][0] = i;
    }
    arena.effects[0].type = 1;
    arena.effects[0].as.speed = 1.5F;
    arena.effects[1].type = -2;
    arena.effects[1].as.colour = 7;
    arena.effects[2].type = 0;
    arena.gravity = 384;
}

ByteView raw_of(const Arena& arena) {
    return std::as_bytes(std::span(&arena, 1));
}

class Layouts : public testing::Test {
protected:
    Layouts() {
        fill_arena(a, 0x11);
        fill_arena(b, 0x77);
    }

    std::vector<std::string> differences() const {
        const Bytes left = encode(a);
        const Bytes right = encode(b);
        const detail::Schema& schema = *detail::schema_of<Arena>();
        const std::array sides{*detail::Value::open(schema, left), *detail::Value::open(schema, right)};
        std::vector<std::string> lines;
        for (const FieldDiff& diff : detail::diff_states(sides).fields) lines.push_back(diff.path);
        return lines;
    }

    Arena a;
    Arena b;
};

TEST_F(Layouts, IgnorePaddingLocalsDeadElementsIdleAlternativesAndStringTails) {
    EXPECT_EQ(encode(a), encode(b));
    EXPECT_TRUE(detail::Schema::parse(detail::schema_of<Arena>()->text()));
}

TEST_F(Layouts, NameEveryKindOfField) {
    b.name[0] = 'm';
    b.effects[0].as.speed = 2;
    b.effects[1].as.colour = 8;
    b.effects[2].visible = false;
    b.lanes[2][0] = 9;
    b.gravity = 1;
    EXPECT_THAT(differences(), testing::ElementsAre("name", "effects[id=10].as.speed", "effects[id=11].as.colour",
                                                    "effects[id=12].visible", "lanes[2]", "gravity"));
}

TEST_F(Layouts, ClampALiveCountThatIsOutOfRange) {
    a.effect_count = -5;
    b.effect_count = 0;
    EXPECT_THAT(differences(), testing::ElementsAre("effect_count"));
    a.effect_count = 3000;
    EXPECT_TRUE(decode(encode(a), b));
}

TEST_F(Layouts, ARollbackRestoresEveryByteAndATransferKeepsLocalOnes) {
    StateHistory<Arena> history(2);
    history.save(0, a);
    const void* sprite = b.effects[0].sprite;
    a.gravity = 5;
    ASSERT_TRUE(decode(encode(a), b));
    EXPECT_EQ(b.gravity, 5);
    EXPECT_EQ(b.effects[0].sprite, sprite);

    ASSERT_TRUE(history.load(0, b));
    fill_arena(a, 0x11);
    EXPECT_TRUE(std::ranges::equal(raw_of(a), raw_of(b)));
}

TEST_F(Layouts, TheRestHoldsTheRoomBetweenElementsAndNoLeftoverMemory) {
    const auto rest_of = [](const Arena& arena) {
        Bytes rest;
        arena_layout().gather_rest(raw_of(arena), rest);
        return rest;
    };
    for (const int i : {0, 1, 2}) b.lanes[i][1] = a.lanes[i][1];
    EXPECT_EQ(rest_of(a), rest_of(b));

    Bytes raw = arena_layout().scatter_rest(rest_of(a));
    const Bytes encoded = encode(a);
    detail::Decoder in(encoded);
    arena_layout().decode(raw, in);
    ASSERT_TRUE(in.finished());
    Arena expected;
    fill_arena(expected, 0);
    for (const int i : {0, 1, 2}) expected.lanes[i][1] = a.lanes[i][1];
    EXPECT_TRUE(std::ranges::equal(raw, raw_of(expected)));
    EXPECT_EQ(arena_layout().unnamed_bytes(), sizeof(Arena) - (8 + 4 * (8 + sizeof(void*)) + 2 + 12 + 4));
}

TEST(LayoutRest, OfTheFirstReleaseGoesBackIntoEveryGap) {
    const Layout layout =
        *Layout::make(7, {{"a", LayoutKind::unsigned_int, 0, 2}, {"b", LayoutKind::unsigned_int, 4, 2}});
    EXPECT_EQ(detail::text_of(layout.scatter_rest(detail::bytes_of("ABCtail"))),
              std::string_view("\0\0AB\0\0Ctail", 11));
}

TEST_F(Layouts, WhateverDecodesEncodesToTheSameBytes) {
    XorShift random(5);
    int refused = 0;
    for (int i = 0; i < 3000; ++i) {
        Bytes bytes = encode(a);
        bytes[random.below(bytes.size())] = static_cast<std::byte>(random.below(2) ? random.below(5) : random.next());
        if (decode(bytes, b)) {
            ASSERT_EQ(encode(b), bytes);
        } else {
            ++refused;
        }
    }
    EXPECT_GT(refused, 500);
    EXPECT_LT(refused, 2500);
}

TEST(LayoutCheck, NamesTheFieldAndTheMistake) {
    using enum LayoutKind;
    const LayoutField number{"n", signed_int, 0, 4};
    const std::vector<std::pair<std::vector<LayoutField>, std::string>> mistakes = {
        {{}, "at least one field"},
        {{number, number}, "\"n\" has no name of its own"},
        {{{"x", real, 13, 4}}, "\"x\" reaches past"},
        {{{"x", real, SIZE_MAX, 4}}, "reaches past"},
        {{{"x", real, 0, 4, SIZE_MAX / 4 + 2}}, "reaches past"},
        {{{"x", real, 0, 4, 2, 13}}, "reaches past"},
        {{{"x", real, 0, 4, 2, 2}}, "stride"},
        {{{"x", signed_int, 0, 12}}, "for an array give one element's size"},
        {{{"x", boolean, 0, 4}}, "boolean"},
        {{{"x", record, 0, 4}}, "without fields"},
        {{{.name = "x", .kind = record, .size = 2, .fields = {number}}}, "\"x.n\" reaches past"},
        {{{"x", real, 0, 4, 2, 0, "count"}}, "depends on \"count\""},
        {{{.name = "x", .kind = choice, .size = 4, .fields = {number}}}, "selector"},
    };
    for (const auto& [fields, words] : mistakes) {
        EXPECT_THAT(Layout::make(16, fields).status().message(), testing::HasSubstr(words));
    }
}

}  // namespace
}  // namespace forkpoint
