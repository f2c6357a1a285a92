#include "core/net/mesh/frame_ring.hpp"

#include <algorithm>
#include <utility>

namespace forkpoint::net {
namespace {

/// A desync is noticed within a few round trips, so older frames would never be asked for.
constexpr Frame max_ring_frames = 600;
constexpr Frame evidence_frames_before = 30;
constexpr Frame evidence_frames_after = 30;
constexpr std::size_t evidence_context_bytes = std::size_t{1} << 20;

std::size_t bytes_in(const detail::PassLog& log) {
    return log.arena.capacity() + log.inputs.capacity() * sizeof(detail::RawInput) +
           log.records.capacity() * sizeof(detail::RawRecord);
}

}  // namespace

std::size_t FrameRing::Entry::bytes() const {
    return sizeof(Entry) + state.capacity() + bytes_in(pass) + bytes_in(confirmed);
}

FrameRing::Entry& FrameRing::grow_to(Frame frame) {
    if (entries_.empty()) first_ = frame;
    while (frame - first_ >= std::ssize(entries_)) entries_.push_back(std::exchange(spare_, {}));
    return entries_[static_cast<std::size_t>(frame - first_)];
}

void FrameRing::add_pass(const detail::PassView& pass) {
    detail::PassLog& log = grow_to(pass.frame).pass;
    log.frame = pass.frame;
    log.inputs.assign(pass.inputs.begin(), pass.inputs.end());
    log.records.assign(pass.records.begin(), pass.records.end());
    log.arena.assign(pass.arena.begin(), pass.arena.end());
    log.context = pass.context;
    log.outside_write = pass.outside_write;
}

void FrameRing::add_final(const detail::FinalView& final) {
    final_ = final.head.frame;
    Entry& entry = grow_to(final_);
    entry.head = final.head;
    entry.state.assign(final.state.begin(), final.state.end());
    if (final_ == first_ || !final.inputs) return;

    Entry& settled = grow_to(final_ - 1);
    settled.confirmed.inputs.assign(final.inputs->players.begin(), final.inputs->players.end());
    settled.confirmed.arena.assign(final.inputs->arena.begin(), final.inputs->arena.end());
    settled_bytes_ += settled.bytes();
    for (; first_ < final_ && (settled_bytes_ + entry.bytes() > max_bytes_ || final_ - first_ > max_ring_frames);
         ++first_) {
        settled_bytes_ -= entries_.front().bytes();
        spare_ = std::move(entries_.front());
        entries_.pop_front();
    }
}

std::vector<detail::FrameRecord> FrameRing::around(Frame frame, detail::PassExpander& expander) const {
    if (frame < first_ || frame > final_) return {};
    Frame from = std::max(first_, frame - 1);
    Frame to = frame;
    std::size_t context = 0;
    const auto affordable = [&](Frame more) { return (context += at(more).bytes()) <= evidence_context_bytes; };
    for (Frame distance = 1; distance <= std::max(evidence_frames_before, evidence_frames_after); ++distance) {
        if (from > std::max(first_, frame - evidence_frames_before) && affordable(from - 1)) --from;
        if (to < std::min(final_, frame + evidence_frames_after) && affordable(to + 1)) ++to;
    }

    std::vector<detail::FrameRecord> records;
    for (; from <= to; ++from) {
        const Entry& entry = at(from);
        detail::FrameRecord& record = records.emplace_back(detail::FrameRecord{entry.head, entry.state});
        if (from == final_) break;
        record.inputs = detail::PassExpander::inputs(entry.confirmed.inputs_view());
        record.steps.push_back(expander.expand(entry.pass.view()));
        record.detailed = true;
    }
    return records;
}

}  // namespace forkpoint::net
