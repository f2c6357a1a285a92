#include <gtest/gtest.h>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

Output compile(const std::string& compiler, const std::filesystem::path& file, const std::vector<std::string>& more) {
    std::vector<std::string> command = {compiler, "-std=c++20", "-I" + (source_dir() / "core/include").string(),
                                        (source_dir() / "tests/core/compilers/cases" / file).string()};
    command.insert(command.end(), more.begin(), more.end());
    return run(command);
}

void expect_refused(const std::string& mistake, const std::string& reason) {
    const Output output = compile(GCC_PROGRAM, "mistakes.cpp", {"-fsyntax-only", "-D" + mistake});
    EXPECT_EQ(output.exit_code, 1) << mistake;
    EXPECT_NE(output.err.find(reason), std::string::npos) << output.err;
}

TEST(CompileFailure, AMemberLeftOutOfADescription) {
    expect_refused("MEMBER_LEFT_OUT", "forkpoint_list_every_member");
    expect_refused("PRIVATE_MEMBER_LEFT_OUT", "forkpoint_list_every_member");
    expect_refused("MEMBER_LEFT_OUT_BESIDE_A_BASE", "list every member and base of Derived");
    expect_refused("MEMBER_BESIDE_A_CONTAINER", "this class adds members to a container");
}

TEST(CompileFailure, AFractionThatWouldBeLost) {
    expect_refused("FRACTION_FOR_A_WHOLE_NUMBER", "deleted function");
}

TEST(CompileFailure, AQueryThatCouldNotBeAskedAgain) {
    expect_refused("CAPTURING_PREDICATE", "a query's predicate may not capture");
    expect_refused("POINTER_ARGUMENT", "a query's argument may not be a pointer");
}

void expect_code_compiles_as_one_file(const std::string& page) {
    const std::string guide = read_file(source_dir() / page);
    const std::string fence = "```cpp\n";
    std::string code;
    for (std::size_t at = guide.find(fence); at != std::string::npos; at = guide.find(fence, at)) {
        at += fence.size();
        code += guide.substr(at, guide.find("```", at) - at);
    }
    ASSERT_NE(code.find("int main("), std::string::npos);
    const Scratch folder;
    write_file(folder / "guide.cpp", code);
    const Output output =
        compile(GCC_PROGRAM, folder / "guide.cpp",
                {"-fsyntax-only", "-Werror=unused-result", "-I" + (source_dir() / "recorder/include").string(),
                 "-I" + (source_dir() / "core/net/include").string()});
    EXPECT_EQ(output.exit_code, 0) << output.err;
}

TEST(Guide, ItsCodeCompilesAsOneFile) {
    expect_code_compiles_as_one_file("docs/guide.md");
    expect_code_compiles_as_one_file("docs/network.md");
}

TEST(PinnedHashes, AreTheSameUnderGccAndClangAtO0AndO2) {
    const Scratch folder;
    const std::string executable = (folder / "pinned").string();
    const std::string hash_source = (source_dir() / "core/state/hash.cpp").string();
    for (const char* compiler : {GCC_PROGRAM, CLANG_PROGRAM}) {
        for (const char* level : {"-O0", "-O2"}) {
            const Output built =
                compile(compiler, "pinned_hashes.cpp", {level, hash_source, CORE_LIBRARY, "-o", executable});
            ASSERT_EQ(built.exit_code, 0) << built.err;
            EXPECT_EQ(run({executable}).out, "02701a6fd424c1d5 2c4e09b990adb25a") << compiler << " " << level;
        }
    }
}

}  // namespace
}  // namespace forkpoint::test
