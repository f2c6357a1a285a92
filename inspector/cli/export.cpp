// The export command.

#include "formats/export/export.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/cli/outputs.hpp"

namespace forkpoint::cli {
namespace {

struct ExportArguments {
    Inputs inputs;
    Output output;
    formats::FrameRange range = formats::all_frames;
    analysis::Naming naming;
};

Options declare_export(ExportArguments& arguments) {
    return joined({input_options(arguments.inputs, Files::several, "Only this track; JSON Lines hold one"),
                   {number_option("--from", arguments.range.first, "The first frame to write"),
                    number_option("--to", arguments.range.last, "The last frame to write")},
                   naming_options(arguments.naming),
                   output_options(arguments.output, "A .jsonl or .sqlite file")});
}

Outcome run_export(const ExportArguments& arguments, Console& console) {
    const std::filesystem::path extension = formats::path_from_text(arguments.output.file).extension();
    if (extension != ".jsonl" && extension != ".sqlite") {
        throw formats::Error(
            Code::invalid_argument,
            arguments.output.file + ": the name must end in .jsonl or .sqlite, which chooses the format");
    }
    if (arguments.range.first > arguments.range.last) {
        throw formats::Error(Code::invalid_argument, "--from must not come after --to");
    }
    formats::OutputFile out = output_of(arguments.output, arguments.inputs);
    formats::Tracks tracks = named(open_selected(arguments.inputs, console), arguments.naming, console);
    if (extension == ".sqlite") {
        out.fill([&] { formats::export_sqlite(tracks, out.temporary(), arguments.range, console.progress()); });
    } else {
        tracks = {tracks[single_track(tracks, arguments.inputs)]};
        out.fill(
            [&] { formats::export_json_lines(tracks.front(), out.temporary(), arguments.range, console.progress()); });
    }
    return published(out, names_in(tracks), warnings_of(tracks), arguments.output, console);
}

}  // namespace

Command export_command() {
    return make_command("export", "Write JSON Lines, or a SQLite database of plain rows",
                        "A.fprec B.fprec -o match.sqlite", declare_export, run_export);
}

}  // namespace forkpoint::cli
