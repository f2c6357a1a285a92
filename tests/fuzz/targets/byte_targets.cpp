#include "tests/fuzz/targets/targets.hpp"

#include <algorithm>
#include <forkpoint/json_state.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <variant>

#include "core/state/convert.hpp"
#include "core/state/diff.hpp"
#include "core/state/left_out.hpp"
#include "core/state/path_list.hpp"
#include "formats/codec/records.hpp"
#include "formats/codec/schedule.hpp"
#include "formats/codec/states.hpp"
#include "formats/recording/page_scan.hpp"
#include "formats/recording/span_builder.hpp"
#include "tests/formats/recording/fixtures/match.hpp"
#include "tests/formats/recording/fixtures/tamper.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace fuzzed {

struct Node {
    std::uint16_t id = 0;
    std::vector<Node> children;
};
FORKPOINT_FIELDS(Node, id, children)

struct World {
    bool paused = true;
    std::array<float, 2> wind{0.5F, -1};
    std::string title = "fuzz";
    std::vector<Node> forest{{1, {{2}, {3}}}, {4}};
    std::map<std::string, std::optional<std::int8_t>> notes{{"a", 1}, {"b", std::nullopt}};
    std::set<std::uint32_t> seen{5, 6};
    std::variant<double, std::string> either = "text";
    nlohmann::json script = {{"list", {1, 2.5, nullptr, {{"id", 7}}}}};
};
FORKPOINT_FIELDS(World, paused, wind, title, forest, notes, seen, either, script)

}  // namespace fuzzed

