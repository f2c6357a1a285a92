#include "tests/inspector/analysis/tapes.hpp"

#include "formats/open/open.hpp"
#include "inspector/model/wording.hpp"
#include "tests/formats/recording/fixtures/tamper.hpp"

namespace forkpoint::analysis::tests {

Tape::Tape(const std::string& name, FrameRange range) {
    info = {.id = detail::new_track_id(),
            .setup = {.game = "tapes", .peer = name, .build_id = "1"},
            .state_schema = detail::schema_of<World>(),
            .input_schema = detail::schema_of<std::uint8_t>(),
            .tick_rate = 60,
            .state_complete = true};
    const detail::Inputs inputs{{0, Bytes(1)}, {1, Bytes(1)}};
    for (Frame frame = range.first; frame <= range.last; ++frame) {
        detail::FrameRecord& record = frames.emplace_back(test::frame_with(frame, encode(World{frame})));
        record.inputs = inputs;
        record.steps = {{.order = static_cast<std::uint64_t>(frame - range.first), .inputs = inputs}};
        record.detailed = true;
    }
}

detail::FrameRecord& Tape::at(Frame frame) {
    return *std::find_if(frames.begin(), frames.end(), [&](const auto& record) { return record.head.frame == frame; });
}

Tape& Tape::each(FrameRange range, const std::function<void(detail::FrameRecord&)>& change) {
    for (detail::FrameRecord& frame : frames) {
        if (range.contains(frame.head.frame)) change(frame);
    }
    return *this;
}

Tape& Tape::edit(FrameRange range, const std::function<void(World&)>& change) {
    return each(range, [&](detail::FrameRecord& frame) {
        World world = world_of(frame);
        change(world);
        set_state(frame, encode(world));
    });
}

Tape& Tape::score(FrameRange range, std::int32_t points) {
    return edit(range, [&](World& world) { world.score = points; });
}

Tape& Tape::checksums(FrameRange other) {
    return each({0, forever},
                [&](detail::FrameRecord& frame) { frame.head.checksum = other.contains(frame.head.frame) ? 1 : 0; });
}

Tape& Tape::lose(FrameRange range) {
    std::erase_if(frames, [&](const detail::FrameRecord& frame) { return range.contains(frame.head.frame); });
    gaps.push_back({range, false, "the queue was full"});
    return *this;
}

Tape& Tape::origin(Origin value) {
    info.origin = value;
    return *this;
}

Tape& Tape::records(Frame tick, std::vector<TickRecord> list) {
    pass(tick).records = std::move(list);
    return *this;
}

World Tape::world_of(const detail::FrameRecord& frame) {
    World world;
    EXPECT_TRUE(decode(*frame.state, world));
    return world;
}

void Tape::set_state(detail::FrameRecord& frame, Bytes state) {
    frame.head.hash = detail::hash_bytes(state);
    frame.state = std::move(state);
}

detail::SitePtr line(std::uint32_t number) {
    return std::make_shared<const detail::Site>(detail::Site{"game.cpp", number});
}

TickRecord draw(std::uint32_t at, std::uint64_t bound, std::uint64_t output) {
    return {.kind = detail::RecordKind::draw, .site = line(at), .value = output, .bound = bound};
}

TickRecord query(std::uint32_t at, bool answer, std::uint64_t arguments) {
    return {.site = line(at), .value = arguments, .schema = detail::schema_of<bool>(), .data = encode(answer)};
}

TickRecord event(std::uint32_t at, std::string type, std::int32_t data) {
    return {.kind = detail::RecordKind::event,
            .site = line(at),
            .name = std::move(type),
            .schema = detail::schema_of<std::int32_t>(),
            .data = encode(data)};
}

TickRecord checkpoint(std::uint32_t at, std::string name, const std::vector<Unit>& units) {
    return {.kind = detail::RecordKind::checkpoint,
            .site = line(at),
            .name = std::move(name),
            .value = hash(units),
            .schema = detail::schema_of<std::vector<Unit>>(),
            .data = encode(units)};
}

std::vector<std::string> fields_of(const Comparison& comparison) {
    std::vector<std::string> lines;
    for (const FieldFinding& field : comparison.fields) {
        std::string& text = lines.emplace_back(field.diff.path);
        for (std::size_t i = 0; i < field.diff.values.size(); ++i)
            text += (i == 0 ? ": " : " | ") + field.diff.values[i].value_or("-");
    }
    return lines;
}

std::string ranges_of(const Comparison& comparison) {
    return describe(comparison.diverged_ranges);
}

std::filesystem::path TapeTest::write(const Tape& tape) {
    return test::write_matches(folder / (std::to_string(++files_) + ".fprec"), {static_cast<const test::Match&>(tape)});
}

Comparison TapeTest::diff(const std::vector<Tape>& tapes, const CompareOptions& options) {
    std::vector<std::filesystem::path> files;
    files.reserve(tapes.size());
    for (const Tape& tape : tapes) files.push_back(write(tape));
    tracks = formats::open_tracks(files);
    return compare(tracks, options);
}

std::string TapeTest::trouble(const std::vector<Tape>& tapes, const CompareOptions& options) {
    return test::failure_of([&] { diff(tapes, options); }).message();
}

}  // namespace forkpoint::analysis::tests
