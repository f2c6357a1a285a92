#pragma once

#include <forkpoint/detail/record.hpp>

#include "formats/base/frames.hpp"

namespace forkpoint::detail {

/// A faulty game has a conflict on every frame, and each holds two states. The first few tell the story.
inline constexpr std::size_t max_conflicts = 16;

/// Takes what an Assembler makes of a game's messages.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    /// Frames come in ascending order.
    virtual void append(FrameRecord&& frame) = 0;
    virtual void add_gap(const formats::Gap& gap) = 0;
    virtual void add_note(const Note& note) = 0;
    virtual void add_conflict(const Conflict& conflict) = 0;
    /// A state was not of the form that the game declared.
    virtual void refuse(const Status& /*why*/) {}

    /// A buffer that held an earlier state, if there is one.
    Bytes spare_buffer() {
        if (spare_.empty()) return {};
        Bytes buffer = std::move(spare_.back());
        spare_.pop_back();
        return buffer;
    }
    void recycle(Bytes buffer) {
        if (buffer.capacity() > 0 && spare_.size() < max_spare_buffers) spare_.push_back(std::move(buffer));
    }

private:
    static constexpr std::size_t max_spare_buffers = 2;
    std::vector<Bytes> spare_;
};

/// Has the messages that were taken, for as long as their frames are open.
class MessageStore {
public:
    virtual ~MessageStore() = default;
    virtual bool holds(std::uint64_t position) const = 0;
    /// Gives the state that came with a message. False if it cannot be read.
    virtual bool read_state(std::uint64_t position, Bytes& state) = 0;
};

}  // namespace forkpoint::detail
