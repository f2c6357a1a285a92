#pragma once

#include <map>

#include "formats/import/line_parser.hpp"

namespace forkpoint::formats {

/// Holds the lines of a rollback against those that they replace. Not for exports, which have no rollbacks.
class Repeats {
public:
    explicit Repeats(bool state_complete) : state_complete_(state_complete) {}

    /// Takes the lines in the order of the log. Gives the two passes if the tick before `frame` ran from the same
    /// state and inputs before, with another result.
    std::optional<detail::Conflict> add(Frame frame, const FrameLine& line);

    /// Whether a rollback has begun with a changed state. Such a game does not log the frame that it loads again, so
    /// the line before each rollback keeps the inputs and events of a pass that was undone.
    bool skips_loaded_frames() const { return skips_loaded_frames_; }
    /// The states that a rollback began with and that had changed, if the log rules that game out: a wrong guess
    /// shows in the inputs of the ticks after it, and none of those rollbacks had other inputs. Ask at the log's end.
    std::span<const detail::Conflict> changed_by_loads() const {
        return changed_with_inputs_ ? std::span<const detail::Conflict>() : loads_;
    }

private:
    struct Line {
        detail::FrameHead head;
        /// Both are kept only if the line has a state and every player's input, as far as one can tell.
        std::optional<detail::Step> pass;
        Bytes state;
    };
    using Lines = std::map<Frame, Line>;

    void roll_back(Frame frame, const FrameLine& line);
    void watch_inputs(Frame frame, const FrameLine& line);
    std::optional<detail::Conflict> follow_tick(Frame frame, const FrameLine& line);

    bool state_complete_;
    bool skips_loaded_frames_ = false;
    /// Whether this rollback has so far done just what the passes before it did.
    bool same_past_ = false;
    /// Whether this rollback began with a changed state, and whether any that did has changed an input.
    bool began_changed_ = false;
    bool changed_with_inputs_ = false;
    std::vector<detail::Conflict> loads_;
    Lines standing_;
    Lines replaced_;
    std::size_t standing_bytes_ = 0;
    int conflicts_ = 0;
};

}  // namespace forkpoint::formats