namespace {

namespace codec = formats::codec;

constexpr std::string_view fuzz_separator = "\n--\n";
constexpr std::size_t fuzzed_page_bytes = 512;

void decode_block(codec::Codec which, std::size_t count, ByteView content) {
    if (which == codec::Codec::heads) {
        codec::decode_heads(content, 250);
    } else if (which == codec::Codec::schedule) {
        codec::decode_schedule(content, std::vector<Frame>(count, 250), {});
    } else if (which == codec::Codec::records) {
        const codec::RecordsBlock records({content.begin(), content.end()}, count, {});
        for (std::size_t index = 0; index < count; ++index) records.entry(index);
    } else {
        const std::vector<codec::StoredHead> heads(count, {.state = true});
        codec::StatesDecoder states({content.begin(), content.end()}, heads);
        detail::FrameRecord frame;
        for (const std::size_t index : {count - 1, count / 2, count - 1}) states.read(index, frame);
    }
}

bool run_blocks(ByteView input) {
    if (input.size() < 2) return false;
    const codec::Codec which = formats::recording::all_codecs[static_cast<std::size_t>(input[0]) % 4];
    return failure_of([&] { decode_block(which, static_cast<std::size_t>(input[1]) % 32 + 1, input.subspan(2)); }).ok();
}

std::vector<Bytes> block_seeds() {
    Match match = make_match(1, 250, 8);
    formats::recording::SpanBuilder builder(250, match.info.state_schema);
    codec::LabelNumbers labels;
    for (detail::FrameRecord& frame : std::span(match.frames).first(6)) {
        frame.unmapped.clear();
        builder.add(frame, labels);
    }
    std::vector<Bytes> seeds;
    for (const codec::Packed& block : builder.draft().blocks.values) {
        const auto which = static_cast<std::byte>(seeds.size());
        codec::put_raw(seeds.emplace_back(Bytes{which, std::byte{5}}), codec::expand(block));
    }
    // Eight zeros, and five deltas with columns of each width.
    Bytes& columns = seeds.emplace_back(Bytes{std::byte{3}, std::byte{5}});
    for (const int number : {1, 17, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}) codec::put_number(columns, number);
    for (const int form : {1, 10, 27, 12, 20}) {
        for (const int number : {0, 4, 1, 0, form < 16 ? 4 : 8, form < 16 ? 2 : 1, 1, 0, form, 5, 1, 5, 1, 77, 0})
            codec::put_number(columns, number);
    }
    return seeds;
}

bool run_pages(ByteView input) {
    static const Scratch scratch;
    write_file(scratch / "pages", std::string(fuzzed_page_bytes, '\0').append(detail::text_of(input)));
    bool found = false;
    formats::recording::scan_pages(scratch / "pages", fuzzed_page_bytes, [&](const auto&) { found = true; }, {});
    return found;
}

std::vector<Bytes> page_seeds() {
    const Scratch scratch;
    Sql(scratch / "seed")(
        "PRAGMA page_size = 512; CREATE TABLE t (id INTEGER PRIMARY KEY, a, b);"
        "INSERT INTO t VALUES (1, -70000, 'text'), (2, 1, zeroblob(900)), (300, 0.5, NULL)");
    return {owned(read_file(scratch / "seed").substr(fuzzed_page_bytes))};
}

bool run_schema(ByteView input) {
    const auto schema = detail::Schema::parse(detail::text_of(input));
    if (!schema) return false;
    const auto again = detail::Schema::parse((*schema)->text());
    require_promise(again && (*again)->id() == (*schema)->id(), "a schema's text reads back as the same schema");
    return true;
}

std::vector<Bytes> schema_seeds() {
    return {owned(detail::schema_of<fuzzed::World>()->text()), owned(make_match(1, 0, 3).info.state_schema->text())};
}

void check_state_encoder(const detail::SchemaPtr& schema, const std::array<ByteView, 2>& states) {
    codec::DeltaEncoder encoder(schema);
    codec::History decoder;
    for (const ByteView state : {states[0], states[1], states[1], states[0]}) {
        Bytes delta;
        encoder.encode(state, delta);
        codec::Reader in(delta);
        decoder.decode(in);
        require_promise(std::ranges::equal(decoder.last(), state), "any bytes come back from the state codec");
    }
}

bool run_state(ByteView input) {
    std::string_view rest = detail::text_of(input);
    const auto next_part = [&] {
        const std::string_view part = rest.substr(0, rest.find(fuzz_separator));
        rest.remove_prefix(std::min(rest.size(), part.size() + fuzz_separator.size()));
        return part;
    };
    // With no schema of its own, an input spends all its mutations on the states.
    const std::string_view text = next_part();
    const auto schema = text.empty() ? detail::schema_of<fuzzed::World>() : detail::Schema::parse(text);
    if (!schema) return false;
    const std::array states{detail::bytes_of(next_part()), detail::bytes_of(next_part())};
    check_state_encoder(*schema, states);

    fuzzed::World world;
    if (decode(states[0], world)) {
        require_promise(detail::Value::open(*detail::schema_of<fuzzed::World>(), encode(world)).ok(),
                        "what was decoded encodes to a value of its schema");
    }
    const auto a = detail::Value::open(**schema, states[0]);
    const auto b = detail::Value::open(**schema, states[1]);
    if (!a || !b) return false;
    require_promise(!a->text().empty() && nlohmann::json::accept(a->json()), "a value prints as JSON");
    const detail::Schema& own = *detail::schema_of<fuzzed::World>();
    if (const auto fitted = detail::convert(**schema, states[0], own, states[1]))
        require_promise(detail::Value::open(own, fitted->bytes).ok(), "what was fitted to a schema is a value of it");
    require_promise(detail::diff_states(std::array{*a, *a}).fields.empty(), "a state equals itself");
    for (const FieldDiff& field : detail::diff_states(std::array{*a, *b}, {.limit = 20}).fields) {
        detail::find_path(*a, field.path);
    }
    return true;
}

std::vector<Bytes> state_seeds() {
    const auto joined = [](std::string text, const Bytes& first, const Bytes& second) {
        for (const Bytes* state : {&first, &second}) text.append(fuzz_separator).append(detail::text_of(*state));
        return owned(text);
    };
    const fuzzed::World before;
    const fuzzed::World after{.title = "fuzzed", .forest = {{4}, {1, {{3}}}}, .either = 1.5, .script = {1, "two"}};
    const Match match = make_match(1, 0, 20);
    return {joined("", encode(before), encode(after)),
            joined(detail::schema_of<fuzzed::World>()->text(), encode(before), encode(after)),
            joined(detail::schema_of<fuzzed::Node>()->text(), encode(before.forest[0]), encode(after.forest[1])),
            joined(match.info.state_schema->text(), *match.frames[0].state, *match.frames[18].state)};
}

bool run_unmapped(ByteView input) {
    const std::optional<detail::LeftOut> left_out = detail::unpack_left_out(input);
    if (!left_out) return false;
    std::size_t total = 0;
    for (const detail::ByteRun& run : left_out->runs) total += run.size;
    require_promise(total == left_out->content.size(), "the runs add up to their bytes");
    return true;
}

std::vector<Bytes> unmapped_seeds() {
    Bytes packed;
    detail::pack_left_out(std::array<detail::ByteRun, 2>{{{1, 3}, {8, 4}}}, detail::bytes_of("a raw game state"),
                          packed);
    return {packed};
}

bool run_paths(ByteView input) {
    const std::vector<std::string> paths = detail::split_paths(detail::text_of(input), 8);
    require_promise(paths.size() <= 8, "the list keeps to its limit");
    require_promise(detail::split_paths(detail::join_paths(paths, 8), 8) == paths, "a list is read back as written");
    return !paths.empty() && detail::join_paths(paths, 8) == detail::text_of(input);
}

std::vector<Bytes> paths_seeds() {
    const ByteView text = detail::bytes_of("a, b, c, units[*].body");
    return {Bytes(text.begin(), text.end())};
}

}  // namespace

const FuzzTarget blocks_target{run_blocks, block_seeds};
const FuzzTarget pages_target{run_pages, page_seeds};
const FuzzTarget paths_target{run_paths, paths_seeds};
const FuzzTarget schema_target{run_schema, schema_seeds};
const FuzzTarget state_target{run_state, state_seeds};
const FuzzTarget unmapped_target{run_unmapped, unmapped_seeds};

}  // namespace forkpoint::test
