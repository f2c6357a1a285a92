#include "inspector/report/sharing.hpp"

#include <algorithm>

#include "formats/base/path_text.hpp"

namespace forkpoint::analysis::report {

Sharing::Sharing(const Tracks& tracks, const Comparison& comparison, const ReportContext& context)
    : keep_(context.keep_folders), paths_(tracks, context, Audience::shared) {
    const auto add = [this](const std::filesystem::path& path, const std::string& prefix) {
        if (!path.has_parent_path()) return;
        const std::string name = prefix + formats::path_text(path.filename());
        std::error_code ignored;
        cutter_.replace(formats::path_text(path), name);
        cutter_.replace(formats::path_text(std::filesystem::absolute(path, ignored)), name);
    };
    std::vector<std::filesystem::path> files;
    const auto note = [&](const std::filesystem::path& file) {
        if (std::ranges::count(files, file) == 0) files.push_back(file);
    };
    for (const Track& track : tracks) note(track.source());
    for (const std::filesystem::path& file : context.files) note(file);
    for (std::size_t i = 0; i < files.size(); ++i) {
        // Files of the same name get a numbered folder each, or a command would name one of them twice.
        const bool unique =
            std::ranges::count(files, files[i].filename(), [](const auto& file) { return file.filename(); }) == 1;
        add(files[i], unique ? "" : std::to_string(i + 1) + '/');
    }
    for (const std::vector<std::string>& command : context.games) {
        for (const std::string& word : command) {
            const std::filesystem::path path = formats::path_from_text(word);
            const bool is_program = &word == &command.front();
            std::error_code ignored;
            if (is_program || std::filesystem::exists(path, ignored)) add(path, is_program ? "./" : "");
            // It may also be a path of the system that a launcher stands for.
            cutter_.replace(word, formats::shareable_source(word));
        }
    }
    if (const auto& site = comparison.verdict.location)
        cutter_.replace(site->file, formats::shareable_source(site->file));
}

Comparison Sharing::cut(Comparison comparison) const {
    if (keep_) return comparison;
    const auto shorten = [this](std::string& text) { text = cutter_.cut(text); };
    Verdict& verdict = comparison.verdict;
    for (Variable& variable : verdict.variables) {
        shorten(variable.name);
        for (std::string& value : variable.values) shorten(value);
    }
    for (BuildDifference& difference : verdict.build_differences) {
        for (std::optional<std::string>& value : difference.values) {
            if (value) shorten(*value);
        }
    }
    paths_.shorten(comparison);
    shorten(comparison.headline);
    shorten(verdict.next_step);
    for (Finding& finding : verdict.findings) shorten(finding.text);
    for (std::string& sentence : comparison.warnings) shorten(sentence);
    for (Experiment& experiment : verdict.experiments) {
        for (std::string* text : {&experiment.name, &experiment.outcome, &experiment.command}) shorten(*text);
    }
    for (SetupRow& row : comparison.setup) {
        shorten(row.name);
        for (std::optional<std::string>& value : row.values) {
            if (value) shorten(*value);
        }
    }
    for (auto* tick : {&comparison.guilty_tick, &comparison.stray_tick, &comparison.checkpoint_mismatch}) {
        if (!*tick) continue;
        for (AlignedRecord& row : (*tick)->rows) {
            for (std::optional<detail::TickRecord>& record : row.sides) {
                if (record) record->site = formats::shareable_site(record->site);
            }
        }
    }
    return comparison;
}

ReportContext Sharing::cut(ReportContext context) const {
    for (MatchResult& match : context.matches) match.headline = cut(match.headline);
    return context;
}

}  // namespace forkpoint::analysis::report
