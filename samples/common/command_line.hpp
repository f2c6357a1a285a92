#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "samples/common/support.hpp"

namespace samples {

/// Takes a number in decimal or hex. CLI11 alone would read a leading zero as octal.
inline CLI::Validator decimal_or_hex() {
    return {[](std::string& text) -> std::string {
                const std::optional<std::uint64_t> number = parse_number(text);
                if (!number) return text + " is not a decimal or hex number from 0 to 2^64 - 1";
                text = std::to_string(*number);
                return {};
            },
            ""};
}

inline void add_output_options(CLI::App& app, Output& output) {
    app.add_option("--out", output.folder, "Record into DIR/A.fprec and DIR/B.fprec")->type_name("DIR");
    app.add_flag("--light", output.light, "Record in light mode");
    app.add_flag("--force", output.force, "Replace existing recordings");
}

/// Parses the arguments. Gives the exit code if the program is done: after --help or --version, or on a mistake.
inline std::optional<int> parse_arguments(CLI::App& app, int argc, char** argv) {
    app.set_version_flag("--version", app.get_name() + " " + std::string(forkpoint::version()));
    try {
        app.parse(argc, argv);
        return {};
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
}

}  // namespace samples
