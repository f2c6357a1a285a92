#include "samples/faults/match.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/engine.hpp>
#include <forkpoint/digest.hpp>
#include <forkpoint/simulated_link.hpp>
#include <fstream>
#include <thread>

#include "samples/faults/game.hpp"

namespace faults {
namespace {

using forkpoint::Frame;
using forkpoint::Player;
using samples::require;

constexpr std::chrono::milliseconds frame_time{16};

/// In the first half of each round a bot turns, dashes, fires and switches its shield. In the second half it holds
/// still, so that some ticks are never run again.
Input bot_input(std::uint64_t seed, Player player, Frame frame) {
    constexpr Frame round_frames = 24;
    constexpr std::array<Input, 8> ways{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
    const auto choice = [&](Frame round, char what, std::uint64_t choices) {
        forkpoint::XorShift dice(forkpoint::Digest().add(what).add(seed).add(player).add(round).value());
        return static_cast<Frame>((dice.next() >> 32) % choices);
    };
    const Frame round = frame / round_frames;
    const auto frames_since = [&](char what) { return frame % round_frames - choice(round, what, 11); };
    Input input = ways.at(choice(frames_since('t') >= 0 ? round : round - 1, 'w', ways.size()));
    if (frames_since('d') == 0 || frames_since('d') == 1) input.buttons |= dash_button;
    if (frames_since('f') == 0) input.buttons |= fire_button;
    if ((frames_since('s') >= 0) == (round % 2 == 0)) input.buttons |= shield_button;
    return input;
}

/// stale-cache: B takes over this state of A's, and its player joins a little later.
Frame transferred_frame(const Settings& settings) {
    return first_hop_from(settings.tick) + 1;
}

Frame first_tick_of(const Settings& settings, Player player) {
    return settings.fault == Fault::stale_cache && player == peer_b ? transferred_frame(settings) + 4 : 0;
}

Machine machine_of(const Settings& settings, Player peer) {
    Machine machine{.debug_key_down = settings.fault == Fault::debug_key && peer == peer_b,
                    .garbage = static_cast<std::uint8_t>(0xA0 + peer)};
    if (settings.fault == Fault::tuning_file && peer == peer_b) ++machine.overtime_speed;
    return machine;
}

/// Before the match, each player has wandered through the menus in their own way.
void give_heap_a_past(Player peer) {
    std::array<std::unique_ptr<DroneBody>, drone_count> previews;
    for (auto& preview : previews) preview = std::make_unique<DroneBody>();
    std::ranges::sort(previews);
    for (Player turn = 0; turn < 83 * peer; ++turn) std::ranges::next_permutation(previews);
    for (auto& preview : previews) preview.reset();
}

/// The world in the game's own words, which owe nothing to Forkpoint's encoding.
std::string text_of(const World& world) {
    const auto place = [](Point at) { return fmt::format("{},{}", at.x, at.y); };
    std::string text;
    for (const Pawn& pawn : world.pawns) {
        text += fmt::format("pawn {} {} {} {} {} {}; ", pawn.id, place(pawn.at), pawn.hp, pawn.score, pawn.shielded,
                            pawn.dash_used);
    }
    for (const Coin& coin : world.coins) text += fmt::format("coin {} {} {}; ", coin.id, place(coin.at), coin.spin);
    for (const Shot& shot : world.shots) {
        text += fmt::format("shot {} {} {} {}; ", shot.id, shot.owner, place(shot.at), shot.life);
    }
    for (const Drone& drone : world.drones) text += fmt::format("drone {} {}; ", drone.id, place(drone.at));
    return text + fmt::format("aim {}; storm {}; heat {:a}; next id {}; rng {}", place(world.magnet.aim),
                              world.storm_cooldown_ms, world.heat, world.next_id, world.rng.state());
}

/// Keeps one final state, as a veteran does for a peer that joins.
class StateTransfer final : public forkpoint::detail::Observer {
public:
    explicit StateTransfer(Frame frame) : frame_(frame) {}
    void on_final(const forkpoint::detail::FinalView& final) override {
        if (final.head.frame == frame_) state.assign(final.state.begin(), final.state.end());
    }
    forkpoint::Bytes state;

private:
    Frame frame_;
};

/// A game, and the link over which the other peers' inputs reach it.
class Peer {
public:
    Peer(const Match& match, Player seat)
        : settings_(match.settings),
          seat_(seat),
          game_(settings_, machine_of(settings_, seat), session_options(match)),
          link_({.latency = std::chrono::milliseconds(match.latency_ms),
                 .jitter = std::chrono::milliseconds(match.latency_ms),
                 .seed = 2 * (settings_.seed * max_players + seat)}) {}

    Game& game() { return game_; }
    bool joins_late() const { return first_tick_of(settings_, seat_) > 0; }

    void play_until(Frame end) {
        auto& session = game_.session();
        if (const Frame tick = first_tick_of(settings_, peer_b); tick > 0) {
            require(session.join(peer_b, tick, seat_ == peer_b));
        }
        for (Frame frame = session.frame(); frame < end; ++frame) {
            for (Player player = 0; player < settings_.players; ++player) {
                if (frame < first_tick_of(settings_, player)) continue;
                const Input input = bot_input(settings_.seed, player, frame);
                if (player == seat_) require(session.queue_input(player, input));
                if (player != seat_) link_.send(player, seat_, {player, frame, input}, frame * frame_time);
            }
            receive(frame * frame_time);
            require(session.advance());
            if (seat_ == peer_b) render();
        }
        receive(std::chrono::nanoseconds::max());
        require(session.settle());
    }

private:
    struct Message {
        Player player;
        Frame frame;
        Input input;
    };

    forkpoint::SessionOptions session_options(const Match& match) const {
        forkpoint::SessionOptions options{.prediction_window = static_cast<int>(2 * match.latency_ms / 16 + 4),
                                          .seed = settings_.seed};
        options.setup.peer = peer_name(seat_);
        if (joins_late()) return options;
        options.local_players = {seat_};
        for (Player player = 0; player < settings_.players; ++player) {
            if (first_tick_of(settings_, player) == 0) options.players.push_back(player);
        }
        return options;
    }

    void receive(std::chrono::nanoseconds now) {
        while (const std::optional<Message> message = link_.receive(seat_, now)) {
            const auto [player, frame, input] = *message;
            // late-command: from one message on, the numbers are off by one. That frame repeats the input before it.
            const bool late = seat_ == peer_b && player == 0 && settings_.acts(Fault::late_command, frame);
            if (late && frame == settings_.tick) {
                const Input before = frame > 0 ? bot_input(settings_.seed, player, frame - 1) : Input{};
                require(game_.session().confirm_input(player, frame, before));
            }
            require(game_.session().confirm_input(player, late ? frame + 1 : frame, input));
        }
    }

    /// Only B has a window, and for a while its frames are slow.
    void render() {
        game_.draw();
        const Frame frame = game_.session().frame();
        if (settings_.acts(Fault::wall_clock, frame) && frame < settings_.tick + 48) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
    }

    Settings settings_;
    Player seat_;
    Game game_;
    forkpoint::SimulatedLink<Message> link_;
};

void join_by_state_transfer(const Match& match, Peer& joiner) {
    const Frame frame = transferred_frame(match.settings);
    StateTransfer transfer(frame);
    Peer veteran(match, 0);
    forkpoint::detail::engine_of(veteran.game().session()).attach(transfer);
    veteran.play_until(frame);
    forkpoint::detail::Engine& engine = forkpoint::detail::engine_of(joiner.game().session());
    engine.info().local_players = {peer_b};
    require(engine.adopt(frame, transfer.state));
}

void write_worlds(const std::filesystem::path& file, const std::map<Frame, std::string>& worlds) {
    std::ofstream out(file);
    for (const auto& [frame, text] : worlds) out << frame << ' ' << text << '\n';
    if (!out.flush()) throw std::runtime_error(file.string() + ": cannot write the file");
}

}  // namespace

std::string peer_name(Player peer) {
    return {static_cast<char>('A' + peer)};
}

void play_peer(const Match& match, Player peer) {
    give_heap_a_past(peer);
    Peer self(match, peer);
    std::filesystem::path file = match.output.file_of(peer_name(peer));
    forkpoint::Recorder recorder(self.game().session(), file, match.output.offline());
    require(recorder.status());
    if (self.joins_late()) join_by_state_transfer(match, self);

    // A later pass overwrites an earlier one, so what is left in the end is final.
    std::map<Frame, std::string> worlds;
    if (match.worlds) {
        self.game().after_tick = [&](const World& world) { worlds[world.frame] = text_of(world); };
        self.game().after_tick(self.game().session().world());
    }
    self.play_until(match.frames);
    require(recorder.close());
    fmt::print("Wrote {} ({} frames, {} rollbacks)\n", file.string(), match.frames,
               self.game().session().stats().rollbacks);
    if (match.worlds) write_worlds(file.replace_extension(".worlds"), worlds);
}

}  // namespace faults
