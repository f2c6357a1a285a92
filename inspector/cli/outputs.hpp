#pragma once

// The file that a command writes.

#include "formats/base/output_file.hpp"
#include "inspector/cli/selection.hpp"

namespace forkpoint::cli {

struct Output {
    std::string file;
    bool force = false;
};

/// -o, which is required unless `optional`, and --force.
Options output_options(Output& output, const std::string& help, bool optional = false);

/// Throws if the file may not be written. No input may be, not even one whose tracks are dropped or merged away.
formats::OutputFile output_of(const Output& output, const Inputs& inputs);

/// Throws as output_of does, before a job that may take minutes and writes the file by itself.
void refuse_bad_output(const Output& output, const Inputs& inputs);

/// Publishes the output, and says what it holds.
Outcome published(formats::OutputFile& out, const std::vector<std::string>& tracks,
                  const std::vector<std::string>& warnings, const Output& output, Console& console);

}  // namespace forkpoint::cli
