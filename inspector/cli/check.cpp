// The check command.

#include <fmt/format.h>

#include <set>

#include "inspector/cli/damage.hpp"
#include "inspector/cli/selection.hpp"
#include "inspector/compare/states.hpp"

namespace forkpoint::cli {
namespace {

Options declare_check(Inputs& inputs) {
    return input_options(inputs, Files::one);
}

formats::CheckResult check_file(const Inputs& inputs, Console& console) {
    const std::filesystem::path file = input_paths(inputs).front();
    if (formats::is_plain_recording(file)) return formats::check_recording(file, console.progress());
    const formats::Tracks tracks = open_inputs(inputs, console);
    formats::CheckResult result;
    std::set<std::filesystem::path> checked;
    for (const formats::Track& track : tracks) {
        if (!checked.insert(track.recording()).second) continue;
        const formats::CheckResult own = formats::check_recording(track.recording(), console.progress());
        result.findings.insert(result.findings.end(), own.findings.begin(), own.findings.end());
        result.tracks += own.tracks;
        result.frames += own.frames;
        // The lines of a text log lie beside its recording.
        result.states += analysis::is_text(track) ? own.frames : own.states;
    }
    result.warnings = warnings_of(tracks);
    return result;
}

Outcome run_check(const Inputs& inputs, Console& console) {
    const formats::CheckResult result = check_file(inputs, console);
    const std::string& file = inputs.files.front();
    const ExitCode code = result.findings.empty() ? exit_same : exit_trouble;
    console.warn(result.warnings);
    if (code != exit_same) console.tell(file + ": the file is damaged; `forkpoint recover` salvages what is sound");
    if (console.wants_json()) return {check_json(result), code};
    if (code == exit_same) return {line(fmt::format("{} is sound: {}.", file, amounts_text(result)))};
    return {line("Still sound: " + amounts_text(result) + ". Damaged:") + findings_text(result), code};
}

}  // namespace

Command check_command() {
    return make_command("check", "Verify every checksum of a file", "A.fprec", declare_check, run_check);
}

}  // namespace forkpoint::cli
