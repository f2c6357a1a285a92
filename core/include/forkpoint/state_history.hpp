#pragma once

#include <forkpoint/detail/snapshot.hpp>
#include <forkpoint/fields.hpp>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

/// The most recent states of a world, for a rollback loop written by hand.
template <class World>
class StateHistory {
public:
    /// Saving frame N replaces frame N - `capacity`.
    explicit StateHistory(std::size_t capacity) : ring_(std::max<std::size_t>(capacity, 1)) {}

    void save(Frame frame, const World& world) {
        std::optional<detail::Snapshot>& slot = ring_[index(frame)];
        detail::Snapshot& snapshot = slot ? *slot : slot.emplace();
        snapshot.frame = frame;
        encoder_.fill(snapshot.shared, &snapshot.local, [&] { detail::put_value(world, encoder_); });
    }

    bool contains(Frame frame) const { return ring_[index(frame)] && ring_[index(frame)]->frame == frame; }

    /// Loads in place.
    Status load(Frame frame, World& world) const {
        if (!contains(frame)) {
            return {Code::not_found, "frame " + std::to_string(frame) + " is not in the history, which keeps " +
                                         std::to_string(ring_.size()) + " frames"};
        }
        detail::Decoder in = ring_[index(frame)]->decoder();
        detail::get_value(world, in);
        return {};
    }

    std::optional<std::uint64_t> hash_at(Frame frame) const {
        return contains(frame) ? std::optional(detail::hash_bytes(ring_[index(frame)]->shared)) : std::nullopt;
    }

private:
    std::size_t index(Frame frame) const { return static_cast<std::size_t>(frame) % ring_.size(); }

    std::vector<std::optional<detail::Snapshot>> ring_;
    detail::Encoder encoder_;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
