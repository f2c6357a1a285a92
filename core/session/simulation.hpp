#pragma once

#include <forkpoint/detail/game.hpp>
#include <forkpoint/detail/snapshot.hpp>
#include <forkpoint/field_diff.hpp>

namespace forkpoint::detail {

/// What a session adds to the game's state. It stands first in the encoding, as "$session".
struct SessionPart {
    /// Those of the last tick.
    std::vector<Player> players;
    XorShift rng;
};
FORKPOINT_FIELDS(SessionPart, players, rng)

/// The world and the session's part of the state: saves them, loads them and runs single passes.
class Simulation {
public:
    Simulation(std::unique_ptr<Game> game, int tick_rate);

    Game& game() const { return *game_; }
    const SchemaPtr& schema() const { return schema_; }
    const std::vector<Player>& players() const { return part_.players; }
    void seed(std::uint64_t seed) { part_.rng = XorShift(seed); }

    void save(Frame frame, Snapshot& snapshot);
    void load(const Snapshot& snapshot);
    /// Whether the bytes are a state of this game.
    Status check(ByteView state) const;
    /// Loads a checked state from another process. Local members keep their values.
    void load_foreign(ByteView state);

    /// Runs the tick on the log's frame and inputs, and adds to the log what happens.
    void run(PassLog& log, std::vector<StoredQuery>& queries);

    /// How the world now differs from a snapshot. Allocates only if it does.
    std::vector<FieldDiff> changes_since(const Snapshot& snapshot);
    std::vector<FieldDiff> differences(ByteView before, ByteView after) const;

private:
    void encode(Bytes& shared, Bytes* local);
    void decode(Decoder in);

    std::unique_ptr<Game> game_;
    SchemaPtr schema_;
    SessionPart part_;
    TickContext context_;
    Bytes now_;
    OutsideDraws outside_draws_;
};

}  // namespace forkpoint::detail
