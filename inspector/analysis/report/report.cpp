#include "inspector/analysis/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "formats/output_file.hpp"
#include "formats/pack.hpp"
#include "formats/path_text.hpp"
#include "inspector/analysis/report/document.hpp"

namespace forkpoint::analysis {
namespace {

/// How many frames before and after a point of interest keep their detail in a cut-down recording.
constexpr Frame packed_before = 8;
constexpr Frame packed_after = 16;

std::vector<std::filesystem::path> sources_of(const Tracks& tracks) {
    std::vector<std::filesystem::path> files;
    for (const Track& track : tracks) files.push_back(track.source());
    return files;
}

}  // namespace

ReportFormat report_format_of(const std::filesystem::path& file) {
    std::string extension = formats::path_text(file.extension());
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (extension == ".html" || extension == ".htm") return ReportFormat::html;
    if (extension == ".md") return ReportFormat::markdown;
    if (extension == ".json") return ReportFormat::json;
    throw formats::Error(Code::invalid_argument,
                         formats::path_text(file) +
                             ": the name does not say which kind of report to write; end it in .html, .md or .json");
}

std::string render_report(const Tracks& tracks, const Comparison& comparison, ReportFormat format) {
    switch (format) {
        case ReportFormat::html: return report::render_html(tracks, comparison);
        case ReportFormat::markdown: return report::render_markdown(tracks, comparison);
        case ReportFormat::json: return report::render_json(tracks, comparison);
        default: return report::render_text(tracks, comparison, format == ReportFormat::coloured_text);
    }
}

void write_report(const Tracks& tracks, const Comparison& comparison, const std::filesystem::path& file) {
    const ReportFormat format = report_format_of(file);
    formats::OutputFile out(file, sources_of(tracks), true);
    std::ofstream stream(out.temporary(), std::ios::binary);
    stream << render_report(tracks, comparison, format);
    stream.close();
    if (!stream)
        throw formats::Error(Code::io,
                             formats::path_text(file) + ": the report could not be written; is the disk full?");
    out.publish();
}

void pack_around_divergence(const Tracks& tracks, const Comparison& comparison, const std::filesystem::path& file,
                            bool overwrite, const Progress& progress) {
    std::vector<FrameRange> detail;
    for (const auto& frame : {comparison.last_equal_frame, comparison.first_diverging_frame, comparison.fields_frame,
                              comparison.first_checksum_mismatch, comparison.first_event_mismatch}) {
        if (frame) detail.push_back({std::max<Frame>(0, *frame - packed_before), *frame + packed_after});
    }
    formats::OutputFile out(file, sources_of(tracks), overwrite);
    formats::pack(tracks, out.temporary(), detail, progress);
    out.publish();
}

std::string printable(std::string_view text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
    std::string out;
    for (auto at = text.begin(); at != text.end();) {
        const auto odd = std::find_if_not(at, text.end(), is_plain);
        out.append(at, odd);
        at = std::find_if(odd, text.end(), is_plain);
        if (odd == at) continue;
        // The debug format would also escape quotes and backslashes, so it sees only the rest.
        const std::string escaped = fmt::format("{:?}", std::string_view(odd, at));
        out.append(escaped, 1, escaped.size() - 2);
    }
    return out;
}

}  // namespace forkpoint::analysis
