#include <sqlite3.h>

#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <variant>

#include "formats/base/folders.hpp"
#include "formats/base/hex_word.hpp"
#include "formats/base/names.hpp"
#include "formats/base/path_text.hpp"
#include "formats/export/export.hpp"
#include "formats/export/walk.hpp"
#include "formats/jsonl/json_text.hpp"

namespace forkpoint::formats {
namespace {

/// docs/sql.md describes these tables. The file is published only when it is whole, so it needs no journal.
constexpr const char* export_tables = R"sql(
PRAGMA journal_mode = OFF;
PRAGMA user_version = 1;
BEGIN;
CREATE TABLE tracks(name TEXT PRIMARY KEY, origin TEXT, first_frame INTEGER, last_frame INTEGER, complete INTEGER,
    light INTEGER, state_schema TEXT, input_schema TEXT);
CREATE TABLE setup(track TEXT, part TEXT, name TEXT, value TEXT);
CREATE TABLE frames(track TEXT, frame INTEGER, final INTEGER, hash TEXT, checksum TEXT, adoption TEXT, label INTEGER,
    state TEXT, unmapped TEXT, PRIMARY KEY(track, frame));
CREATE TABLE fields(track TEXT, frame INTEGER, path TEXT, value, text TEXT);
CREATE TABLE inputs(track TEXT, frame INTEGER, player INTEGER, input TEXT, PRIMARY KEY(track, frame, player));
CREATE TABLE steps(track TEXT, step INTEGER, frame INTEGER, kind TEXT, final INTEGER, slot INTEGER, inputs TEXT,
    context TEXT, outside_write TEXT);
CREATE TABLE records(track TEXT, frame INTEGER, step INTEGER, final INTEGER, position INTEGER, kind TEXT, name TEXT,
    player INTEGER, value TEXT, bound, data TEXT, file TEXT, line INTEGER);
CREATE TABLE events(track TEXT, frame INTEGER, type TEXT, data TEXT, fate TEXT, file TEXT, line INTEGER);
CREATE TABLE rollbacks(track TEXT, from_frame INTEGER, to_frame INTEGER, depth INTEGER, cause TEXT, player INTEGER,
    file TEXT, line INTEGER);
CREATE TABLE conflicts(track TEXT, frame INTEGER, first_state TEXT, second_state TEXT);
CREATE TABLE notes(track TEXT, frame INTEGER, kind TEXT, player INTEGER, text TEXT);
CREATE TABLE gaps(track TEXT, first_frame INTEGER, last_frame INTEGER, states_only INTEGER, reason TEXT);
)sql";

constexpr const char* export_indexes = R"sql(
CREATE INDEX fields_by_frame ON fields(track, frame, path);
CREATE INDEX steps_by_frame ON steps(track, frame);
CREATE INDEX records_by_frame ON records(track, frame);
COMMIT;
)sql";

/// One value of a row. Text is borrowed until the row has been inserted. An integer from 2^63 becomes its digits.
struct Cell {
    Cell() = default;
    template <std::integral T>
    Cell(T number) : value(static_cast<std::int64_t>(number)) {
        if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof(std::uint64_t)) {
            if (number > INT64_MAX) value = std::to_string(number);
        }
    }
    Cell(double number) : value(number) {}
    Cell(std::string_view text) : value(text) {}
    Cell(const std::string& text) : value(std::string_view(text)) {}
    Cell(const char* text) : value(std::string_view(text)) {}
    template <class T>
    Cell(const std::optional<T>& optional) : Cell(optional ? Cell(*optional) : Cell()) {}

    std::variant<std::monostate, std::int64_t, double, std::string_view, std::string> value;
};

class ExportDatabase {
public:
    explicit ExportDatabase(const std::filesystem::path& path) : name_(path_text(path)) {
        sqlite3* handle = nullptr;
        // An absolute path cannot be taken for a URI.
        const int result = sqlite3_open(path_text(std::filesystem::absolute(path)).c_str(), &handle);
        handle_.reset(handle);
        check(result);
    }

    void execute(const char* sql) { check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr)); }

    /// `table` is a literal.
    void insert(std::string_view table, std::initializer_list<Cell> row) {
        sqlite3_stmt* statement = inserter(table, row.size());
        int column = 0;
        for (const Cell& cell : row) check(bind(statement, ++column, cell));
        sqlite3_step(statement);
        check(sqlite3_reset(statement));
    }

