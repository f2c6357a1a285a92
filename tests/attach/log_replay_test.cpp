// Runs the code of docs/log-replay.md.

#include <gmock/gmock.h>

#include "tests/attach/attach_fixture.hpp"

namespace forkpoint::test {
namespace {

class LoggingGame : public Attaching {
protected:
    static std::string loop_in(const std::string& language) {
        std::string loop = code_on_page("docs/log-replay.md", language);
        EXPECT_LE(std::ranges::count(loop, '\n'), 25);
        return loop;
    }

    static std::string javascript() {
        return replaced_once(code_on_page("docs/log-writers.md", "js"), R"(peer: "A")",
                             R"(peer: "P" + process.env.SEAT, local_players: [Number(process.env.SEAT ?? 0)],
                                options: {fault: process.env.FAULT, first: Number(process.env.FIRST ?? 0)})") +
               read_file(game_file("game.js")) + loop_in("js");
    }

    Words node(const std::string& code = javascript(), const std::string& name = "game.js") const {
        return {"node", write(name, code)};
    }

    static std::string as_option(const Words& command) {
        std::string text;
        for (const std::string& word : command) text += '"' + word + "\" ";
        return text;
    }

    Words match_of(const std::string& fault, Words command) const {
        command.insert(command.begin(), "FAULT=" + fault);
        return play(fault, command);
    }

    void expect_the_unsaved_variable_found(const Words& game) const {
        const nlohmann::json healthy = ask("diff", match_of("none", game), {"--game", as_option(game)}, 0);
        EXPECT_EQ(healthy["status"], "identical");
        EXPECT_EQ(healthy["warnings"], nlohmann::json::array());
        const nlohmann::json faulty = ask("diff", match_of("unsaved", game), {"--game", as_option(game)}, 1);
        EXPECT_EQ(faulty["verdict"]["cause"], "snapshot-incomplete") << faulty["verdict"];
        EXPECT_EQ(faulty["verdict"]["location"], nullptr);
        EXPECT_EQ(faulty["warnings"], nlohmann::json::array());
        EXPECT_FALSE(holds(faulty["verdict"]["next_step"], "gdb"));
    }
};

TEST_F(LoggingGame, JavaScript) {
    expect_the_unsaved_variable_found(node());
}

TEST_F(LoggingGame, CSharp) {
    const std::string json = "/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll";
    const std::string source =
        write("Game.cs", replaced_once(read_file(game_file("Game.cs")), "// REPLAY", loop_in("csharp")));
    succeed({"mcs", "-warnaserror", "-r:" + json, "-out:" + path("Game.exe"), source});
    expect_the_unsaved_variable_found({"mono", path("Game.exe")});
}

TEST_F(LoggingGame, Godot) {
    std::string writer = replaced_once(code_on_page("docs/log-writers.md", "gdscript"), "user://", "");
    writer =
        replaced_once(writer, R"("peer": "A")",
                      R"("peer": "P" + OS.get_environment("SEAT"), "options": {"fault": OS.get_environment("FAULT")})");
    const std::string script = write("game.gd", read_file(game_file("game.gd")) + writer + loop_in("gdscript"));
    expect_the_unsaved_variable_found({"env", "HOME=" + path("home"), "godot3-server", "-s", script});

    write("game.gd",
          replaced_once(read_file(script), R"("frame": 0,)", R"("frame": 0, "dice": RandomNumberGenerator.new(),)"));
    const Words logs = match_of("object", {"env", "HOME=" + path("home"), "godot3-server", "-s", script});
    EXPECT_TRUE(holds(trouble(line_of("diff", logs, {})), "line 2"));
}

TEST_F(LoggingGame, TheOtherExperimentsWorkToo) {
    const Words game = node();
    const auto verdict_on = [&](const char* fault) {
        return ask("diff", match_of(fault, game), {"--game", as_option(game)}, 1)["verdict"];
    };
    EXPECT_EQ(verdict_on("seat")["cause"], "seat-dependent");
    for (const char* fault : {"clock", "random"}) {
        const nlohmann::json verdict = verdict_on(fault);
        EXPECT_EQ(verdict["cause"], "nondeterministic") << fault;
        EXPECT_EQ(verdict["mechanism"], "clock-dependent") << fault;
    }
}

TEST_F(LoggingGame, IsShrunkAndVerifiedThoughItCountsFromOneAndHasOtherNames) {
    const Words game = node(
        replaced_once(javascript(), "write({frame, state, inputs})", "write({tick: frame, world: state, inputs})"));
    const Words files = match_of("unsaved", {"FIRST=1", game[0], game[1]});
    const Words options{"--game", as_option(game), "--frame-path", "tick", "--state-path", "world"};
    const nlohmann::json shrunk = ask("shrink", line_of("-o" + path("small.fprec"), files, {}), options, 0);
    EXPECT_THAT(shrunk["signature"].get<std::string>(), testing::StartsWith("snapshot-incomplete"));
    EXPECT_LE(shrunk["after"]["rollbacks"], 2);
    EXPECT_LT(shrunk["after"]["frames"], 20);
    EXPECT_EQ(ask("verify", {path("small.fprec")}, {"--game", as_option(game)}, 1)["verdict"]["cause"],
              "snapshot-incomplete");
    write("game.js", replaced_once(read_file(game[1]), "++streak", "2"));
    EXPECT_EQ(ask("verify", files, options, 0)["reproduces"], false);
}

TEST_F(LoggingGame, OneThatIgnoresItsStepsIsFoundOut) {
    const Words files = match_of("unsaved", node());
    const std::tuple<const char*, const char*, const char*> cases[] = {
        {"if (process.env.FORKPOINT_STEPS)", "process.env.SEAT = 0; process.env.FAULT = 'unsaved'; if (false)",
         "does not follow"},
        {"advance(step.inputs)", "advance([pressed(0, step.frame), pressed(1, step.frame)])", "was handed the inputs"},
        {"load(slots.get(step.slot))", "0", "where it was to advance from"},
        {"load(slots.get(step.slot))", "world.frame = step.frame", "does not follow"},
        {"log(world.frame, world, inputs)", "log(world.frame + 1, world, inputs)", "it logged frame 1"},
        {"log(world.frame, world, inputs)", "if (world.frame < 9) log(world.frame, world, inputs)", "of tick 9"},
        {"process.env.FORKPOINT_LOG ?? \"A.jsonl\"", "'/dev/null'", "log to $FORKPOINT_LOG"}};
    for (const auto& [right, wrong, reason] : cases) {
        const std::string game = as_option(node(replaced_once(javascript(), right, wrong), "other.js"));
        const nlohmann::json report = ask("diff", files, {"--game", game}, 1);
        EXPECT_EQ(report["verdict"]["cause"], "undetermined") << wrong;
        EXPECT_TRUE(holds(report["warnings"].dump(), reason)) << wrong;
    }
}

TEST_F(LoggingGame, ALogWithoutInputsSaysSoAndStartsNothing) {
    const Words game = node(replaced_once(javascript(), "log(world.frame, world, inputs)", "log(world.frame, world)"));
    const Words files = match_of("unsaved", game);
    EXPECT_FALSE(holds(out(line_of("diff", files, {}), 1), "--game"));
    EXPECT_TRUE(holds(trouble({"replay", files[0], "--game", "touch \"" + path("started") + '"'}), "inputs"));
    EXPECT_FALSE(std::filesystem::exists(path("started")));
}

}  // namespace
}  // namespace forkpoint::test
