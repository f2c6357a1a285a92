#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tests/inspector/cli/cli_fixture.hpp"
#include "tests/support/manual.hpp"

namespace forkpoint::test {

/// Builds and plays the games in tests/attach/games as a user would.
class Attaching : public Cli {
protected:
    using Words = std::vector<std::string>;

    static std::string game_file(const std::string& name) { return source_dir() / "tests/attach/games" / name; }

    static std::string succeed(const Words& command) {
        const Output output = run(command);
        if (output.exit_code != 0) throw std::runtime_error(command.front() + " failed:\n" + output.out + output.err);
        return output.out;
    }

    /// Against the C API of this build, with the test's folder on the include path.
    std::string compile(const std::string& name, Words command) const {
        const std::string libraries = binary_dir() / "lib";
        command.insert(command.begin() + 1, "-O2");
        command.insert(command.end(), {"-o", path(name), "-I", folder.string(), "-I", source_dir() / "recorder/include",
                                       "-L", libraries, "-lforkpoint_c", "-Wl,-rpath," + libraries});
        succeed(command);
        return path(name);
    }

    /// Plays each seat in a folder of its own, and returns what they recorded. A game takes its seat from SEAT.
    Words play(const std::string& match, const Words& command) const {
        Words files;
        for (const std::string seat : {"0", "1"}) {
            const std::filesystem::path place = folder / match / seat;
            std::filesystem::create_directories(place);
            Words words{"env", "-C", place, "SEAT=" + seat};
            words.insert(words.end(), command.begin(), command.end());
            succeed(words);
            for (const auto& entry : std::filesystem::recursive_directory_iterator(place)) {
                if (entry.path().extension() == ".fprec" || entry.path().extension() == ".jsonl")
                    files.push_back(entry.path());
            }
        }
        return files;
    }

    static Words line_of(const std::string& command, Words files, const Words& options) {
        files.insert(files.begin(), command);
        files.insert(files.end(), options.begin(), options.end());
        return files;
    }

    static nlohmann::json ask(const std::string& command, const Words& files, Words options, int exit_code) {
        options.emplace_back("--json");
        return nlohmann::json::parse(out(line_of(command, files, options), exit_code));
    }
};

}  // namespace forkpoint::test
