#pragma once

#include <deque>
#include <forkpoint/detail/observer.hpp>

namespace forkpoint::net {

/// The recent final frames in full: state, confirmed inputs and final pass. The last final state is always kept,
/// whatever the limit.
class FrameRing {
public:
    explicit FrameRing(std::size_t max_bytes) : max_bytes_(max_bytes) {}

    void add_pass(const detail::PassView& pass);
    void add_final(const detail::FinalView& final);

    const Bytes& last_state() const { return at(final_).state; }
    /// What is left of the frames around one: it and the one before, and as many more as are cheap to send.
    std::vector<detail::FrameRecord> around(Frame frame, detail::PassExpander& expander) const;

private:
    /// State N and tick N.
    struct Entry {
        detail::FrameHead head;
        Bytes state;
        detail::PassLog pass;
        detail::PassLog confirmed;
        std::size_t bytes() const;
    };

    const Entry& at(Frame frame) const { return entries_[static_cast<std::size_t>(frame - first_)]; }
    Entry& grow_to(Frame frame);

    std::size_t max_bytes_;
    /// Of the entries before the last final state, which no longer change.
    std::size_t settled_bytes_ = 0;
    Frame first_ = 0;
    Frame final_ = -1;
    std::deque<Entry> entries_;
    /// Evicted, and kept for its buffers.
    Entry spare_;
};

}  // namespace forkpoint::net
