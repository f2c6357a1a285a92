#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "tests/formats/recording/recording_test.hpp"

namespace forkpoint::formats {
namespace {

/// A writer that does little but commit, and is killed at random or while it is inside a commit.
class Killed : public RecordingTest {
protected:
    static constexpr std::size_t frames_a_commit = 50;

    /// Returns how many frames the writer is known to have committed.
    std::size_t record_and_kill(std::size_t commits, std::chrono::microseconds delay, bool in_a_commit) const {
        std::array<int, 2> ends{};
        const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
        if (child < 0) throw std::runtime_error("cannot start the writer");
        if (child == 0) record(ends[1]);
        close(ends[1]);
        std::size_t heard = 0;
        char byte = 0;
        while (heard < commits && read(ends[0], &byte, 1) == 1) ++heard;
        std::this_thread::sleep_for(delay);
        if (in_a_commit) stop_in_a_commit(child);
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
        while (read(ends[0], &byte, 1) == 1) ++heard;
        close(ends[0]);
        return heard * frames_a_commit;
    }

    bool has_journal() const { return std::filesystem::exists(std::filesystem::path(path_) += "-journal"); }

    /// Leaves the writer stopped while its journal exists, unless it ends first. It is not reaped.
    void stop_in_a_commit(pid_t child) const {
        while (true) {
            kill(child, SIGSTOP);
            siginfo_t state{};
            if (waitid(P_PID, child, &state, WSTOPPED | WEXITED | WNOWAIT) != 0) return;
            if (state.si_code != CLD_STOPPED || has_journal()) return;
            kill(child, SIGCONT);
            std::this_thread::sleep_for(std::chrono::microseconds(100));
        }
    }

    [[noreturn]] void record(int report) const {
        const Status status = test::failure_of([&] {
            Writer writer(path_, true);
            const auto track = writer.add_track(match_.info);
            for (std::size_t i = 0; i < match_.frames.size(); ++i) {
                writer.append(track, detail::FrameRecord(match_.frames[i]));
                if ((i + 1) % frames_a_commit != 0) continue;
                writer.commit();
                if (write(report, "c", 1) != 1) return;
            }
        });
        _exit(status.ok() ? 0 : 1);
    }

    /// Returns how many frames the file has, all of which must be right.
    std::size_t right_frames_in(const std::filesystem::path& file) const {
        const std::vector<detail::FrameRecord> frames = test::frames_of(only_track(file));
        for (const detail::FrameRecord& frame : frames) {
            const detail::FrameRecord& right = match_.frames.at(frame.head.frame);
            EXPECT_TRUE(frame.head == right.head && frame.inputs == right.inputs);
            EXPECT_TRUE(!frame.state || frame.state == right.state);
        }
        return frames.size();
    }

    Match match_ = test::make_match(1, 0, 1500);
};

TEST_F(Killed, WithItsJournalNoCommitIsLostAndWithoutItNothingIsWrong) {
    std::mt19937_64 random(1);
    const std::filesystem::path alone = scratch_ / "alone";
    const std::filesystem::path saved = scratch_ / "saved";
    int inside_commit = 0;
    for (int round = 0; round < 20 && !HasFailure(); ++round) {
        const std::size_t commits = 1 + random() % 14;
        const std::size_t committed =
            record_and_kill(commits, std::chrono::microseconds(random() % 3000), round % 2 == 0);
        inside_commit += has_journal() ? 1 : 0;
        ASSERT_GE(committed, commits * frames_a_commit);
        EXPECT_GE(right_frames_in(path_), committed);
        EXPECT_TRUE(check_recording(path_).findings.empty());
        EXPECT_FALSE(only_track(path_).summary().complete);

        test::write_file(alone, test::read_file(path_));
        const Status opened = test::failure_of([&] { right_frames_in(alone); });
        EXPECT_TRUE(opened.ok() || mentions(opened.message(), "forkpoint recover")) << opened.message();
        std::filesystem::remove(saved);
        recover_recording(alone, saved);
        // The commit may have been moving the blocks of the span before the open one, too.
        EXPECT_GE(right_frames_in(saved) + 2 * 256, committed);
    }
    EXPECT_GT(inside_commit, 0);
}

}  // namespace
}  // namespace forkpoint::formats
