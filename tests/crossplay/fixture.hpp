#pragma once

#include <gmock/gmock.h>

#include "tests/samples/maze/running.hpp"

namespace forkpoint::test {

using testing::HasSubstr;

/// This machine's tools, and the programs of the cross build that the parameter names.
class CrossPlay : public MazeRecordings, public testing::WithParamInterface<std::string> {
protected:
    static bool is_windows() { return GetParam() == "windows"; }
    static std::filesystem::path foreign_build() { return binary_dir() / GetParam(); }
    static std::string foreign_file(const std::string& name) {
        return foreign_build() / "bin" / (is_windows() ? name + ".exe" : name);
    }
    static Words foreign(const std::string& name) {
        return {is_windows() ? "wine" : "qemu-aarch64", foreign_file(name)};
    }

    /// Records a match of kites, with that peer on the other platform. Returns the `--game` options for it.
    Words fly_kites(const std::string& foreign_peer, const Words& rules) const {
        Words games;
        for (const std::string peer : {"A", "B"}) {
            const Words kites = peer == foreign_peer ? foreign("kites") : Words{program("kites")};
            const Output played = run(joined(joined(kites, rules), {"--peer", peer, "--out", folder(), "--force"}));
            EXPECT_EQ(played.exit_code, 0) << played.err;
            std::string command = peer + '=';
            for (const std::string& word : kites) command += '"' + word + "\" ";
            games = joined(games, {"--game", command});
        }
        return games;
    }
};

inline std::string name_of_platform(const testing::TestParamInfo<std::string>& test) {
    return test.param;
}

}  // namespace forkpoint::test
