#pragma once

#include <forkpoint/hook_options.hpp>
#include <functional>
#include <source_location>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint::detail {

/// A state that can be encoded into a buffer, or straight to where it is needed.
struct DescribedState {
    std::function<ByteView()> bytes;
    std::function<void(Drain&)> stream;
};

class HookTarget;
class ReplayTarget;

/// The part of Hooks that does not depend on the game's types. Its public calls are documented there.
class HooksBase {
public:
    using Where = std::source_location;

    HooksBase(const HooksBase&) = delete;
    HooksBase& operator=(const HooksBase&) = delete;
    virtual ~HooksBase();

    Frame frame() const;
    const Status& draw(std::uint64_t value, std::uint64_t bound = 0, const Where& where = Where::current());
    const Status& checksum(std::uint64_t value);
    const Status& label(std::int64_t number);
    const Status& confirm(Frame frame);
    const Status& alarm(Frame frame);
    Status flush(std::chrono::milliseconds timeout);
    Status status() const;
    Status close();

protected:
    /// A null schema stands for raw bytes.
    HooksBase(const std::filesystem::path& file, const HookOptions& options, const SchemaPtr* state,
              const SchemaPtr* input);
    HooksBase(int argc, const char* const* argv);

    void watch(std::span<const void* const> generators);
    const Status& save_bytes(SaveToken token, std::optional<ByteView> state);
    /// A save, or with no token an observe.
    const Status& show_described(std::optional<SaveToken> token, const DescribedState& state);
    const Status& load_saved(SaveToken token);
    const Status& observe_bytes(ByteView state);
    const Status& guard_bytes(ByteView state);
    const Status& guard_described(std::function<std::optional<std::uint64_t>()> hash, std::function<ByteView()> encode);
    const Status& advance_bytes(std::span<const ByteView> inputs, ByteView shared, ByteView context);
    const Status& trace_bytes(std::string_view name, const SchemaPtr* schema, ByteView value, const Where& where);
    const Status& event_bytes(std::string_view type, const SchemaPtr* schema, ByteView data, const Where& where);

    const std::filesystem::path& recording_path() const;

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

#pragma pop_macro("Status")
