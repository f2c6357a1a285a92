#pragma once

// The queue file beside a recording is a chain of segments. docs/queue-file.md specifies it.

#include <filesystem>
#include <forkpoint/types.hpp>

namespace forkpoint::detail {

inline constexpr std::string_view queue_suffix = "-queue";

inline std::filesystem::path queue_file_of(std::filesystem::path recording) {
    return recording += queue_suffix;
}

enum class SegmentKind : std::uint64_t {
    unused = 0,
    ring,
    spill,
    recipe,
    site,
    schema,
    head = 0x0a32'5155'5250'4689,  // "\x89" "FPRUQ2\n"
};

struct Segment {
    SegmentKind kind = SegmentKind::unused;
    /// Of the room that follows this header.
    std::uint64_t capacity = 0;
    /// A ring: the position that its room begins with. A recipe: the timeline. A site or a schema: what messages call
    /// it. The head: the first frame that the messages tell all about.
    std::uint64_t key = 0;
    /// It has the messages from this position on. The head: those before it are no longer needed.
    std::uint64_t first = 0;
    /// A ring: the messages before this position have their sums.
    std::uint64_t summed = 0;
    /// Any other: how much of its room is used. The head: the size of a record.
    std::uint64_t used = 0;
    /// A recipe, site or schema: the hash of its text.
    std::uint64_t hash = 0;
    std::uint64_t reserved = 0;
    /// The position after its messages. It is the game thread's, and so has a cache line of its own.
    alignas(64) std::uint64_t end = 0;
    std::uint64_t more_reserved[7]{};
};
static_assert(sizeof(Segment) == 128);

}  // namespace forkpoint::detail
