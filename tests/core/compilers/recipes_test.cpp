// Builds the manual's recipes for GGPO and GekkoNet against models of those libraries, and cuts the link.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/manual.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

class Recipe : public testing::Test {
protected:
    void build(const std::string& heading, const std::string& model) const {
        write_file(scratch / "recipe.inc", code_on_page("docs/own-netcode.md", "c", "\n## " + heading + "\n"));
        const Output output = run(
            {GCC_PROGRAM, "-xc", "-std=c99", source_dir() / "tests/core/compilers/cases" / model, "-xnone", C_LIBRARY,
             "-Wl,-rpath," + std::filesystem::path(C_LIBRARY).parent_path().string(), "-I" + scratch.path().string(),
             "-I" + (source_dir() / "recorder/include").string(), "-o", scratch / "game"});
        ASSERT_EQ(output.exit_code, 0) << output.err;
    }

    std::string play(const std::string& name, std::vector<std::string> words) const {
        std::string file = scratch / (name + ".fprec");
        words.insert(words.begin(), {scratch / "game", file});
        EXPECT_EQ(run(words).exit_code, 0);
        return file;
    }

    static void expect_identical_up_to_the_cut(const std::string& a, const std::string& b) {
        const Output output = run({program("forkpoint"), "diff", "--json", a, b});
        ASSERT_EQ(output.exit_code, 0) << output.out << output.err;
        EXPECT_GE(nlohmann::json::parse(output.out).at("last_equal_frame"), 99);
        EXPECT_EQ(output.out.find("confirmed inputs"), std::string::npos) << output.out;
    }

    Scratch scratch;
};

TEST_F(Recipe, ForGgpoACutLinkIsNoDesyncForPlayersOrASpectator) {
    ASSERT_NO_FATAL_FAILURE(build("GGPO", "cut_ggpo.c"));
    const std::string host = play("A", {"0"});
    expect_identical_up_to_the_cut(host, play("B", {"1"}));
    expect_identical_up_to_the_cut(host, play("spectator", {"2"}));
}

TEST_F(Recipe, ForGekkoNetACutLinkIsNoDesyncWhicheverCallNoticesIt) {
    ASSERT_NO_FATAL_FAILURE(build("GekkoNet", "cut_gekko.c"));
    expect_identical_up_to_the_cut(play("A", {"0"}), play("B", {"1"}));
    expect_identical_up_to_the_cut(play("polling A", {"0", "poll"}), play("polling B", {"1", "poll"}));
}

}  // namespace
}  // namespace forkpoint::test
