#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {

using Words = std::vector<std::string>;

inline Words joined(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// A folder for the maze's recordings, and what the tools say about them.
class MazeRecordings : public testing::Test {
protected:
    std::string folder() const { return (scratch_ / "new folder").string(); }
    std::string file(const std::string& peer) const { return folder() + "/" + peer + ".fprec"; }
    static std::string game() { return '"' + program("maze") + '"'; }

    static nlohmann::json tool(const Words& arguments, int exit_code) {
        const Output output = run(joined({program("forkpoint")}, joined(arguments, {"--json"})));
        EXPECT_EQ(output.exit_code, exit_code) << output.out << output.err;
        return nlohmann::json::parse(output.out);
    }

    void expect_identical(const Words& peers, int to_frame) const {
        Words command{"diff"};
        for (const std::string& peer : peers) command.push_back(file(peer));
        const auto report = tool(command, 0);
        EXPECT_EQ(report.at("status"), "identical");
        EXPECT_GE(report.at("last_equal_frame"), to_frame);
    }

    void expect_replays(const std::string& peer, const Words& more = {}) const {
        const Output output = run(joined({program("forkpoint"), "replay", "--game", game(), file(peer)}, more));
        EXPECT_EQ(output.exit_code, 0) << peer << ": " << output.out << output.err;
    }

    /// The report must name the state after the tick, the random stream, and the line of the stray draw.
    static void expect_stray_draw(const nlohmann::json& report, int tick) {
        EXPECT_EQ(report.at("first_diverging_frame"), tick + 1);
        const auto& fields = report.at("fields");
        EXPECT_TRUE(std::ranges::any_of(fields, [](const auto& f) { return f.at("path") == "$session.rng"; }))
            << fields;
        EXPECT_EQ(report.at("verdict").at("symptom"), "random-draw");

        const auto& location = report.at("verdict").at("location");
        ASSERT_EQ(location.at("file"), "samples/maze/game/rules.cpp");
        const std::string source = read_file(source_dir() / "samples/maze/game/rules.cpp");
        const auto draw = static_cast<std::ptrdiff_t>(source.find("t.random()", source.find("void sparkle")));
        EXPECT_EQ(location.at("line"), 1 + std::count(source.begin(), source.begin() + draw, '\n'));
    }

    Scratch scratch_;
};

}  // namespace forkpoint::test
