#pragma once

// What the game thread tells the writer thread.

#include <forkpoint/detail/pass_log.hpp>
#include <variant>

namespace forkpoint::detail {

namespace message {

struct Save {
    std::uint64_t order = 0;
    std::uint32_t slot = 0;
};

/// The arena holds the guard's finding.
struct Load {
    std::uint64_t order = 0;
    std::uint32_t slot = 0;
    Frame from = 0;
    LoadCause cause = LoadCause::unknown;
    Player player = 0;
    RawSite site;
};

struct Pass {
    std::uint64_t order = 0;
    Slice context;
    Slice outside_write;
    /// If not, the queue was short of room and only the events came along.
    bool detailed = true;
};

/// A session's state is final. The inputs are those of the tick before it.
struct Final {
    FrameHead head;
    bool has_inputs = false;
    bool has_state = true;
    /// The state does not come along, as it has come already: it is the frame's last guess.
    bool as_guessed = false;
};

/// A session's state that is not final yet. Where it found no room, the head has its hash.
struct Guess {
    FrameHead head;
    bool has_state = true;
};

/// A game with its own netcode showed its state, in its own form.
struct Seen {
    bool has_state = true;
};

/// Such a game's tick has just made a state with this hash.
struct Made {
    std::uint64_t hash = 0;
};

/// The bytes of such a game's world have changed since its tick, and come along.
struct Changed {};

/// Such a game gave its checksum or its own number for the frame.
struct Mark {
    std::optional<std::uint64_t> checksum;
    std::optional<std::int64_t> label;
};

/// Such a game will not go back before the frame.
struct Settle {
    /// The newest state that is final if the match ends here.
    Frame final = 0;
};

/// The arena holds the kind and then the text.
struct Remark {
    std::optional<Player> player;
    std::size_t kind_size = 0;
};

/// Messages about the frames from the envelope's to `last` found no room.
struct Lost {
    Frame last = 0;
};

/// The game has gone back past the frames from the envelope's to `last`, which were taken as final.
struct Doubt {
    Frame last = 0;
};

/// Every frame so far must get to the disk, and stay there: with a ticket at once, and otherwise at the next commit.
struct Flush {
    std::uint64_t ticket = 0;
};

/// Rare and large things travel on the heap. The receiver deletes it.
struct Errand {
    void* work = nullptr;
};

/// The order is that of the numbers in docs/queue-file.md.
using Body =
    std::variant<Save, Load, Pass, Final, Guess, Seen, Made, Changed, Mark, Settle, Remark, Lost, Doubt, Flush, Errand>;

}  // namespace message

/// The parts of a message whose size varies.
struct Payload {
    std::span<const RawInput> inputs;
    std::span<const RawRecord> records;
    ByteView arena;
    ByteView state;

    std::size_t size() const { return inputs.size_bytes() + records.size_bytes() + arena.size() + state.size(); }
};

/// A message as the writer thread gets it. It may swap `state` for another buffer.
struct Message {
    /// Where it begins in the stream of all messages.
    std::uint64_t position = 0;
    Frame frame = 0;
    message::Body body;
    std::vector<RawInput> inputs;
    std::vector<RawRecord> records;
    Bytes arena;
    Bytes state;
    /// Of `state`, if one came along.
    std::optional<std::uint64_t> state_hash;
};

}  // namespace forkpoint::detail
