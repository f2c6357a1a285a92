#include "inspector/report/short_paths.hpp"

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "formats/import/imported.hpp"
#include "inspector/model/blame_words.hpp"
#include "inspector/report/document.hpp"
#include "inspector/report/source.hpp"

namespace forkpoint::analysis::report {

ShortPaths::ShortPaths(const Tracks& tracks, const ReportContext& context, Audience audience)
    : keep_(audience == Audience::shared && context.keep_folders), source_(context.source) {
    for (const Track& track : tracks)
        root_hashes_.push_back(formats::environment_entry(track.info(), "source_root_hash"));
    std::error_code error;
    const std::filesystem::path working = std::filesystem::current_path(error);
    if (working.has_relative_path() &&
        (audience == Audience::terminal || std::filesystem::exists(working / ".git", error)))
        working_ = formats::generic_text(working) + '/';
}

std::string ShortPaths::of(const std::string& file) const {
    if (keep_) return file;
    const std::filesystem::path path = formats::path_from_text(file).lexically_normal();
    if (!path.has_root_path()) return formats::shareable_source(file);
    if (const auto found = source_.empty() ? std::nullopt : find_source(source_, file))
        return formats::shareable_source(formats::generic_text(*found));
    const std::string whole = formats::generic_text(path);
    for (std::size_t end = whole.rfind('/'); end != 0 && end != std::string::npos; end = whole.rfind('/', end - 1)) {
        if (std::ranges::count(root_hashes_, formats::source_root_hash(whole.substr(0, end))) > 0)
            return formats::shareable_source(whole.substr(end + 1));
    }
    return formats::shareable_source(whole.substr(whole.starts_with(working_) ? working_.size() : 0));
}

void ShortPaths::shorten(Location& location) const {
    if (keep_) return;
    location.file =
        location.foreign ? formats::path_text(formats::path_from_text(location.file).filename()) : of(location.file);
    location.module = formats::path_text(formats::path_from_text(location.module).filename());
    // Clang names a lambda by its place.
    location.function = cutter_.cut(location.function);
    for (Location& frame : location.stack) shorten(frame);
}

void ShortPaths::shorten(Comparison& comparison) const {
    Verdict& verdict = comparison.verdict;
    if (verdict.location) shorten(*verdict.location);
    for (BuildDifference& difference : verdict.build_differences) {
        if (difference.location) shorten(*difference.location);
    }
    for (Variable& variable : verdict.variables) {
        for (std::optional<Location>* location : {&variable.declared, &variable.read_at, &variable.written_at}) {
            if (*location) shorten(**location);
        }
    }
    if (!blame_details(comparison).empty()) comparison.headline = headline_of(comparison);
}

}  // namespace forkpoint::analysis::report
