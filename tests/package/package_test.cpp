// Builds the games in outside/game as a user would: out of the checkout, against what is installed or fetched.

#include <gtest/gtest.h>

#include <algorithm>
#include <forkpoint/types.hpp>
#include <set>

#include "tests/support/manual.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

namespace fs = std::filesystem;

constexpr int build_patience_seconds = 1100;

/// The standard output of a command that must succeed.
std::string must(const std::vector<std::string>& command) {
    const Output output = run(command, build_patience_seconds);
    if (output.exit_code != 0) throw std::runtime_error(command.front() + " failed:\n" + output.out + output.err);
    return output.out;
}

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

class Package : public testing::Test {
protected:
    Package() { fs::copy(source_dir() / "tests/package/outside/game", game); }

    /// Installs somewhere else first, since an installed tree must survive a move.
    fs::path install(const std::string& name) const {
        must({FORKPOINT_CMAKE, "--install", binary_dir(), "--prefix", scratch / "staging"});
        fs::rename(scratch / "staging", scratch / name);
        return scratch / name;
    }

    void build_with_cmake(std::vector<std::string> options, const std::vector<std::string>& targets) const {
        options.insert(
            options.begin(),
            {FORKPOINT_CMAKE, "-G", "Ninja", "-S", game, "-B", build, std::string("-DCMAKE_C_COMPILER=") + FORKPOINT_CC,
             std::string("-DCMAKE_CXX_COMPILER=") + FORKPOINT_CXX, "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON",
             "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON"});
        must(options);
        for (const std::string& target : targets)
            must({FORKPOINT_CMAKE, "--build", build, "-j", "2", "--target", target});
    }

    void build_with_pkg_config(const fs::path& prefix, const std::string& compiler, const std::string& standard,
                               const std::string& source, const std::string& package, const std::string& name) const {
        fs::create_directories(build);
        must({"env", "PKG_CONFIG_PATH=" + (prefix / FORKPOINT_LIBDIR / "pkgconfig").string(), "sh", "-c",
              R"("$0" "$1" "$2" -o "$3" $(pkg-config --cflags --libs "$4"))", compiler, standard, game / source,
              build / name, package});
    }

    /// Plays the game as two peers, of which one goes wrong in tick 20, and asks the installed program about it.
    void expect_desync_found(const fs::path& prefix, const std::string& name, const std::string& field) const {
        std::vector<std::string> diff{prefix / "bin/forkpoint", "diff", "--json"};
        for (const bool faulty : {false, true}) {
            const fs::path folder = scratch / (name + (faulty ? " B" : " A"));
            fs::create_directory(folder);
            std::vector<std::string> play{"env", "-C", folder,
                                          "LD_LIBRARY_PATH=" + (prefix / FORKPOINT_LIBDIR).string(), build / name};
            if (faulty) play.emplace_back("fault");
            must(play);
            diff.push_back(fs::directory_iterator(folder / "recordings")->path());
        }
        Output output = run(diff);
        EXPECT_EQ(output.exit_code, 1) << output.err;
        std::erase(output.out, ' ');
        EXPECT_TRUE(has(output.out, "\"first_diverging_frame\":21,")) << output.out;
        EXPECT_TRUE(has(output.out, "\"path\":\"" + field + '"')) << output.out;
    }

    Scratch scratch;
    const fs::path game = scratch / "my game";
    const fs::path build = scratch / "build";
};

TEST_F(Package, FindPackageGivesEveryLibrary) {
    const fs::path prefix = install("Zoë's tools");
    build_with_cmake({"-DCMAKE_PREFIX_PATH=" + prefix.string()}, {"all"});
    expect_desync_found(prefix, "game", "units[id=17].hp");
    expect_desync_found(prefix, "c-game", "hp");
    must({build / "listener"});
    if (FORKPOINT_WITH_WEBRTC == 0) return;
    must({build / "roomer"});
    const std::string commands = must({"ninja", "-C", build, "-t", "commands", "game", "listener"});
    EXPECT_TRUE(has(commands, "-lenet"));
    for (const char* library : {"-lnice", "-lusrsctp", "-lssl", "-lsoup"}) EXPECT_FALSE(has(commands, library));
}

