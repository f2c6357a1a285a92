#include <cstring>

#include "formats/queue/segment.hpp"
#include "formats/recording/last_frames.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

constexpr std::array crashed_recordings{"tests/golden/v2_crashed_hooks.fprec", "tests/golden/v2_crashed_session.fprec"};

/// The track as it is without its queue file.
formats::recording::StoredTrack committed_track(const char* recording) {
    auto track = formats::recording::Source(source_dir() / recording, std::nullopt).tracks().at(0);
    std::erase_if(track.spans, [](const auto& span) { return span.tail_blocks != nullptr; });
    track.notes.clear();
    return track;
}

bool run_queue(ByteView input) {
    static const std::array tracks{committed_track(crashed_recordings[0]), committed_track(crashed_recordings[1])};
    const Scratch scratch;
    write_file(scratch / "queue", detail::text_of(input));
    return std::ranges::any_of(tracks, [&](formats::recording::StoredTrack track) {
        formats::codec::Labels labels;
        const bool sound = !add_last_frames(scratch / "queue", track, labels);
        require_promise(std::ranges::is_sorted(track.spans, {}, [](const auto& span) { return span.frames.first; }),
                        "the last frames ascend");
        return sound && !track.spans.empty() && track.spans.back().tail_blocks;
    });
}

/// With no message summed, so that changed ones are read.
std::vector<Bytes> queue_seeds() {
    std::vector<Bytes> seeds;
    for (const char* recording : crashed_recordings) {
        Bytes& file = seeds.emplace_back(owned(read_file(detail::queue_file_of(source_dir() / recording))));
        detail::Segment segment;
        for (std::size_t at = 0; at < file.size(); at += sizeof segment + segment.capacity) {
            std::memcpy(&segment, &file[at], sizeof segment);
            segment.summed = 0;
            std::memcpy(&file[at], &segment, sizeof segment);
        }
    }
    return seeds;
}

}  // namespace

const FuzzTarget queue_target{run_queue, queue_seeds};

}  // namespace forkpoint::test
