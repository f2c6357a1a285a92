#include "tests/recorder/toy/call_orders.hpp"

#include <deque>

namespace forkpoint::toy {
namespace {

Pads true_pads(Frame tick) {
    return {Game::pad(0, tick), Game::pad(1, tick)};
}

/// What one peer knows of the other's inputs, and what it has guessed.
class Guesses {
public:
    explicit Guesses(Player seat) : remote_(1 - seat), jitter_(seat * 2 + 11) {}

    /// Lets inputs arrive, and gives the first tick that ran on a wrong guess.
    std::optional<Frame> receive(Frame now) {
        const Frame before = known_;
        known_ = std::max(known_, now - static_cast<Frame>(jitter_.below(library_window)));
        // Bursts of silence push the game to the edge of its window.
        if (now % 40 > 25) known_ = std::max(before, now + 1 - library_window);
        for (Frame tick = before; tick < known_; ++tick) {
            if (used_[tick] != Game::pad(remote_, tick)) return tick;
        }
        return {};
    }

    /// Inputs before this tick are confirmed.
    Frame known() const { return known_; }

    Pads pads(Frame tick) {
        Pads pads = true_pads(tick);
        if (tick >= known_) pads[remote_] = known_ == 0 ? 0 : Game::pad(remote_, known_ - 1);
        used_[tick] = pads[remote_];
        return pads;
    }

private:
    Player remote_;
    XorShift jitter_;
    Frame known_ = 0;
    std::map<Frame, std::uint8_t> used_;
};

/// GekkoNet's game session. `now` and `saved` are states; the library's own labels are one less.
class GekkoPeer {
public:
    GekkoPeer(Game& game, GekkoOptions options)
        : game_(game), options_(options), guesses_(game.seat), ring_(options.limited_saving ? 2 : library_window + 2) {
        save(0);
    }

    void update(Frame now) {
        const std::optional<Frame> wrong = guesses_.receive(now);
        if (options_.run_ahead > 0 && now > 0 && !wrong && !save_is_due(now)) game_.load(run_ahead_state_);
        if (wrong) play_again(options_.limited_saving ? saved_ : *wrong, now, std::min(*wrong + 1, guesses_.known()));
        if (save_is_due(now)) play_again(saved_, now, guesses_.known());

        game_.advance(guesses_.pads(now), options_.run_ahead == 0);
        if (!options_.limited_saving) save(now + 1);
        if (options_.run_ahead > 0) game_.save(run_ahead_state_, now + 1);
        for (int i = 1; i <= options_.run_ahead; ++i) game_.advance(guesses_.pads(now + i), i == options_.run_ahead);
    }

private:
    bool save_is_due(Frame now) const { return options_.limited_saving && now - saved_ > library_window; }
    World& buffer(Frame state) { return ring_[state % std::ssize(ring_)]; }

    void save(Frame state) {
        game_.save(buffer(state), state - 1);
        saved_ = state;
    }

    void play_again(Frame from, Frame now, Frame state_to_keep) {
        game_.load(buffer(from));
        for (Frame tick = from; tick < now; ++tick) {
            game_.advance(guesses_.pads(tick), false);
            if (!options_.limited_saving || tick + 1 == state_to_keep) save(tick + 1);
        }
    }

    Game& game_;
    GekkoOptions options_;
    Guesses guesses_;
    std::vector<World> ring_;
    World run_ahead_state_;
    Frame saved_ = 0;
};

/// GGPO has the game allocate each save. Here no address ever comes back, which is the harder case.
class GgpoSaves {
public:
    explicit GgpoSaves(Game& game) : game_(game) {
        save(0);
        save(0);
    }

    void load(Frame state) { game_.load(*newest_.at(state)); }
    void tick(Frame tick, const Pads& pads, bool displayed) {
        game_.advance(pads, displayed);
        save(tick + 1);
    }

private:
    void save(Frame state) { game_.save(*(newest_[state] = &buffers_.emplace_back()), state); }

    Game& game_;
    std::deque<World> buffers_;
    std::map<Frame, World*> newest_;
};

}  // namespace

void play_ggpo(Game& game, Frame frames) {
    GgpoSaves saves(game);
    Guesses guesses(game.seat);
    for (Frame now = 0; now < frames; ++now) {
        const std::optional<Frame> wrong = guesses.receive(now);
        if (wrong) saves.load(*wrong);
        for (Frame tick = wrong.value_or(now); tick <= now; ++tick) saves.tick(tick, guesses.pads(tick), tick == now);
    }
}

void play_ggpo_sync_test(Game& game, Frame frames, int distance) {
    GgpoSaves saves(game);
    for (Frame now = 1; now <= frames; ++now) {
        saves.tick(now - 1, true_pads(now - 1), true);
        if (now % distance != 0) continue;
        saves.load(now - distance);
        for (Frame tick = now - distance; tick < now; ++tick) saves.tick(tick, true_pads(tick), false);
    }
}

void play_gekko(Game& game, Frame frames, GekkoOptions options) {
    GekkoPeer peer(game, options);
    for (Frame now = 0; now < frames; ++now) peer.update(now);
}

void play_gekko_stress(Game& game, Frame frames, int distance) {
    std::vector<World> ring(distance + 2);
    for (Frame now = 0; now < frames; ++now) {
        const Frame first = now > distance ? now - distance + 1 : now;
        if (now > distance) game.load(ring[(first - 1) % std::ssize(ring)]);
        for (Frame tick = first; tick <= now; ++tick) {
            game.advance(true_pads(tick), tick == now);
            game.save(ring[tick % std::ssize(ring)], tick);
        }
    }
}

void play_spectator(Game& game, Frame frames) {
    game.observe();
    for (Frame tick = 0; tick < frames; ++tick) {
        game.advance(true_pads(tick), true);
        game.observe();
    }
}

}  // namespace forkpoint::toy