private:
    void check(int result) const {
        if (result == SQLITE_OK) return;
        // SQLite has one sentence for every failed call, where the system says what went wrong.
        int cause = 0;
        if (result == SQLITE_IOERR) sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
        throw Error(Code::io, name_ + ": cannot write the export: " +
                                  (cause != 0 ? std::generic_category().message(cause) : sqlite3_errstr(result)));
    }

    static int bind(sqlite3_stmt* statement, int column, const Cell& cell) {
        if (const auto* whole = std::get_if<std::int64_t>(&cell.value))
            return sqlite3_bind_int64(statement, column, *whole);
        if (const auto* real = std::get_if<double>(&cell.value)) return sqlite3_bind_double(statement, column, *real);
        if (std::holds_alternative<std::monostate>(cell.value)) return sqlite3_bind_null(statement, column);
        const auto* digits = std::get_if<std::string>(&cell.value);
        const std::string_view text = digits != nullptr ? *digits : std::get<std::string_view>(cell.value);
        return sqlite3_bind_text64(statement, column, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                                   SQLITE_UTF8);
    }

    sqlite3_stmt* inserter(std::string_view table, std::size_t columns) {
        if (const auto known = inserters_.find(table); known != inserters_.end()) return known->second.get();
        std::string sql = "INSERT INTO " + std::string(table) + " VALUES(?";
        for (std::size_t i = 1; i < columns; ++i) sql += ",?";
        sqlite3_stmt* statement = nullptr;
        check(sqlite3_prepare_v2(handle_.get(), (sql + ')').c_str(), -1, &statement, nullptr));
        inserters_[table].reset(statement);
        return statement;
    }

    struct Closer {
        void operator()(sqlite3* handle) const { sqlite3_close(handle); }
        void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
    };

    std::string name_;
    std::unique_ptr<sqlite3, Closer> handle_;
    std::map<std::string_view, std::unique_ptr<sqlite3_stmt, Closer>> inserters_;
};

using OptionalText = std::optional<std::string>;

OptionalText word_cell(std::optional<std::uint64_t> word) {
    return word ? OptionalText(hex_word(*word)) : std::nullopt;
}

OptionalText hex_cell(ByteView bytes) {
    return bytes.empty() ? std::nullopt : OptionalText(detail::hex_text(bytes));
}

OptionalText data_cell(const detail::TickRecord& record) {
    return record.data.empty() ? std::nullopt : OptionalText(plain_json(record.schema, record.data));
}

OptionalText file_cell(const detail::SitePtr& site) {
    return site ? OptionalText(shareable_source(site->file)) : std::nullopt;
}

Cell line_cell(const detail::SitePtr& site) {
    return site ? Cell(site->line) : Cell();
}

/// The shared input is player -1.
std::int64_t player_number(Player player) {
    return player == detail::shared_input ? -1 : std::int64_t{player};
}

/// The value in SQLite's own type where it has one that is exact; `text` otherwise.
Cell field_cell(const detail::Value& value, const std::string& text) {
    switch (value.shape()) {
        case detail::Shape::null: return {};
        case detail::Shape::boolean: return value.bits();
        case detail::Shape::integer:
        case detail::Shape::fixed:
            return value.negative() ? Cell(static_cast<std::int64_t>(value.extended_bits())) : Cell(value.bits());
        case detail::Shape::real: return std::isnan(*value.number()) ? Cell(text) : Cell(*value.number());
        case detail::Shape::text: return text.starts_with('"') ? Cell(detail::text_of(value.content())) : Cell(text);
        default: return text;
    }
}

class TrackExporter {
public:
    TrackExporter(ExportDatabase& database, const Track& track)
        : database_(database), track_(track), name_(track.name()) {}

    void write_setup() {
        const detail::TrackInfo& info = track_.info();
        const auto& frames = track_.summary().frames;
        const auto schema = [](const detail::SchemaPtr& known) { return known ? Cell(known->text()) : Cell(); };
        database_.insert("tracks", {name_, word_for(origin_words, info.origin), frames ? Cell(frames->first) : Cell(),
                                    frames ? Cell(frames->last) : Cell(), track_.summary().complete, info.light,
                                    schema(info.state_schema), schema(info.input_schema)});
        const auto add = [&](const char* part, const std::map<std::string, std::string>& entries) {
            for (const auto& [name, value] : entries) database_.insert("setup", {name_, part, name, value});
        };
        add("match", {{"game", info.setup.game},
                      {"match_id", info.setup.match_id},
                      {"tick_rate", std::to_string(info.tick_rate)},
                      {"seed", std::to_string(info.seed)}});
        add("peer", {{"game_version", info.setup.game_version},
                     {"build_id", info.setup.build_id},
                     {"prediction_window", std::to_string(info.prediction_window)},
                     {"local_players", json_array(info.local_players, [](Player p) { return std::to_string(p); })}});
        add("content", info.setup.content);
        add("option", info.setup.options);
        add("environment", info.environment);
    }

