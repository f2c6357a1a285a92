#include <gtest/gtest.h>

#include <deque>
#include <forkpoint/fields.hpp>
#include <forkpoint/fixed.hpp>
#include <forkpoint/xorshift.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace fields_test {

struct Xyz {
    float x, y, z;
};
FORKPOINT_FIELDS(Xyz, x, y, z)

}  // namespace fields_test

template <>
struct forkpoint::Adapter<glm::vec3> {
    static fields_test::Xyz save(const glm::vec3& v) { return {v.x, v.y, v.z}; }
    static void load(const fields_test::Xyz& saved, glm::vec3& v) { v = {saved.x, saved.y, saved.z}; }
};

namespace fields_test {

using forkpoint::Bytes;
using forkpoint::decode;
using forkpoint::encode;
using forkpoint::detail::Schema;
using forkpoint::detail::schema_of;

Bytes bytes(std::initializer_list<int> values) {
    Bytes result;
    for (const int value : values) result.push_back(static_cast<std::byte>(value));
    return result;
}

/// Saves and loads as a rollback does, with the local stream.
template <class T>
struct Saved {
    explicit Saved(const T& value) {
        forkpoint::detail::Encoder out;
        out.fill(shared, &local, [&] { put_value(value, out); });
    }
    void load(T& value) const {
        forkpoint::detail::Decoder in(shared, local);
        get_value(value, in);
        EXPECT_TRUE(in.finished());
    }
    Bytes shared, local;
};

struct Padded {
    std::uint8_t small;
    std::uint32_t large;
};
FORKPOINT_FIELDS(Padded, small, large)

struct Swapped {
    std::uint16_t a, b;
};
FORKPOINT_FIELDS(Swapped, b, a)

TEST(Fields, EncodingIsLittleEndianWithoutPadding) {
    Padded padded;
    std::memset(&padded, 0xAB, sizeof padded);
    padded.small = 1;
    padded.large = 0x05040302;
    EXPECT_EQ(encode(std::vector{padded}), bytes({1, 0, 0, 0, 1, 2, 3, 4, 5}));
}

TEST(Fields, TheListsOrderWinsOverTheDeclarations) {
    EXPECT_EQ(encode(std::array{Swapped{1, 2}}), bytes({2, 0, 1, 0}));
    EXPECT_FALSE(forkpoint::detail::is_plain(Swapped{}));
    EXPECT_TRUE(forkpoint::detail::is_plain(forkpoint::Point{}));
}

enum class Mood : std::uint8_t { calm, angry };

struct Everything {
    bool flag = false;
    Mood mood = Mood::calm;
    double real = 0;
    forkpoint::Point point;
    std::string text;
    Bytes blob;
    std::int16_t grid[2][2] = {};
    std::vector<bool> flags;
    std::deque<std::string> queue;
    std::optional<int> maybe;
    std::variant<std::monostate, int, std::string> either;
    std::map<std::string, std::pair<int, int>> named;
    std::set<int> members;
    glm::vec3 position{0};
    forkpoint::XorShift rng;
    bool operator==(const Everything&) const = default;
};
FORKPOINT_FIELDS(Everything, flag, mood, real, point, text, blob, grid, flags, queue, maybe, either, named, members,
                 position, rng)

Everything filled() {
    return {true,
            Mood::angry,
            -0.5,
            {forkpoint::Fixed::from_int(3), {}},
            "h\xC3\xA9",
            bytes({0, 255}),
            {{1, 2}, {3, -4}},
            {true, false},
            {"a", ""},
            7,
            "case",
            {{"k", {1, 2}}},
            {5, 3},
            {1, 2, 3},
            forkpoint::XorShift(9)};
}

TEST(Fields, EveryKindOfTypeSurvivesARoundTripBothWays) {
    Everything value;
    ASSERT_TRUE(decode(encode(filled()), value));
    EXPECT_TRUE(value == filled());
    ASSERT_TRUE(decode(encode(Everything{}), value));
    EXPECT_TRUE(value == Everything{});
}

TEST(Fields, TruncatedOverlongAndMutatedBytesAreHandled) {
    const Bytes whole = encode(filled());
    Everything value;
    for (std::size_t size = 0; size < whole.size(); ++size) EXPECT_FALSE(decode(std::span(whole).first(size), value));
    Bytes longer = whole;
    longer.push_back({});
    EXPECT_EQ(decode(longer, value).code(), forkpoint::Code::damaged);
    for (std::size_t i = 0; i < whole.size(); ++i) {
        Bytes mutated = whole;
        mutated[i] ^= std::byte{0x80};
        EXPECT_TRUE(!decode(mutated, value) || encode(value) != whole) << i;
    }
}

class Secretive {
public:
    explicit Secretive(int secret = 0) : secret_(secret) {}
    int secret() const { return secret_; }

private:
    int secret_;
    FORKPOINT_MEMBERS(Secretive, secret_)
};

class Derived : public Secretive {
public:
    explicit Derived(int secret = 0) : Secretive(secret), more_(secret + 1) {}

private:
    int more_;
    FORKPOINT_MEMBERS(Derived, base(Secretive), more_)
};

template <class T>
struct Box : Swapped {
    T content;
    FORKPOINT_MEMBERS(Box, base(Swapped), content)
};

TEST(Fields, PrivateMembersBasesAndTemplatesAreDescribed) {
    EXPECT_EQ(encode(Derived(4)), bytes({4, 0, 0, 0, 5, 0, 0, 0}));
    Derived derived;
    ASSERT_TRUE(decode(encode(Derived(4)), derived));
    EXPECT_EQ(derived.secret(), 4);
    EXPECT_EQ(encode(Box<bool>{{1, 2}, true}), bytes({2, 0, 1, 0, 1}));
}

struct NonCopyable {
    std::unique_ptr<Secretive> boss;
    const int* sprite = nullptr;
    std::string caption;
    std::mutex lock;
    int frames_drawn = 0;
};
FORKPOINT_FIELDS(NonCopyable, boss, local(sprite), local(caption), skip(lock), skip(frames_drawn))

TEST(Fields, LocalMembersAreRewoundButNotHashedAndSkippedOnesAreLeftAlone) {
    const int sprite = 0;
    NonCopyable world{std::make_unique<Secretive>(1), &sprite, "then"};
    const Secretive* address = world.boss.get();
    const Saved saved(world);
    const std::uint64_t hash = forkpoint::hash(world);
    world.sprite = nullptr;
    world.caption = "now";
    world.frames_drawn = 5;
    EXPECT_EQ(forkpoint::hash(world), hash);
    *world.boss = Secretive(2);

    saved.load(world);
    EXPECT_EQ(world.boss.get(), address);
    EXPECT_EQ(world.boss->secret(), 1);
    EXPECT_EQ(world.sprite, &sprite);
    EXPECT_EQ(world.caption, "then");
    EXPECT_EQ(world.frames_drawn, 5);
}

TEST(Fields, HashedContainersEncodeInKeyOrder) {
    std::unordered_map<int, std::unordered_set<std::string>> hashed(1000);
    std::map<int, std::set<std::string>> sorted;
    for (const int key : {300, -1, 7, 256}) {
        hashed[key] = {"b", "c", "a"};
        sorted[key] = {"a", "b", "c"};
    }
    EXPECT_EQ(encode(hashed), encode(sorted));
    EXPECT_EQ(schema_of<decltype(hashed)>()->id(), schema_of<decltype(sorted)>()->id());
}

struct Bag {
    std::vector<std::string> items;
    std::vector<Swapped> pairs;
};
FORKPOINT_FIELDS(Bag, unordered(items), keyed(pairs, a))

TEST(Fields, AnUnorderedListHashesAlikeInAnyOrderYetKeepsItsOwn) {
    const Bag bag{{"c", "a", "b"}};
    EXPECT_EQ(encode(bag), encode(Bag{{"b", "c", "a"}}));
    Bag loaded;
    Saved(bag).load(loaded);
    EXPECT_EQ(loaded.items, bag.items);
}

struct Node {
    std::int8_t value = 0;
    std::vector<Node> children;
};
FORKPOINT_FIELDS(Node, value, children)

TEST(Schema, ARecursiveTypeRefersToItself) {
    EXPECT_EQ(schema_of<Node>()->text(),
              R"({"fields":[{"name":"value","type":{"kind":"int","width":1}},{"name":"children","type":)"
              R"({"element":{"kind":"ref","up":2},"kind":"list"}}],"kind":"record"})");
}

TEST(Schema, TextSurvivesParsing) {
    for (const auto& schema : {schema_of<Node>(), schema_of<Everything>(), schema_of<Bag>(), schema_of<Derived>()}) {
        const auto parsed = Schema::parse(schema->text());
        ASSERT_TRUE(parsed) << parsed.status().message();
        EXPECT_EQ((*parsed)->id(), schema->id());
    }
    EXPECT_NE(schema_of<Bag>()->text().find(R"("key":"a")"), std::string::npos);
    EXPECT_EQ(schema_of<Padded>()->fixed_size(schema_of<Padded>()->root()), 5U);
}

TEST(Schema, MalformedHugeAndDeepSchemasAreRefused) {
    using forkpoint::Code;
    const auto code = [](const std::string& text) { return Schema::parse(text).status().code(); };
    EXPECT_EQ(code("[]"), Code::damaged);
    EXPECT_EQ(code(R"({"kind":"float","width":2})"), Code::damaged);
    EXPECT_EQ(code(R"({"kind":"ref","up":1})"), Code::damaged);
    EXPECT_EQ(code(R"({"kind":"quaternion"})"), Code::unsupported);
    EXPECT_EQ(code(R"({"kind":"array","count":4000000000,"element":{"kind":"bool"}})"), Code::limit);
    const auto nested = [](int depth) {
        std::string text;
        for (int i = 0; i < depth; ++i) text += R"({"kind":"list","element":)";
        return text + R"({"kind":"bool"})" + std::string(depth, '}');
    };
    EXPECT_EQ(code(nested(200)), Code::ok);
    EXPECT_EQ(code(nested(20000)), Code::limit);
}

TEST(Fields, EndlessNestingIsRefused) {
    Bytes deep;
    for (int i = 0; i < 100000; ++i) deep.insert(deep.end(), {{}, std::byte{1}, {}, {}, {}});
    Node node;
    EXPECT_FALSE(decode(deep, node));
}

}  // namespace fields_test