TEST_F(Package, PkgConfigGivesEveryLibrary) {
    const fs::path prefix = install("prefix");
    build_with_pkg_config(prefix, FORKPOINT_CXX, "-std=c++20", "game.cpp", "forkpoint", "game");
    build_with_pkg_config(prefix, FORKPOINT_CC, "-std=c99", "game.c", "forkpoint-c", "c-game");
    build_with_pkg_config(prefix, FORKPOINT_CXX, "-std=c++20", "listener.cpp", "forkpoint-net", "listener");
    expect_desync_found(prefix, "game", "units[id=17].hp");
    expect_desync_found(prefix, "c-game", "hp");
    must({build / "listener"});
    if (FORKPOINT_WITH_WEBRTC == 0) return;
    build_with_pkg_config(prefix, FORKPOINT_CXX, "-std=c++20", "roomer.cpp", "forkpoint-webrtc", "roomer");
    must({build / "roomer"});
}

TEST_F(Package, TheReadmesIntegrationIsShortAndKeepsEveryMatchOfEveryCopy) {
    const std::string code = code_on_page("README.md", "cpp");
    EXPECT_LE(std::count(code.begin(), code.end(), '\n'), 15);
    write_file(game / "integration.inc", code);
    const fs::path prefix = install("prefix");
    build_with_pkg_config(prefix, FORKPOINT_CXX, "-std=c++20", "game.cpp", "forkpoint", "game");

    // Two copies at once, in one folder, for two matches. The first match ends in a desync and a crash.
    std::set<fs::path> files;
    for (const std::string match : {"\"$0\" abort & \"$0\" fault abort; wait", "\"$0\" & \"$0\"; wait"}) {
        must({"env", "-C", scratch.path(), "sh", "-c", "ulimit -c 0; " + match, build / "game"});
        std::vector<std::string> diff{prefix / "bin/forkpoint", "diff"};
        for (const fs::directory_entry& entry : fs::directory_iterator(scratch / "recordings")) {
            if (entry.path().extension() == ".fprec" && files.insert(entry.path()).second) diff.push_back(entry.path());
        }
        const Output output = run(diff);
        EXPECT_TRUE(has(output.out,
                        files.size() == 2 ? "State 21 is the first that differs, in units[id=17].hp" : "are identical"))
            << output.out << output.err;
    }
    EXPECT_EQ(files.size(), 4U);
    for (const fs::path& file : files) must({prefix / "bin/forkpoint", "check", file});
}

TEST_F(Package, TheInstalledManualListsEveryPageAndBeginsWithWhatIsInstalled) {
    const fs::path prefix = install("prefix");
    const std::string index = read_file(prefix / "share/doc/forkpoint/README.md");
    for (const fs::directory_entry& entry : fs::directory_iterator(prefix / "share/doc/forkpoint")) {
        const std::string name = entry.path().filename();
        EXPECT_TRUE(!name.ends_with(".md") || name == "README.md" || has(index, "](" + name + ")")) << name;
    }
    const std::size_t start = index.find("```sh\n") + 6;
    const Output output = run({"env", "-C", scratch.path(), "PATH=" + (prefix / "bin").string(), "/bin/sh", "-c",
                               index.substr(start, index.find("```", start) - start)});
    EXPECT_EQ(output.exit_code, 1) << output.err;
    EXPECT_TRUE(has(output.out, "State 1 is the first that differs, in hp")) << output.out;
}