    void write_frame(const detail::FrameRecord& frame) {
        const detail::FrameHead& head = frame.head;
        const detail::Value state = state_of(track_, frame);
        database_.insert("frames", {name_, head.frame, head.final, word_cell(head.hash), word_cell(head.checksum),
                                    word_for(adoption_words, head.adoption), head.label,
                                    state ? OptionalText(state.json()) : std::nullopt, hex_cell(frame.unmapped)});
        if (state) write_fields(head.frame, state);
        for (const detail::PlayerInput& input : frame.inputs.value_or(detail::Inputs())) {
            database_.insert("inputs", {name_, head.frame, player_number(input.player), input_json(input)});
        }
        for (const detail::Step& step : frame.steps)
            write_step(head.frame, step, frame.inputs && &step == frame.last_pass());
        for (const EventEntry& event : events_of(frame)) {
            const detail::TickRecord& record = event.record;
            database_.insert("events",
                             {name_, head.frame, record.name, data_cell(record), word_for(fate_words, event.fate),
                              file_cell(record.site), line_cell(record.site)});
        }
    }

    /// After the frames, since reading them may find damage, which becomes a gap.
    void write_remarks(FrameRange range) {
        const detail::SchemaPtr& schema = track_.info().state_schema;
        for (const detail::Conflict& conflict : track_.conflicts()) {
            if (!range.contains(conflict.frame)) continue;
            database_.insert("conflicts", {name_, conflict.frame, plain_json(schema, conflict.first_state),
                                           plain_json(schema, conflict.second_state)});
        }
        for (const detail::Note& note : track_.notes()) {
            if (range.contains(note.frame))
                database_.insert("notes", {name_, note.frame, note.kind, note.player, note.text});
        }
        for (const Gap& gap : track_.gaps()) {
            database_.insert("gaps", {name_, gap.frames.first, gap.frames.last, gap.states_only, gap.reason});
        }
    }

private:
    std::string input_json(const detail::PlayerInput& input) const {
        return plain_json(input_schema_of(track_.info(), input.player), input.data);
    }

    void write_fields(Frame frame, const detail::Value& state) {
        for_each_field(state, "", [&](const std::string& path, const detail::Value& value) {
            // Value::text() would cut long ones short.
            const std::string text = value.shape() == detail::Shape::bytes ? detail::hex_text(value.content())
                                     : value.shape() == detail::Shape::text
                                         ? json_exact_text(detail::text_of(value.content()))
                                         : value.text();
            database_.insert("fields", {name_, frame, path, field_cell(value, text), text});
        });
    }

    void write_step(Frame frame, const detail::Step& step, bool final) {
        const bool pass = step.kind == detail::StepKind::pass;
        JsonObject inputs;
        for (const detail::PlayerInput& input : step.inputs) {
            inputs.raw(std::to_string(player_number(input.player)), input_json(input));
        }
        database_.insert("steps",
                         {name_, step.order, frame, word_for(step_kind_words, step.kind), final,
                          pass ? Cell() : Cell(step.slot), pass ? OptionalText(inputs.json()) : std::nullopt,
                          hex_cell(step.context), step.outside_write.empty() ? Cell() : Cell(step.outside_write)});
        if (step.kind == detail::StepKind::load && step.from > frame) {
            const bool by_player = step.cause == detail::LoadCause::query || step.cause == detail::LoadCause::roster;
            database_.insert("rollbacks",
                             {name_, step.from, frame, step.from - frame, word_for(load_cause_words, step.cause),
                              by_player ? Cell(step.player) : Cell(), file_cell(step.site), line_cell(step.site)});
        }
        for (std::size_t position = 0; position < step.records.size(); ++position) {
            const detail::TickRecord& record = step.records[position];
            database_.insert(
                "records", {name_, frame, step.order, final, position, word_for(record_kind_words, record.kind),
                            record.name, record.kind == detail::RecordKind::query ? Cell(record.player) : Cell(),
                            hex_word(record.value), record.bound != 0 ? Cell(record.bound) : Cell(), data_cell(record),
                            file_cell(record.site), line_cell(record.site)});
        }
    }

    ExportDatabase& database_;
    const Track& track_;
    const std::string& name_;
};

}  // namespace

void export_sqlite(const Tracks& tracks, const std::filesystem::path& out, FrameRange range, const Progress& progress) {
    ExportDatabase database(out);
    database.execute(export_tables);
    for (const Track& track : tracks) {
        TrackExporter exporter(database, track);
        exporter.write_setup();
        for_each_frame(track, range, {}, progress,
                       [&](const detail::FrameRecord& frame) { exporter.write_frame(frame); });
        exporter.write_remarks(range);
    }
    database.execute(export_indexes);
}

}  // namespace forkpoint::formats
