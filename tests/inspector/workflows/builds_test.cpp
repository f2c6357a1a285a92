#include "inspector/intake/builds.hpp"

#include <gtest/gtest.h>

#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::analysis {
namespace {

// Any two programs will do for two builds of a library.
TEST(Builds, ALauncherThatNeverChangesIsChosenByTheLibraryBesideIt) {
    NEEDS_REAL_PROGRAMS();
    const test::Scratch folder;
    const auto ship = [&](const std::string& file, const char* program) {
        std::filesystem::create_directories((folder / file).parent_path());
        test::link_or_copy(test::program(program), folder / file);
        return Builds::id_of(folder / file);
    };
    const std::string launcher = ship("1.0/game", "plain-c");
    const std::string old_rules = ship("1.0/rules.so", "swarm");
    ship("1.1/bin/game", "plain-c");
    const std::string new_rules = ship("1.1/lib/rules.so", "coin-chase");
    const Builds builds(folder.path());
    const auto program_for = [&](const std::string& id, const std::string& rules) {
        return builds.program_for({.setup = {.build_id = id}, .environment = {{"build_id.rules.so", rules}}});
    };
    EXPECT_EQ(program_for(launcher, old_rules), folder / "1.0/game");
    EXPECT_EQ(program_for(launcher + "+" + new_rules, new_rules), folder / "1.1/bin/game");
    EXPECT_EQ(program_for("0123", old_rules), "");
    EXPECT_EQ(program_for("", old_rules), "");
}

}  // namespace
}  // namespace forkpoint::analysis
