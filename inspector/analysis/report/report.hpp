#pragma once

#include "inspector/analysis/comparison.hpp"

namespace forkpoint::analysis {

enum class ReportFormat : std::uint8_t { text, coloured_text, html, markdown, json };

/// By the extension: .html, .md or .json. Throws formats::Error for any other.
ReportFormat report_format_of(const std::filesystem::path& file);

std::string render_report(const Tracks& tracks, const Comparison& comparison, ReportFormat format);

/// Writes the report whole or not at all, and never over a file that a track came from.
void write_report(const Tracks& tracks, const Comparison& comparison, const std::filesystem::path& file);

/// Writes a recording that is small enough to send and still gives the same frame, fields and line.
void pack_around_divergence(const Tracks& tracks, const Comparison& comparison, const std::filesystem::path& file,
                            bool overwrite, const Progress& progress = {});

/// Text from a file, made safe for a terminal or a label: control characters and bad UTF-8 become visible escapes.
std::string printable(std::string_view text);

}  // namespace forkpoint::analysis
