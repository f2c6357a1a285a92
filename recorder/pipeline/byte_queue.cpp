#include "recorder/pipeline/byte_queue.hpp"

#include <algorithm>
#include <cstring>

#include "recorder/pipeline/queue_file.hpp"
#include "recorder/platform/far_copy.hpp"

namespace forkpoint::detail {

/// Its memory is touched when it is made.
struct ByteQueue::Ring {
    Ring(std::size_t size, std::uint64_t position, QueueFile* file)
        : mapping(file ? file->add_ring(size, position) : nullptr),
          memory(mapping ? 0 : 2 + size / sizeof(Segment), Segment{.first = position, .end = position}),
          header(mapping ? *reinterpret_cast<Segment*>(mapping->data()) : memory.front()),
          bytes(reinterpret_cast<std::byte*>(&header + 1), size),
          base(position) {}

    std::atomic_ref<std::uint64_t> released() const { return std::atomic_ref(header.first); }
    std::atomic_ref<std::uint64_t> published() const { return std::atomic_ref(header.end); }

    std::array<std::span<std::byte>, 2> parts(std::uint64_t start, std::size_t size) const {
        const auto at = static_cast<std::size_t>((start - base) % bytes.size());
        const std::size_t before_end = std::min(size, bytes.size() - at);
        return {bytes.subspan(at, before_end), bytes.first(size - before_end)};
    }

    std::unique_ptr<Mapping> mapping;
    std::vector<Segment> memory;
    Segment& header;
    std::span<std::byte> bytes;
    std::uint64_t base;
    std::atomic<Ring*> next = nullptr;
};

ByteQueue::ByteQueue(std::size_t capacity, QueueFile* file)
    : file_(file),
      oldest_(std::make_unique<Ring>(capacity, 0, file)),
      reading_(oldest_.get()),
      writing_(reading_),
      capacity_(capacity) {}

ByteQueue::~ByteQueue() {
    while (oldest_) oldest_.reset(oldest_->next.load());
}

std::size_t ByteQueue::room() const {
    return capacity_ - (written_ - writing_->released().load(std::memory_order_acquire));
}

void ByteQueue::write(ByteView bytes) {
    write_ahead(0, bytes);
    take_ahead(bytes.size());
}

void ByteQueue::write_ahead(std::size_t offset, ByteView bytes) {
    if (bytes.empty()) return;
    const auto [first, second] = writing_->parts(written_ + offset, bytes.size());
    if (reads_back_) {
        std::memcpy(first.data(), bytes.data(), first.size());
    } else {
        far_copy(first.data(), bytes.first(first.size()));
    }
    if (!second.empty()) std::memcpy(second.data(), bytes.data() + first.size(), second.size());
    touched_ = std::max(touched_, written_ + offset + bytes.size());
}

void ByteQueue::publish() {
    writing_->published().store(written_, std::memory_order_release);
}

void ByteQueue::grow(std::size_t capacity) {
    Ring* ring = std::make_unique<Ring>(capacity, written_, file_).release();
    writing_->next.store(ring, std::memory_order_release);
    writing_ = ring;
    capacity_ = capacity;
}

std::optional<bool> ByteQueue::holds(const Place& place, ByteView bytes) {
    reads_back_ = true;
    if (place.start < writing_->base || touched_ - place.start > capacity_) return {};
    if (place.size != bytes.size() || bytes.empty()) return place.size == bytes.size();
    const auto [first, second] = writing_->parts(place.start, place.size);
    return std::memcmp(first.data(), bytes.data(), first.size()) == 0 &&
           std::memcmp(second.data(), bytes.data() + first.size(), second.size()) == 0;
}

bool ByteQueue::has_data() {
    while (true) {
        // Read `next` first: once it is set, `published` has its last value.
        Ring* next = reading_->next.load(std::memory_order_acquire);
        if (reading_->published().load(std::memory_order_acquire) != read_) return true;
        if (!next) return false;
        reading_ = next;
    }
}

void ByteQueue::read(std::span<std::byte> out) {
    const auto [first, second] = reading_->parts(read_, out.size());
    std::ranges::copy(second, std::ranges::copy(first, out.begin()).out);
    read_ += out.size();
}

std::size_t ByteQueue::read_capacity() const {
    return reading_->bytes.size();
}

void ByteQueue::put_sum(std::uint64_t position, std::uint64_t sum) {
    ByteView rest = std::as_bytes(std::span(&sum, 1));
    for (const std::span<std::byte> part : reading_->parts(position, sizeof sum)) {
        std::ranges::copy(rest.first(part.size()), part.begin());
        rest = rest.subspan(part.size());
    }
    std::atomic_ref(reading_->header.summed).store(read_, std::memory_order_release);
}

std::array<ByteView, 2> ByteQueue::view(const Place& place) const {
    const Ring* ring = oldest_.get();
    while (ring != reading_ && ring->next.load()->base <= place.start) ring = ring->next.load();
    const auto [first, second] = ring->parts(place.start, place.size);
    return {first, second};
}

void ByteQueue::release(std::uint64_t position) {
    while (true) {
        const std::uint64_t end = oldest_.get() == reading_ ? read_ : oldest_->published().load();
        if (position > oldest_->released().load())
            oldest_->released().store(std::min(position, end), std::memory_order_release);
        if (oldest_.get() == reading_ || position < end) return;
        oldest_.reset(oldest_->next.load());
    }
}

void ByteQueue::prepare(std::size_t size) const {
    if (!reading_->mapping) return;
    for (const std::span<std::byte> part : reading_->parts(read_, std::min(size, reading_->bytes.size()))) {
        if (!part.empty())
            reading_->mapping->prepare(static_cast<std::size_t>(part.data() - reading_->mapping->data()), part.size());
    }
}

}  // namespace forkpoint::detail
