#include "inspector/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "formats/base/first_bytes.hpp"
#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/recording/pack.hpp"
#include "inspector/report/blame_tables.hpp"

namespace forkpoint::analysis {
namespace {

/// How many frames before and after a point of interest keep their detail in a cut-down recording.
constexpr Frame packed_before = 8;
constexpr Frame packed_after = 16;
/// Long enough for a game to notice the desync, and raise its alarm.
constexpr Frame hashed_after = 600;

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

std::string match_remark(const ReportContext& context) {
    if (context.matches.size() < 2) return {};
    return fmt::format("This is match {} of the {} that the files hold.", context.shown_match + 1,
                       context.matches.size());
}

std::string later_desync_remark(const Comparison& comparison) {
    if (!comparison.later_desync) return {};
    return fmt::format("The states agree again at frame {0} and desync anew at {1}. To look at that, add --from {0}.",
                       comparison.later_desync->from, comparison.later_desync->frame);
}

std::string render_report(const Tracks& tracks, const Comparison& comparison, ReportFormat format,
                          const ReportContext& context) {
    // The source is found by the whole paths, so it is read before they are cut.
    const std::vector<report::Table> listings = report::source_listings(
        context.source, report::marks_of(comparison.verdict), {tracks, comparison, context.games, {}});
    if (format == ReportFormat::text || format == ReportFormat::coloured_text) {
        Comparison shortened = comparison;
        report::ShortPaths(tracks, context, report::Audience::terminal).shorten(shortened);
        return report::render_text(tracks, shortened, context, listings, format == ReportFormat::coloured_text);
    }
    const report::Sharing sharing(tracks, comparison, context);
    const Comparison shared = sharing.cut(comparison);
    const ReportContext around = sharing.cut(context);
    switch (format) {
        case ReportFormat::html: return report::render_html(tracks, shared, around, listings, sharing);
        case ReportFormat::markdown: return report::render_markdown(tracks, shared, around, listings, sharing);
        case ReportFormat::markdown_verdict: return report::render_markdown_verdict(tracks, shared, around, listings);
        default: return report::render_json(tracks, shared, around);
    }
}

bool is_free_for_report(const std::filesystem::path& file) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) return !std::filesystem::exists(file, error);
    const std::optional<std::string> read = formats::first_bytes(file, 512);
    if (!read) return false;
    const std::string& start = *read;
    // How each format has begun since release 1.
    return start.empty() || start.starts_with("# Forkpoint report: ") ||
           start.starts_with("{\n  \"format\": \"forkpoint-report\",") ||
           (start.starts_with("<!DOCTYPE html>") && start.find("\n<title>Forkpoint report: ") != std::string::npos);
}

void write_report(const Tracks& tracks, const Comparison& comparison, const std::filesystem::path& file, bool overwrite,
                  const ReportContext& context) {
    const std::string text = render_report(tracks, comparison, report_format_of(file), context);
    formats::OutputFile out(file, sources_of(tracks), overwrite || is_free_for_report(file));
    formats::write_whole(out, [&](std::ostream& stream) { stream << text; });
}

void pack_around_divergence(const Tracks& tracks, const Comparison& comparison, const std::filesystem::path& file,
                            bool overwrite, const Progress& progress) {
    std::vector<FrameRange> detail;
    for (const auto& frame : {comparison.last_equal_frame, comparison.first_diverging_frame, comparison.fields_frame,
                              comparison.first_checksum_mismatch, comparison.first_event_mismatch}) {
        if (frame) detail.push_back({std::max<Frame>(0, *frame - packed_before), *frame + packed_after});
    }
    // A replay that has left its track by then loads this state.
    if (comparison.from > 0) detail.push_back({comparison.from, comparison.from});
    if (const auto& tick = comparison.checkpoint_mismatch) detail.push_back({tick->tick, tick->tick + 1});
    // The way back to a stray draw leads through every tick in between.
    if (comparison.stray_tick && comparison.guilty_tick) {
        detail.push_back(
            {std::max<Frame>(0, comparison.stray_tick->tick - packed_before), comparison.guilty_tick->tick});
    }
    formats::PackCuts cuts{detail};
    if (comparison.first_diverging_frame) {
        cuts.last = std::ranges::max(detail, {}, &FrameRange::last).last + hashed_after;
        // Only hashes that agree can go: without the others, the first difference would seem to come later.
        const Frame first = std::ranges::min(detail, {}, &FrameRange::first).first;
        if (comparison.from == 0 && !comparison.has_rules) cuts.brief_before = first;
    }
    formats::OutputFile out(file, sources_of(tracks), overwrite);
    out.fill([&] { formats::pack(tracks, out.temporary(), cuts, progress); });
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
