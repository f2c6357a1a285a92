#pragma once

#include "recorder/hooks/hook_target.hpp"
#include "recorder/replay/plan.hpp"

namespace forkpoint::detail {

/// Hands a game the steps of a replay, and takes the results through the hooks that the game has for recording.
class ReplayTarget final : public HookTarget {
public:
    ReplayTarget(int argc, const char* const* argv);
    ~ReplayTarget() override;

    bool requested() const { return plan_.has_value(); }
    const TrackInfo& track() const { return plan_ ? plan_->track() : no_track_; }
    Status begin(const HookOptions& options, StateForm form, SchemaPtr input_schema);
    /// False at the end. What it hands out lasts until the next call.
    bool next(HookStep& step, std::span<const ByteView>& inputs);

    Status save(std::uint64_t token, std::optional<ByteView> state) override;
    Status load(std::uint64_t token) override;
    Status observe(ByteView state) override;
    Status advance(std::span<const ByteView> inputs, ByteView shared, ByteView context) override;
    Status checksum(std::uint64_t value) override;
    bool finds_the_state() const override { return form_ && form_->finds_the_state(); }
    Status status() const override;
    Status close() override;
    /// The recording has reported it, and the replay must not end because of it.
    Status fail(Status mistake) override { return mistake; }
    Status stop(Status reason) override;

private:
    Status outside_tick(std::string_view /*call*/) override { return {}; }
    void finish_step();
    Status start_step(const ReplayStep& planned, HookStep& step);

    std::optional<ReplayPlan> plan_;
    TrackInfo no_track_;
    std::optional<StateForm> form_;
    std::optional<ReplayAction> running_;
    std::vector<ByteView> inputs_;

    // The answer to a report.
    bool has_state_ = false;
    std::optional<std::uint64_t> checksum_;
    Bytes given_;
    Bytes state_;
    Bytes unmapped_;
};

}  // namespace forkpoint::detail
