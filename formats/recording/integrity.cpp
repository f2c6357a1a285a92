#include "formats/recording/integrity.hpp"

#include "formats/base/path_text.hpp"
#include "formats/recording/copy_reader.hpp"
#include "formats/recording/pack.hpp"
#include "formats/recording/salvage.hpp"
#include "formats/recording/tracks_in.hpp"

namespace forkpoint::formats {
namespace {

using SourcePtr = std::shared_ptr<recording::Source>;

template <class Entry>
void check_rows(const recording::CopyReader& copy, recording::Table table, const recording::Span& span) {
    std::vector<Entry> entries;
    copy.add_rows(table, span, entries);
}

void check_span(recording::CopyReader& copy, const recording::Span& span, CheckResult& result) {
    for (const detail::FrameHead& head : copy.heads(span.frames)) {
        const auto frame = copy.read(head.frame, {});
        result.frames += frame ? 1 : 0;
        result.states += frame && frame->state ? 1 : 0;
    }
    check_rows<InputChange>(copy, recording::Table::inputs, span);
    check_rows<EventEntry>(copy, recording::Table::events, span);
    check_rows<Rollback>(copy, recording::Table::rollbacks, span);
}

void add_warnings(const recording::Source& source, const recording::StoredTrack& track, CheckResult& result) {
    for (const std::string& remark : source.remarks(track)) {
        if (std::find(result.warnings.begin(), result.warnings.end(), remark) == result.warnings.end()) {
            result.warnings.push_back(remark);
        }
    }
    for (const Gap& gap : track.gaps) {
        result.warnings.push_back(fmt::format("track {} lacks {}frames {} to {}: {}", name_of(source, track),
                                              gap.states_only ? "the detail of " : "", gap.frames.first,
                                              gap.frames.last, gap.reason));
    }
}

std::vector<Finding> findings_in(const recording::Source& source) {
    std::map<std::int64_t, std::string> names;
    for (const recording::StoredTrack& track : source.tracks()) names[track.number] = name_of(source, track);
    std::vector<Finding> findings;
    for (const recording::Damage& damage : source.damage()) {
        findings.push_back({names[damage.track], damage.frames, damage.sentence()});
    }
    return findings;
}

CheckResult check_source(const SourcePtr& source, const Progress& progress) {
    CheckResult result;
    double spans = 0;
    double checked = 0;
    for (const recording::StoredTrack& track : source->tracks()) spans += static_cast<double>(track.spans.size());
    for (const recording::StoredTrack& track : source->tracks()) {
        recording::CopyReader copy(source, track);
        for (const recording::Span& span : track.spans) {
            report_progress(progress, "Checking", checked++ / spans);
            check_span(copy, span, result);
        }
        copy.conflicts([](detail::Conflict&) { return true; });
        add_warnings(*source, track, result);
    }
    result.tracks = std::ssize(tracks_in(source));
    result.findings = findings_in(*source);
    return result;
}

}  // namespace

CheckResult check_recording(const std::filesystem::path& path, const Progress& progress) {
    try {
        SourcePtr source;
        const auto cause =
            recording::damage_in([&] { source = std::make_shared<recording::Source>(path, std::nullopt); });
        return cause ? CheckResult{.findings = {{.text = *cause}}} : check_source(source, progress);
    } catch (const std::bad_alloc&) {
        throw Error(Code::limit, path_text(path) + ": there is not enough memory to read the file");
    }
}

CheckResult recover_recording(const std::filesystem::path& path, const std::filesystem::path& out,
                              const Progress& progress) {
    recording::File file(path, path_text(path));
    const TemporaryFolder folder;
    const std::filesystem::path rebuilt = folder.path() / "salvaged.fprec";
    SourcePtr source;
    if (recording::salvage(file, rebuilt, progress)) {
        recording::damage_in([&] { source = std::make_shared<recording::Source>(rebuilt, StandIn{path}, path); });
    }
    if (!source || source->tracks().empty()) {
        // If the file is foreign or too new, this says so.
        recording::damage_in([&] { file.verify(); });
        throw Error(Code::damaged, file.name() +
                                       ": nothing can be saved, as no track's setup and schema are whole; "
                                       "ask for another copy");
    }
    pack(tracks_in(source), out, {}, progress);
    CheckResult result = check_recording(out, progress);
    result.findings = findings_in(*source);
    // The findings state these gaps already.
    std::erase_if(result.warnings,
                  [](const std::string& text) { return text.find(recording::damaged_file) != std::string::npos; });
    return result;
}

}  // namespace forkpoint::formats
