#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "formats/export/export.hpp"
#include "formats/import/imported.hpp"
#include "formats/jsonl/typed_json.hpp"
#include "formats/open/open.hpp"
#include "formats/recording/writer.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::formats {
namespace {

using detail::JsonTag;
using detail::Kind;

/// Makes schemas of every kind of type, and values for them that favour the awkward.
class ValueMaker {
public:
    explicit ValueMaker(std::uint64_t seed) : random_(seed) {}

    detail::SchemaPtr schema() {
        types_.clear();
        const detail::TypeId root = add_type(3);
        return std::make_shared<const detail::Schema>(types_, root);
    }

    Bytes value(const detail::Schema& schema) {
        bytes_.clear();
        put_value(schema, schema.root());
        return bytes_;
    }

private:
    std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(static_cast<std::uint32_t>(choices.size()))];
    }

    detail::TypeId add_type(int depth) {
        detail::Type type{.kind = static_cast<Kind>(depth > 0 ? 4 + below(10) : below(7))};
        if (type.kind >= Kind::signed_int && type.kind <= Kind::fixed) {
            type.width = type.kind == Kind::real ? one_of({4U, 8U}) : one_of({1U, 2U, 4U, 8U});
        }
        if (type.kind == Kind::array) type.count = below(3);
        if (type.kind >= Kind::array && type.kind <= Kind::optional)
            type.element = add_type(depth - 1 - static_cast<int>(below(2)));
        if (type.kind == Kind::map) type.map_key = add_type(0);
        if (type.kind == Kind::variant || type.kind == Kind::record) {
            for (std::uint32_t i = 0, n = 1 + below(4); i < n; ++i) {
                type.fields.push_back({one_of({"", "x", "x#2", "state", "$text", "é \"y\""}),
                                       add_type(depth - 1 - static_cast<int>(below(2)))});
            }
        }
        types_.push_back(type);
        return static_cast<detail::TypeId>(types_.size() - 1);
    }

    void put(std::uint64_t bits, std::size_t width) {
        for (std::size_t i = 0; i < width; ++i) bytes_.push_back(static_cast<std::byte>(bits >> (8 * i)));
    }

    std::string text() {
        return one_of<std::string>(
            {"", "a", "b", "NaN", "$text", "$real", "$object", "é\n\"\\", "\xFF\xC0", "\xED\xA0\x80", {"a\0b", 3}});
    }

    void put_text(const std::string& content) {
        put(content.size(), 4);
        for (const char c : content) put(static_cast<unsigned char>(c), 1);
    }

    std::uint64_t real(std::size_t width) {
        if (width == 4) {
            return one_of<std::uint64_t>({0, 0x80000000, 0x7F800000, 0xFF800000, 0x7FC00000, 0xFFC00000, 0x7F800001, 1,
                                          0x7F7FFFFF, 0x15AE43FD, 0x95AE43FD, random_(), random_(), random_()});
        }
        return one_of<std::uint64_t>({1ULL << 63, 0x7FF0ULL << 48, 0xFFF0ULL << 48, 0x7FF8ULL << 48,
                                      (0xFFF0ULL << 48) + 5, 1, (0x7FF0ULL << 48) - 1, 0x43F0ULL << 48, random_(),
                                      random_()});
    }

    void put_json(int depth) {
        const auto tag = static_cast<JsonTag>(below(depth > 0 ? 9 : 7));
        put(static_cast<std::uint64_t>(tag), 1);
        if (tag == JsonTag::integer) put(random_(), 8);
        if (tag == JsonTag::big_integer) put(random_() | 1ULL << 63, 8);
        if (tag == JsonTag::text) put_text(text());
        if (tag == JsonTag::real) {
            // A whole number that fits 64 bits is never encoded as a real.
            const std::uint64_t bits = real(8);
            const double size = std::abs(std::bit_cast<double>(bits));
            put(size >= 1 && size < 0x1p64 ? std::bit_cast<std::uint64_t>(0.1) : bits, 8);
        }
        if (tag < JsonTag::array) return;
        std::set<std::string> names;
        for (std::uint32_t i = below(4); i > 0; --i) names.insert(text());
        put(names.size(), 4);
        for (const std::string& name : names) {
            if (tag == JsonTag::object) put_text(name);
            put_json(depth - 1);
        }
    }

    void put_value(const detail::Schema& schema, detail::TypeId id) {
        const detail::Type& type = schema.type(id);
        std::uint32_t count = type.count;
        switch (type.kind) {
            case Kind::boolean: return put(one_of({0U, 1U, 205U}), 1);
            case Kind::real: return put(real(type.width), type.width);
            case Kind::text:
            case Kind::bytes: return put_text(text());
            case Kind::json: return put_json(2);
            case Kind::variant:
                put(count = below(static_cast<std::uint32_t>(type.fields.size())), 4);
                return put_value(schema, type.fields[count].type);
            case Kind::record:
                for (const detail::Field& field : type.fields) put_value(schema, field.type);
                return;
            case Kind::optional: put(count = below(2), 1); break;
            case Kind::list:
            case Kind::map: put(count = below(4), 4); break;
            case Kind::array: break;
            default: return put(one_of<std::uint64_t>({0, ~0ULL, 1ULL << (8 * type.width - 1), random_()}), type.width);
        }
        for (; count > 0; --count) {
            if (type.kind == Kind::map) put_value(schema, type.map_key);
            put_value(schema, type.element);
        }
    }

    std::mt19937_64 random_;
    std::vector<detail::Type> types_;
    Bytes bytes_;
};

