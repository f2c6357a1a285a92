#pragma once

// The tables of a recording, and the checksum over a row. docs/format.md specifies them.

#include <algorithm>
#include <optional>

#include "formats/recording/database.hpp"

namespace forkpoint::formats::recording {

inline constexpr std::uint32_t application_id = 0x46505243;  // "FPRC"
/// A file states the lowest version that covers what it holds. A game's replay reads what the tools write for it with
/// the library that the game was built with.
inline constexpr std::uint32_t format_version = 2;
inline constexpr std::size_t page_bytes = 2048;

/// The numbered tables come first, and of those the ones that the manifest counts. A numbered row begins with its
/// `id` and ends with its `sum`. The others are keyed by track, frame and `n`, and their span holds their sum.
enum class Table : std::uint8_t {
    tracks,
    settings,
    schemas,
    sites,
    spans,
    blocks,
    notes,
    gaps,
    conflicts,
    progress,
    manifest,
    inputs,
    events,
    rollbacks,
    // These are numbered too, but optional, and not among `all_tables`.
    tail,
    tick_digests,
};
inline constexpr std::size_t counted_tables = 9;
inline constexpr std::size_t numbered_tables = 11;
inline constexpr std::size_t all_tables = 14;

/// How many rows each table has. Ids run from 1 without holes, so a lost row shows.
struct Manifest {
    std::array<std::int64_t, counted_tables> counts{};
    std::uint32_t format = 1;

    std::int64_t& operator[](Table table) { return counts.at(static_cast<std::size_t>(table)); }
    std::int64_t operator[](Table table) const { return counts.at(static_cast<std::size_t>(table)); }
    Row row() const;
    static Manifest from(Row& row);
    bool operator==(const Manifest&) const = default;
};

std::string_view name_of(Table table);
/// Without `sum`.
std::size_t column_count(Table table);

/// Of a row without its `sum`.
std::uint64_t row_checksum(Table table, const Row& row);
/// Takes the `sum` off a numbered row, and says whether it was right.
bool verify_row(Table table, Row& row);

/// Makes an empty file a recording with no tracks.
void create_tables(Database& database, const Manifest& manifest = {});
/// Stores it, and its version in the header.
void put_manifest(Database& database, const Manifest& manifest);
/// Throws Code::damaged unless each table is an ordinary one, with its key and its columns, none of them generated.
void verify_tables(Database& database);
/// Whether the file has an optional table. Throws as verify_tables does if it is not ours.
bool has_table(Database& database, Table table);
/// Adds the `sum` where the table has one, and replaces a row with the same key.
void put_row(Database& database, Table table, Row row);
/// For a numbered table it takes the first and last id. For the others it takes a track, a first and a last frame.
const std::string& select_rows(Table table);

/// Stores 64 bits as they are, and an absent value as NULL.
template <class T>
Cell cell(const T& value) {
    return static_cast<std::int64_t>(value);
}
template <class T>
Cell cell(const std::optional<T>& value) {
    return value ? cell(*value) : Cell();
}
/// For a number that counts from 1.
inline Cell reference(std::int64_t id) {
    return id == 0 ? Cell() : Cell(id);
}

/// Takes the cells of a row in turn. One of the wrong type or out of range throws Code::damaged.
class Cells {
public:
    explicit Cells(Row& row, std::size_t skip = 0) : row_(row), next_(skip) {}

    /// Takes the next cell only if it is NULL.
    bool null();
    std::int64_t integer();
    std::uint64_t bits() { return static_cast<std::uint64_t>(integer()); }
    std::uint32_t integer32();
    std::int64_t reference() { return null() ? 0 : integer(); }
    bool flag() { return integer() != 0; }
    Frame frame();
    std::optional<Frame> optional_frame() { return null() ? std::nullopt : std::optional(frame()); }
    std::string text();
    Bytes blob();

    /// The enumerator whose name the cell holds, or `otherwise` for a name that a later version added.
    template <class Enum, std::size_t N>
    Enum named(const std::array<std::string_view, N>& names, Enum otherwise) {
        const auto found = std::find(names.begin(), names.end(), text());
        return found == names.end() ? otherwise : static_cast<Enum>(found - names.begin());
    }

private:
    template <class T>
    T& take();

    Row& row_;
    std::size_t next_;
};

}  // namespace forkpoint::formats::recording
