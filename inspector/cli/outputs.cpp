#include "inspector/cli/outputs.hpp"

#include <fmt/format.h>

#include "formats/base/path_text.hpp"
#include "inspector/cli/json.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::cli {

Options output_options(Output& output, const std::string& help, bool optional) {
    Option file = text_option("-o,--output", output.file, "OUT", help);
    file.required = !optional;
    return {file, flag_option("--force", output.force, "Replace OUT if it exists")};
}

formats::OutputFile output_of(const Output& output, const Inputs& inputs) {
    return {formats::path_from_text(output.file), input_paths(inputs), output.force};
}

void refuse_bad_output(const Output& output, const Inputs& inputs) {
    const formats::OutputFile trial = output_of(output, inputs);
}

Outcome published(formats::OutputFile& out, const std::vector<std::string>& tracks,
                  const std::vector<std::string>& warnings, const Output& output, Console& console) {
    const std::uintmax_t size = std::filesystem::file_size(out.temporary());
    out.publish();
    console.warn(warnings);
    if (console.wants_json()) {
        const Json names = array_of(tracks, [](const std::string& name) { return Json{{"name", name}}; });
        return {json_line({{"output", output.file}, {"bytes", size}, {"tracks", names}, {"warnings", warnings}})};
    }
    return {line(fmt::format("Wrote {}: {} {}, {} kB", output.file, tracks.size() == 1 ? "track" : "tracks",
                             analysis::listed(tracks), (size + 999) / 1000))};
}

}  // namespace forkpoint::cli
