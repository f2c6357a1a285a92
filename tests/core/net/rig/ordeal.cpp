#include "tests/core/net/rig/ordeal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/engine.hpp>
#include <random>

#include "tests/core/net/rig/arena.hpp"

namespace forkpoint::rig {
namespace {

constexpr Frame no_limit = Frame{1} << 60;

const Setup& setup_of(const Node& node) {
    return detail::engine_of(node.session()).info().setup;
}

/// The last frame that a recording of `node` claims to share with `other`.
Frame shared_until(const Node& node, const Node& other) {
    const std::vector<Player>& seat = detail::engine_of(other.session()).info().local_players;
    Frame last = no_limit;
    for (const detail::Note& note : node.notes) {
        if (note.kind == "split" && std::count(seat.begin(), seat.end(), note.player) != 0) {
            last = std::min(last, note.frame);
        }
    }
    return last;
}

/// Whether `node` heard of the other's joining, or the other has been there from the start.
bool witnessed(const Node& node, const Node& other) {
    const auto is_join = [](const detail::Note& note) { return note.kind == "join"; };
    const auto own = std::find_if(other.notes.begin(), other.notes.end(), is_join);
    if (own == other.notes.end() || other.finals.contains(0)) return true;
    return std::any_of(node.notes.begin(), node.notes.end(), [&](const detail::Note& note) {
        return is_join(note) && note.frame == own->frame && note.player == own->player;
    });
}

class Ordeal {
public:
    Ordeal(std::uint64_t seed, Hardship hardship)
        : hardship_(hardship),
          random_(seed),
          conditions_{.latency = 1ms * below(120),
                      .jitter = 1ms * below(50),
                      .loss = 0.01 * below(16),
                      .duplication = 0.01 * below(5),
                      .reordering = 0.01 * below(10)},
          arena_(conditions_, seed) {}

    Outcome run() {
        arena_.options.mesh.resync = hardship_ == Hardship::desyncs;
        begin(2 + below(4));
        for (int count = 3 + below(8); count > 0; --count) {
            pass_time(below(std::array{3, 20, 100, 500}[below(4)]));
            strike();
        }
        while (!cures_.empty()) pass_time(1);
        const auto settled = [](const Node& node) { return !node.mesh || node.mesh->state() != MeshState::joining; };
        arena_.run_until([&] { return std::all_of(arena_.nodes.begin(), arena_.nodes.end(), settled); }, 6000);
        // Most matches are at rest by now. The others get the time of the longest timeout.
        for (const int steps : {400, 1500}) {
            pass_time(steps);
            outcome_.trouble.clear();
            for (std::size_t i = 0; i < arena_.nodes.size() && outcome_.trouble.empty(); ++i) {
                outcome_.trouble = judge(i);
            }
            if (outcome_.trouble.empty()) break;
        }
        for (std::size_t i = 0; i < arena_.nodes.size(); ++i) tally(i);
        return outcome_;
    }

private:
    int below(std::size_t bound) { return static_cast<int>(random_() % bound); }

    void begin(std::uint32_t peers) {
        if (below(3) != 0) return arena_.start(peers, [&](std::size_t) { choose_options(); });
        // The misfortunes begin while the peers are still gathering.
        arena_.options.mesh.start_peers = peers;
        for (std::uint32_t i = 0; i < peers; ++i) {
            choose_options();
            i == 0 ? arena_.add().mesh->host() : arena_.join(below(i)).mesh->poll();
            pass_time(below(40));
        }
    }

    void choose_options() {
        GameOptions& game = arena_.options.game;
        game.session.input_delay = below(4);
        game.session.prediction_window = 6 + below(20);
        arena_.options.mesh.local_players = below(4) == 0 ? 2 : 1;
        game.stray_draw = hardship_ == Hardship::desyncs && below(2) == 0 ? below(600) : -1;
        if (game.stray_draw >= 0) {
            first_stray_ = std::min(first_stray_, game.stray_draw);
            outcome_.log += fmt::format("p{} strays in tick {}\n", arena_.nodes.size(), game.stray_draw);
        }
    }

    void pass_time(int steps) {
        for (; steps > 0; --steps, ++step_) {
            for (auto due = cures_.begin(); due != cures_.end() && due->first <= step_; due = cures_.erase(due)) {
                due->second();
            }
            arena_.run(1);
        }
    }

    void strike() {
        std::vector<std::size_t> alive;
        for (std::size_t i = 0; i < arena_.nodes.size(); ++i) {
            if (arena_[i].mesh && arena_[i].mesh->state() <= MeshState::playing) alive.push_back(i);
        }
        if (alive.empty()) return;
        // The oldest peer leads, so its misfortunes are the hard ones.
        const std::size_t victim = alive[below(3) == 0 ? 0 : below(alive.size())];
        const int length = 10 + below(600);
        const std::string what = inflict(victim, alive, step_ + length);
        outcome_.log += fmt::format("{}: p{} {} ({})\n", arena_.network.now().count() / 16667, victim, what, length);
    }

