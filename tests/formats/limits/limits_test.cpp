#include <sys/resource.h>

#include <csignal>
#include <forkpoint/detail/hash.hpp>

#include "core/state/value.hpp"
#include "formats/codec/block.hpp"
#include "formats/codec/states.hpp"
#include "tests/formats/recording/recording_test.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::formats {
namespace {

using recording::Row;
using recording::Table;

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t frames_an_hour = 216'000;

/// Lowers one of this process's limits for as long as it lives.
class Cap {
public:
    Cap(int resource, std::size_t bytes) : resource_(resource) {
        std::signal(SIGXFSZ, SIG_IGN);
        getrlimit(resource, &before_);
        const rlimit lowered{bytes, before_.rlim_max};
        EXPECT_EQ(setrlimit(resource, &lowered), 0);
    }
    ~Cap() { setrlimit(resource_, &before_); }
    Cap(const Cap&) = delete;
    Cap& operator=(const Cap&) = delete;

private:
    int resource_;
    rlimit before_{};
};

std::string nested_lists(int levels) {
    std::string text;
    for (int i = 1; i < levels; ++i) text += R"({"element":)";
    text += R"({"kind":"bool"})";
    for (int i = 1; i < levels; ++i) text += R"(,"kind":"list"})";
    return text;
}

class Limits : public RecordingTest {
protected:
    /// Replaces the content of the first span's states.
    void forge_states(const codec::Packed& block) const {
        test::write_matches(path_, {test::make_match(1, 0, 20)});
        test::forge(path_, Table::blocks, std::stoll(test::Sql(path_)("SELECT states FROM spans")), [&](Row& row) {
            row[7] = recording::cell(block.size);
            row[8] = block.data;
        });
    }