TEST_F(Package, TheBuildAndTheInstalledPackageTakeAZstdThatIsOnlyStatic) {
    const fs::path zstd = scratch / "zstd";
    fs::create_directory(zstd);
    write_file(zstd / "zstdConfig.cmake", R"(
        find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
        add_library(zstd::libzstd_static STATIC IMPORTED)
        set_target_properties(zstd::libzstd_static PROPERTIES IMPORTED_LOCATION ${ZSTD_ARCHIVE}))");
    const std::string use_it = "-Dzstd_DIR=" + zstd.string();
    build_with_cmake({"-DCMAKE_PREFIX_PATH=" + install("prefix").string(), use_it}, {});
    EXPECT_TRUE(has(read_file(build / "build.ninja"), "libzstd.a"));
    must({FORKPOINT_CMAKE, "-G", "Ninja", "-S", source_dir(), "-B", scratch / "libraries", "-DFORKPOINT_TOOLS=OFF",
          std::string("-DCMAKE_C_COMPILER=") + FORKPOINT_CC, std::string("-DCMAKE_CXX_COMPILER=") + FORKPOINT_CXX,
          use_it});
    EXPECT_TRUE(has(read_file(scratch / "libraries/build.ninja"), "libzstd.a"));
}

TEST_F(Package, TakesTheNameThatNewerVersionsOfCMakeGiveSqlite) {
    write_file(game / "FindSQLite3.cmake", R"(
        add_library(SQLite3::SQLite3 INTERFACE IMPORTED)
        target_link_libraries(SQLite3::SQLite3 INTERFACE sqlite3)
        add_library(SQLite::SQLite3 INTERFACE IMPORTED)
        set_target_properties(SQLite::SQLite3 PROPERTIES DEPRECATION "Use SQLite3::SQLite3.")
        set(SQLite3_FOUND TRUE))");
    build_with_cmake(
        {"-Werror=dev", "-DCMAKE_PREFIX_PATH=" + install("prefix").string(), "-DCMAKE_MODULE_PATH=" + game.string()},
        {});
    EXPECT_TRUE(has(read_file(build / "build.ninja"), "-lsqlite3"));
}

TEST_F(Package, EveryInstalledHeaderIncludesOnlyWhatIsInstalled) {
    const fs::path include = install("prefix") / "include";
    std::vector<std::string> preprocess{FORKPOINT_CXX, "-std=c++20", "-M",       "-I" + include.string(),
                                        "-x",          "c++",        "/dev/null"};
    for (const fs::directory_entry& entry : fs::directory_iterator(include / "forkpoint")) {
        if (entry.is_regular_file()) preprocess.insert(preprocess.end(), {"-include", entry.path()});
    }
    EXPECT_TRUE(has(must(preprocess), "forkpoint/detail/schema.hpp"));
}

TEST_F(Package, FetchContentBuildsOnlyTheLibrariesAndNeedsNoQt) {
    const std::string repository = scratch / "forkpoint.git";
    must({"git", "init", "--quiet", "--bare", "--initial-branch=main", repository});
    const auto git = [&](std::vector<std::string> words) {
        words.insert(words.begin(),
                     {"git", "-C", source_dir(), "--git-dir", repository, "--work-tree", ".", "-c", "user.name=test",
                      "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"});
        must(words);
    };
    git({"add", "CMakeLists.txt", "LICENSE", "core", "formats", "recorder", "inspector", "samples"});
    git({"commit", "--quiet", "--message", "Snapshot"});

    build_with_cmake(
        {"-DFORKPOINT_URL=file://" + repository, "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"},
        {"game"});
    const std::string rules = read_file(build / "build.ninja");
    for (const char* library : {"forkpoint_net.dir", "forkpoint_c.dir"}) EXPECT_TRUE(has(rules, library));
    for (const char* tool : {"/inspector/", "/samples/", "/webrtc/"}) EXPECT_FALSE(has(rules, tool)) << tool;
    must({FORKPOINT_CMAKE, "--install", build, "--prefix", scratch / "game prefix"});
    EXPECT_FALSE(fs::exists(scratch / "game prefix")) << "a game's own installation must not hold Forkpoint";
    expect_desync_found(install("prefix"), "game", "units[id=17].hp");
}

