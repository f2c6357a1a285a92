#include <forkpoint/forkpoint.h>
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <forkpoint/recorder.hpp>

#include "formats/recording/track.hpp"
#include "tests/recorder/toy/game.hpp"
#include "tests/recorder/toy/soloist.hpp"
#include "tests/support/scratch.hpp"

namespace {
thread_local int allocations = 0;
}

void* operator new(std::size_t size) {
    ++allocations;
    if (void* memory = std::malloc(size)) return memory;
    throw std::bad_alloc();
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace forkpoint {
namespace {

constexpr int allocated = 1;
constexpr int cannot_filter = 3;

/// Runs `frames` and ends the process. Any system call by this thread kills it, and waiting for a lock or for a disk
/// takes one. Other threads are not restricted.
template <class Frames>
[[noreturn]] void exit_after_watching(Frames&& frames) {
    sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
                            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)};
    const sock_fprog program{std::size(filter), filter};
    std::signal(SIGSYS, [](int) { _exit(SIGSYS); });
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
        _exit(cannot_filter);
    }
    allocations = 0;
    frames();
    _exit(allocations == 0 ? 0 : allocated);
}

class GameThread : public testing::Test {
protected:
    void SetUp() override {
        if (prctl(PR_GET_SECCOMP) < 0) GTEST_SKIP() << "this kernel cannot filter system calls";
    }

    test::Scratch scratch;
};

TEST_F(GameThread, TheWatchNoticesAnAllocationAndASystemCall) {
    EXPECT_EXIT(exit_after_watching([] { return Bytes(1); }), testing::ExitedWithCode(allocated), "");
    EXPECT_EXIT(exit_after_watching([] { usleep(1); }), testing::ExitedWithCode(SIGSYS), "");
}

// The runs are not paced, so the queue overflows and the ways of dropping are watched too.
TEST_F(GameThread, RecordingASessionNeitherAllocatesNorWaitsNorDoesIo) {
    const auto play = [&](RecordMode mode) {
        toy::Soloist game(16000, 45);
        Recorder recorder(game.session, scratch / "A.fprec", {.mode = mode, .overwrite = true});
        game.play(100);
        // Only the first of a run of alarms waits for the disk.
        recorder.alarm(90);
        exit_after_watching([&] {
            for (Frame frame = 91; frame < 400; ++frame) {
                if (!game.play(1)) _exit(2);
                recorder.alarm(frame);
            }
            std::fesetround(FE_UPWARD);
            if (!game.play(2700)) _exit(2);
        });
    };
    EXPECT_EXIT(play(RecordMode::full), testing::ExitedWithCode(0), "");
    EXPECT_EXIT(play(RecordMode::light), testing::ExitedWithCode(0), "");
}

template <class State>
void watch_hooks(const std::filesystem::path& file, const State& state) {
    HookRecorder<State, std::uint8_t> recorder(file, {.prediction_window = 8});
    const toy::Pads pads{1, 2};
    // Every save has a new token, and every second tick is rolled back.
    std::uint64_t token = 0;
    const auto play = [&](int ticks) {
        for (int i = 0; i < ticks; ++i) {
            recorder.save(++token, state);
            recorder.guard(state);
            recorder.advance(pads);
            recorder.trace("pads", pads);
            recorder.event("step", i);
            recorder.draw(4, 6);
            recorder.checksum(7);
            recorder.guard(state);
            if (i % 2 == 0 && !recorder.load(token)) _exit(2);
        }
    };
    play(10);
    exit_after_watching([&] { play(3000); });
}

TEST_F(GameThread, RecordingThroughHooksNeitherAllocatesNorWaitsNorDoesIo) {
    const Bytes raw(64000);
    EXPECT_EXIT(watch_hooks(scratch / "raw.fprec", ByteView(raw)), testing::ExitedWithCode(0), "");
    EXPECT_EXIT(watch_hooks(scratch / "described.fprec", toy::World{}), testing::ExitedWithCode(0), "");
}

void watch_c_api(const std::filesystem::path& file) {
    const Bytes state(64000);
    const forkpoint_field fields[] = {{"cells", FORKPOINT_UINT, 0, 4, 16000}, {}};
    forkpoint_options options = forkpoint_make_options();
    options.layout = fields;
    options.state_size = state.size();
    forkpoint_recorder* recorder = nullptr;
    if (forkpoint_open(file.c_str(), &options, &recorder) != FORKPOINT_OK) _exit(2);
    const forkpoint_tick tick = forkpoint_make_tick("ab", 1, 2);
    const auto play = [&](int ticks) {
        for (int i = 0; i < ticks; ++i) {
            forkpoint_save(recorder, &state[i % 10], state.data(), state.size());
            forkpoint_advance(recorder, &tick);
            forkpoint_trace(recorder, "count", &i, sizeof i, FORKPOINT_HERE);
            if (i % 2 == 0 && forkpoint_load(recorder, &state[i % 10]) != FORKPOINT_OK) _exit(2);
        }
    };
    play(10);
    exit_after_watching([&] { play(3000); });
}

TEST_F(GameThread, RecordingFromCNeitherAllocatesNorWaitsNorDoesIo) {
    EXPECT_EXIT(watch_c_api(scratch / "A.fprec"), testing::ExitedWithCode(0), "");
}

TEST_F(GameThread, NorDoesGuardingAStaticWorldUnasked) {
    const auto watch = [&] {
        static std::array<std::uint32_t, 16000> world;
        const ByteView state = std::as_bytes(std::span(world));
        HookRecorder<ByteView> recorder(scratch / "A.fprec", {.prediction_window = 8});
        const auto play = [&](int ticks) {
            for (int i = 0; i < ticks; ++i) {
                if (i % 5 == 4) recorder.load(--world[0]);
                recorder.advance({});
                ++world[0];
                recorder.save(world[0], state);
            }
        };
        play(4);
        exit_after_watching([&] {
            play(3000);
            if (recorder.frame() != world[0]) _exit(2);
        });
    };
    EXPECT_EXIT(watch(), testing::ExitedWithCode(0), "");
}

TEST(LargeState, Of64MiBIsRecordedAndReadBack) {
    const test::Scratch scratch;
    Bytes state(std::size_t{64} << 20);
    HookRecorder<ByteView> recorder(scratch / "A.fprec", {.prediction_window = 0, .recording = {.offline = true}});
    for (int frame = 0; frame < 3; ++frame) {
        if (frame > 0) recorder.advance({});
        state.back() = static_cast<std::byte>(frame);
        ASSERT_TRUE(recorder.observe(state));
    }
    ASSERT_TRUE(recorder.close());
    const formats::Track track = formats::open_recording(scratch / "A.fprec").at(0);
    EXPECT_TRUE(track.gaps().empty());
    const Bytes read = track.read(2)->state.value();
    EXPECT_EQ(read.size(), state.size() + 4);
    EXPECT_EQ(read.back(), std::byte{2});
}

}  // namespace
}  // namespace forkpoint
