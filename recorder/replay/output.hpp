#pragma once

#include "formats/job/script.hpp"
#include "formats/recording/writer.hpp"
#include "recorder/replay/plan.hpp"
#include "recorder/replay/source_names.hpp"

namespace forkpoint::detail {

/// Gathers what a replay does into frames, and writes each once the state after it is known. Calls throw
/// formats::Error.
class ReplayOutput {
public:
    ReplayOutput(const std::filesystem::path& file, const TrackInfo& info, std::optional<formats::FrameRange> detail,
                 const std::vector<Frame>& states_at, SourceNames sources);

    /// A save, load or pass is about to happen.
    void add_step(const Cue& cue);
    /// For the pass that was added last.
    void add_records(const PassView& pass);
    void change_inputs(const Inputs& used);
    /// The state of `head.frame` has been reached for good, and with it every frame before.
    void begin_frame(const FrameHead& head);
    /// For the frame that was begun last.
    void add_state(std::optional<ByteView> state, std::optional<std::uint64_t> checksum, ByteView unmapped);
    void finish();

private:
    bool is_detailed(Frame frame) const { return !detail_ || detail_->contains(frame); }
    void write_first_open_frame();

    formats::Writer writer_;
    formats::Writer::TrackHandle track_;
    std::optional<formats::FrameRange> detail_;
    std::set<Frame> states_at_;
    SourceNames sources_;
    /// From the last final frame on.
    std::map<Frame, FrameRecord> open_;
    Frame final_ = 0;
    Frame stepped_ = 0;
    std::uint64_t order_ = 0;
};

}  // namespace forkpoint::detail
