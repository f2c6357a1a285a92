#include "formats/recording/tables.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::recording {
namespace {

constexpr std::size_t most_columns = 24;

/// A table's name and columns. A column is an INTEGER unless its type follows its name.
struct TableDefinition {
    const char* name;
    std::array<const char*, most_columns> columns;
};

constexpr std::array<TableDefinition, all_tables + 2> table_definitions{{
    {"tracks",
     {"id", "timeline", "origin TEXT", "peer TEXT", "game TEXT", "match_id TEXT", "game_version TEXT", "build_id TEXT",
      "state_schema", "input_schema", "seed", "tick_rate", "prediction_window", "light", "guard", "rolls_back",
      "state_complete", "loadable", "settings"}},
    {"settings", {"id", "track", "section TEXT", "name TEXT", "value TEXT"}},
    {"schemas", {"id", "json TEXT"}},
    {"sites", {"id", "file TEXT", "line"}},
    {"spans",
     {"id", "track", "first_frame", "last_frame", "previous_frame", "heads", "schedule", "records", "states",
      "state_count", "final_count", "first_final", "last_final", "digest", "rollback_count", "longest_rollback",
      "inputs_sum", "events_sum", "rollbacks_sum"}},
    {"blocks", {"id", "track", "timeline", "span", "first_frame", "last_frame", "codec", "size", "data BLOB"}},
    {"notes", {"id", "track", "frame", "kind TEXT", "player", "text TEXT"}},
    {"gaps", {"id", "track", "first_frame", "last_frame", "states_only", "reason TEXT"}},
    {"conflicts", {"id", "track", "frame", "schedule", "records", "states"}},
    {"progress", {"id", "first_frame", "last_frame", "complete"}},
    {"manifest",
     {"id", "format", "writer TEXT", "tracks", "settings", "schemas", "sites", "spans", "blocks", "notes", "gaps",
      "conflicts"}},
    {"inputs", {"track", "frame", "n", "player", "data BLOB"}},
    {"events", {"track", "frame", "n", "name TEXT", "fate TEXT", "site", "data_schema", "data BLOB"}},
    {"rollbacks", {"track", "frame", "n", "from_frame", "cause TEXT", "player", "site"}},
    {"tail", {"id",
              "moment",
              "track",
              "first_frame",
              "last_frame",
              "previous_frame",
              "state_count",
              "final_count",
              "first_final",
              "last_final",
              "digest",
              "rollback_count",
              "longest_rollback",
              "heads_size",
              "heads BLOB",
              "schedule_size",
              "schedule BLOB",
              "records_size",
              "records BLOB",
              "states_size",
              "states BLOB"}},
    {"tick_digests", {"id", "track", "first_frame", "last_frame", "inputs", "checkpoints", "unmapped"}},
}};

/// What follows from a definition.
struct TableSql {
    std::uint64_t seed = 0;
    std::size_t key_columns = 0;
    std::vector<std::string> columns;  ///< With `sum`.
    std::string create;
    std::string insert;
    std::string select;
};

TableSql make_sql(const TableDefinition& table, bool numbered) {
    TableSql sql{detail::hash_bytes(detail::bytes_of(table.name)), numbered ? 1U : 3U};
    std::string declarations;
    std::string names;
    std::string marks;
    const auto add = [&](std::string_view column) {
        const std::string_view name = sql.columns.emplace_back(column.substr(0, column.find(' ')));
        const char* comma = names.empty() ? "" : ", ";
        declarations += fmt::format("{}{}, ", column, name == column ? " INTEGER" : "");
        names += fmt::format("{}{}", comma, name);
        marks += fmt::format("{}?", comma);
    };
    for (const char* column : table.columns) {
        if (column) add(column);
    }
    if (numbered) add("sum");
    sql.create = fmt::format("CREATE TABLE {} ({}PRIMARY KEY {}", table.name, declarations,
                             numbered ? "(id))" : "(track, frame, n)) WITHOUT ROWID");
    sql.insert = fmt::format("INSERT OR REPLACE INTO {} VALUES ({})", table.name, marks);
    sql.select = fmt::format(
        "SELECT {} FROM {} WHERE {}", names, table.name,
        numbered ? "id BETWEEN ? AND ? ORDER BY id" : "track = ? AND frame BETWEEN ? AND ? ORDER BY frame, n");
    return sql;
}

bool is_numbered(Table table) {
    return static_cast<std::size_t>(table) < numbered_tables || table >= Table::tail;
}

const TableSql& sql_of(Table table) {
    // Never destroyed: a recorder with static lifetime commits while the program exits.
    static const auto* const all = [] {
        auto* made = new std::array<TableSql, table_definitions.size()>;
        for (std::size_t i = 0; i < made->size(); ++i) {
            (*made)[i] = make_sql(table_definitions[i], is_numbered(static_cast<Table>(i)));
        }
        return made;
    }();
    return (*all)[static_cast<std::size_t>(table)];
}

bool has_its_columns(Database& database, Table table) {
    const TableSql& sql = sql_of(table);
    std::size_t found = 0;
    bool ordinary = true;
    database.run(fmt::format("PRAGMA main.table_xinfo({})", name_of(table)), {}, [&](Row& row) {
        const Cell& name = row[1];
        const Cell& place_in_key = row[5];
        const Cell& hidden = row[6];
        const std::size_t place = found < sql.key_columns ? found + 1 : 0;
        ordinary = ordinary && hidden == cell(0) && place_in_key == cell(place);
        if (found < sql.columns.size() && name == Cell(sql.columns[found])) ++found;
        return true;
    });
    return ordinary && found == sql.columns.size();
}

}  // namespace

