#include <fmt/format.h>

#include "core/session/rollback_engine.hpp"

namespace forkpoint {

detail::Engine& detail::engine_of(SessionBase& session) {
    return *session.engine_;
}

SessionBase::SessionBase(std::unique_ptr<detail::Game> game, const SessionOptions& options)
    : engine_(std::make_unique<detail::RollbackEngine>(std::move(game), options)) {}

SessionBase::~SessionBase() = default;

Status SessionBase::advance() {
    return engine_->step(true);
}

Status SessionBase::settle() {
    return engine_->step(false);
}

Status SessionBase::join(Player player, Frame frame, bool local) {
    return engine_->join(player, frame, local);
}

Status SessionBase::leave(Player player, Frame frame) {
    return engine_->leave(player, frame);
}

Status SessionBase::set_input_delay(Player player, int frames) {
    return engine_->set_input_delay(player, frames);
}

Frame SessionBase::frame() const {
    return engine_->frame();
}

Frame SessionBase::final_frame() const {
    return engine_->final_frame();
}

bool SessionBase::is_confirmed(Frame frame) const {
    return frame <= engine_->roster().first_unconfirmed();
}

std::optional<std::uint64_t> SessionBase::hash_at(Frame frame) const {
    const detail::Snapshot* snapshot = engine_->snapshot(frame);
    return snapshot ? std::optional(detail::hash_bytes(snapshot->shared)) : std::nullopt;
}

int SessionBase::tick_rate() const {
    return static_cast<int>(engine_->info().tick_rate);
}

std::vector<Player> SessionBase::players() const {
    std::vector<Player> present;
    for (const detail::Seat& seat : engine_->roster().seats()) {
        if (seat.plays(frame())) present.push_back(seat.player);
    }
    return present;
}

const std::vector<Player>& SessionBase::local_players() const {
    return engine_->roster().local_players();
}

const SessionStats& SessionBase::stats() const {
    return engine_->stats();
}

Events& SessionBase::events() {
    return engine_->events();
}

const Hints& SessionBase::hints() const {
    return engine_->hints();
}

Status SessionBase::status() const {
    // The engine's bus is what events() gives.
    Status events = static_cast<const detail::EventBus&>(engine_->events()).status();
    return events ? engine_->hints().status() : events;
}

void SessionBase::on_final(std::function<void(Frame, std::uint64_t)> callback) {
    engine_->on_final = std::move(callback);
}

void SessionBase::on_outside_write(std::function<void(Frame, const std::vector<FieldDiff>&)> callback) {
    engine_->on_outside_write = std::move(callback);
}

detail::Game& SessionBase::game() {
    return engine_->game();
}

Status SessionBase::queue_bytes(Player player, ByteView input) {
    return engine_->queue_input(player, input);
}

Status SessionBase::confirm_bytes(Player player, Frame frame, ByteView input) {
    if (std::ranges::binary_search(local_players(), player)) {
        return {Code::invalid_argument, fmt::format("player {} is local: use queue_input()", player)};
    }
    return engine_->confirm_input(player, frame, input);
}

void SessionBase::on_local_bytes(std::function<void(Player, Frame, ByteView)> callback) {
    engine_->on_local_input = std::move(callback);
}

Result<detail::Decoder> SessionBase::decoder_at(Frame frame) const {
    const detail::Snapshot* snapshot = engine_->snapshot(frame);
    if (!snapshot) {
        return Status{Code::not_found, fmt::format("state {} is not kept: the session has those from {} to {}", frame,
                                                   final_frame(), this->frame())};
    }
    detail::Decoder in(snapshot->shared);
    detail::SessionPart skipped;
    get_value(skipped, in);
    return in;
}

}  // namespace forkpoint
