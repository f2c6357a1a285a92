#pragma once

#include <unordered_map>

#include "formats/codec/labels.hpp"

namespace forkpoint::formats::codec {

/// The records of each pass of one frame.
using RecordsEntry = std::vector<std::vector<detail::TickRecord>>;

/// What the frame's entry counts towards max_block_weight. It is 0 if no pass has a record.
std::size_t records_weight(const detail::FrameRecord& frame);

/// Codes each record against the last one of its pattern: the same kind, site, name, player and schema.
class RecordsEncoder {
public:
    void add(const detail::FrameRecord& frame, LabelNumbers& labels);
    ByteView content() const { return out_; }

private:
    void add_record(const detail::TickRecord& record, LabelNumbers& labels);
    /// patterns_.size() if the record begins a new pattern.
    std::size_t find_pattern(const detail::TickRecord& record);
    /// How many draws back the one lies that this value follows, counting from 1. It is 0 if there is none.
    std::size_t find_draw(std::uint64_t value) const;

    Bytes out_;
    std::vector<detail::TickRecord> patterns_;
    std::unordered_multimap<std::size_t, std::size_t> pattern_index_;
    /// For each draw so far, what its generator yields next.
    std::vector<std::uint64_t> successors_;
};

/// Checks a block's first `count` entries, and expands only those that are asked for: most readers want one frame.
class RecordsBlock {
public:
    RecordsBlock(Bytes content, std::size_t count, const Labels& labels);
    RecordsBlock(RecordsBlock&&) = default;
    RecordsBlock& operator=(RecordsBlock&&) = default;

    RecordsEntry entry(std::size_t index) const;

private:
    struct Parser;
    struct Brief {
        std::uint64_t value = 0;
        std::uint64_t bound = 0;
        std::uint32_t pattern = 0;
        std::uint32_t data = 0;
    };

    Bytes content_;
    std::vector<detail::TickRecord> patterns_;
    std::vector<ByteView> data_{ByteView()};  ///< Parts of `content_`.
    std::vector<Brief> records_;
    std::vector<std::size_t> pass_starts_{0};   ///< In `records_`.
    std::vector<std::size_t> entry_starts_{0};  ///< In `pass_starts_`.
};

}  // namespace forkpoint::formats::codec