Row Manifest::row() const {
    Row made{cell(1), cell(format), fmt::format("Forkpoint {}", version())};
    made.insert(made.end(), counts.begin(), counts.end());
    return made;
}

Manifest Manifest::from(Row& row) {
    Cells cells(row, 1);
    Manifest manifest{.format = cells.integer32()};
    if (manifest.format == 0 || manifest.format > format_version)
        codec::malformed("its manifest is of another format than its header");
    cells.text();
    for (std::int64_t& count : manifest.counts) count = cells.integer32();
    return manifest;
}

std::string_view name_of(Table table) {
    return table_definitions[static_cast<std::size_t>(table)].name;
}

std::size_t column_count(Table table) {
    return sql_of(table).columns.size() - (is_numbered(table) ? 1 : 0);
}

std::uint64_t row_checksum(Table table, const Row& row) {
    constexpr std::size_t cell_bytes = 9;
    std::array<std::byte, most_columns * cell_bytes> buffer{};
    std::size_t size = 0;
    for (const Cell& value : row) {
        std::uint64_t word = 0;
        if (const auto* number = std::get_if<std::int64_t>(&value)) word = static_cast<std::uint64_t>(*number);
        if (const auto* text = std::get_if<std::string>(&value)) word = detail::hash_bytes(detail::bytes_of(*text));
        if (const auto* blob = std::get_if<Bytes>(&value)) word = detail::hash_bytes(*blob);
        buffer.at(size) = static_cast<std::byte>(value.index());
        codec::store(&buffer[size + 1], word);
        size += cell_bytes;
    }
    return detail::hash_bytes({buffer.data(), size}, sql_of(table).seed);
}

bool verify_row(Table table, Row& row) {
    const Cell sum = std::move(row.back());
    row.pop_back();
    return sum == cell(row_checksum(table, row));
}

void create_tables(Database& database, const Manifest& manifest) {
    database.run(fmt::format("PRAGMA page_size = {}", page_bytes));
    database.run("PRAGMA journal_mode = DELETE");
    database.run("PRAGMA synchronous = NORMAL");
    database.run("PRAGMA secure_delete = FAST");
    database.transaction([&] {
        database.run(fmt::format("PRAGMA application_id = {}", application_id));
        for (std::size_t i = 0; i < table_definitions.size(); ++i) database.run(sql_of(static_cast<Table>(i)).create);
        put_manifest(database, manifest);
    });
}

void put_manifest(Database& database, const Manifest& manifest) {
    database.run(fmt::format("PRAGMA user_version = {}", manifest.format));
    put_row(database, Table::manifest, manifest.row());
}

void verify_tables(Database& database) {
    std::vector<Cell> ordinary;
    database.run("PRAGMA main.table_list", {}, [&](Row& row) {
        if (row[2] == Cell("table")) ordinary.push_back(row[1]);
        return true;
    });
    for (std::size_t i = 0; i < all_tables; ++i) {
        const auto table = static_cast<Table>(i);
        const std::string name(name_of(table));
        if (std::find(ordinary.begin(), ordinary.end(), Cell(name)) == ordinary.end()) {
            throw Error(Code::damaged, fmt::format("`{}` is missing or is not an ordinary table", name));
        }
        if (!has_its_columns(database, table)) {
            throw Error(Code::damaged, fmt::format("the table `{}` has generated or missing columns", name));
        }
    }
}

bool has_table(Database& database, Table table) {
    std::optional<Cell> type;
    database.run(fmt::format("PRAGMA main.table_list({})", name_of(table)), {}, [&](Row& row) {
        type = row[2];
        return false;
    });
    if (type && (*type != Cell("table") || !has_its_columns(database, table))) {
        throw Error(Code::damaged, fmt::format("`{}` is not an ordinary table with its columns", name_of(table)));
    }
    return type.has_value();
}

void put_row(Database& database, Table table, Row row) {
    if (is_numbered(table)) row.push_back(cell(row_checksum(table, row)));
    database.run(sql_of(table).insert, row);
}

const std::string& select_rows(Table table) {
    return sql_of(table).select;
}

template <class T>
T& Cells::take() {
    T* value = std::get_if<T>(&row_.at(next_++));
    if (!value) codec::malformed("a row holds a value of the wrong type");
    return *value;
}

bool Cells::null() {
    const bool is_null = std::holds_alternative<std::monostate>(row_.at(next_));
    if (is_null) ++next_;
    return is_null;
}

std::int64_t Cells::integer() {
    return take<std::int64_t>();
}

std::uint32_t Cells::integer32() {
    const std::uint64_t value = bits();
    if (value > 0xFFFFFFFF) codec::malformed("a row holds a number that is out of range");
    return static_cast<std::uint32_t>(value);
}

Frame Cells::frame() {
    return codec::checked_frame(integer());
}

std::string Cells::text() {
    return std::move(take<std::string>());
}

Bytes Cells::blob() {
    return std::move(take<Bytes>());
}

}  // namespace forkpoint::formats::recording
