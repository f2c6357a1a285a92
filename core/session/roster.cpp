#include "core/session/roster.hpp"

#include <utility>

namespace forkpoint::detail {

InputRing::InputRing(Frame first, ByteView neutral)
    : cells_(16), oldest_(first), first_missing_(first), before_oldest_(neutral.begin(), neutral.end()) {}

InputRing::Known InputRing::latest(Frame frame) const {
    for (; frame >= oldest_; --frame) {
        if (cell(frame).frame == frame) return {frame, cell(frame).data};
    }
    return {oldest_ - 1, before_oldest_};
}

bool InputRing::contradicts(Frame frame, ByteView input) const {
    return cell(frame).frame == frame && !std::ranges::equal(cell(frame).data, input);
}

void InputRing::store(Frame frame, ByteView input) {
    // `input` may point into a cell. Growing moves the cells, but not the buffers that they own.
    if (frame - oldest_ >= std::ssize(cells_)) {
        std::vector<Cell> grown(std::bit_ceil(static_cast<std::size_t>(frame - oldest_) + 1));
        for (Cell& old : cells_) {
            if (old.frame >= oldest_) grown[static_cast<std::size_t>(old.frame) % grown.size()] = std::move(old);
        }
        cells_ = std::move(grown);
    }
    Cell& target = cells_[static_cast<std::size_t>(frame) % cells_.size()];
    target.frame = frame;
    target.data.assign(input.begin(), input.end());
    while (cell(first_missing_).frame == first_missing_) ++first_missing_;
}

void InputRing::forget_before(Frame frame) {
    frame = std::min(frame, first_missing_);
    if (frame <= oldest_) return;
    before_oldest_ = cell(frame - 1).data;
    oldest_ = frame;
}

const Seat* Roster::find(Player player) const {
    const auto found = std::ranges::lower_bound(seats_, player, {}, &Seat::player);
    return found != seats_.end() && found->player == player ? &*found : nullptr;
}

Seat* Roster::find(Player player) {
    return const_cast<Seat*>(std::as_const(*this).find(player));
}

void Roster::add(Seat seat) {
    const auto place = std::ranges::lower_bound(seats_, seat.player, {}, &Seat::player);
    seats_.insert(place, std::move(seat));
    list_local_players();
}

Frame Roster::first_unconfirmed() const {
    Frame first = never;
    for (const Seat& seat : seats_) {
        if (seat.inputs.first_missing() < seat.leaves) first = std::min(first, seat.inputs.first_missing());
    }
    return first;
}

void Roster::gather(Frame frame, Game& game, PassLog& log) const {
    for (const Seat& seat : seats_) {
        if (!seat.plays(frame)) continue;
        const InputRing::Known known = seat.inputs.latest(frame);
        log.add_input(seat.player,
                      known.frame == frame ? known.data : game.guess(seat.player, known.data, frame - known.frame));
    }
}

void Roster::forget_before(Frame frame) {
    if (std::erase_if(seats_, [&](const Seat& seat) { return seat.leaves < frame; }) != 0) list_local_players();
    for (Seat& seat : seats_) seat.inputs.forget_before(frame);
}

void Roster::restart_at(Frame frame, const std::vector<Player>& players, ByteView neutral) {
    std::erase_if(seats_, [&](const Seat& seat) {
        return seat.joins < frame && !std::ranges::binary_search(players, seat.player);
    });
    for (const Player player : players) {
        if (Seat* seat = find(player)) {
            seat->joins = frame;
            seat->inputs = InputRing(frame, neutral);
        } else {
            add({.player = player, .joins = frame, .inputs = InputRing(frame, neutral)});
        }
    }
    list_local_players();
}

void Roster::list_local_players() {
    local_players_.clear();
    for (const Seat& seat : seats_) {
        if (seat.local) local_players_.push_back(seat.player);
    }
}

}  // namespace forkpoint::detail