    /// What each further frame adds to a sample's recording, whatever an empty one takes.
    std::size_t bytes_an_hour(std::vector<std::string> command, std::size_t frames) const {
        command.insert(command.end(), {"--force", "--out", scratch_.path().string(), "--frames", ""});
        const auto size = [&](std::size_t count) {
            command.back() = std::to_string(count);
            EXPECT_EQ(test::run(command).exit_code, 0);
            return std::filesystem::file_size(scratch_ / "A.fprec");
        };
        const std::size_t empty = size(10);
        return (size(frames) - empty) * frames_an_hour / frames;
    }
};

TEST_F(Limits, TheSwarmTakesAtMost400BytesAFrame) {
    EXPECT_LE(bytes_an_hour({test::program("swarm")}, 5120), 400 * frames_an_hour);
}

TEST_F(Limits, TheSwarmInLightModeTakesAtMost12MegabytesAnHour) {
    EXPECT_LE(bytes_an_hour({test::program("swarm"), "--light"}, 7200), 12'000'000U);
}

TEST_F(Limits, TheCoinChaseTakesAtMost8MegabytesAnHour) {
    EXPECT_LE(bytes_an_hour({test::program("coin-chase")}, 21'600), 8'000'000U);
}

TEST_F(Limits, StatesOf64MebibytesAreWrittenAndReadWithinOneGibibyte) {
    const Cap cap(RLIMIT_AS, 1024 * mebibyte);
    Bytes state = test::random_bytes(1, 64 * mebibyte);
    {
        Writer writer(path_);
        const auto track = writer.add_track({});
        for (Frame frame = 0; frame < 3; ++frame) {
            state[frame * 1000] = {};
            writer.append(track, test::frame_with(frame, state));
        }
        writer.finish();
    }
    EXPECT_LT(std::filesystem::file_size(path_), 65 * mebibyte);
    EXPECT_TRUE(only_track(path_).read(2)->state == state);
}

TEST_F(Limits, ALargerStateThanTheLimitIsRefusedByName) {
    Writer writer(path_);
    const Status status =
        test::failure_of([&] { writer.append(writer.add_track({}), {.state = Bytes(128 * mebibyte + 1)}); });
    EXPECT_TRUE(mentions(status.message(), "larger than the limit of 128 MiB"));
}

TEST_F(Limits, AStateOf256LevelsIsKeptAndADeeperSchemaIsRefused) {
    const Cap cap(RLIMIT_AS, 200 * mebibyte);
    Match match;
    match.info.state_schema = *detail::Schema::parse(nested_lists(256));
    Bytes state;
    for (int level = 1; level < 256; ++level) state.insert(state.end(), {std::byte{1}, {}, {}, {}});
    state.push_back(std::byte{1});
    match.frames = {test::frame_with(0, state), test::frame_with(1, state)};
    const Track track = written({match});
    EXPECT_TRUE(detail::Value::open(*track.info().state_schema, *track.read(1)->state));

    for (const int levels : {257, 100'000}) {
        test::forge(path_, Table::schemas, 1, [&](Row& row) { row[1] = nested_lists(levels); });
        const Status status = test::failure_of([&] { open_recording(path_); });
        EXPECT_EQ(status.code(), Code::limit);
        EXPECT_TRUE(mentions(status.message(), "nested more than 256 levels"));
    }
}

TEST_F(Limits, ABlockThatClaimsAHugeSizeAllocatesNothing) {
    codec::Packed block = codec::compress(Bytes(100));
    block.size = codec::max_block_bytes;
    forge_states(block);
    const Cap cap(RLIMIT_AS, 200 * mebibyte);
    const Track track = only_track(path_);
    EXPECT_FALSE(track.read(0)->state);
    EXPECT_TRUE(mentions(track.gaps().at(0).reason, "impossible size"));
}

TEST_F(Limits, ABlockThatReallyExpandsBeyondTheMemoryIsRefusedByName) {
    const codec::Packed part = codec::compress(Bytes(mebibyte));
    codec::Packed block{280 * mebibyte};
    for (int i = 0; i < 280; ++i) codec::put_raw(block.data, part.data);
    forge_states(block);
    const Cap cap(RLIMIT_AS, 200 * mebibyte);
    EXPECT_TRUE(mentions(test::failure_of([&] { only_track(path_).read(0); }).message(), "not enough memory"));
}

TEST_F(Limits, AFewBytesCannotAskForEndlessWork) {
    // A state of 64 MiB, made by doubling one byte, that then stands still for as long as the block says.
    Bytes content;
    for (const int number : {1, 3, 1, 0, 0, 0}) codec::put_number(content, number);
    for (std::uint64_t size = 1; size < 64 * mebibyte; size *= 2) {
        for (const std::uint64_t number : std::array<std::uint64_t, 7>{2, size * 2, 0, size * 2, size * 2 - 1, 0, 0}) {
            codec::put_number(content, number);
        }
    }
    content.resize(content.size() + 3 * 256);
    const Cap cap(RLIMIT_AS, 500 * mebibyte);
    const std::vector<codec::StoredHead> heads(256, {.state = true});
    codec::StatesDecoder states(content, heads);
    detail::FrameRecord frame;
    EXPECT_TRUE(mentions(test::failure_of([&] { states.read(255, frame); }).message(), "beyond the format's limit"));
}

TEST_F(Limits, AFullDiskCostsAGapAndBoundedMemoryAndThenRecordingGoesOn) {
    Writer writer(path_);
    const auto track = writer.add_track({});
    const std::array<Bytes, 3> noise{test::random_bytes(1, mebibyte), test::random_bytes(2, mebibyte),
                                     test::random_bytes(3, mebibyte)};
    const auto append = [&](Frame frame, std::size_t size) {
        const auto start = noise[frame % 3].begin();
        writer.append(track, test::frame_with(frame, Bytes(start, start + static_cast<std::ptrdiff_t>(size))));
    };
    for (Frame frame = 0; frame < 10; ++frame) append(frame, 100);
    writer.commit();

    int failures = 0;
    {
        const Cap memory(RLIMIT_AS, 200 * mebibyte);
        const Cap disk(RLIMIT_FSIZE, std::filesystem::file_size(path_));
        for (Frame frame = 10; frame < 310; ++frame) {
            failures += test::failure_of([&] { append(frame, mebibyte); }).code() == Code::io ? 1 : 0;
        }
        failures += test::failure_of([&] { writer.commit(); }).ok() ? 0 : 1;
    }
    EXPECT_GT(failures, 10);
    EXPECT_EQ(only_track(path_).summary().frames, (FrameRange{0, 9}));

    for (Frame frame = 310; frame < 320; ++frame) append(frame, 100);
    writer.finish();
    const Track read = only_track(path_);
    const std::vector<Gap> gaps = read.gaps();
    ASSERT_EQ(gaps.size(), 1U);
    EXPECT_EQ(gaps[0].frames.first, 10);
    EXPECT_TRUE(mentions(gaps[0].reason, "the disk was full"));
    EXPECT_EQ(read.state_ranges(), (std::vector<FrameRange>{{0, 9}, {gaps[0].frames.last + 1, 319}}));
    EXPECT_TRUE(check_recording(path_).findings.empty());
}

TEST_F(Limits, ADiskThatIsStillFullAtTheEndLeavesAnUnfinishedFileThatStatesItsLoss) {
    Writer writer(path_);
    const auto track = writer.add_track({});
    writer.append(track, test::frame_with(0, {}));
    writer.commit();
    writer.append(track, test::frame_with(1, test::random_bytes(1, mebibyte)));
    Status status;
    {
        const Cap disk(RLIMIT_FSIZE, std::filesystem::file_size(path_));
        status = test::failure_of([&] { writer.finish(); });
    }
    EXPECT_EQ(status.code(), Code::io);
    const Track read = only_track(path_);
    EXPECT_FALSE(read.summary().complete);
    EXPECT_EQ(read.gaps().at(0).frames, (FrameRange{1, 1}));
}

TEST_F(Limits, LongTracksAndManyCopiesTakeBoundedMemory) {
    const Cap cap(RLIMIT_AS, 150 * mebibyte);
    {
        Writer writer(path_);
        const auto main = writer.add_track({});
        for (Frame frame = 0; frame < 300; ++frame) {
            writer.append(writer.add_track({}), test::frame_with(frame * 300, Bytes(mebibyte)));
            writer.append(main,
                          {.head = {.frame = frame * 300, .final = true, .hash = detail::hash_bytes(Bytes(mebibyte))}});
        }
        writer.finish();
    }
    const Track track = only_track(path_);
    for (Frame frame = 0; frame < 300; ++frame) ASSERT_TRUE(track.read(frame * 300)->state);
}

}  // namespace
}  // namespace forkpoint::formats