TEST(TypedJson, EveryValueOfEveryTypeComesBackBitForBit) {
    ValueMaker maker(1);
    std::set<Kind> kinds;
    for (int round = 0; round < 1500; ++round) {
        const detail::SchemaPtr schema = maker.schema();
        for (detail::TypeId id = 0; id < schema->type_count(); ++id) kinds.insert(schema->type(id).kind);
        const jsonl::TypedJson writer(schema);
        const jsonl::TypedJson reader(*detail::Schema::parse(schema->text()));
        for (int i = 0; i < 5; ++i) {
            const Bytes value = maker.value(*schema);
            const std::string json = writer.write(value);
            ASSERT_EQ(reader.read(jsonl::parse_whole(json), "state"), value) << json << "\n" << schema->text();
        }
    }
    EXPECT_EQ(kinds.size(), 14U);
}

Bytes bytes_from(std::string_view text) {
    const ByteView view = detail::bytes_of(text);
    return {view.begin(), view.end()};
}

detail::SchemaPtr point_schema() {
    return *detail::Schema::parse(R"({"kind":"record","fields":[{"name":"x","type":{"kind":"int","width":1}},)"
                                  R"({"name":"f","type":{"kind":"float","width":4}}]})");
}

Bytes point(int x) {
    return bytes_from(std::string(1, static_cast<char>(x)) + std::string("\0\0\xC0\x7F", 4));
}

/// A frame with every member that an export keeps.
detail::FrameRecord rich_frame(Frame number) {
    using detail::RecordKind;
    detail::FrameRecord frame;
    frame.state = point(static_cast<int>(number));
    frame.head = {
        .frame = number, .final = number < 14, .hash = detail::hash_bytes(*frame.state), .checksum = ~0ULL - number};
    if (number == 11) frame.head.adoption = detail::Adoption::resync;
    if (number == 12) frame.state.reset();
    frame.head.label = number - 11;
    if (frame.state) frame.unmapped = bytes_from("pad");
    const detail::Inputs inputs{{0, point(1)}, {3, point(2)}, {detail::shared_input, bytes_from("\xFF")}};
    if (number < 13) frame.inputs = inputs;
    const auto site = std::make_shared<const detail::Site>(detail::Site{"game.cpp", 7});
    detail::Step& pass = frame.steps.emplace_back();
    pass.order = static_cast<std::uint64_t>(number);
    pass.inputs = number == 10 ? detail::Inputs{{0, point(9)}} : inputs;
    pass.context = bytes_from("c");
    pass.records = {{.kind = RecordKind::query, .site = site, .name = "input", .player = 3, .data = bytes_from("\1")},
                    {.kind = RecordKind::event, .name = "boom\xFF", .schema = point_schema(), .data = point(5)},
                    {.kind = RecordKind::draw, .site = site, .value = ~0ULL, .bound = 9},
                    {.kind = RecordKind::event, .name = "raw", .data = bytes_from("r")},
                    {.kind = RecordKind::checkpoint, .name = "large", .value = 4, .schema = point_schema()}};
    frame.detailed = true;
    return frame;
}

class Export : public testing::Test {
protected:
    Export() {
        detail::TrackInfo info{.id = 1, .state_schema = point_schema(), .input_schema = point_schema()};
        info.setup = {"game", "A", "match", "1.2", "build", {{"map\xFF", "v\xFE"}}, {{"level", "3"}}};
        info.environment = {{"cpu", "x"}};
        info.local_players = {3};
        info.seed = ~0ULL;
        info.tick_rate = 60;
        info.prediction_window = 64;
        info.state_complete = true;
        Writer writer(scratch / "A.fprec");
        const auto track = writer.add_track(info);
        for (Frame frame = 10; frame < 16; ++frame) writer.append(track, rich_frame(frame));
        writer.add_gap(track, {{12, 12}, true, "the queue was full"});
        writer.add_note(track, {11, "alarm", 3, "checksums differ"});
        writer.finish();
        export_json_lines(original(), scratch / "A.jsonl");
    }

    Track original() const { return open_recording(scratch / "A.fprec").at(0); }

    std::string refusal_after_edit(const std::string& from, const std::string& to) const {
        std::string text = test::read_file(scratch / "A.jsonl");
        test::write_file(scratch / "edited.jsonl", text.replace(text.find(from), from.size(), to));
        try {
            open_tracks({scratch / "edited.jsonl"});
        } catch (const Error& error) {
            return std::string(error.what()).substr(scratch.path().string().size() + 1);
        }
        return "accepted";
    }

