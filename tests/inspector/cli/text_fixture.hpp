#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/inspector/cli/cli_fixture.hpp"

namespace forkpoint::test {

using Arguments = std::vector<std::string>;

/// For logs in text, and for the sample pairs in shapes/.
class TextCli : public Cli {
protected:
    static std::string shape(const std::string& name) {
        return (source_dir() / "tests/inspector/cli/shapes" / name).string();
    }

    static Arguments joined(Arguments first, const Arguments& more) {
        first.insert(first.end(), more.begin(), more.end());
        return first;
    }

    /// The report of `diff`, whose exit code must go with its status.
    static nlohmann::json diff(const Arguments& arguments) {
        const Output output = forkpoint(joined({"diff", "--json"}, arguments));
        if (output.exit_code == 2) return {{"status", "trouble"}, {"headline", output.err}};
        nlohmann::json report = nlohmann::json::parse(output.out);
        EXPECT_EQ(output.exit_code, report["status"] == "diverged" ? 1 : 0);
        return report;
    }

    nlohmann::json diff_texts(const std::string& first, const std::string& second,
                              const Arguments& options = by_step) const {
        return diff(joined({write("A.log", first), write("B.log", second)}, options));
    }

    /// Two lines for each frame.
    static std::string steps(int first, int last, int first_wrong = 1 << 30) {
        std::string text;
        for (int frame = first; frame <= last; ++frame)
            text += fmt::format("step {0}: heat {1}\nstep {0}: flour {2}\n", frame,
                                100 + frame + (frame >= first_wrong ? 1 : 0), 900 - frame);
        return text;
    }

    /// Runs Python in the test's folder.
    void python(const std::string& code) const {
        const Output output =
            run({"python3", "-c", "import gzip, os, shutil, sys, tarfile, zipfile\nos.chdir(sys.argv[1])\n" + code,
                 folder.string()});
        ASSERT_EQ(output.exit_code, 0) << output.err;
    }

    static inline const Arguments by_step{"--frame-regex", R"(step (\d+))"};
};

}  // namespace forkpoint::test
