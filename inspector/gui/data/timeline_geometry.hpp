#pragma once

#include "formats/recording/track.hpp"

namespace forkpoint::gui {

/// Maps frames to pixels. Frame N fills the stretch from N up to N + 1.
struct TimelineGeometry {
    /// Every frame that can be shown.
    formats::FrameRange extent;
    /// The pixels that frames are drawn on.
    double left = 0;
    double width = 1;
    /// The frame at the left edge, and how many are in view.
    double first = 0;
    double span = 1;

    struct Pixels {
        double left = 0;
        double width = 0;
    };

    void fit();
    /// Magnifies by `factor`, keeping what is under `x` in place. It stops at one frame and at the whole extent.
    void zoom(double x, double factor);
    /// Moves the picture to the right.
    void pan(double pixels);
    /// Brings the frame into view. Returns whether that moved anything.
    bool reveal(Frame frame);

    double x_of(double frame) const { return left + (frame - first) * width / span; }
    double centre_of(Frame frame) const { return x_of(static_cast<double>(frame) + 0.5); }
    /// The nearest frame of the extent.
    Frame frame_at(double x) const;
    formats::FrameRange visible() const { return {frame_at(left), frame_at(left + width - 1e-6)}; }
    /// The part of the range that is in view, widened to `at_least` pixels so that one frame never vanishes.
    std::optional<Pixels> pixels_of(formats::FrameRange range, double at_least = 3) const;
    /// Frames with round numbers, at least `spacing` pixels apart.
    std::vector<Frame> ruler(double spacing) const;

private:
    double frame_count() const { return static_cast<double>(extent.last - extent.first) + 1; }
    void clamp();
};

}  // namespace forkpoint::gui
