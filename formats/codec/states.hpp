#pragma once

#include "formats/codec/delta.hpp"
#include "formats/codec/heads.hpp"

namespace forkpoint::formats::codec {

/// A block may go on to another frame while its values so far add up to no more than this. It bounds the time that
/// reaching a frame takes.
inline constexpr std::size_t max_chained_bytes = std::size_t{1} << 30;

/// A frame's state and its unmapped bytes each continue a sequence of their own.
class StatesEncoder {
public:
    explicit StatesEncoder(detail::SchemaPtr schema) : states_(std::move(schema)), unmapped_(nullptr) {}

    void add_state(ByteView state) { states_.encode(state, out_); }
    /// After the same frame's state, if it has one.
    void add_unmapped(ByteView bytes) { unmapped_.encode(bytes, out_); }
    /// Frees all but the content.
    void finish() { states_ = unmapped_ = DeltaEncoder(nullptr); }
    ByteView content() const { return out_; }
    std::size_t column_numbers() const { return states_.column_numbers() + unmapped_.column_numbers(); }

private:
    Bytes out_;
    DeltaEncoder states_;
    DeltaEncoder unmapped_;
};

/// Reads a states block in any order. After a throw it is of no use.
class StatesDecoder {
public:
    /// `heads` says which frames have entries, and must outlive the decoder.
    StatesDecoder(Bytes content, std::span<const StoredHead> heads) : content_(std::move(content)), heads_(heads) {}

    /// Sets `state` and `unmapped` to those of heads[index].
    void read(std::size_t index, detail::FrameRecord& frame);

private:
    struct Position {
        std::size_t next_head = 0;
        std::size_t offset = 0;
        std::size_t chained_bytes = 0;
        History state;
        History unmapped;
    };

    void step();

    Bytes content_;
    std::span<const StoredHead> heads_;
    Position position_;
    /// Deltas only run forwards, so going back restarts from one of these. They are kept once someone has gone back.
    std::vector<Position> bookmarks_;
    std::size_t bookmarked_bytes_ = 0;
    bool went_back_ = false;
};

}  // namespace forkpoint::formats::codec