    std::string inflict(std::size_t victim, const std::vector<std::size_t>& alive, int until) {
        Node& node = arena_[victim];
        switch (below(hardship_ == Hardship::mild ? 4 : 9)) {
            case 3: node.mesh->leave(); return "leaves";
            case 4: node.kill(); return "is killed";
            case 5: node.mesh.reset(); return "quits";
            case 6:
                node.speed = 0;
                cures_.emplace(until, [&node] { node.speed = 1; });
                return "is suspended";
            case 7: {
                std::vector<std::string> side;
                std::string names;
                for (const std::size_t i : alive) {
                    if (i == victim || below(3) == 0) names += " " + side.emplace_back(Arena::address(i));
                }
                arena_.network.partition(side);
                cures_.emplace(until, [this] { arena_.network.heal(); });
                return "is cut off, among" + names;
            }
            case 8: {
                const std::string from = Arena::address(victim);
                const std::string to = Arena::address(alive[below(alive.size())]);
                arena_.network.set_conditions(from, to, {.latency = conditions_.latency, .loss = 1});
                cures_.emplace(until, [this, from, to] { arena_.network.set_conditions(from, to, conditions_); });
                return "cannot send to " + to;
            }
            default:
                choose_options();
                arena_.join(victim);
                return "is dialled by " + Arena::address(arena_.nodes.size() - 1);
        }
    }

    void tally(std::size_t index) {
        const Node& node = arena_[index];
        outcome_.rollbacks += node.session().stats().rollbacks;
        outcome_.log += fmt::format("p{} is \"{}\" at {}:", index, setup_of(node).peer, node.session().final_frame());
        for (const detail::Note& note : node.notes) outcome_.log += fmt::format(" [{} {}]", note.frame, note.text);
        outcome_.log += " " + (node.mesh ? node.mesh->status().message() : "(gone)") + "\n";
        for (const PeerEvent& event : node.events) {
            ++(event.kind == PeerEvent::Kind::joined ? outcome_.joins : outcome_.departures);
        }
        if (!node.mesh) return;
        outcome_.disconnects += node.mesh->state() == MeshState::disconnected ? 1 : 0;
        outcome_.resyncs += static_cast<int>(node.mesh->stats().resyncs);
    }

    /// The peers that play in the same match as this one, by its own account.
    std::vector<std::size_t> company(std::size_t index) {
        const std::vector<PeerInfo> peers = arena_[index].mesh->peers();
        std::vector<std::size_t> found;
        for (std::size_t i = 0; i < arena_.nodes.size(); ++i) {
            const auto is_it = [&](const PeerInfo& peer) { return peer.name == arena_[i].mesh->name(); };
            if (i == index || (arena_[i].playing() && same_match(arena_[i], arena_[index]) &&
                               std::any_of(peers.begin(), peers.end(), is_it))) {
                found.push_back(i);
            }
        }
        return found;
    }

    /// The halves of a split match may each give a name to a joiner of their own.
    static bool same_match(const Node& a, const Node& b) {
        const Frame frame = std::min(a.session().final_frame(), b.session().final_frame());
        return setup_of(a).match_id == setup_of(b).match_id && a.finals.contains(frame) && b.finals.contains(frame) &&
               a.finals.at(frame) == b.finals.at(frame);
    }

    std::string judge(std::size_t index) {
        const Node& node = arena_[index];
        const std::string who = Arena::address(index) + ": ";
        if (!node.faults.empty()) return who + node.faults.front();
        for (const Desync& desync : node.desyncs) {
            if (desync.frame <= first_stray_) return who + "false alarm: " + desync.message;
        }
        // What `forkpoint diff` would compare of the two peers' recordings.
        for (const Node& other : arena_.nodes) {
            if (setup_of(node).match_id != setup_of(other).match_id) continue;
            // Joiners of different halves of a split match have nothing in common, and nothing to say so.
            if (!witnessed(node, other) && !witnessed(other, node)) continue;
            const Frame last = std::min({shared_until(node, other), shared_until(other, node), first_stray_});
            const std::string why = disagreement(node, other, 0, last);
            if (!why.empty()) return fmt::format("{}{} on p{}", who, why, index_of(other));
        }
        if (!node.mesh) return {};
        const MeshStats& stats = node.mesh->stats();
        if (stats.malformed + stats.oversized + stats.far_future + stats.foreign_input > 0) {
            return fmt::format("{}took honest messages for bad ones: {} malformed, {} oversized, {} early, {} foreign",
                               who, stats.malformed, stats.oversized, stats.far_future, stats.foreign_input);
        }
        if (node.mesh->state() == MeshState::left) return {};
        if (node.mesh->state() == MeshState::waiting) {
            return node.mesh->peers().size() + 1 < arena_.options.mesh.start_peers ? "" : who + "never starts";
        }
        if (node.mesh->state() == MeshState::disconnected) {
            const Status& status = node.mesh->status();
            const bool clear = status.code() == Code::timed_out || status.code() == Code::refused;
            return clear && (hardship_ != Hardship::mild || node.finals.empty()) ? "" : who + status.message();
        }
        const std::vector<std::size_t> peers = company(index);
        if (peers.front() != index && company(peers.front()) == peers) return {};
        return arena_.trouble(peers, first_stray_ == no_limit ? 0 : node.session().final_frame() - 100);
    }

    std::size_t index_of(const Node& node) {
        std::size_t index = 0;
        while (&arena_[index] != &node) ++index;
        return index;
    }

    Hardship hardship_;
    std::mt19937_64 random_;
    NetworkConditions conditions_;
    Arena arena_;
    int step_ = 0;
    std::multimap<int, std::function<void()>> cures_;
    Frame first_stray_ = no_limit;
    Outcome outcome_;
};

}  // namespace

Outcome run_ordeal(std::uint64_t seed, Hardship hardship) {
    return Ordeal(seed, hardship).run();
}

}  // namespace forkpoint::rig