TEST_F(Package, TheDebHasItsDependenciesAndItsProgramsFindADesync) {
    must({FORKPOINT_CPACK, "--config", binary_dir() / "CPackConfig.cmake", "-B", scratch / "cpack"});
    fs::path deb;
    for (const fs::directory_entry& entry : fs::directory_iterator(scratch / "cpack")) {
        if (entry.path().extension() == ".deb") deb = entry.path();
    }
    EXPECT_EQ(must({"dpkg-deb", "--field", deb, "Version"}), std::string(version()) + '\n');
    const std::string depends = must({"dpkg-deb", "--field", deb, "Depends"});
    for (const char* package :
         {"libsqlite3-0", "libzstd1", "libqt6core6", "libfmt-dev", "nlohmann-json3-dev", "libenet-dev"}) {
        EXPECT_TRUE(has(depends, package)) << package << " is not in " << depends;
    }

    must({"dpkg-deb", "--extract", deb, scratch / "root"});
    const fs::path prefix = scratch / "root/usr";
    build_with_pkg_config(prefix, FORKPOINT_CC, "-std=c99", "game.c", "forkpoint-c", "c-game");
    expect_desync_found(prefix, "c-game", "hp");
    if (FORKPOINT_HAS_INSPECTOR == 0) return;
    EXPECT_TRUE(has(depends, "libqt6widgets6") && has(depends, "qt6-qpa-plugins")) << depends;
    EXPECT_TRUE(has(must({prefix / "bin/forkpoint-inspector", "--version"}), std::string(version())));
    EXPECT_TRUE(has(read_file(prefix / "share/applications/forkpoint-inspector.desktop"), "Exec=forkpoint-inspector"));
    EXPECT_TRUE(fs::exists(prefix / "share/icons/hicolor/scalable/apps/forkpoint-inspector.svg"));
}

TEST(Programs, TheCommandLineToolLinksNoQt) {
    const std::string libraries = must({"ldd", program("forkpoint")});
    EXPECT_TRUE(has(libraries, "libsqlite3")) << libraries;
    EXPECT_FALSE(has(libraries, "libQt")) << libraries;
}

TEST_F(Package, WithoutQtTheBuildSaysHowToGoOn) {
    std::vector<std::string> configure{FORKPOINT_CMAKE,
                                       "-G",
                                       "Ninja",
                                       "-S",
                                       source_dir(),
                                       "-B",
                                       build,
                                       std::string("-DCMAKE_C_COMPILER=") + FORKPOINT_CC,
                                       std::string("-DCMAKE_CXX_COMPILER=") + FORKPOINT_CXX,
                                       "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON"};
    const Output refused = run(configure);
    EXPECT_EQ(refused.exit_code, 1);
    EXPECT_TRUE(has(refused.err, "-DFORKPOINT_GUI=OFF")) << refused.err;
    configure.emplace_back("-DFORKPOINT_GUI=OFF");
    must(configure);
}

TEST(Programs, EachHasAVersionAndAHelpWithAnExampleEvenWithoutADisplay) {
    ASSERT_TRUE(fs::exists(program("forkpoint")));
    for (const fs::directory_entry& entry : fs::directory_iterator(binary_dir() / "bin")) {
        SCOPED_TRACE(entry.path().string());
        if (entry.path().extension() == ".config") continue;
        const auto ask = [&](const char* option) {
            const char* runtime = entry.path().extension() == ".exe" ? "mono" : "env";
            const Output output = run({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", runtime, entry.path(), option});
            EXPECT_EQ(output.exit_code, 0) << output.err;
            return output.out;
        };
        EXPECT_TRUE(has(ask("--version"), std::string(version())));
        const std::string help = ask("--help");
        const std::size_t example = help.find("xample");
        ASSERT_NE(example, std::string::npos) << help;
        // Another build of a sample has the first one's name before a dash, and may give that.
        const std::string name = entry.path().filename().string();
        EXPECT_TRUE(has(help.substr(example), name.substr(0, name.find('-')))) << help;
    }
}

}  // namespace
}  // namespace forkpoint::test
