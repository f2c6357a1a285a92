#include "core/net/mesh/match.hpp"

#include <algorithm>

namespace forkpoint::net {

Match::Match(SessionBase& game, Transport& transport, MeshOptions settings)
    : session(game),
      engine(detail::engine_of(game)),
      options(std::move(settings)),
      links(transport, options.max_transfer_bytes, stats) {}

Peer& Match::self() {
    return *find(token);
}

Peer* Match::find(Token of) {
    const auto found = std::find_if(peers.begin(), peers.end(), [&](const Peer& p) { return p.seat.token == of; });
    return found == peers.end() ? nullptr : &*found;
}

Peer* Match::at_link(LinkId link) {
    const auto found = std::find_if(peers.begin(), peers.end(), [&](const Peer& p) { return p.link == link; });
    return found == peers.end() || found->self ? nullptr : &*found;
}

Peer& Match::leader() {
    return *std::find_if(peers.begin(), peers.end(), [](const Peer& peer) { return !peer.dropped; });
}

Frame Match::reach() const {
    // Two input delays of the most that a session allows, with as much again to spare.
    return 4096 + 2 * (engine.info().prediction_window + second());
}

void Match::count(Fault fault) {
    switch (fault) {
        case Fault::none: break;
        case Fault::malformed: ++stats.malformed; break;
        case Fault::replayed: ++stats.replayed; break;
        case Fault::far_future: ++stats.far_future; break;
        case Fault::foreign_input: ++stats.foreign_input; break;
    }
}

void Match::fail(Code code, std::string message) {
    if (!failure) failure = Status(code, std::move(message));
}

void Match::hold() {
    std::optional<Frame> last = promise;
    if (awaiting_remedy) last = std::min(last.value_or(repair.frame), repair.frame - 1);
    engine.hold_final(last);
}

Fault Match::check(const Seat& seat, ByteView bundle) {
    if (!split_bundle(bundle, split_) || split_.size() < seat.players) return Fault::malformed;
    if (split_.size() > seat.players) return Fault::foreign_input;
    const auto valid = [&](ByteView input) { return engine.valid_input(input); };
    return std::all_of(split_.begin(), split_.end(), valid) ? Fault::none : Fault::malformed;
}

Fault Match::check(const Peer& peer, const Stretch& inputs) {
    if (!started()) return inputs.bundles.empty() ? Fault::none : Fault::malformed;
    if (inputs.from > peer.inputs.end() || beyond_reach(inputs.end())) return Fault::far_future;
    for (const Bundle& bundle : inputs.bundles) {
        if (const Fault fault = check(peer.seat, bundle); fault != Fault::none) return fault;
    }
    return Fault::none;
}

void Match::confirm(const Seat& seat, Frame frame, ByteView bundle) {
    // A joiner is also given inputs from before its first state, which only others may need.
    if (frame < session.final_frame()) return;
    split_bundle(bundle, split_);
    for (std::uint32_t i = 0; i < seat.players; ++i) {
        const Status taken = engine.confirm_input(seat.first_player + i, frame, split_[i]);
        if (!taken) fail(taken.code(), taken.message());
    }
}

void Match::append(Peer& peer, ByteView bundle) {
    confirm(peer.seat, peer.inputs.end(), bundle);
    peer.inputs.bundles.emplace_back(bundle.begin(), bundle.end());
}

void Match::extend(Peer& peer, const Stretch& inputs) {
    while (peer.inputs.end() < inputs.end()) append(peer, inputs.bundles[peer.inputs.end() - inputs.from]);
}

}  // namespace forkpoint::net
