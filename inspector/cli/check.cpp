// The check command.

#include <fmt/format.h>

#include "inspector/cli/damage.hpp"
#include "inspector/cli/selection.hpp"

namespace forkpoint::cli {
namespace {

Options declare_check(Inputs& inputs) {
    return input_options(inputs, Files::one);
}

formats::CheckResult check_file(const Inputs& inputs, Console& console) {
    const std::filesystem::path file = input_paths(inputs).front();
    if (!formats::is_json_file(file)) return formats::check_recording(file, console.progress());
    const formats::Tracks tracks = open_inputs(inputs, console);
    formats::CheckResult result = formats::check_recording(tracks.front().recording(), console.progress());
    result.warnings = warnings_of(tracks);
    return result;
}

Outcome run_check(const Inputs& inputs, Console& console) {
    const formats::CheckResult result = check_file(inputs, console);
    const std::string& file = inputs.files.front();
    const ExitCode code = result.findings.empty() ? exit_same : exit_trouble;
    console.warn(result.warnings);
    if (code != exit_same) console.fail(file + ": the file is damaged; `forkpoint recover` salvages what is sound");
    if (console.wants_json()) return {check_json(result), code};
    if (code == exit_same) return {line(fmt::format("{} is sound: {}.", file, amounts_text(result)))};
    return {line("Still sound: " + amounts_text(result) + ". Damaged:") + findings_text(result), code};
}

}  // namespace

Command check_command() {
    return make_command("check", "Verify every checksum of a file", "A.fprec", declare_check, run_check);
}

}  // namespace forkpoint::cli