    test::Scratch scratch;
};

void expect_same_pass(const detail::Step& a, const detail::Step& b) {
    EXPECT_EQ(a.inputs, b.inputs);
    EXPECT_EQ(a.context, b.context);
    ASSERT_EQ(a.records.size(), b.records.size());
    const auto members = [](const detail::TickRecord& r) {
        return std::tuple(r.kind, r.name, r.player, r.value, r.bound, r.data, r.schema ? r.schema->id() : 0,
                          r.site ? *r.site : detail::Site());
    };
    for (std::size_t i = 0; i < a.records.size(); ++i) EXPECT_TRUE(members(a.records[i]) == members(b.records[i])) << i;
}

TEST_F(Export, ImportRestoresEveryFrame) {
    const Tracks tracks = open_tracks({scratch / "A.fprec", scratch / "A.jsonl"});
    ASSERT_EQ(tracks.size(), 2U);
    for (Frame frame = 10; frame < 16; ++frame) {
        SCOPED_TRACE(frame);
        const detail::FrameRecord a = *tracks[0].read(frame);
        const detail::FrameRecord b = *tracks[1].read(frame);
        EXPECT_EQ(a.head, b.head);
        EXPECT_EQ(a.state, b.state);
        EXPECT_EQ(a.unmapped, b.unmapped);
        EXPECT_EQ(a.inputs, b.inputs);
        EXPECT_EQ(a.detailed, b.detailed);
        expect_same_pass(*a.last_pass(), *b.last_pass());
    }
    EXPECT_EQ(tracks[0].digests(), tracks[1].digests());
}

TEST_F(Export, ImportRestoresTheSetup) {
    const Track copy = open_tracks({scratch / "A.jsonl"}).at(0);
    const auto members = [](const detail::TrackInfo& i) {
        return std::tuple(i.setup.game, i.setup.peer, i.setup.match_id, i.setup.game_version, i.setup.build_id,
                          i.setup.content, i.setup.options, i.environment, i.state_schema->id(), i.input_schema->id(),
                          i.local_players, i.seed, i.tick_rate, i.prediction_window, i.state_complete, i.rollback);
    };
    EXPECT_TRUE(members(copy.info()) == members(original().info()));
    EXPECT_EQ(copy.notes().at(0).text, "checksums differ");
    ASSERT_EQ(copy.gaps().size(), 1U);
    EXPECT_EQ(copy.gaps()[0].reason, "the queue was full");
}

TEST_F(Export, SaysWhetherTicksWithoutDetailHaveAllTheirEvents) {
    for (const detail::Origin origin : {detail::Origin::own, detail::Origin::relayed}) {
        Writer writer(scratch / "light.fprec", true);
        detail::FrameRecord frame = rich_frame(10);
        frame.detailed = false;
        const detail::TrackInfo info{.origin = origin, .state_schema = point_schema(), .input_schema = point_schema()};
        writer.append(writer.add_track(info), std::move(frame));
        writer.finish();
        export_json_lines(open_recording(scratch / "light.fprec").at(0), scratch / "light.jsonl");
        EXPECT_EQ(keeps_all_events(open_tracks({scratch / "light.jsonl"}).at(0).info()), origin == detail::Origin::own);
    }
}

TEST_F(Export, StatesArePlainJsonWithNanAsAString) {
    EXPECT_NE(test::read_file(scratch / "A.jsonl")
                  .find("\n"
                        R"({"frame":10,"state":{"x":10,"f":"NaN"},"checksum":"fffffffffffffff5")"),
              std::string::npos);
}

TEST_F(Export, ARangeKeepsItsFramesFinal) {
    export_json_lines(original(), scratch / "part.jsonl", {11, 12});
    EXPECT_EQ(open_tracks({scratch / "part.jsonl"}).at(0).summary().frames, (FrameRange{11, 12}));
    EXPECT_THROW(export_json_lines(original(), scratch / "none.jsonl", {50, 60}), Error);
}

TEST_F(Export, AValueThatDoesNotFitTheSchemaIsNamed) {
    const std::string start = "edited.jsonl, line 2: state";
    EXPECT_EQ(refusal_after_edit(R"({"x":10,)", R"({"x":128,)"),
              start + ".x does not fit the header's schema: 128 is not a signed integer of 8 bits");
    EXPECT_EQ(refusal_after_edit(R"({"x":10,)", "{"),
              start + " does not fit the header's schema: the member \"x\" is missing");
    EXPECT_EQ(refusal_after_edit(R"({"x":10,)", R"({"x":10,"y":1,)"),
              start + " does not fit the header's schema: there is a member that the schema does not have");
    EXPECT_EQ(refusal_after_edit(R"("f":"NaN")", R"("f":1e39)"),
              start + ".f does not fit the header's schema: 1e+39 is not a float of 32 bits");
    EXPECT_EQ(refusal_after_edit(R"("schema":0)", R"("schema":5)"),
              "edited.jsonl, line 2: the header has no record schema 5");
}

}  // namespace
}  // namespace forkpoint::formats
