// The commands that convert or verify files: import, export, pack, check and recover.

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/jsonl/json_text.hpp"
#include "formats/recording/integrity.hpp"
#include "formats/recording/pack.hpp"
#include "inspector/cli/selection.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/report/report.hpp"

namespace forkpoint::cli {
namespace {

using formats::json_array;
using formats::json_string;
using formats::JsonObject;

formats::OutputFile output_of(const Arguments& arguments) {
    return {formats::path_from_text(arguments.out), input_paths(arguments), arguments.force};
}

/// Publishes the output, and says what it holds.
Outcome published(formats::OutputFile& out, const std::vector<std::string>& tracks,
                  const std::vector<std::string>& warnings, const Arguments& arguments, Console& console) {
    const std::uintmax_t size = std::filesystem::file_size(out.temporary());
    out.publish();
    console.warn(warnings);
    if (arguments.json) {
        const auto track_json = [](const std::string& name) { return JsonObject().text("name", name).json(); };
        JsonObject json;
        json.text("output", arguments.out).number("bytes", size).raw("tracks", json_array(tracks, track_json));
        return {json.raw("warnings", json_array(warnings, json_string)).json() + '\n'};
    }
    return {line(fmt::format("Wrote {}: {} {}, {} kB", arguments.out, tracks.size() == 1 ? "track" : "tracks",
                             analysis::listed(tracks), (size + 999) / 1000))};
}

std::string finding_json(const formats::Finding& finding) {
    JsonObject json;
    json.raw("track", finding.track.empty() ? "null" : json_string(finding.track));
    json.raw("frames", finding.frames ? fmt::format("[{},{}]", finding.frames->first, finding.frames->last) : "null");
    return json.text("text", finding.text).json();
}

std::string check_json(const formats::CheckResult& result) {
    JsonObject json;
    json.text("status", result.findings.empty() ? "sound" : "damaged");
    json.number("tracks", result.tracks).number("frames", result.frames).number("states", result.states);
    json.raw("findings", json_array(result.findings, finding_json));
    return json.raw("warnings", json_array(result.warnings, json_string)).json() + '\n';
}

std::string amounts_text(const formats::CheckResult& result) {
    return fmt::format("{}, {}, {}", analysis::counted(result.tracks, "track"),
                       analysis::counted(result.frames, "frame"), analysis::counted(result.states, "state"));
}

std::string findings_text(const formats::CheckResult& result) {
    std::string text;
    for (const formats::Finding& finding : result.findings) {
        std::string place = finding.track;
        if (finding.frames) place += (place.empty() ? "" : ", ") + frames_text(*finding.frames);
        text += line("  " + place + (place.empty() ? "" : ": ") + finding.text);
    }
    return text;
}

formats::CheckResult check_file(const Arguments& arguments, Console& console) {
    const std::filesystem::path file = input_paths(arguments).front();
    if (!formats::is_json_file(file)) return formats::check_recording(file, console.progress());
    const formats::Tracks tracks = open_inputs(arguments, console);
    formats::CheckResult result = formats::check_recording(tracks.front().recording(), console.progress());
    result.warnings = warnings_of(tracks);
    return result;
}

}  // namespace

Outcome import_command(const Arguments& arguments, Console& console) {
    formats::OutputFile out = output_of(arguments);
    if (arguments.match && formats::is_json_file(input_paths(arguments).front())) {
        const formats::Tracks tracks = open_inputs(arguments, console);
        out.fill([&] { formats::pack(tracks, out.temporary(), {}, console.progress()); });
        return published(out, names_in(tracks), warnings_of(tracks), arguments, console);
    }
    formats::OpenOptions options = arguments.open;
    options.progress = console.progress();
    std::vector<std::string> warnings;
    out.fill([&] { warnings = formats::import_json(input_paths(arguments).front(), out.temporary(), options); });
    const std::vector<std::string> names = names_in(formats::open_recording(out.temporary()));
    return published(out, names, warnings, arguments, console);
}

Outcome export_command(const Arguments& arguments, Console& console) {
    const std::filesystem::path extension = formats::path_from_text(arguments.out).extension();
    if (extension != ".jsonl" && extension != ".sqlite") {
        throw formats::Error(Code::invalid_argument,
                             arguments.out + ": the name must end in .jsonl or .sqlite, which chooses the format");
    }
    if (arguments.range.first > arguments.range.last) {
        throw formats::Error(Code::invalid_argument, "--from must not come after --to");
    }
    formats::OutputFile out = output_of(arguments);
    formats::Tracks tracks = open_selected(arguments, console);
    if (extension == ".sqlite") {
        out.fill([&] { formats::export_sqlite(tracks, out.temporary(), arguments.range, console.progress()); });
    } else {
        tracks = {tracks[single_track(tracks, arguments)]};
        out.fill(
            [&] { formats::export_json_lines(tracks.front(), out.temporary(), arguments.range, console.progress()); });
    }
    return published(out, names_in(tracks), warnings_of(tracks), arguments, console);
}

Outcome pack_command(const Arguments& arguments, Console& console) {
    formats::OutputFile out = output_of(arguments);
    const formats::Tracks tracks =
        arguments.around_divergence ? choose_match(arguments, console).tracks : open_selected(arguments, console);
    if (arguments.around_divergence) {
        analysis::CompareOptions options = arguments.compare;
        options.progress = console.progress();
        const analysis::Comparison comparison = analysis::compare(tracks, options);
        out.fill(
            [&] { analysis::pack_around_divergence(tracks, comparison, out.temporary(), false, options.progress); });
    } else {
        out.fill([&] { formats::pack(tracks, out.temporary(), {}, console.progress()); });
    }
    return published(out, names_in(tracks), warnings_of(tracks), arguments, console);
}

Outcome check_command(const Arguments& arguments, Console& console) {
    const formats::CheckResult result = check_file(arguments, console);
    const std::string& file = arguments.files.front();
    const ExitCode code = result.findings.empty() ? exit_same : exit_trouble;
    console.warn(result.warnings);
    if (code != exit_same) console.fail(file + ": the file is damaged; `forkpoint recover` salvages what is sound");
    if (arguments.json) return {check_json(result), code};
    if (code == exit_same) return {line(fmt::format("{} is sound: {}.", file, amounts_text(result)))};
    return {line("Still sound: " + amounts_text(result) + ". Damaged:") + findings_text(result), code};
}

Outcome recover_command(const Arguments& arguments, Console& console) {
    const std::filesystem::path file = input_paths(arguments).front();
    if (formats::is_json_file(file)) {
        throw formats::Error(Code::unsupported, arguments.files.front() +
                                                    ": this is JSON, and only recordings can be recovered; "
                                                    "`forkpoint check` names the line to mend");
    }
    formats::OutputFile out = output_of(arguments);
    formats::CheckResult result;
    out.fill([&] { result = formats::recover_recording(file, out.temporary(), console.progress()); });
    out.publish();
    console.warn(result.warnings);
    if (arguments.json) return {check_json(result)};
    const std::string_view losses = result.findings.empty() ? "Nothing was lost." : "Lost:";
    return {line(fmt::format("Wrote {}: {}. {}", arguments.out, amounts_text(result), losses)) + findings_text(result)};
}

}  // namespace forkpoint::cli
