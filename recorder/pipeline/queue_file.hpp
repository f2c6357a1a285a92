#pragma once

#include <mutex>
#include <optional>

#include "formats/base/claim.hpp"
#include "formats/queue/segment.hpp"
#include "recorder/platform/mapped_file.hpp"

namespace forkpoint::detail {

/// The file beside a recording that holds the queue, and so outlives a crash. Destruction removes it.
class QueueFile {
public:
    /// Null if it cannot be made.
    static std::unique_ptr<QueueFile> beside(const std::filesystem::path& recording);
    explicit QueueFile(std::filesystem::path path);
    ~QueueFile();
    QueueFile(const QueueFile&) = delete;
    QueueFile& operator=(const QueueFile&) = delete;

    /// A Segment, which is filled in, and the room after it. Null if that fails. Any thread may call it.
    std::unique_ptr<Mapping> add_ring(std::size_t capacity, std::uint64_t position);

    // The rest is for the writer thread.

    void add_text(SegmentKind kind, std::uint64_t key, std::string_view text);
    /// The messages from `position` on tell all about the frames from `frame` on.
    void start_at(std::uint64_t position, Frame frame);
    /// Stores messages that the ring has no more room for: those from `first` to `end` that are needed. Returns
    /// where in the file they begin.
    std::optional<std::uint64_t> spill(std::uint64_t first, std::uint64_t end, std::span<const ByteView> messages);
    bool read(std::uint64_t offset, std::span<std::byte> out) const { return file_.read(offset, out); }
    /// Stays beside a recording that has been moved.
    void follow(const std::filesystem::path& recording);

private:
    struct Spill {
        std::uint64_t offset = 0;
        std::uint64_t capacity = 0;
        /// The position after its messages.
        std::uint64_t end = 0;
    };

    bool put(std::uint64_t offset, const Segment& header) const;
    /// Returns the offset of its header, which is made a multiple of `alignment`.
    std::optional<std::uint64_t> append(const Segment& header, std::uint64_t alignment = 1);

    std::filesystem::path path_;
    formats::Claim claim_;
    MappedFile file_;
    std::mutex end_mutex_;
    std::uint64_t end_ = sizeof(Segment);
    std::vector<Spill> spills_;
    std::uint64_t needed_from_ = 0;
};

}  // namespace forkpoint::detail
