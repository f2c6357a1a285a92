#include "recorder/hooks/hook_target.hpp"

#include <utility>

namespace forkpoint::detail {

Status HookTarget::trace(std::string_view name, const SchemaPtr* schema, ByteView value, RawSite site) {
    if (!in_tick_) return outside_tick("trace");
    log_.add_checkpoint(name, schema, value, site);
    return {};
}

Status HookTarget::event(std::string_view type, const SchemaPtr* schema, ByteView data, RawSite site) {
    if (!in_tick_) return outside_tick("event");
    log_.add_named(RecordKind::event, type, schema, data, site);
    return {};
}

Status HookTarget::draw(std::uint64_t value, std::uint64_t bound, RawSite site) {
    if (in_tick_) {
        log_.add_draw(value, bound, site);
    } else if (begun_) {
        outside_draws_.add(value, bound, site);
    }
    return {};
}

void HookTarget::enter_tick() {
    log_.reset(frame_++);
    outside_draws_.move_into(log_);
    running_pass = &log_;
    in_tick_ = true;
}

bool HookTarget::leave_tick() {
    begun_ = true;
    // Another game on this thread may have begun a tick since.
    if (running_pass == &log_) running_pass = nullptr;
    return std::exchange(in_tick_, false);
}

}  // namespace forkpoint::detail
