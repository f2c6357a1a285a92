#pragma once

#include <atomic>
#include <forkpoint/types.hpp>
#include <memory>
#include <optional>

namespace forkpoint::detail {

/// A bounded stream of bytes from one thread to one other, with no lock. Its memory is touched when it is made, so
/// writing never faults a page in.
class ByteQueue {
public:
    /// Where some bytes were written.
    struct Place {
        std::uint64_t ring = 0;
        std::uint64_t start = 0;
        std::size_t size = 0;
    };

    explicit ByteQueue(std::size_t capacity);
    ~ByteQueue();
    ByteQueue(const ByteQueue&) = delete;
    ByteQueue& operator=(const ByteQueue&) = delete;

    // The producer

    std::size_t capacity() const { return writing_->bytes.size(); }
    std::size_t room() const { return capacity() - (written_ - writing_->taken.load(std::memory_order_acquire)); }
    /// There must be room. The consumer sees nothing until publish().
    void write(ByteView bytes);
    void publish() { writing_->published.store(written_, std::memory_order_release); }
    /// Goes on in a new ring, which it allocates. Everything written must have been published.
    void grow(std::size_t capacity);
    /// Of the bytes that were written last.
    Place place_of_last(std::size_t size) const { return {rings_, written_ - size, size}; }
    /// Whether these are the bytes that were written there, read since or not. Absent once they are overwritten.
    std::optional<bool> holds(const Place& place, ByteView bytes) const;

    // The consumer

    bool has_data();
    /// Takes bytes that were published together with the first unread one.
    void read(std::span<std::byte> out);

private:
    static constexpr std::size_t cache_line = 64;

    struct Ring {
        explicit Ring(std::size_t capacity) : bytes(capacity) {}
        Bytes bytes;
        std::atomic<std::uint64_t> published = 0;
        std::atomic<Ring*> next = nullptr;
        alignas(cache_line) std::atomic<std::uint64_t> taken = 0;
    };

    /// Owns the chain of rings that ends at `writing_`.
    std::unique_ptr<Ring> reading_;
    Ring* writing_;
    std::uint64_t rings_ = 0;
    std::uint64_t written_ = 0;
    std::size_t write_at_ = 0;
};

}  // namespace forkpoint::detail
