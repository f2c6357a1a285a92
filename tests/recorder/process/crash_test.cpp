#include <gtest/gtest.h>
#include <linux/capability.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/recorder.hpp>
#include <thread>

#include "formats/recording/integrity.hpp"
#include "tests/recorder/toy/soloist.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr std::size_t crash_cells = 256;
constexpr int crash_draws = 8;
constexpr Frame crash_frames = 4000;

/// What a game tells its killer, through shared memory.
struct Diary {
    std::atomic<Frame> final = -1;
    std::atomic<Frame> shown = -1;
    Clock::time_point began;
};

/// Plays at 60 Hz, after a start that fills its budget. With `flushes` it commits and thins all the time instead, so
/// that kills land inside both.
[[noreturn]] void play_until_killed(const fs::path& file, Diary& diary, bool flushes) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    toy::Soloist game(crash_cells, crash_draws);
    Recorder recorder(game.session, file, {.max_bytes = 60'000});
    game.play(flushes ? 400 : 700);
    diary.began = Clock::now();
    while (game.session.frame() < crash_frames - 100 && game.play(flushes ? 90 : 1)) {
        diary.final = game.session.final_frame();
        diary.shown = game.session.frame();
        if (!flushes) std::this_thread::sleep_for(std::chrono::microseconds(16667));
        if (flushes) (void)recorder.flush(std::chrono::minutes(10));
    }
    while (true) pause();
}

/// The last final frame, or -1, once every final frame has proved to be right.
Frame last_right_frame(const fs::path& file) {
    static const std::vector<std::uint64_t> hashes = toy::soloist_hashes(crash_frames, crash_cells, crash_draws);
    Frame last = -1;
    for (const formats::Track& track : formats::open_recording(file)) {
        for (const detail::FrameHead& head : track.heads({0, crash_frames})) {
            if (!head.final) continue;
            EXPECT_EQ(head.hash, hashes[head.frame]) << file << head.frame;
            const auto record = track.read(head.frame, {.records = false});
            if (!record) continue;
            if (record->state) {
                EXPECT_EQ(detail::hash_bytes(*record->state), hashes[head.frame]) << file;
            }
            if (record->inputs) {
                EXPECT_EQ(record->inputs->at(1).data[0], std::byte{toy::Soloist::input(1, head.frame)});
            }
            last = head.frame;
        }
    }
    return last;
}

class Kills : public testing::Test {
protected:
    struct Victim {
        fs::path file;
        Diary* diary = nullptr;
        pid_t pid = 0;
        milliseconds lifetime{};
        bool killed = false;
    };

    /// Runs the games side by side, and kills each when it has played for its lifetime.
    std::vector<Victim> kill_batch(int count, bool flushes, int longest_ms) {
        std::vector<Victim> victims(count);
        for (Victim& victim : victims) {
            victim.file = scratch / (std::to_string(games++) + ".fprec");
            victim.lifetime = milliseconds(random.below(longest_ms));
            void* shared = mmap(nullptr, sizeof(Diary), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
            victim.diary = new (shared) Diary;
            victim.pid = fork();
            if (victim.pid < 0) throw std::system_error(errno, std::generic_category(), "fork");
            if (victim.pid == 0) play_until_killed(victim.file, *victim.diary, flushes);
        }
        const auto deadline = Clock::now() + std::chrono::minutes(10);
        for (int alive = count; alive > 0; std::this_thread::sleep_for(milliseconds(2))) {
            for (Victim& victim : victims) {
                const bool due = victim.diary->final >= 0 && Clock::now() - victim.diary->began >= victim.lifetime;
                if (victim.killed || !(due || Clock::now() > deadline)) continue;
                victim.killed = true;
                kill(victim.pid, SIGKILL);
                --alive;
            }
        }
        for (const Victim& victim : victims) {
            int status = 0;
            waitpid(victim.pid, &status, 0);
            if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL && victim.diary->final >= 0) ++killed_in_play;
        }
        return victims;
    }

    void check_with_its_files(const Victim& victim) {
        EXPECT_GE(last_right_frame(victim.file), victim.diary->final) << victim.file;
        const formats::Track track = formats::open_recording(victim.file).at(0);
        EXPECT_GE(track.summary().last_recorded, victim.diary->shown);
        EXPECT_TRUE(track.read(victim.diary->final).value().state) << victim.file;
        EXPECT_FALSE(track.summary().complete);
        EXPECT_TRUE(track.gaps().empty()) << victim.file;
        thinned += track.summary().thinned ? 1 : 0;
        fs::remove(victim.file.string() + "-queue");
    }

    void check_main_file_alone(const Victim& victim) {
        if (!fs::exists(victim.file.string() + "-journal")) return;
        ++inside_commit;
        const fs::path alone = fs::path(victim.file) += ".alone";
        const fs::path salvaged = fs::path(victim.file) += ".salvaged";
        fs::copy_file(victim.file, alone);
        try {
            last_right_frame(alone);
            return;
        } catch (const formats::Error& error) {
            EXPECT_NE(std::string(error.what()).find(alone.filename().string()), std::string::npos) << error.what();
        }
        try {
            formats::recover_recording(alone, salvaged);
        } catch (const formats::Error& error) {
            EXPECT_TRUE(error.code() == Code::damaged || error.code() == Code::not_found) << error.what();
            ++beyond_recovery;
            return;
        }
        last_right_frame(salvaged);
        ++recovered;
    }

    test::Scratch scratch;
    XorShift random{2024};
    int thinned = 0;
    int games = 0;
    int killed_in_play = 0;
    int inside_commit = 0;
    int recovered = 0;
    int beyond_recovery = 0;
};

TEST_F(Kills, At200RandomMomentsWhileThinningLoseNoFrameAndNeverLeaveWrongData) {
    for (int batch = 0; batch < 13; ++batch) {
        const bool flushes = batch >= 3;
        for (const Victim& victim : flushes ? kill_batch(8, true, 150) : kill_batch(40, false, 4000)) {
            check_main_file_alone(victim);
            check_with_its_files(victim);
            munmap(victim.diary, sizeof(Diary));
        }
    }
    EXPECT_EQ(killed_in_play, 200);
    EXPECT_GT(inside_commit, 0);
    EXPECT_GT(thinned, 50);
    std::printf("%d kills inside a commit (alone: %d recovered, %d beyond recovery); %d files were thinned\n",
                inside_commit, recovered, beyond_recovery, thinned);
}

/// Exits with 0 if the game ran on through a full disk, and was told.
[[noreturn]] void play_through_full_disk(const fs::path& file) {
    std::signal(SIGXFSZ, SIG_DFL);
    toy::Soloist game(crash_cells, crash_draws);
    Recorder recorder(game.session, file);
    const auto play_and_flush = [&](Frame ticks) {
        if (!game.play(ticks)) _exit(1);
        return recorder.flush(std::chrono::minutes(10));
    };
    if (!play_and_flush(100)) _exit(2);

    rlimit room{fs::file_size(file), RLIM_INFINITY};
    setrlimit(RLIMIT_FSIZE, &room);
    for (int i = 0; i < 6; ++i) (void)play_and_flush(200);
    const Status full = recorder.status();
    if (full.code() != Code::io || full.message().find("A.fprec") == std::string::npos) _exit(3);

    room.rlim_cur = RLIM_INFINITY;
    setrlimit(RLIMIT_FSIZE, &room);
    (void)play_and_flush(100);
    _exit(recorder.close().code() == Code::io ? 0 : 4);
}

TEST(FullDisk, IsAStatusAndRecordingGoesOnWhenThereIsRoomAgain) {
    const test::Scratch scratch;
    const fs::path file = scratch / "A.fprec";
    ASSERT_EXIT(play_through_full_disk(file), testing::ExitedWithCode(0), "");

    EXPECT_EQ(last_right_frame(file), 1400 - toy::Soloist::latency);
    EXPECT_TRUE(formats::check_recording(file).findings.empty());
    const formats::Track track = formats::open_recording(file).at(0);
    const std::vector<formats::Gap> gaps = track.gaps();
    for (Frame frame = 0; frame < 1390; ++frame) {
        const auto record = track.read(frame);
        const bool stated =
            std::ranges::any_of(gaps, [&](const formats::Gap& gap) { return gap.frames.contains(frame); });
        ASSERT_TRUE((record && record->state) || (stated && frame > 90)) << frame;
    }
}

/// Exits with the recorder's code if the game ran on.
[[noreturn]] void play_without_room_for_the_tables(const fs::path& file) {
    std::signal(SIGXFSZ, SIG_DFL);
    const rlimit room{1000, RLIM_INFINITY};
    setrlimit(RLIMIT_FSIZE, &room);
    toy::Soloist game;
    Recorder recorder(game.session, file);
    if (!game.play(10)) _exit(101);
    const Status status = recorder.close();
    std::fputs(status.message().c_str(), stderr);
    _exit(static_cast<int>(status.code()));
}

TEST(FileSizeLimit, DoesNotKillAGameThatIsOpeningItsRecording) {
    const test::Scratch scratch;
    EXPECT_EXIT(play_without_room_for_the_tables(scratch / "A.fprec"),
                testing::ExitedWithCode(static_cast<int>(Code::io)), "ulimit -f");
    EXPECT_TRUE(fs::is_empty(scratch.path()));
}

/// Prints the recorder's status, and exits with its code if the game ran on.
[[noreturn]] void play_without_privileges(const fs::path& file) {
    // Root may write anywhere until it gives up its capabilities.
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct none[2]{};
    if (syscall(SYS_capset, &header, none) != 0) _exit(100);
    toy::Soloist game;
    Recorder recorder(game.session, file);
    if (!game.play(100)) _exit(101);
    const Status status = recorder.close();
    std::fputs(status.message().c_str(), stderr);
    _exit(static_cast<int>(status.code()));
}

TEST(ReadOnlyFolder, IsAStatusThatNamesTheCause) {
    const test::Scratch scratch;
    fs::permissions(scratch.path(), fs::perms::owner_read | fs::perms::owner_exec);
    const testing::ExitedWithCode io(static_cast<int>(Code::io));
    EXPECT_EXIT(play_without_privileges(scratch / "A.fprec"), io, "A.fprec: .*Permission denied");
    EXPECT_EXIT(play_without_privileges(scratch / "new" / "A.fprec"), io, "its folder: Permission denied");
    EXPECT_TRUE(fs::is_empty(scratch.path()));
}

}  // namespace
}  // namespace forkpoint
