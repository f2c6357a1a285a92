// Logs whose frames start again hold several matches.

#include "tests/inspector/cli/cli_fixture.hpp"

namespace forkpoint::test {
namespace {

class SeveralMatches : public Cli {
protected:
    /// Three matches of 40 frames. In the one that is named, the state is off from frame 20 on.
    std::string log(const std::string& peer, int faulty_match) const {
        std::string text = "{\"forkpoint\":1,\"prediction_window\":8}\n";
        for (int match = 1; match <= 3; ++match) {
            for (int frame = 0; frame < 40; ++frame) {
                const int x = 100 * match + (match == faulty_match && frame >= 20 ? 1 : 0);
                text += "{\"frame\":" + std::to_string(frame) + ",\"state\":{\"x\":" + std::to_string(x) + "}}\n";
            }
        }
        return write(peer + ".jsonl", text);
    }
};

TEST_F(SeveralMatches, DiffShowsTheOneThatDivergesAndWhatTheOthersGave) {
    for (const int faulty : {1, 2, 3}) {
        const std::string text = out({"diff", log("A", 0), log("B", faulty)}, 1);
        EXPECT_TRUE(text.starts_with("State 20 is the first that differs")) << text;
        EXPECT_TRUE(holds(text, "This is match " + std::to_string(faulty) + " of the 3"));
        EXPECT_TRUE(holds(text, "A and B are identical"));
    }
    EXPECT_TRUE(holds(out({"diff", log("A", 0), log("B", 0)}), "Diverged: 0 of 3"));
    EXPECT_TRUE(holds(out({"diff", log("A", 0), log("B", 2), "--json"}, 1), "\"match\": 2,"));
}

TEST_F(SeveralMatches, AReportAndAPackAreOfTheOneThatDiverges) {
    const std::string first = log("A", 0);
    const std::string second = log("B", 2);
    for (const char* name : {"r.md", "r.html"}) {
        EXPECT_TRUE(holds(out({"report", first, second, "-o", path(name)}), "match 2 of the 3"));
        EXPECT_TRUE(holds(read_file(path(name)), "Diverged: 1 of 3"));
    }
    out({"pack", first, second, "--around-divergence", "-o", a});
    EXPECT_TRUE(holds(out({"diff", a}, 1), "201"));
    out({"pack", first, second, "-o", b});
    EXPECT_TRUE(holds(out({"diff", b}, 1), "This is match 2 of the 3"));
}

TEST_F(SeveralMatches, TheUserMayPickOne) {
    const std::string first = log("A", 0);
    const std::string second = log("B", 2);
    EXPECT_TRUE(holds(out({"diff", first, second, "--match", "3"}), "This is match 3 of the 3"));
    EXPECT_TRUE(holds(out({"show", second, "--match", "2", "--frame", "25"}), "x = 201"));
    out({"import", second, "--match", "3", "-o", b});
    EXPECT_TRUE(holds(out({"show", b, "--frame", "25"}), "x = 300"));
    EXPECT_TRUE(holds(trouble({"diff", first, second, "--match", "4"}), "there is no match 4; the files hold 3"));
}

}  // namespace
}  // namespace forkpoint::test
