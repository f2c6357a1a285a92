#pragma once

#include "formats/recording/tables.hpp"

namespace forkpoint::formats::recording {

/// The rows of one commit. It works on its own copy of the manifest, so a commit that fails leaves no trace.
struct Commit {
    Database& database;
    Manifest manifest;

    /// Gives the row the table's next id.
    void add(Table table, Row row) {
        row.front() = ++manifest[table];
        put_row(database, table, std::move(row));
    }
};

}  // namespace forkpoint::formats::recording
