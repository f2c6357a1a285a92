#include "recorder/pipeline/queue_file.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/detail/pass_log.hpp>
#include <utility>

#include "formats/base/error.hpp"

namespace forkpoint::detail {
namespace {

/// Spills stop at this size of the file.
constexpr std::uint64_t most_queue_file_bytes = std::uint64_t{2} << 30;

Segment head_segment(std::uint64_t position, Frame frame) {
    return {.kind = SegmentKind::head,
            .key = static_cast<std::uint64_t>(frame),
            .first = position,
            .used = sizeof(RawRecord)};
}

}  // namespace

std::unique_ptr<QueueFile> QueueFile::beside(const std::filesystem::path& recording) {
    try {
        auto made = std::make_unique<QueueFile>(queue_file_of(recording));
        return made->put(0, head_segment(0, INT64_MIN)) ? std::move(made) : nullptr;
    } catch (const formats::Error&) {
        return nullptr;
    }
}

QueueFile::QueueFile(std::filesystem::path path) : path_(std::move(path)), claim_(path_, true), file_(path_) {}

QueueFile::~QueueFile() {
    std::error_code ignored;
    std::filesystem::remove(claim_.moved_from(path_).value_or(path_), ignored);
}

bool QueueFile::put(std::uint64_t offset, const Segment& header) const {
    return file_.write(offset, std::as_bytes(std::span(&header, 1)));
}

std::optional<std::uint64_t> QueueFile::append(const Segment& header, std::uint64_t alignment) {
    const std::scoped_lock lock(end_mutex_);
    const std::uint64_t offset = alignment == 1 ? end_ : (end_ + sizeof header + alignment - 1) / alignment * alignment;
    const std::uint64_t end = offset + sizeof header + header.capacity;
    if (end > most_queue_file_bytes || !file_.reserve(end_, end - end_)) return {};
    if (offset != end_ && !put(end_, {.capacity = offset - end_ - sizeof header})) return {};
    if (!put(offset, header)) return {};
    end_ = end;
    return offset;
}

std::unique_ptr<Mapping> QueueFile::add_ring(std::size_t capacity, std::uint64_t position) {
    const auto offset =
        append({SegmentKind::ring, capacity, position, position, position, 0, 0, 0, position}, MappedFile::granule);
    return offset ? file_.map(*offset, sizeof(Segment) + capacity) : nullptr;
}

void QueueFile::add_text(SegmentKind kind, std::uint64_t key, std::string_view text) {
    const auto offset = append(
        {.kind = kind, .capacity = text.size(), .key = key, .used = text.size(), .hash = hash_bytes(bytes_of(text))});
    if (offset) file_.write(*offset + sizeof(Segment), bytes_of(text));
}

void QueueFile::start_at(std::uint64_t position, Frame frame) {
    needed_from_ = position;
    put(0, head_segment(position, frame));
}

std::optional<std::uint64_t> QueueFile::spill(std::uint64_t first, std::uint64_t end,
                                              std::span<const ByteView> messages) {
    std::uint64_t size = 0;
    for (const ByteView part : messages) size += part.size();
    auto place = std::ranges::find_if(
        spills_, [&](const Spill& each) { return each.end <= needed_from_ && each.capacity >= size; });
    if (place == spills_.end()) {
        // With some room to spare, so that the next of about this size can have it.
        const std::uint64_t capacity = size + size / 8;
        const auto offset = append({.capacity = capacity});
        if (!offset) return {};
        place = spills_.insert(place, {*offset, capacity});
    }
    std::uint64_t at = place->offset + sizeof(Segment);
    for (const ByteView part : messages) {
        if (!file_.write(std::exchange(at, at + part.size()), part)) return {};
    }
    if (!put(place->offset,
             {.kind = SegmentKind::spill, .capacity = place->capacity, .first = first, .used = size, .end = end}))
        return {};
    place->end = end;
    return place->offset + sizeof(Segment);
}

void QueueFile::follow(const std::filesystem::path& recording) {
    const std::filesystem::path wanted = queue_file_of(recording);
    if (wanted == path_) return;
    std::error_code error;
    std::filesystem::rename(claim_.moved_from(path_).value_or(path_), wanted, error);
    if (!error) path_ = wanted;
}

}  // namespace forkpoint::detail
