#pragma once

// The reliable messages. Each is sent as its canonical encoding, so any change here needs a new protocol_version.
// What no version may change: Hello comes first and begins with the version, and Refusal comes second.

#include <forkpoint/setup.hpp>
#include <variant>

#include "core/net/wire/packet.hpp"

namespace forkpoint::net {

inline constexpr std::uint32_t protocol_version = 3;

/// Names one attempt of one peer to be in a match. Random, and never 0.
using Token = std::uint64_t;

// Getting in

/// The dialling side's first message.
struct Hello {
    std::uint32_t version = protocol_version;
    Token token = 0;
    std::string game;
    std::uint64_t state_schema = 0;
    std::uint64_t input_schema = 0;
    std::uint32_t tick_rate = 0;
    /// The hash of the sender's Terms.
    std::uint64_t terms = 0;
    std::uint64_t seed = 0;
    /// New for each link, so that the other side's Proof is good for this link alone.
    std::uint64_t nonce = 0;
    std::uint32_t players = 0;
    /// The leader of the waiting match that the sender is in, or 0.
    Token leader = 0;
    /// The sender has no session yet, and only asks for the Particulars.
    bool scout = false;
};

/// The answer to a Hello.
struct Challenge {
    std::uint64_t nonce = 0;
};

/// That the sender has the room key. The dialling side gives its own first.
struct Proof {
    std::uint64_t code = 0;
};

/// What a session must be built with to play with a peer. A scout passes on the best that it has heard.
struct Particulars {
    /// The lower counts, and then the lower token.
    enum class Standing : std::uint8_t { in_a_match, has_a_session, scout };
    Standing standing = Standing::scout;
    Token token = 0;
    std::string game;
    std::uint32_t tick_rate = 0;
    std::uint64_t seed = 0;
    std::map<std::string, std::string> options;
};

struct Refusal {
    enum class Reason : std::uint8_t { version, mismatch, full, self, duplicate };
    Reason reason = Reason::mismatch;
    std::string text;
};

/// What the peers of a match must share. Sent in place of a Refusal to a peer whose terms differ, so that it can say
/// where; a Hello has no room for them.
struct Terms {
    std::map<std::string, std::string> content;
    std::map<std::string, std::string> options;
};

struct Contact {
    Token token = 0;
    /// Empty for the sender itself.
    std::string address;
};

/// The answer to a Proof or a Knock: who is in the sender's match, the leader first. Nobody, if it is in none.
struct Referral {
    Token token = 0;
    bool started = false;
    std::vector<Contact> members;
};

/// Repeated by a peer that is looking for a match.
struct Knock {
    /// Whether it asks the receiver, as the leader, to let it in.
    bool apply = false;
    /// The peers that it has a link to.
    std::vector<Token> linked;
};

/// A peer's place in a match. All but the token and the number of players is 0 until the match starts.
struct Seat {
    Token token = 0;
    std::uint32_t players = 0;
    /// 0 is "A".
    std::uint32_t number = 0;
    Player first_player = 0;
    Frame first_frame = 0;
};

/// One peer's inputs for consecutive frames.
struct Stretch {
    Frame from = 0;
    std::vector<Bundle> bundles;
    Frame end() const { return from + static_cast<Frame>(bundles.size()); }
};

struct Veteran {
    Seat seat;
    Stretch inputs;
    /// If so, its inputs end where it left.
    bool departed = false;
};

/// From the leader to the peer that it has let in.
struct Welcome {
    std::uint64_t decision = 0;
    std::uint64_t epoch = 0;
    /// 0 if the match has not started.
    std::uint64_t match = 0;
    /// Oldest first, the receiver last.
    std::vector<Veteran> peers;
    Frame frame = 0;
    Bytes state;
    /// Tells apart the parts of a match that has split. 0 if it never has.
    std::uint64_t branch = 0;
};

/// The first message between a new member and each older one: the decision that the sender believes let it in.
struct Bond {
    std::uint64_t decision = 0;
};

// Changing the membership

/// Where peers give different reasons for one departure, the lowest counts.
enum class Farewell : std::uint8_t { left, too_far_behind, timed_out };

struct Departure {
    Token token = 0;
    Farewell reason = Farewell::timed_out;
    Stretch inputs;
};

/// The hashes of consecutive final states.
struct Hashes {
    Frame from = 0;
    std::vector<std::uint64_t> hashes;
    Frame end() const { return from + static_cast<Frame>(hashes.size()); }
};

/// A member's part in a change. It binds the sender until the next decision.
struct Report {
    std::uint64_t epoch = 0;
    /// The members that it no longer listens to, with all that it has of their inputs.
    std::vector<Departure> dropped;
    /// It makes no later state final.
    Frame promise = 0;
    Hashes recent;
};

struct Repair {
    Frame frame = 0;
    Token source = 0;
    std::vector<Token> targets;
};

/// Ends an epoch. Every member passes it on before it says anything in the next.
struct Decision {
    std::uint64_t id = 0;
    std::uint64_t epoch = 0;
    std::vector<Departure> departures;
    bool start = false;
    std::optional<Seat> joiner;
    /// The frame of the state that the joiner is sent.
    Frame joiner_state = 0;
    std::optional<Repair> repair;
};

/// The sender leaves, and these are its last inputs and hashes.
struct Goodbye {
    Stretch inputs;
    Hashes recent;
};

/// The match has gone on without the receiver.
struct Dropped {
    Farewell reason = Farewell::timed_out;
    Frame frame = 0;
};

// After a desync

/// A TickRecord. The file and the schema are positions in the evidence's tables, counted from 1; 0 is none.
struct WireRecord {
    std::uint8_t kind = 0;
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    std::string name;
    Player player = 0;
    std::uint64_t value = 0;
    std::uint64_t bound = 0;
    std::uint32_t schema = 0;
    Bytes data;
};

using WireInputs = std::vector<std::pair<Player, Bytes>>;

/// A settled tick: its confirmed inputs, and its final pass.
struct WireTick {
    WireInputs confirmed;
    WireInputs used;
    std::string outside_write;
    std::vector<WireRecord> records;
};

struct WireFrame {
    std::uint8_t adoption = 0;
    std::optional<std::uint64_t> checksum;
    Bytes state;
    std::optional<WireTick> tick;
};

/// The parts of a TrackInfo that may differ between the peers of a match.
struct WireTrack {
    std::uint64_t id = 0;
    std::string game_version;
    std::string build_id;
    std::map<std::string, std::string> options;
    std::map<std::string, std::string> environment;
    std::uint64_t seed = 0;
    std::uint32_t prediction_window = 0;
    bool guard = false;
    bool rollback = true;
    bool state_complete = false;
    bool loadable = false;
};

/// The sender's final frames around a desync.
struct Evidence {
    Frame frame = 0;
    /// Of the sender's state in that frame, if it ever had one.
    std::optional<std::uint64_t> hash;
    WireTrack track;
    std::vector<std::string> files;
    std::vector<std::string> schemas;
    Frame from = 0;
    std::vector<WireFrame> frames;
};

/// The state that a Repair calls for.
struct Remedy {
    Frame frame = 0;
    Bytes state;
};

using Message = std::variant<Hello, Refusal, Referral, Knock, Welcome, Bond, Report, Decision, Goodbye, Dropped, Hashes,
                             Evidence, Remedy, Terms, Challenge, Proof, Particulars>;

Bytes write_message(const Message& message);
/// Nothing if the bytes are malformed or a number is out of range. Of another version's Hello, only the version is
/// read.
std::optional<Message> read_message(ByteView bytes);

/// Text from the network, cut short and with all but printable ASCII replaced, fit for a message.
std::string printable(std::string_view text);

/// "A" for 0, "Z" for 25, "AA" for 26.
std::string peer_name(std::uint32_t number);

}  // namespace forkpoint::net
