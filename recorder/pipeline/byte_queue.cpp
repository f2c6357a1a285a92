#include "recorder/pipeline/byte_queue.hpp"

#include <algorithm>
#include <cstring>

namespace forkpoint::detail {

ByteQueue::ByteQueue(std::size_t capacity) : reading_(std::make_unique<Ring>(capacity)), writing_(reading_.get()) {}

ByteQueue::~ByteQueue() {
    while (reading_) reading_.reset(reading_->next.load());
}

void ByteQueue::write(ByteView bytes) {
    written_ += bytes.size();
    while (!bytes.empty()) {
        const std::size_t piece = std::min(bytes.size(), capacity() - write_at_);
        std::memcpy(&writing_->bytes[write_at_], bytes.data(), piece);
        write_at_ = write_at_ + piece == capacity() ? 0 : write_at_ + piece;
        bytes = bytes.subspan(piece);
    }
}

void ByteQueue::grow(std::size_t capacity) {
    Ring* ring = std::make_unique<Ring>(capacity).release();
    writing_->next.store(ring, std::memory_order_release);
    writing_ = ring;
    ++rings_;
    written_ = write_at_ = 0;
}

std::optional<bool> ByteQueue::holds(const Place& place, ByteView bytes) const {
    if (place.ring != rings_ || written_ - place.start > capacity()) return {};
    if (place.size != bytes.size() || bytes.empty()) return place.size == bytes.size();
    const auto at = static_cast<std::size_t>(place.start % capacity());
    const std::size_t piece = std::min(bytes.size(), capacity() - at);
    return std::memcmp(&writing_->bytes[at], bytes.data(), piece) == 0 &&
           std::memcmp(writing_->bytes.data(), bytes.data() + piece, bytes.size() - piece) == 0;
}

bool ByteQueue::has_data() {
    while (true) {
        // Read `next` first: once it is set, `published` has its last value.
        Ring* next = reading_->next.load(std::memory_order_acquire);
        if (reading_->published.load(std::memory_order_acquire) != reading_->taken.load()) return true;
        if (!next) return false;
        reading_.reset(next);
    }
}

void ByteQueue::read(std::span<std::byte> out) {
    Ring& ring = *reading_;
    std::uint64_t taken = ring.taken.load(std::memory_order_relaxed);
    while (!out.empty()) {
        const auto at = static_cast<std::size_t>(taken % ring.bytes.size());
        const std::size_t piece = std::min(out.size(), ring.bytes.size() - at);
        std::memcpy(out.data(), &ring.bytes[at], piece);
        taken += piece;
        out = out.subspan(piece);
    }
    ring.taken.store(taken, std::memory_order_release);
}

}  // namespace forkpoint::detail
