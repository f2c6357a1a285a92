#pragma once

#include "formats/recording/database.hpp"

namespace forkpoint::formats::recording {

/// Visits whatever looks like a row on any leaf page of a SQLite file, old and half-overwritten ones included. A NULL
/// in the first column is replaced with the rowid.
///
/// SQLite reaches a row only from its table's root, through pages that a growing table keeps moving towards the end
/// of the file. It therefore finds little or nothing in a file that was cut short.
///
/// `reserved_bytes`, at most 255, end each page and hold no rows.
void scan_pages(const std::filesystem::path& path, std::size_t page_size, const std::function<void(Row&)>& visit,
                const Progress& progress, std::size_t reserved_bytes = 0);

}  // namespace forkpoint::formats::recording
