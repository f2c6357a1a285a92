#include "recorder/replay/output.hpp"

#include <forkpoint/detail/hash.hpp>

namespace forkpoint::detail {

ReplayOutput::ReplayOutput(const std::filesystem::path& file, const TrackInfo& info,
                           std::optional<formats::FrameRange> detail, const std::vector<Frame>& states_at,
                           SourceNames sources)
    : writer_(file),
      track_(writer_.add_track(info)),
      detail_(detail),
      states_at_(states_at.begin(), states_at.end()),
      sources_(std::move(sources)) {}

void ReplayOutput::add_step(const Cue& cue) {
    stepped_ = cue.step.frame;
    const std::uint64_t order = order_++;
    if (stepped_ < final_) return;
    FrameRecord& frame = open_[stepped_];
    frame.head.frame = stepped_;
    frame.steps.push_back(cue.entry);
    frame.steps.back().order = order;
    if (cue.confirmed) frame.inputs = cue.confirmed;
}

void ReplayOutput::add_records(const PassView& pass) {
    if (stepped_ < final_) return;
    std::vector<TickRecord> records = sources_.records_of(stepped_, pass);
    if (!is_detailed(stepped_)) {
        std::erase_if(records, [](const TickRecord& record) { return record.kind != RecordKind::event; });
    }
    open_.at(stepped_).steps.back().records = std::move(records);
}

void ReplayOutput::change_inputs(const Inputs& used) {
    open_.at(stepped_).steps.back().inputs = used;
}

void ReplayOutput::begin_frame(const FrameHead& head) {
    if (!head.final && open_.contains(head.frame - 1)) open_.at(head.frame - 1).inputs.reset();
    final_ = head.frame;
    while (!open_.empty() && open_.begin()->first < final_) write_first_open_frame();
    open_[final_].head = head;
}

void ReplayOutput::add_state(std::optional<ByteView> state, std::optional<std::uint64_t> checksum, ByteView unmapped) {
    FrameRecord& frame = open_.at(final_);
    frame.head.checksum = checksum;
    if (!state) return;
    frame.head.hash = hash_bytes(*state);
    if (!is_detailed(final_) && !states_at_.contains(final_) && frame.head.adoption == Adoption::none) return;
    frame.state.emplace(state->begin(), state->end());
    frame.unmapped.assign(unmapped.begin(), unmapped.end());
}

void ReplayOutput::write_first_open_frame() {
    auto node = open_.extract(open_.begin());
    FrameRecord& frame = node.mapped();
    frame.detailed = is_detailed(node.key()) && frame.last_pass();
    writer_.append(track_, std::move(frame));
}

void ReplayOutput::finish() {
    // The passes that ran ahead of the last state were guesses.
    for (auto& [number, frame] : open_) frame.inputs.reset();
    while (!open_.empty()) write_first_open_frame();
    writer_.finish();
}

}  // namespace forkpoint::detail
