#include "formats/import/split_frames.hpp"

#include <algorithm>
#include <iterator>

namespace forkpoint::formats {

bool SplitFrames::completes(Frame frame, bool has_state, bool has_checksum) {
    const bool half = has_state != has_checksum;
    const bool second =
        half && frame == half_frame_ && has_state != half_has_state_ && (has_checksum || !state_comes_first_);
    state_comes_first_ = state_comes_first_ || (second && has_checksum);
    has_split_ = has_split_ || second;
    half_frame_ = half && !second ? frame : -1;
    half_has_state_ = has_state;
    return second;
}

void merge_lines(FrameLine& first, FrameLine second) {
    if (second.record.state) {
        first.record.state = std::move(second.record.state);
        first.record.head.hash = second.record.head.hash;
    } else {
        first.record.head.checksum = second.record.head.checksum;
    }
    if (second.record.inputs) first.record.inputs = std::move(second.record.inputs);
    if (!second.pass) return;
    detail::Step& pass = first.pass ? *first.pass : first.pass.emplace();
    if (first.record.inputs) pass.inputs = *first.record.inputs;
    const auto same = [](const auto& a, const auto& b) { return a.name == b.name && a.data == b.data; };
    // Both lines may list the tick's events, which still happened once.
    if (!std::ranges::equal(pass.records, second.pass->records, same)) {
        std::ranges::move(second.pass->records, std::back_inserter(pass.records));
    }
}

}  // namespace forkpoint::formats
