// `forkpoint layout`, against what compilers say of their own types.

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "tests/attach/attach_fixture.hpp"

namespace forkpoint::test {
namespace {

class LayoutCommand : public Attaching {
protected:
    static std::map<std::string, nlohmann::json> by_path(const nlohmann::json& members) {
        std::map<std::string, nlohmann::json> found;
        for (const nlohmann::json& member : members) found[member["path"]] = member;
        return found;
    }

    void expect_agreement(const Words& compiler) const {
        SCOPED_TRACE(fmt::format("{}", fmt::join(compiler, " ")));
        Words command = compiler;
        command.insert(command.end(), {"-w", game_file("types.cpp")});
        const std::string program = compile("types", command);
        const nlohmann::json layout = ask("layout", {program}, {"--type", "All", "-o", path("table.h")}, 0);
        auto fields = by_path(layout["fields"]);
        auto left_out = by_path(layout["left_out"]);
        EXPECT_EQ(fields["way"]["enumerators"], nlohmann::json({{"BACK", -2}, {"STILL", -1}, {"ON", 200}}));
        EXPECT_EQ(fields["minus"]["kind"], "int");
        EXPECT_EQ(fields["either"]["kind"], "bytes");
        EXPECT_EQ(left_out["next"]["reason"], "a pointer");
        EXPECT_EQ(left_out["(padding)"]["reason"], "padding");
        EXPECT_EQ(left_out["mixed.bytes_0"]["size"], 8);

        fields["all"] = {{"offset", 0}, {"size", layout["size"]}};
        std::istringstream truth(succeed({program}));
        std::string name;
        for (int offset = 0, size = 0; truth >> name >> offset >> size; fields.erase(name)) {
            const bool is_pointer =
                std::set<std::string>{"next", "think", "names", "text", "list", "member"}.contains(name);
            const nlohmann::json& member = (is_pointer ? left_out : fields)[name];
            ASSERT_FALSE(member.is_null()) << name;
            const int start = member["offset"];
            EXPECT_EQ(size < 0 ? 8 * start + member["first_bit"].get<int>() : start, offset) << name;
            EXPECT_EQ(member[size < 0 ? "bits" : "size"], std::abs(size)) << name;
        }
        for (const auto& field : fields)
            EXPECT_THAT(field.first, testing::ContainsRegex("^(mixed|padded.0.|huge|maybe)\\."));

        command = compiler;
        command.insert(command.end(),
                       {"-Wall", "-Wextra", "-Wpedantic", "-Werror", write("open.c", R"(#include "table.h"
int main(int argc, char** argv) {
    forkpoint_recorder* recorder;
    forkpoint_options options = forkpoint_make_options();
    options.layout = All_fields;
    options.state_size = All_size;
    return forkpoint_open(argv[argc - 1], &options, &recorder) || forkpoint_close(&recorder);
}
)")});
        succeed({compile("open", command), path("recordings/")});
    }
};

TEST_F(LayoutCommand, AgreesWithOffsetofAndSizeofInC) {
    for (const char* compiler : {"gcc", "clang-16"}) {
        for (const char* dwarf : {"-gdwarf-4", "-gdwarf-5"}) expect_agreement({compiler, dwarf, "-std=c11", "-x", "c"});
    }
}

TEST_F(LayoutCommand, AgreesWithOffsetofAndSizeofInCpp) {
    for (const char* compiler : {"g++", "clang++-16"}) {
        for (const char* dwarf : {"-gdwarf-4", "-gdwarf-5"})
            expect_agreement({compiler, dwarf, "-std=c++20", "-x", "c++"});
    }
    for (const char* form : {"-fdebug-types-section", "-gsplit-dwarf", "-gz"})
        expect_agreement({"g++", "-g", form, "-std=c++20", "-x", "c++"});
}

TEST_F(LayoutCommand, AnAmbiguousNameListsWaysToTellItApart) {
    const std::string both = "struct Same { int a; }; static struct Same same; ";
    const std::string program = compile(
        "two", {"gcc", "-g", "-O0", write("one.c", both + "struct World { char a; } one; int main(void) { return 0; }"),
                write("two.c", both + "struct World { long b; } two;")});
    EXPECT_TRUE(holds(trouble({"layout", program, "--type", "World"}),
                      "ambiguous; give one of one.c:World (1 bytes) and two.c:World"));
    EXPECT_EQ(ask("layout", {program}, {"--type", "two.c:struct World"}, 0)["size"], 8);
    EXPECT_EQ(ask("layout", {program}, {"--type", "Same"}, 0)["size"], 4);
    EXPECT_EQ(ask("layout", {program}, {"--type", "Same[3]"}, 0)["size"], 12);

    const std::string spaces = compile("spaces", {"g++", "-g",
                                                  write("a.cpp",
                                                        "namespace a { struct W { int i; } w; } "
                                                        "namespace b { struct W { long l; } w; } int main() {}")});
    EXPECT_TRUE(holds(trouble({"layout", spaces, "--type", "W"}), "a.cpp:a::W"));
    EXPECT_EQ(ask("layout", {spaces}, {"--type", "b::W"}, 0)["size"], 8);
}

TEST_F(LayoutCommand, ReadsAnObjectFileAndReplacesOnlyItsOwnTable) {
    succeed({"gcc", "-g", "-fno-eliminate-unused-debug-types", "-x", "c", "-c", game_file("world.h"), "-o",
             path("world.o")});
    const Words command{"layout", path("world.o"), "--type", "World", "-o", path("World_layout.h")};
    EXPECT_TRUE(holds(out(command), "units[0].sprite"));
    out(command);
    write("World_layout.h", "mine");
    EXPECT_TRUE(holds(trouble(command), "--force"));
    EXPECT_EQ(read_file(path("World_layout.h")), "mine");
}

}  // namespace
}  // namespace forkpoint::test
