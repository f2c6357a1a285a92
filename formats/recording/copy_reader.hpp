#pragma once

#include <fmt/format.h>

#include "formats/recording/source.hpp"

namespace forkpoint::formats::recording {

/// Reads one stored copy of a timeline. What turns out to be damaged is reported to the source, and reads as missing.
class CopyReader {
public:
    CopyReader(std::shared_ptr<Source> source, const StoredTrack& track);
    /// The new reader starts with an empty cache.
    CopyReader(const CopyReader& other);
    CopyReader(CopyReader&& other) noexcept;
    CopyReader& operator=(const CopyReader&) = delete;
    ~CopyReader();

    Source& source() const { return *source_; }
    const StoredTrack& track() const { return *track_; }
    /// The spans that overlap the range, damaged ones too.
    std::span<const Span> spans(FrameRange range) const;

    std::vector<detail::FrameHead> heads(FrameRange range);
    std::optional<detail::FrameRecord> read(Frame frame, Parts parts);
    /// The stretches within `range` that have frames, or with `states` that have states.
    std::vector<FrameRange> held(FrameRange range, bool states);
    /// Stated by the writer, or found by reading. Touching ones with the same reason are joined.
    std::vector<Gap> gaps() const;
    /// `visit` returns false to stop.
    void conflicts(const std::function<bool(detail::Conflict&)>& visit) const;

    /// Adds the span's rows of inputs, events or rollbacks. If they are damaged, or the span has none,
    /// it adds none and returns false.
    template <class Entry>
    bool add_rows(Table table, const Span& span, std::vector<Entry>& entries) const {
        if (!span.listed) return false;
        const std::size_t before = entries.size();
        const auto cause = damage_in([&] {
            for (Row& row : source_->frame_rows(table, span)) {
                read_frame_row(row, source_->labels(), entries.emplace_back());
            }
        });
        if (!cause) return true;
        entries.resize(before);
        source_->report({span.track, span.frames, Loss::other,
                         fmt::format("the table `{}` is damaged, so the blocks were read instead", name_of(table))});
        return false;
    }

private:
    struct Cache;

    /// Null if the span's frames are lost.
    Cache* open(const Span& span);
    void read_steps(Cache& cache, std::size_t index, bool records, detail::FrameRecord& frame) const;
    void read_state(Cache& cache, std::size_t index, detail::FrameRecord& frame) const;

    std::shared_ptr<Source> source_;
    const StoredTrack* track_;
    std::unique_ptr<Cache> cache_;
};

/// Appends a later range, or extends the last one if the two touch.
void add_range(std::vector<FrameRange>& ranges, FrameRange range);

}  // namespace forkpoint::formats::recording
