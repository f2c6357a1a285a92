#pragma once

#include <algorithm>
#include <concepts>
#include <forkpoint/types.hpp>
#include <map>
#include <optional>
#include <utility>

namespace forkpoint {

/// One player's inputs, confirmed and guessed, for a rollback loop written by hand.
template <std::equality_comparable Input>
class InputTimeline {
public:
    /// `neutral` is the guess until a first input is known.
    explicit InputTimeline(Input neutral = {}) : oldest_(std::move(neutral)) {}

    /// Inputs may come late, twice or out of order. The first one for a frame counts.
    void confirm(Frame frame, const Input& input) {
        if (frame < confirmed_until_) return;
        confirmed_.emplace(frame, input);
        while (confirmed_.contains(confirmed_until_)) ++confirmed_until_;
    }

    /// The input to run a tick with: the confirmed one, or else the last known before it. The answer is remembered.
    const Input& use(Frame frame) { return used_.insert_or_assign(frame, best(frame)).first->second; }

    /// The first frame that was run with an input other than the one that use() would give now. Load that frame's
    /// state, and run the ticks from there again.
    std::optional<Frame> first_mispredicted() const {
        for (const auto& [frame, input] : used_) {
            if (!(input == best(frame))) return frame;
        }
        return {};
    }

    /// The first frame whose input is missing.
    Frame confirmed_until() const { return confirmed_until_; }

    /// Frees the frames before `frame` that are confirmed and were run with the right input.
    void forget_before(Frame frame) {
        frame = std::min({frame, confirmed_until_, first_mispredicted().value_or(frame)});
        oldest_ = best(frame - 1);
        confirmed_.erase(confirmed_.begin(), confirmed_.lower_bound(frame));
        used_.erase(used_.begin(), used_.lower_bound(frame));
    }

private:
    const Input& best(Frame frame) const {
        const auto after = confirmed_.upper_bound(frame);
        return after == confirmed_.begin() ? oldest_ : std::prev(after)->second;
    }

    Input oldest_;
    std::map<Frame, Input> confirmed_;
    std::map<Frame, Input> used_;
    Frame confirmed_until_ = 0;
};

}  // namespace forkpoint
