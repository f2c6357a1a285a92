#pragma once

#include <array>
#include <atomic>
#include <forkpoint/types.hpp>
#include <memory>
#include <optional>

namespace forkpoint::detail {

class QueueFile;

/// A bounded stream of bytes from one thread to one other, with no lock. Bytes stay after they are read, until they are
/// released. A position counts all bytes before it.
class ByteQueue {
public:
    /// Where some bytes were written.
    struct Place {
        std::uint64_t start = 0;
        std::size_t size = 0;
    };

    /// Its rings lie in `file`, or where that is null or full, in ordinary memory.
    explicit ByteQueue(std::size_t capacity, QueueFile* file = nullptr);
    ~ByteQueue();
    ByteQueue(const ByteQueue&) = delete;
    ByteQueue& operator=(const ByteQueue&) = delete;

    // The producer

    std::size_t capacity() const { return capacity_; }
    std::size_t room() const;
    std::uint64_t written() const { return written_; }
    /// There must be room. The consumer sees nothing until publish().
    void write(ByteView bytes);
    /// Writes so far beyond what was written. It counts only once take_ahead() has passed over it.
    void write_ahead(std::size_t offset, ByteView bytes);
    void take_ahead(std::size_t size) { written_ += size; }
    void publish();
    /// Goes on in a new ring, which it allocates. Everything written must have been published.
    void grow(std::size_t capacity);
    /// Of the bytes that were written last.
    Place place_of_last(std::size_t size) const { return {written_ - size, size}; }
    /// Whether these are the bytes that were written there, read since or not. Absent once they are overwritten.
    std::optional<bool> holds(const Place& place, ByteView bytes);

    // The consumer

    bool has_data();
    /// Takes bytes that were published together with the first unread one.
    void read(std::span<std::byte> out);
    std::uint64_t read_position() const { return read_; }
    std::size_t read_capacity() const;
    /// Overwrites the first bytes of what was read from `position` on, and marks all that was read as summed.
    void put_sum(std::uint64_t position, std::uint64_t sum);
    /// Bytes that were published together, and are read and not released. The ring's end may part them.
    std::array<ByteView, 2> view(const Place& place) const;
    void release(std::uint64_t position);
    /// Spares the producer the page faults of its next so many bytes.
    void prepare(std::size_t size) const;

private:
    struct Ring;

    QueueFile* file_;
    /// Owns the chain of rings, which leads through `reading_` to `writing_`.
    std::unique_ptr<Ring> oldest_;
    Ring* reading_;
    std::uint64_t read_ = 0;

    alignas(64) Ring* writing_;
    std::size_t capacity_;
    std::uint64_t written_ = 0;
    /// No byte from this position on has been touched.
    std::uint64_t touched_ = 0;
    /// Whether the producer has ever asked what it wrote, which is then worth its room in the cache.
    bool reads_back_ = false;
};

}  // namespace forkpoint::detail
