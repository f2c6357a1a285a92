// Games as processes of their own, which share a folder, a launcher or a file system without locks.

#include <dlfcn.h>
#include <fcntl.h>
#include <forkpoint/forkpoint.h>
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <forkpoint/hooks.hpp>

#include "formats/recording/integrity.hpp"
#include "recorder/platform/environment.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace {

struct Unit {
    std::uint32_t id;
    float x, y;
    std::int32_t hp;
};
struct Army {
    std::vector<Unit> units;
    std::uint64_t seed;
};
FORKPOINT_FIELDS(Unit, id, x, y, hp)
FORKPOINT_FIELDS(Army, units, seed)

/// The README's example. A faulty copy parts from a sound one in tick 280 of 285, which is still a guess.
void play_readme_match(bool faulty, bool aborts) {
    HookRecorder<Army, std::uint16_t> recorder("recordings/", {.prediction_window = 8});
    Army world{{{1, 0, 0, 100}}, 7};
    const std::array<std::uint16_t, 2> inputs{1, 2};
    for (int tick = 0; tick < 285; ++tick) {
        recorder.save(tick, world);
        recorder.advance(inputs);
        world.units[0].x += 1;
        if (faulty && tick == 280) --world.units[0].hp;
    }
    recorder.save(285, world);
    if (aborts) {
        recorder.alarm(281);
        std::abort();
    }
    if (!recorder.close()) _exit(1);
}

class TwoCopies : public testing::Test {
protected:
    /// Runs both at once in the scratch folder, and gives their wait statuses.
    std::vector<int> run(const std::function<void(bool second)>& play) const {
        std::vector<pid_t> games;
        for (const bool second : {false, true}) {
            games.push_back(fork());
            if (games.back() < 0) throw std::system_error(errno, std::generic_category(), "fork");
            if (games.back() != 0) continue;
            const rlimit no_core{};
            if (setrlimit(RLIMIT_CORE, &no_core) != 0 || chdir(scratch.path().c_str()) != 0) _exit(2);
            play(second);
            _exit(0);
        }
        std::vector<int> statuses;
        for (const pid_t game : games) waitpid(game, &statuses.emplace_back(), 0);
        return statuses;
    }

    std::vector<std::string> recordings() const {
        std::vector<std::string> files;
        for (const auto& entry : std::filesystem::directory_iterator(scratch / "recordings")) {
            if (entry.path().extension() == ".fprec") files.push_back(entry.path().string());
        }
        return files;
    }

    static void expect_desync(const std::vector<std::string>& files) {
        ASSERT_EQ(files.size(), 2U);
        const test::Output diff = test::run({test::program("forkpoint"), "diff", files[0], files[1]});
        EXPECT_EQ(diff.exit_code, 1) << diff.out << diff.err;
        EXPECT_THAT(diff.out, testing::AllOf(testing::HasSubstr("281"), testing::HasSubstr("units[id=1].hp")));
    }

    test::Scratch scratch;
};

TEST_F(TwoCopies, InOneFolderLeaveFourSoundRecordingsOfTwoMatches) {
    EXPECT_THAT(run([](bool) {
                    play_readme_match(false, false);
                    play_readme_match(false, false);
                }),
                testing::ElementsAre(0, 0));
    ASSERT_EQ(recordings().size(), 4U);
    for (const std::string& file : recordings()) {
        const formats::CheckResult check = formats::check_recording(file);
        EXPECT_TRUE(check.findings.empty() && check.warnings.empty()) << file;
        EXPECT_EQ(check.states, 286);
    }
}

TEST_F(TwoCopies, ThatAbortRightAfterTheAlarmStillShowTheDesync) {
    for (const int status : run([](bool second) { play_readme_match(second, true); })) {
        EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    }
    expect_desync(recordings());

    std::vector<std::string> recovered;
    for (const std::string& file : recordings())
        formats::recover_recording(file, recovered.emplace_back(file + ".saved.fprec"));
    expect_desync(recovered);
}

TEST_F(TwoCopies, ThatMayReplaceOneFileDoNotReplaceEachOthers) {
    const std::filesystem::path file = scratch / "match.fprec";
    forkpoint_options options = forkpoint_make_options();
    options.overwrite = 1;
    forkpoint_recorder* first = nullptr;
    ASSERT_EQ(forkpoint_open(file.c_str(), &options, &first), FORKPOINT_OK);
    EXPECT_EQ(forkpoint_path(first), file);
    const auto open_beside = [&] {
        forkpoint_recorder* second = nullptr;
        const bool beside =
            forkpoint_open(file.c_str(), &options, &second) == FORKPOINT_OK && forkpoint_path(second) != file;
        _exit(beside && forkpoint_close(&second) == FORKPOINT_OK ? 0 : 1);
    };
    EXPECT_EXIT(open_beside(), testing::ExitedWithCode(0), "");
    EXPECT_EQ(forkpoint_close(&first), FORKPOINT_OK) << forkpoint_last_error();
}

TEST(GameInALibrary, IsRecordedWithItsOwnBuildAndToolchainAndSoIsItsReplay) {
    const test::Scratch scratch;
    std::vector<detail::TrackInfo> tracks;
    for (const char* build : {PLUGIN_1, PLUGIN_2}) {
        const std::filesystem::path file = scratch / (std::to_string(tracks.size()) + ".fprec");
        void* library = dlopen(build, RTLD_NOW);
        ASSERT_NE(library, nullptr) << build;
        ASSERT_EQ(reinterpret_cast<int (*)(const char*)>(dlsym(library, "plugin_play"))(file.c_str()), FORKPOINT_OK);
        const detail::TrackInfo& played = tracks.emplace_back(formats::open_recording(file).at(0).info());
        detail::TrackInfo replayed;
        detail::add_replay_environment(replayed, played);
        EXPECT_EQ(replayed.setup.build_id, played.setup.build_id);
        dlclose(library);
    }
    EXPECT_NE(tracks[0].setup.build_id, tracks[1].setup.build_id);
    // The game is in C, and Forkpoint is not.
    EXPECT_THAT(tracks[0].environment.at("standard_library"), testing::Not(testing::HasSubstr("++")));
    EXPECT_EQ(tracks[0].environment.at("game_library"), "libtoy_plugin_1.so");
}

/// Prints the recorder's status, and exits with its code.
[[noreturn]] void record_without_locks(const std::filesystem::path& file) {
    sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fcntl, 0, 1),
                            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOLCK),
                            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog program{std::size(filter), filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        _exit(100);
    const Status status = HookRecorder<ByteView>(file, {}).close();
    std::fputs(status.message().c_str(), stderr);
    _exit(static_cast<int>(status.code()));
}

TEST(FileSystemWithoutLocks, IsNamedAsTheCause) {
    if (prctl(PR_GET_SECCOMP) < 0) GTEST_SKIP() << "this kernel cannot filter system calls";
    const test::Scratch scratch;
    EXPECT_EXIT(record_without_locks(scratch / "A.fprec"), testing::ExitedWithCode(static_cast<int>(Code::io)),
                "gives no locks");
}

}  // namespace
}  // namespace forkpoint
