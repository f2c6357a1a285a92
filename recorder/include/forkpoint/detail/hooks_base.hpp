#pragma once

#include <forkpoint/hook_options.hpp>
#include <source_location>

namespace forkpoint::detail {

class HookTarget;
class ReplayTarget;

/// The part of Hooks that does not depend on the game's types. Its public calls are Hooks' own.
class HooksBase {
public:
    using Where = std::source_location;

    HooksBase(const HooksBase&) = delete;
    HooksBase& operator=(const HooksBase&) = delete;
    /// A recording is closed.
    virtual ~HooksBase();

    /// The frame that the game stands at: ticks are counted from first_frame, and a load restores the count.
    Frame frame() const;
    /// Inside a tick: a generator of the game's own gave `value`, below `bound` if that is not 0. An XorShift in the
    /// state needs no call.
    const Status& draw(std::uint64_t value, std::uint64_t bound = 0, const Where& where = Where::current());
    /// The game's own checksum of the state that it stands at.
    const Status& checksum(std::uint64_t value);
    /// The game's own number for the frame that it stands at. It is only displayed.
    const Status& label(std::int64_t number);
    /// States up to `frame` are final, although the prediction window has not passed them yet.
    const Status& confirm(Frame frame);

    /// Marks a desync that the game noticed: keeps all detail around the frame, and commits at once.
    const Status& alarm(Frame frame);
    /// Waits until everything final so far is on disk.
    Status flush(std::chrono::milliseconds timeout);
    /// The first fault so far, such as a full disk or a call out of order.
    Status status() const;
    /// Completes the recording or the replay.
    Status close();

protected:
    /// A null schema stands for raw bytes.
    HooksBase(const std::filesystem::path& file, const HookOptions& options, const SchemaPtr* state,
              const SchemaPtr* input);
    HooksBase(int argc, const char* const* argv);

    const Status& save_bytes(SaveToken token, std::optional<ByteView> state);
    const Status& load_saved(SaveToken token);
    const Status& observe_bytes(ByteView state);
    const Status& advance_bytes(std::span<const ByteView> inputs, ByteView shared, ByteView context);
    const Status& trace_bytes(std::string_view name, const SchemaPtr* schema, ByteView value, const Where& where);
    const Status& event_bytes(std::string_view type, const SchemaPtr* schema, ByteView data, const Where& where);

    bool replay_requested() const;
    const Setup& replay_setup() const;
    const std::vector<Player>& replay_seat() const;
    const Status& replay_begin(const HookOptions& options, const SchemaPtr* state, const SchemaPtr* input);
    void replay_refuse(const std::string& reason);
    bool replay_next(HookStep& step, std::span<const ByteView>& inputs);

private:
    ReplayTarget& replay() const;
    const Status& keep(Status result);

    std::unique_ptr<HookTarget> target_;
    Status result_;
};

}  // namespace forkpoint::detail
