#pragma once

// What a track holds. The recorder writes these, the tools read them, and peers send them as evidence.

#include <forkpoint/detail/schema.hpp>
#include <forkpoint/setup.hpp>

namespace forkpoint::detail {

/// A source line. It only labels a record: lines move between builds.
struct Site {
    std::string file;  ///< Relative to the game's source root, with forward slashes.
    std::uint32_t line = 0;
    bool operator==(const Site&) const = default;
};
using SitePtr = std::shared_ptr<const Site>;

/// Stands for data that every peer must pass into the tick alike, such as disconnect flags.
inline constexpr Player shared_input = 0xFFFFFFFF;

struct PlayerInput {
    Player player = 0;
    Bytes data;  ///< Encoded under the track's input schema; raw bytes if it has none, and for shared_input.
    bool operator==(const PlayerInput&) const = default;
};

/// Sorted by player. The players listed are the frame's roster.
using Inputs = std::vector<PlayerInput>;

enum class RecordKind : std::uint8_t { query, draw, checkpoint, event, hint };

/// One thing that happened inside a pass. Members that a kind does not use are zero or empty.
///
/// | kind       | name                      | player | value               | bound         | data       |
/// | query      | "input" for a whole input | asked  | hash of arguments   |               | the answer |
/// | draw       | empty, or see below       |        | generator's output  | n of below(n) |            |
/// | checkpoint | its name                  |        | hash of the value   |               | if small   |
/// | event      | its type                  |        |                     |               | its data   |
/// | hint       | the entity                |        | time, double's bits |               | the value  |
struct TickRecord {
    RecordKind kind = RecordKind::query;
    SitePtr site;  ///< Null if unknown.
    std::string name;
    Player player = 0;
    std::uint64_t value = 0;
    std::uint64_t bound = 0;
    SchemaPtr schema;  ///< Of `data`. Null for raw bytes or no data.
    Bytes data;
};

/// The name of a draw that was made between the tick before and this pass.
inline constexpr std::string_view outside_draw_name = "outside";

inline bool is_outside_draw(const TickRecord& record) {
    return record.kind == RecordKind::draw && record.name == outside_draw_name;
}

enum class StepKind : std::uint8_t { save, load, pass };

/// Why a state was loaded.
enum class LoadCause : std::uint8_t { unknown, query, roster, adoption, sync_test };

/// One entry of the schedule: state N was saved, state N was loaded, or tick N ran.
struct Step {
    StepKind kind = StepKind::pass;
    /// Position in the track's schedule, counted from 0 without holes. A hole means that steps were lost.
    std::uint64_t order = 0;
    /// Save and load: which of the game's buffers.
    std::uint32_t slot = 0;
    /// Load and pass: the fields that the guard found changed just before, separated by ", ". Empty if none.
    std::string outside_write;

    /// Load: the frame that the game stood at. The rollback's depth is `from` less the step's frame.
    Frame from = 0;
    LoadCause cause = LoadCause::unknown;
    /// Load, for a query or the roster: whose input or presence changed.
    Player player = 0;
    /// Load, for a query: the one whose answer changed.
    SitePtr site;

    /// Pass: the inputs used, guesses included.
    Inputs inputs;
    /// Pass: data of the game's own that is replayed but never compared.
    Bytes context;
    /// Pass: in the order in which they happened.
    std::vector<TickRecord> records;
};

/// How a state came to be, where it was not by the tick before it.
enum class Adoption : std::uint8_t { none, join, resync };

/// The small facts about state N.
struct FrameHead {
    Frame frame = 0;
    /// If not, the state rests on guesses, and is compared only with peers that made the same ones.
    bool final = false;
    Adoption adoption = Adoption::none;
    /// hash_bytes of the encoded state. Absent where the game gave no state for this frame.
    std::optional<std::uint64_t> hash;
    /// The game's own checksum.
    std::optional<std::uint64_t> checksum;
    /// The game's own number for this frame, where it differs from ours. For display.
    std::optional<std::int64_t> label;
    bool operator==(const FrameHead&) const = default;
};

/// State N and tick N.
struct FrameRecord {
    FrameHead head;
    std::optional<Bytes> state;
    /// The members of a raw state that its layout leaves out. They never count as a divergence.
    Bytes unmapped;
    /// The confirmed inputs of tick N. Present once the tick is settled: its last pass is then the final pass.
    std::optional<Inputs> inputs;
    /// By ascending order.
    std::vector<Step> steps;
    /// Whether the passes carry their records. If not, empty records say nothing about the tick.
    bool detailed = false;

    /// The last pass of this tick, or null.
    const Step* last_pass() const {
        for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
            if (step->kind == StepKind::pass) return &*step;
        }
        return nullptr;
    }
};

/// Two accounts of one state that should agree and do not. The kind of the second step tells which they are:
///
/// | pass | Two passes of tick `frame - 1` began with the same state and inputs, and ended differently. |
/// | load | The game showed the state, loaded it, and showed another.                                   |
/// | save | The game showed the state, and with no tick or load in between showed another.              |
struct Conflict {
    Frame frame = 0;  ///< Of the two states.
    Step first_pass;
    Step second_pass;
    Bytes first_state;
    Bytes second_state;

    bool of_passes() const { return second_pass.kind == StepKind::pass; }
};

/// Something that happened around the simulation.
struct Note {
    Frame frame = 0;
    std::string kind;  ///< "alarm", "join", "leave", "resync", "stall" or "network". Readers accept others.
    std::optional<Player> player;
    std::string text;
};

/// The kinds of note by which a game with its own netcode says what was watched between its ticks. docs/format.md
/// defines them.
inline constexpr std::string_view guard_note = "guard";
inline constexpr std::string_view guard_from_save_note = "guard-from-save";
inline constexpr std::string_view guard_lapse_note = "guard-lapse";
inline constexpr std::string_view written_note = "written";
/// Its text is the milliseconds from the first tick to the first run of this one.
inline constexpr std::string_view clock_note = "clock";

enum class Origin : std::uint8_t { own, relayed, replay, imported };

/// What is known about a track before its first frame.
struct TrackInfo {
    /// Drawn at random for each run of each peer. Stored tracks with the same id are copies of one timeline.
    std::uint64_t id = 0;
    Origin origin = Origin::own;
    Setup setup;  ///< `setup.peer` is the track's name.
    /// Evidence only: compiler, standard library, CPU, floating-point mode.
    std::map<std::string, std::string> environment;
    SchemaPtr state_schema;             ///< Null only if the track has no states.
    SchemaPtr input_schema;             ///< Null for raw bytes.
    std::vector<Player> local_players;  ///< The seat.
    std::uint64_t seed = 0;             ///< Of the session's own random stream.
    std::uint32_t tick_rate = 0;        ///< Must match between peers. 0 if unknown.
    std::uint32_t prediction_window = 0;
    bool light = false;
    bool guard = false;           ///< Writes between ticks were watched for.
    bool rollback = true;         ///< False if wrong guesses were left standing on purpose.
    bool state_complete = false;  ///< The game declares that the state holds everything that the tick reads.
    bool loadable = false;        ///< A recorded state can be loaded into another process.
};

/// A track id that no other run will have.
std::uint64_t new_track_id();

}  // namespace forkpoint::detail
