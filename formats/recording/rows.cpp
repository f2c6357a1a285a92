#include "formats/recording/rows.hpp"

#include <charconv>

#include "formats/base/names.hpp"
#include "formats/codec/bytes.hpp"
#include "formats/codec/heads.hpp"

namespace forkpoint::formats::recording {
namespace {

template <class Enum, std::size_t N>
Cell name_cell(const std::array<std::string_view, N>& words, Enum value) {
    return std::string(word_for(words, value));
}

Cell first_cell(const std::optional<FrameRange>& range) {
    return range ? cell(range->first) : Cell();
}

Cell last_cell(const std::optional<FrameRange>& range) {
    return range ? cell(range->last) : Cell();
}

FrameRange range_from(Cells& cells) {
    const FrameRange range{cells.frame(), cells.frame()};
    if (range.first > range.last) codec::malformed("a range of frames runs backwards");
    return range;
}

std::optional<FrameRange> optional_range_from(Cells& cells) {
    if (!cells.null()) return range_from(cells);
    cells.optional_frame();
    return std::nullopt;
}

void read_counts(Cells& cells, Span& span) {
    span.state_count = cells.integer32();
    span.final_count = cells.integer32();
    span.finals = optional_range_from(cells);
    span.digest = cells.bits();
    span.rollback_count = cells.integer32();
    span.longest_rollback = cells.integer();
}

void check_frames(const Span& span) {
    const FrameRange finals = span.finals.value_or(span.frames);
    if (codec::window_start(span.frames.first) != codec::window_start(span.frames.last) ||
        !span.frames.contains(finals.first) || !span.frames.contains(finals.last) ||
        (span.previous && *span.previous >= span.frames.first)) {
        codec::malformed("a span's frames contradict each other");
    }
}

detail::SchemaPtr required_schema(std::int64_t number, const codec::Labels& labels) {
    detail::SchemaPtr schema = labels.schema(number);
    if (number != 0 && !schema) codec::malformed("a track's schema is lost");
    return schema;
}

void apply_setting(Row& row, detail::TrackInfo& info) {
    Cells cells(row, 2);
    const std::string section = cells.text();
    std::string name = cells.text();
    std::string value = cells.text();
    if (section == "content") {
        info.setup.content[std::move(name)] = std::move(value);
    } else if (section == "option") {
        info.setup.options[std::move(name)] = std::move(value);
    } else if (section == "environment") {
        info.environment[std::move(name)] = std::move(value);
    } else if (section == "seat") {
        const auto parsed =
            std::from_chars(value.data(), value.data() + value.size(), info.local_players.emplace_back());
        if (parsed.ec != std::errc()) codec::malformed("a local player is not a number");
    }
}

}  // namespace

Row Span::row() const {
    Row made{id, track, frames.first, frames.last, cell(previous)};
    for (const std::int64_t block : blocks.values) made.push_back(reference(block));
    made.insert(made.end(), {state_count, final_count, first_cell(finals), last_cell(finals), cell(digest),
                             rollback_count, longest_rollback});
    for (const std::uint64_t value : sums) made.push_back(listed ? cell(value) : Cell());
    return made;
}

Span Span::from(Row& row) {
    Cells cells(row);
    Span span{cells.integer(), cells.integer(), range_from(cells), cells.optional_frame()};
    for (std::int64_t& block : span.blocks.values) block = cells.reference();
    read_counts(cells, span);
    span.listed = !cells.null();
    if (span.listed) span.sums = {cells.bits(), cells.bits(), cells.bits()};
    check_frames(span);
    return span;
}

Row TailSpan::row() const {
    Row made{span.id, moment, span.track, span.frames.first, span.frames.last, cell(span.previous)};
    made.insert(made.end(), {span.state_count, span.final_count, first_cell(span.finals), last_cell(span.finals),
                             cell(span.digest), span.rollback_count, span.longest_rollback});
    for (const codec::Packed& block : span.tail_blocks->values) {
        made.push_back(cell(block.size));
        made.emplace_back(block.data);
    }
    return made;
}

TailSpan TailSpan::from(Row& row) {
    Cells cells(row);
    const std::int64_t id = cells.integer();
    const std::int64_t moment = cells.integer();
    Span span{id, cells.integer(), range_from(cells), cells.optional_frame()};
    read_counts(cells, span);
    PerCodec<codec::Packed> blocks;
    for (codec::Packed& block : blocks.values) block = {cells.bits(), cells.blob()};
    span.listed = false;
    span.tail_blocks = std::make_shared<const PerCodec<codec::Packed>>(std::move(blocks));
    check_frames(span);
    return {moment, std::move(span)};
}

Row Block::row() && {
    Row made{id, track, cell(timeline), reference(span), frames.first, frames.last, codec, cell(packed.size)};
    made.emplace_back(std::move(packed.data));
    return made;
}

Block Block::from(Row& row) {
    Cells cells(row);
    return {cells.integer(),
            cells.integer(),
            cells.bits(),
            cells.reference(),
            range_from(cells),
            cells.integer(),
            {cells.bits(), cells.blob()}};
}

Block read_block(Database& database, std::int64_t id) {
    Row row;
    database.run(select_rows(Table::blocks), {id, id}, [&](Row& found) {
        row.swap(found);
        return false;
    });
    if (row.empty()) codec::malformed("a block is lost");
    if (!verify_row(Table::blocks, row)) codec::malformed("a block's checksum is wrong");
    return Block::from(row);
}

Row tick_digest_row(const Span& span) {
    const TickDigest& ticks = span.ticks.value();
    return {span.id,
            span.track,
            span.frames.first,
            span.frames.last,
            cell(ticks.inputs),
            cell(ticks.checkpoints),
            cell(ticks.unmapped)};
}

void read_tick_digest(Row& row, Span& span) {
    Cells cells(row, 1);
    if (cells.integer() != span.track || range_from(cells) != span.frames) return;
    span.ticks = TickDigest{cells.bits(), cells.bits(), cells.bits()};
}

Row TrackProgress::row() const {
    return {track, first_cell(frames), last_cell(frames), cell(complete)};
}

TrackProgress TrackProgress::from(Row& row) {
    Cells cells(row);
    return {cells.integer(), optional_range_from(cells), cells.flag()};
}

std::vector<Row> setting_rows(std::int64_t track, const detail::TrackInfo& info) {
    std::vector<Row> rows;
    const auto add = [&](const std::string& section, const std::string& name, const std::string& value) {
        rows.push_back({Cell(), track, section, name, value});
    };
    for (const auto& [name, value] : info.setup.content) add("content", name, value);
    for (const auto& [name, value] : info.setup.options) add("option", name, value);
    for (const auto& [name, value] : info.environment) add("environment", name, value);
    for (const Player player : info.local_players) add("seat", "local_player", std::to_string(player));
    return rows;
}

Row track_row(const detail::TrackInfo& info, std::size_t settings, codec::LabelNumbers& labels) {
    const Setup& setup = info.setup;
    return {Cell(),
            cell(info.id),
            name_cell(origin_words, info.origin),
            setup.peer,
            setup.game,
            setup.match_id,
            setup.game_version,
            setup.build_id,
            reference(labels.of(info.state_schema)),
            reference(labels.of(info.input_schema)),
            cell(info.seed),
            cell(info.tick_rate),
            cell(info.prediction_window),
            cell(info.light),
            cell(info.guard),
            cell(info.rollback),
            cell(info.state_complete),
            cell(info.loadable),
            cell(settings)};
}

detail::TrackInfo track_from(Row& row, std::vector<Row> settings, const codec::Labels& labels) {
    Cells cells(row, 1);
    detail::TrackInfo info;
    info.id = cells.bits();
    info.origin = cells.named(origin_words, detail::Origin::imported);
    Setup& setup = info.setup;
    for (std::string* text : {&setup.peer, &setup.game, &setup.match_id, &setup.game_version, &setup.build_id}) {
        *text = cells.text();
    }
    info.state_schema = required_schema(cells.reference(), labels);
    info.input_schema = required_schema(cells.reference(), labels);
    info.seed = cells.bits();
    info.tick_rate = cells.integer32();
    info.prediction_window = cells.integer32();
    for (bool* flag : {&info.light, &info.guard, &info.rollback, &info.state_complete, &info.loadable}) {
        *flag = cells.flag();
    }
    // With one setting gone, healthy peers would seem to have been set up differently.
    if (cells.integer() != std::ssize(settings)) codec::malformed("part of a track's setup is lost");
    for (Row& setting : settings) apply_setting(setting, info);
    return info;
}

Row note_row(std::int64_t track, const detail::Note& note) {
    return {Cell(), track, note.frame, note.kind, cell(note.player), note.text};
}

detail::Note note_from(Row& row) {
    Cells cells(row, 2);
    return {cells.frame(), cells.text(), cells.null() ? std::nullopt : std::optional(cells.integer32()), cells.text()};
}

Row gap_row(std::int64_t track, const Gap& gap) {
    return {Cell(), track, gap.frames.first, gap.frames.last, cell(gap.states_only), gap.reason};
}

Gap gap_from(Row& row) {
    Cells cells(row, 2);
    return {range_from(cells), cells.flag(), cells.text()};
}

Row conflict_row(std::int64_t track, const Span& place) {
    using codec::Codec;
    return {Cell(),
            track,
            place.frames.first,
            place.blocks[Codec::schedule],
            place.blocks[Codec::records],
            place.blocks[Codec::states]};
}

Span conflict_from(Row& row) {
    Cells cells(row, 2);
    const Frame frame = cells.frame();
    return {.frames = {frame, frame}, .blocks = {{0, cells.integer(), cells.integer(), cells.integer()}}};
}

Row frame_row(const InputChange& change, codec::LabelNumbers& /*labels*/) {
    return {Cell(), change.frame, Cell(), cell(change.player), change.data ? Cell(*change.data) : Cell()};
}

Row frame_row(const EventEntry& event, codec::LabelNumbers& labels) {
    const detail::TickRecord& record = event.record;
    return {Cell(),
            event.frame,
            Cell(),
            record.name,
            name_cell(fate_words, event.fate),
            reference(labels.of(record.site)),
            reference(labels.of(record.schema)),
            record.data};
}

Row frame_row(const Rollback& rollback, codec::LabelNumbers& labels) {
    return {Cell(),
            rollback.to,
            Cell(),
            rollback.from,
            name_cell(load_cause_words, rollback.cause),
            cell(rollback.player),
            reference(labels.of(rollback.site))};
}

void read_frame_row(Row& row, const codec::Labels& /*labels*/, InputChange& change) {
    Cells cells(row, 3);
    change = {Cells(row, 1).frame(), cells.integer32()};
    if (!cells.null()) change.data = cells.blob();
}

void read_frame_row(Row& row, const codec::Labels& labels, EventEntry& event) {
    Cells cells(row, 3);
    event.frame = Cells(row, 1).frame();
    event.record.kind = detail::RecordKind::event;
    event.record.name = cells.text();
    event.fate = cells.named(fate_words, Fate::pending);
    event.record.site = labels.site(cells.reference());
    event.record.schema = labels.schema(cells.reference());
    event.record.data = cells.blob();
}

void read_frame_row(Row& row, const codec::Labels& labels, Rollback& rollback) {
    Cells cells(row, 3);
    rollback = {cells.frame(), Cells(row, 1).frame(), cells.named(load_cause_words, detail::LoadCause::unknown),
                cells.integer32(), labels.site(cells.reference())};
}

}  // namespace forkpoint::formats::recording
