// A C game is attached as the README, docs/layouts.md and docs/scattered.md say.

#include <gmock/gmock.h>

#include "tests/attach/attach_fixture.hpp"

namespace forkpoint::test {
namespace {

class CGame : public Attaching {
protected:
    CGame() { write("glue.inc", glue); }

    std::string build(const std::string& name, Words flags = {"-g"}) const {
        flags.insert(flags.begin(), {"gcc", game_file("game.c")});
        return compile(name, flags);
    }

    static bool can_trace(const nlohmann::json& verdict) {
        return !holds(verdict["findings"].dump(), "blame-unavailable");
    }

    const std::string glue = code_on_page("README.md", "c");
};

TEST_F(CGame, TheReadmesGlueRecordsNamesAndReplaysIt) {
    EXPECT_LE(std::ranges::count(glue, '\n'), 25);
    const std::string game = build("game");
    const std::string mended = build("mended", {"-g", "-DMENDED"});
    EXPECT_GT(ask("layout", {game}, {"--type", "World"}, 0)["fields"].size(), 100U);

    const Words healthy = play("healthy", {mended});
    EXPECT_TRUE(holds(out(line_of("diff", healthy, {}), 1), "--type")) << "raw bytes differ";
    EXPECT_EQ(ask("diff", healthy, {"--game", mended}, 0)["warnings"], nlohmann::json::array());

    const Words files = play("faulty", {game});
    const nlohmann::json report = ask("diff", files, {"--game", game}, 1);
    EXPECT_THAT(report["fields"][0]["path"].get<std::string>(), testing::MatchesRegex(R"(units\[id=.\]\.mood)"));
    EXPECT_TRUE(holds(report["fields"][0].dump(), "ANGRY (5)"));
    const nlohmann::json& verdict = report["verdict"];
    EXPECT_EQ(verdict["cause"], "snapshot-incomplete");
    if (can_trace(verdict)) {
        const std::string source = read_file(game_file("game.c"));
        EXPECT_EQ(verdict["variables"][0]["name"], "streak");
        EXPECT_EQ(verdict["location"]["line"],
                  1 + std::ranges::count(source.substr(0, source.find("guilty line")), '\n'));
    }

    ask("shrink", files, {"--game", game, "-o", path("small.fprec")}, 0);
    for (const Words& each : {files, {path("small.fprec")}}) {
        EXPECT_EQ(ask("verify", each, {"--game", game, "--skip", "rejoin"}, 1)["reproduces"], true);
        ask("verify", each, {"--game", mended}, 0);
    }
    EXPECT_EQ(ask("verify", files, {"--game", mended}, 0)["reproduces"], nullptr);
    EXPECT_EQ(ask("verify", files, {"--game", mended, "--symbols", game}, 0)["reproduces"], false);
}

TEST_F(CGame, SymbolsNameRecordingsThatAreAlreadyMade) {
    write("glue.inc", replaced_once(glue, "options.type = \"World\";", ""));
    const std::string game = build("game");
    const std::string shipped = path("shipped");
    succeed({"strip", game, "-o", shipped});
    succeed({"objcopy", "--only-keep-debug", game, path("game.dbg")});
    const Words files = play("faulty", {shipped});
    const Words named{"--symbols", path("game.dbg"), "--type", "World"};

    EXPECT_GT(ask("diff", files, named, 1)["first_diverging_frame"], 10);
    EXPECT_TRUE(holds(out(line_of("show", {files[0], "--frame", "9", "--path", "tiles"}, named)), "tiles[2][1]"));
    out(line_of("export", {files[0], "-o", path("A.jsonl")}, named));
    EXPECT_TRUE(holds(read_file(path("A.jsonl")), "\"ammo\":"));
    out(line_of("pack", files, {"-o", path("both.fprec")}));
    EXPECT_EQ(ask("diff", {path("both.fprec"), "--game", shipped}, named, 1)["verdict"]["cause"],
              "snapshot-incomplete");

    const std::string other = build("other", {"-g", "-O1"});
    const std::pair<Words, const char*> mistakes[] = {
        {{"--symbols", shipped, "--type", "World"}, "stripped"},
        {{"--game", shipped, "--type", "World"}, "stripped"},
        {{"--symbols", other, "--type", "World"}, "is another build"},
        {{"--game", other, "--type", "World"}, "is another build"},
        {{"--symbols", game, "--type", "Wrold"}, "no type Wrold"},
        {{"--symbols", game, "--type", "Unit"}, "is that the state's type?"},
        {{"--symbols", game}, "add --type"},
        {{"--type", "World"}, "--symbols"},
        {{"--symbols", path("glue.inc"), "--type", "World"}, "no ELF"},
        {{"--symbols", path("missing"), "--type", "World"}, "No such file"}};
    for (const auto& [options, cause] : mistakes) EXPECT_TRUE(holds(trouble(line_of("diff", files, options)), cause));
    succeed({"strip", other});
    EXPECT_TRUE(holds(trouble(line_of("replay", {files[0], "--game", other}, named)), "another build"));
}

TEST_F(CGame, AStrippedGameLeavesTheBytesRawAndSaysWhy) {
    const std::string game = build("game", {"-s"});
    const nlohmann::json report = ask("diff", play("faulty", {game}), {"--game", game}, 1);
    EXPECT_EQ(report["verdict"]["cause"], "undetermined");
    EXPECT_TRUE(holds(report["warnings"].dump(), "stripped"));
}

TEST_F(CGame, AReplayThatCannotGoOnSaysWhy) {
    const Words files = play("faulty", {build("game")});
    const std::tuple<const char*, const char*, const char*> cases[] = {
        {"PLAYERS, sizeof(Input)}", "3, sizeof(Input)}", "has 2 players, and this game 3"},
        {"PLAYERS, sizeof(Input)}", "PLAYERS, 1}", "has 2 bytes, and this game's 1"},
        {"save_world, load_world", "0, 0", "needs `save`"},
        {"advance, &world", "advance, 0", "needs `state`"},
        {"load_world, advance", "load_world, 0", "no `advance`"},
        {"{ new_game(); }", "{ forkpoint_replay_refuse(replay, \"no such level\"); }", "no such level"}};
    for (const auto& [right, wrong, reason] : cases) {
        write("glue.inc", replaced_once(glue, right, wrong));
        const Output output = forkpoint({"replay", files[0], "--game", build("other"), "--mode", "as-played"});
        EXPECT_EQ(output.exit_code, 2);
        EXPECT_TRUE(holds(output.err, reason));
    }
}

TEST_F(CGame, TheGuardsWriteIsNamedTooAndOneToAPointerIsNone) {
    const std::string guarded = replaced_once(glue, "    forkpoint_advance(recorder, &tick);", R"(static int calls;
        if (++calls == 10) world.WRITTEN += atoi(getenv("SEAT"));
        forkpoint_guard(recorder, &world, sizeof world);
        forkpoint_advance(recorder, &tick);)");
    write("glue.inc", guarded);
    const std::string cheat = build("cheat", {"-g", "-DMENDED", "-DWRITTEN=tiles[1][2]"});
    const nlohmann::json verdict = ask("diff", play("one", {cheat}), {"--game", cheat}, 1)["verdict"];
    EXPECT_EQ(verdict["cause"], "write-outside-tick");
    EXPECT_TRUE(holds(verdict["findings"].dump(), "tiles[1][2]"));
    const std::string draw = build("draw", {"-g", "-DMENDED", "-DWRITTEN=units[1].sprite"});
    EXPECT_EQ(ask("diff", play("two", {draw}), {"--game", draw}, 0)["warnings"], nlohmann::json::array());
}

TEST_F(CGame, PointersIntoAnArenaAreNotTheCauseOfWhatLiesInIt) {
    write("glue.inc", replaced_once(glue, "sizeof(Input)};", "sizeof(Input), sizeof(Saved)};"));
    const std::string game = compile("game", {"gcc", "-g", game_file("arena.c")});
    const nlohmann::json verdict = ask("diff", play("faulty", {game}), {"--game", game}, 1)["verdict"];
    EXPECT_EQ(verdict["cause"], "snapshot-incomplete");
    EXPECT_FALSE(holds(verdict["variables"].dump(), "room"));
    if (can_trace(verdict)) {
        EXPECT_EQ(verdict["location"]["function"], "update_world");
    }
}

TEST_F(CGame, AStartThatReadsUnsetMemoryIsNoDifferenceOfSetup) {
    write("glue.inc", replaced_once(glue, "sizeof(Input)};", "sizeof(Input), sizeof(Saved)};"));
    const std::string game = compile("game", {"gcc", "-g", "-DUNSET", "-fno-builtin", game_file("arena.c")});
    const Words files = play("faulty", {game});
    EXPECT_EQ(ask("diff", files, {"--symbols", game}, 1)["verdict"]["cause"], "setup-differs");
    EXPECT_EQ(ask("diff", files, {"--game", game}, 1)["verdict"]["mechanism"], "uninitialised-memory");
}

TEST_F(CGame, InCppAReplayIsOneCallToo) {
    write("replay.inc", code_on_page("docs/replay.md", "cpp", "hook_game.hpp"));
    const std::filesystem::path tree = binary_dir();
    const std::string game =
        compile("game", {"g++", "-g", "-std=c++20", game_file("game.cpp"), "-I", source_dir() / "core/include",
                         tree / "recorder/libforkpoint_recorder.a", tree / "formats/libforkpoint_formats.a",
                         tree / "core/libforkpoint_core.a", "-lfmt", "-lsqlite3", "-lzstd"});
    const nlohmann::json verdict = ask("diff", play("faulty", {game, "unsaved"}), {"--game", game}, 1)["verdict"];
    EXPECT_EQ(verdict["cause"], "snapshot-incomplete");
    if (can_trace(verdict)) {
        EXPECT_TRUE(holds(verdict["variables"].dump(), "streak"));
    }
    EXPECT_TRUE(holds(out(line_of("verify", play("healthy", {game, "none"}), {"--game", game})), "passed   rejoin"));
}

TEST_F(CGame, CMakeGeneratesTheTablesOfGlobalsAndObjectsOnTheHeap) {
    for (const char* name : {"dungeon.c", "dungeon.h", "netcode.h"})
        std::filesystem::copy(game_file(name), folder / name);
    write("regions.inc", code_on_page("docs/scattered.md", "c"));
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(Dungeon C CXX)
find_package(Forkpoint REQUIRED)
add_executable(my-game dungeon.c)
target_link_libraries(my-game PRIVATE Forkpoint::c)
)" + replaced_once(code_on_page("docs/scattered.md", "cmake"), "game.h", "dungeon.h"));
    const std::string tree = scratch / "build";
    const std::string game = tree + "/my-game";
    succeed({FORKPOINT_CMAKE, "--install", binary_dir(), "--prefix", scratch / "prefix"});
    succeed({FORKPOINT_CMAKE, "-G", "Ninja", "-S", folder, "-B", tree, "-DCMAKE_BUILD_TYPE=RelWithDebInfo",
             "-DCMAKE_PREFIX_PATH=" + (scratch / "prefix").string()});
    succeed({FORKPOINT_CMAKE, "--build", tree});
    const nlohmann::json report = ask("diff", play("faulty", {game}), {"--game", game}, 1);
    EXPECT_THAT(report["fields"][0]["path"].get<std::string>(), testing::MatchesRegex(R"(players\[.\]\.target)"));
    EXPECT_TRUE(holds(report["fields"][0].dump(), "monsters[id="));
    EXPECT_EQ(report["verdict"]["cause"], "snapshot-incomplete");
    if (can_trace(report["verdict"])) {
        EXPECT_EQ(report["verdict"]["variables"][0]["name"], "turn");
    }

    write("dungeon.h",
          "#define MENDED\n" + replaced_once(read_file(path("dungeon.h")), "char score;", "char score; int lives;"));
    succeed({FORKPOINT_CMAKE, "--build", tree});
    const Words healthy = play("healthy", {game});
    EXPECT_EQ(ask("diff", healthy, {"--game", game}, 0)["warnings"], nlohmann::json::array());
    EXPECT_TRUE(holds(out({"show", healthy[0], "--frame", "9"}), "players[1].lives"));
    ask("verify", healthy, {"--game", game}, 0);
}

}  // namespace
}  // namespace forkpoint::test
