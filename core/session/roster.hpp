#pragma once

#include <forkpoint/detail/game.hpp>
#include <limits>

namespace forkpoint::detail {

inline constexpr Frame never = std::numeric_limits<Frame>::max();
inline constexpr int max_input_delay = 1000;

/// One player's confirmed inputs, from the oldest frame that is still needed. It allocates only while it grows.
class InputRing {
public:
    /// How far past the oldest frame an input may lie. It bounds what a peer can make us store.
    static constexpr Frame max_lead = Frame{1} << 16;

    struct Known {
        Frame frame = 0;
        ByteView data;
    };

    InputRing(Frame first, ByteView neutral);

    Frame first_missing() const { return first_missing_; }
    /// The input of `frame` if it is confirmed, else the last one known before it.
    Known latest(Frame frame) const;
    /// Whether `frame` is stored or forgotten.
    bool has(Frame frame) const { return frame < first_missing_ || cell(frame).frame == frame; }
    /// Whether an input other than this one is stored for the frame.
    bool contradicts(Frame frame, ByteView input) const;
    bool in_reach(Frame frame) const { return frame - oldest_ < max_lead; }
    /// The frame must be missing and in reach.
    void store(Frame frame, ByteView input);
    /// Forgets confirmed frames only.
    void forget_before(Frame frame);

private:
    struct Cell {
        Frame frame = -1;
        Bytes data;
    };
    const Cell& cell(Frame frame) const { return cells_[static_cast<std::size_t>(frame) % cells_.size()]; }

    std::vector<Cell> cells_;
    Frame oldest_;
    Frame first_missing_;
    Bytes before_oldest_;
};

struct Seat {
    Player player = 0;
    Frame joins = 0;
    Frame leaves = never;
    bool local = false;
    Frame delay = 0;
    InputRing inputs;

    bool plays(Frame frame) const { return joins <= frame && frame < leaves; }
};

/// Who plays when, and with which inputs.
class Roster {
public:
    /// Ascending by player.
    const std::vector<Seat>& seats() const { return seats_; }
    const std::vector<Player>& local_players() const { return local_players_; }
    Seat* find(Player player);
    const Seat* find(Player player) const;
    void add(Seat seat);

    /// The first tick for which someone's input is missing, or `never`.
    Frame first_unconfirmed() const;
    /// Adds the tick's inputs to the log, guessing the missing ones.
    void gather(Frame frame, Game& game, PassLog& log) const;
    /// Frees the inputs before a final frame, and the seats of those who left before it.
    void forget_before(Frame frame);
    /// For a late join: whoever sat down before `frame` gives way to the adopted state's players.
    void restart_at(Frame frame, const std::vector<Player>& players, ByteView neutral);

private:
    void list_local_players();

    std::vector<Seat> seats_;
    std::vector<Player> local_players_;
};

}  // namespace forkpoint::detail
