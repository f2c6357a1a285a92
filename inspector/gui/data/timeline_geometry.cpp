#include "inspector/gui/data/timeline_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace forkpoint::gui {

void TimelineGeometry::fit() {
    span = frame_count();
    clamp();
}

void TimelineGeometry::zoom(double x, double factor) {
    const double share = std::clamp((x - left) / width, 0.0, 1.0);
    const double anchor = first + share * span;
    span = std::clamp(span / factor, 1.0, frame_count());
    first = anchor - share * span;
    clamp();
}

void TimelineGeometry::pan(double pixels) {
    first -= pixels * span / width;
    clamp();
}

bool TimelineGeometry::reveal(Frame frame) {
    if (visible().contains(frame)) return false;
    first = static_cast<double>(frame) + 0.5 - span / 2;
    clamp();
    return true;
}

Frame TimelineGeometry::frame_at(double x) const {
    const double offset = std::floor(first + (x - left) * span / width) - static_cast<double>(extent.first);
    if (offset >= frame_count() - 1) return extent.last;
    return extent.first + static_cast<Frame>(std::max(offset, 0.0));
}

std::optional<TimelineGeometry::Pixels> TimelineGeometry::pixels_of(formats::FrameRange range, double at_least) const {
    const double from = std::max(x_of(static_cast<double>(range.first)), left);
    const double to = std::min(x_of(static_cast<double>(range.last) + 1), left + width);
    if (to <= from) return std::nullopt;
    if (to - from >= at_least) return Pixels{from, to - from};
    return Pixels{std::max(left, std::min((from + to - at_least) / 2, left + width - at_least)), at_least};
}

std::vector<Frame> TimelineGeometry::ruler(double spacing) const {
    const double wanted = std::clamp(spacing * span / width, 1.0, 1e18);
    const double decade = std::pow(10.0, std::floor(std::log10(wanted)));
    const double leading = wanted / decade;
    const auto step = static_cast<Frame>(decade * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10));
    const formats::FrameRange range = visible();
    std::vector<Frame> frames;
    for (Frame n = range.first / step; n <= range.last / step; ++n) {
        if (range.contains(n * step)) frames.push_back(n * step);
    }
    return frames;
}

void TimelineGeometry::clamp() {
    span = std::clamp(span, 1.0, frame_count());
    const auto start = static_cast<double>(extent.first);
    first = std::clamp(first, start, start + (frame_count() - span));
}

}  // namespace forkpoint::gui
