#pragma once

#include <forkpoint/field_diff.hpp>

#include "core/state/value.hpp"

namespace forkpoint::detail {

/// In path patterns `*` is the only wildcard. It stands for any text; before a `]`, for the rest of that bracket.
struct DiffOptions {
    /// A pattern here also covers everything below what it matches.
    std::vector<std::string> ignore;
    /// Lists whose order means nothing.
    std::vector<std::string> unordered;
    /// Members to match elements by, tried before "id", "Id" and "ID".
    std::vector<std::string> keys;
    /// Stop after this many differences.
    std::size_t limit = 10000;
};

/// One side of a difference between the lines of logs.
struct LineSide {
    /// Among the lines of the state, from 0. Where the side lacks the line: how many come before its place.
    std::uint32_t index = 0;
    /// The whole line, with its indentation. Absent where the side lacks it.
    std::optional<std::string> text{};
    /// The words that are not on every side that has the line, each with the offset at which it begins.
    std::vector<std::pair<std::size_t, std::string>> words{};
};

struct LineDiff {
    /// Its position among the fields.
    std::size_t field = 0;
    std::vector<LineSide> sides{};
    bool is_heading = false;
    /// For a line that some sides lack or have elsewhere: how many lines below it go with it.
    std::size_t lines_below = 0;
};

struct StateDiff {
    std::vector<FieldDiff> fields;
    /// For those fields that are lines of a log.
    std::vector<LineDiff> lines;
    /// Whether the limit cut the list short.
    bool truncated = false;
    /// Fields that some sides' schemas do not have at all. They are listed, but are no divergence.
    std::vector<FieldDiff> schema_only;
};

/// Compares two or more states field by field. They may have different schemas.
StateDiff diff_states(std::span<const Value> sides, const DiffOptions& options = {});

/// How far apart the numbers are, for people: "0.0004 apart" or "1.91e-06 apart, 1 ULP". Empty for anything else.
std::string distance_text(const FieldDiff& diff);

/// The same child of a container, on every side.
struct AlignedChild {
    std::string label;  ///< `hp`, `[3]` or `[id=17]`.
    std::string path;
    std::vector<Value> sides;
};

/// The children of the containers at `path`, matched as diff_states matches them. Empty for anything else.
std::vector<AlignedChild> align_children(std::span<const Value> sides, const std::string& path,
                                         const DiffOptions& options = {});

/// As diff_states, for the values at `path` and below.
StateDiff diff_below(std::span<const Value> sides, const std::string& path, const DiffOptions& options = {});

/// The value at a path that the diff gave, or absent.
Value find_path(const Value& root, std::string_view path, const DiffOptions& options = {});

/// Whether a pattern matches the path or a path above it.
bool matches_any(std::span<const std::string> patterns, std::string_view path);

/// The path with every subscript but a quoted name replaced by `[*]`, as in `units[*].hp`.
std::string general_path(std::string_view path);

}  // namespace forkpoint::detail
