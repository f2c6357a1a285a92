// The import command.

#include "formats/recording/pack.hpp"
#include "inspector/cli/outputs.hpp"

namespace forkpoint::cli {
namespace {

struct ImportArguments {
    Inputs inputs;
    Output output;
};

Options declare_import(ImportArguments& arguments) {
    return joined(
        {input_options(arguments.inputs, Files::one), output_options(arguments.output, "The recording to write")});
}

Outcome run_import(const ImportArguments& arguments, Console& console) {
    formats::OutputFile out = output_of(arguments.output, arguments.inputs);
    if (arguments.inputs.match && !formats::is_plain_recording(input_paths(arguments.inputs).front())) {
        const formats::Tracks tracks = open_inputs(arguments.inputs, console);
        out.fill([&] { formats::pack(tracks, out.temporary(), {}, console.progress()); });
        return published(out, names_in(tracks), warnings_of(tracks), arguments.output, console);
    }
    formats::OpenOptions options = arguments.inputs.open;
    options.progress = console.progress();
    std::vector<std::string> warnings;
    out.fill([&] { warnings = formats::import_log(input_paths(arguments.inputs).front(), out.temporary(), options); });
    const std::vector<std::string> names = names_in(formats::open_recording(out.temporary()));
    return published(out, names, warnings, arguments.output, console);
}

}  // namespace

Command import_command() {
    return make_command("import", "Turn a log into a recording", "A.jsonl -o A.fprec", declare_import, run_import);
}

}  // namespace forkpoint::cli
