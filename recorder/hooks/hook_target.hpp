#pragma once

#include <forkpoint/detail/hooks_base.hpp>
#include <forkpoint/detail/pass_log.hpp>

#include "formats/queue/state_form.hpp"

namespace forkpoint::detail {

struct LiveState;

/// Where the calls of a game with its own netcode go, from C++ and from C: to a recording or to a replay.
class HookTarget {
public:
    HookTarget() = default;
    HookTarget(const HookTarget&) = delete;
    HookTarget& operator=(const HookTarget&) = delete;
    virtual ~HookTarget() { leave_tick(); }

    virtual Status save(std::uint64_t token, std::optional<ByteView> state) = 0;
    virtual Status load(std::uint64_t token) = 0;
    virtual Status observe(ByteView state) = 0;
    /// A save, or with no token an observe, that needs no buffer for the state. If absent, nothing was done.
    virtual std::optional<Status> stream(std::optional<SaveToken> /*token*/, const DescribedState& /*state*/) {
        return {};
    }
    virtual Status advance(std::span<const ByteView> inputs, ByteView shared, ByteView context) = 0;
    virtual Status checksum(std::uint64_t value) = 0;
    /// A replay has no use for these two: nothing runs between its ticks.
    virtual Status guard(ByteView /*state*/) { return {}; }
    virtual Status guard_live(const LiveState& /*state*/) { return {}; }
    virtual Status label(std::int64_t /*number*/) { return {}; }
    virtual Status confirm(Frame /*frame*/) { return {}; }
    virtual Status alarm(Frame /*frame*/) { return {}; }
    virtual Status flush(std::chrono::milliseconds /*timeout*/) { return status(); }
    /// Whether the state lies at addresses that its layout has.
    virtual bool finds_the_state() const = 0;
    virtual Status status() const = 0;
    virtual Status close() = 0;
    /// Keeps a caller's mistake for status(), and returns it.
    virtual Status fail(Status mistake) = 0;
    /// Gives up for a reason of the caller's, and returns it.
    virtual Status stop(Status reason) = 0;

    Frame frame() const { return frame_; }
    Status trace(std::string_view name, const SchemaPtr* schema, ByteView value, RawSite site);
    Status event(std::string_view type, const SchemaPtr* schema, ByteView data, RawSite site);
    Status draw(std::uint64_t value, std::uint64_t bound, RawSite site);
    /// Says where the generators lie of the state that is about to be shown.
    void watch(std::span<const void* const> generators) { outside_draws_.watch(generators); }

protected:
    /// The result of a call that belongs inside a tick, and came outside one.
    virtual Status outside_tick(std::string_view call) = 0;

    /// Starts the log of tick frame(), to which this thread's generators then report, and counts the tick.
    void enter_tick();
    /// Whether a tick was open.
    bool leave_tick();
    bool in_tick() const { return in_tick_; }

    Frame frame_ = 0;
    PassLog log_;
    /// A load must drop them.
    OutsideDraws outside_draws_;

private:
    /// Draws that build the start of the match are no fault.
    bool begun_ = false;
    bool in_tick_ = false;
};

}  // namespace forkpoint::detail
