// The recover command.

#include <fmt/format.h>

#include "inspector/cli/damage.hpp"
#include "inspector/cli/outputs.hpp"

namespace forkpoint::cli {
namespace {

struct RecoverArguments {
    Inputs inputs;
    Output output;
};

Options declare_recover(RecoverArguments& arguments) {
    return joined({{required(list_option("FILE", arguments.inputs.files, "", "The damaged recording"))},
                   output_options(arguments.output, "The recording to write")});
}

Outcome run_recover(const RecoverArguments& arguments, Console& console) {
    const std::filesystem::path file = input_paths(arguments.inputs).front();
    if (!formats::is_plain_recording(file)) {
        throw formats::Error(Code::unsupported, arguments.inputs.files.front() +
                                                    ": only recordings can be recovered, once they are unpacked; "
                                                    "in a log, `forkpoint check` names the line to mend");
    }
    formats::OutputFile out = output_of(arguments.output, arguments.inputs);
    formats::CheckResult result;
    out.fill([&] { result = formats::recover_recording(file, out.temporary(), console.progress()); });
    out.publish();
    console.warn(result.warnings);
    if (console.wants_json()) return {check_json(result)};
    const std::string_view losses = result.findings.empty() ? "Nothing was lost." : "Lost:";
    return {line(fmt::format("Wrote {}: {}. {}", arguments.output.file, amounts_text(result), losses)) +
            findings_text(result)};
}

}  // namespace

Command recover_command() {
    return make_command("recover", "Salvage what is sound in a damaged recording", "A.fprec -o saved.fprec",
                        declare_recover, run_recover);
}

}  // namespace forkpoint::cli
