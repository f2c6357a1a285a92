#include <fmt/format.h>

#include "core/session/rollback_engine.hpp"

namespace forkpoint::detail {
namespace {

Status not_local(Player player) {
    return {Code::invalid_argument, fmt::format("player {} is not a local player of this session", player)};
}

Status not_seated(Player player) {
    return {Code::not_found, fmt::format("player {} has not joined, or has left", player)};
}

}  // namespace

Status RollbackEngine::queue_input(Player player, ByteView input) {
    Seat* seat = roster_.find(player);
    if (!seat || !seat->local) return not_local(player);
    const Frame target = frame_ + seat->delay;
    // The seat is looked up anew each time, since a callback may have changed the roster.
    for (; seat && seat->inputs.first_missing() <= std::min(target, seat->leaves - 1); seat = roster_.find(player)) {
        const Frame frame = seat->inputs.first_missing();
        // A delay that has just begun or grown leaves frames in between. They repeat the input before them.
        seat->inputs.store(frame, frame == target ? input : seat->inputs.latest(frame).data);
        mark_dirty(frame);
        const ByteView stored = seat->inputs.latest(frame).data;
        audience_.tell([&](Observer& observer) { observer.on_local_input(player, frame, stored); });
        if (on_local_input) on_local_input(player, frame, stored);
    }
    return {};
}

Status RollbackEngine::confirm_input(Player player, Frame frame, ByteView input) {
    Seat* seat = roster_.find(player);
    if (!seat) return not_seated(player);
    if (frame < 0) return {Code::invalid_argument, fmt::format("there is no frame {}", frame)};
    if (seat->inputs.contradicts(frame, input)) {
        return {Code::invalid_argument,
                fmt::format("player {} already has another input for frame {}; the first one stands", player, frame)};
    }
    if (seat->inputs.has(frame)) return {};
    if (!seat->inputs.in_reach(frame)) {
        return {Code::limit, fmt::format("player {}'s input for frame {} is more than {} frames ahead", player, frame,
                                         InputRing::max_lead)};
    }
    seat->inputs.store(frame, input);
    mark_dirty(frame);
    return {};
}

Frame RollbackEngine::next_missing_input(Player player) const {
    const Seat* seat = roster_.find(player);
    return seat ? seat->inputs.first_missing() : final_;
}

Status RollbackEngine::unsettled(Frame tick, std::string_view what) const {
    if (tick >= final_) return {};
    return {Code::out_of_order, fmt::format("nobody can {} at frame {}: frame {} is final", what, tick, final_)};
}

Status RollbackEngine::join(Player player, Frame frame, bool local) {
    if (player == shared_input) return {Code::invalid_argument, fmt::format("player number {} is reserved", player)};
    if (const Seat* seat = roster_.find(player)) {
        if (seat->joins == frame && seat->local == local) return {};
        return {Code::already_exists, fmt::format("player {} has already joined, at frame {}", player, seat->joins)};
    }
    if (Status open = unsettled(frame, "join"); !open) return open;
    roster_.add({player, frame, never, local, default_delay_, InputRing(frame, game().neutral_input())});
    if (local && !started_) info_.local_players = roster_.local_players();
    mark_dirty(frame);
    return {};
}

Status RollbackEngine::leave(Player player, Frame frame) {
    Seat* seat = roster_.find(player);
    if (!seat) return not_seated(player);
    if (Status open = unsettled(frame, "leave"); !open) return open;
    mark_dirty(std::min(seat->leaves, frame));
    seat->leaves = frame;
    return {};
}

Status RollbackEngine::set_input_delay(Player player, int frames) {
    Seat* seat = roster_.find(player);
    if (!seat || !seat->local) return not_local(player);
    if (frames < 0 || frames > max_input_delay) {
        return {Code::invalid_argument, fmt::format("an input delay must be from 0 to {} frames", max_input_delay)};
    }
    seat->delay = frames;
    return {};
}

}  // namespace forkpoint::detail
