// The blame command, on a real game under the tracer.

#include <nlohmann/json.hpp>

#include "tests/inspector/cli/cli_fixture.hpp"

namespace forkpoint::test {

class BlameCommand : public Cli {
protected:
    BlameCommand() { EXPECT_EQ(run({game, folder.string(), "seat", "unsaved"}).exit_code, 0); }

    std::vector<std::string> blame(const std::string& frame, const std::string& field,
                                   std::vector<std::string> more = {}) const {
        more.insert(more.begin(), {"blame", a, b, "--game", game, "--frame", frame, "--path", field});
        return more;
    }

    /// The line of the game's source that holds the text.
    static std::ptrdiff_t line_of(const std::string& text) {
        const std::string source = read_file(source_dir() / "tests/inspector/cli/twice/main.cpp");
        return std::ranges::count(source.substr(0, source.find(text)), '\n') + 1;
    }

    const std::string game = test_program("twice-game");
};

TEST_F(BlameCommand, GivesTheWriteWithItsValuesAndStack) {
    const std::string text = out(blame("21", "early", {"--track", "B", "--json"}));
    const nlohmann::json writes = nlohmann::json::parse(text)["writes"];
    ASSERT_EQ(writes.size(), 1) << text;
    EXPECT_EQ(writes[0]["before"], "0");
    EXPECT_EQ(writes[0]["after"], "1");
    EXPECT_EQ(writes[0]["location"]["line"], line_of("world.early +="));
    EXPECT_EQ(writes[0]["location"]["how"], "write");
    EXPECT_TRUE(holds(writes[0]["location"]["stack"].dump(), "\"function\":\"main\""));
    EXPECT_FALSE(holds(text, source_dir().string() + '/'));
    EXPECT_FALSE(holds(text, "/usr/"));
}

TEST_F(BlameCommand, ListsSeveralWritesInOrderAndShowsTheSource) {
    const std::string text = out(blame("10", "walked", {"--source", source_dir().string()}));
    const std::string place = "tests/inspector/cli/twice/main.cpp:" + std::to_string(line_of("world.walked +="));
    EXPECT_TRUE(holds(text, "On A, tick 9 takes walked from "));
    EXPECT_TRUE(holds(text, "It is written twice, last at " + place));
    EXPECT_TRUE(holds(text, "world.walked += t.input(player).x + 2;  <- written"));
    EXPECT_TRUE(holds(text, "library frames"));
}

TEST_F(BlameCommand, WatchesTheTracksOwnValuesAfterAResync) {
    std::filesystem::remove(a);
    std::filesystem::remove(b);
    ASSERT_EQ(run({game, folder.string(), "cheat", "seat"}).exit_code, 0);
    const Output output = forkpoint(blame("61", "late", {"--track", "B"}));
    EXPECT_TRUE(holds(output.out, "On B, tick 60 takes late from 0 to 1. It is written once, at "));
    EXPECT_EQ(output.err, "");
}

TEST_F(BlameCommand, SaysWhatIsWrongWithTheQuestion) {
    EXPECT_TRUE(holds(trouble(blame("10", "wlaked")), "wlaked"));
    EXPECT_TRUE(holds(trouble(blame("900", "walked")), "900"));
    EXPECT_TRUE(holds(trouble(blame("0", "walked")), "tick"));
    EXPECT_TRUE(holds(trouble(blame("10", "walked", {"--track", "C"})), "there is no track \"C\""));
    EXPECT_TRUE(holds(trouble({"blame", a, "--game", game, "--frame", "10"}), "--path is required"));
    EXPECT_TRUE(holds(trouble({"blame", a, "--game", path("none"), "--frame", "10", "--path", "walked"}), "none"));
}

}  // namespace forkpoint::test
