#pragma once

#include "recorder/hooks/hook_target.hpp"
#include "recorder/hooks/save_slots.hpp"
#include "recorder/hooks/write_guard.hpp"

namespace forkpoint::detail {

/// The game thread's part of recording a game with its own netcode: it counts frames, follows loads, and says how
/// far back the game can still go. All else is copied to the writer thread.
class RecordingTarget final : public HookTarget {
public:
    RecordingTarget(const std::filesystem::path& file, const HookOptions& options, StateForm form,
                    SchemaPtr input_schema, std::string_view api);
    ~RecordingTarget() override;

    /// Empty if no file could be made.
    const std::filesystem::path& path() const { return path_; }

    Status save(std::uint64_t token, std::optional<ByteView> state) override;
    Status load(std::uint64_t token) override;
    Status observe(ByteView state) override;
    std::optional<Status> stream(std::optional<SaveToken> token, const DescribedState& state) override;
    Status advance(std::span<const ByteView> inputs, ByteView shared, ByteView context) override;
    Status checksum(std::uint64_t value) override;
    Status guard(ByteView state) override;
    Status guard_live(const LiveState& state) override;
    Status label(std::int64_t number) override;
    Status confirm(Frame frame) override;
    Status alarm(Frame frame) override;
    Status flush(std::chrono::milliseconds timeout) override;
    bool finds_the_state() const override { return form_.finds_the_state(); }
    Status status() const override;
    Status close() override;
    Status fail(Status fault) override;
    Status stop(Status reason) override;

private:
    Status outside_tick(std::string_view call) override;
    /// Returns its slot.
    std::uint32_t begin_save(std::uint64_t token);
    void end_tick(WriteGuard::TickEnd end);
    void send_mark();
    Status follow_load(const SaveSlots::Slot* slot);
    /// The newest state that is final, if the game keeps its word.
    Frame newest_final() const;
    /// It tells the writer even if nothing has changed, since a full queue may have dropped the last word.
    void settle(Frame frame);
    void settle_for_commit();

    StateForm form_;
    /// Absent if the options made no sense.
    std::optional<Pipeline> pipeline_;
    std::optional<WriteGuard> guard_;
    std::filesystem::path path_;
    /// Why calls are refused, once they are.
    Status stopped_;
    bool closed_ = false;
    SaveSlots slots_;
    /// Of the state that was shown last.
    std::size_t state_size_ = 0;
    /// Waits for the end of the tick that leads to its frame.
    message::Mark mark_;

    Frame window_;
    Frame furthest_;
    Frame confirmed_;
    /// The writer was told that this state is final.
    Frame settled_;
};

}  // namespace forkpoint::detail
