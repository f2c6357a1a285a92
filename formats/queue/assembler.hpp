#pragma once

#include <deque>
#include <limits>

#include "formats/queue/frame_sink.hpp"
#include "formats/queue/message.hpp"

namespace forkpoint::detail {

/// Gathers the messages about each frame until its tick is settled, then hands the frame to the file. It runs on the
/// writer thread, and again in a reader, on what a crash has left in the queue. By itself it understands a session,
/// which says what is final.
class Assembler {
public:
    Assembler(FrameSink& file, std::string source_root) : file_(file), expander_(std::move(source_root)) {}
    virtual ~Assembler() = default;

    virtual void take(Message& message);
    /// From here on, every commit holds the frames that are open now, as they then stand.
    void promise_open_frames();
    struct Tail {
        std::vector<FrameRecord*> frames;
        bool changed = false;
    };
    /// What a commit must hold now, ascending.
    Tail tail();
    /// Hands over the frames that were never settled.
    void finish() { close_before(std::numeric_limits<Frame>::max()); }
    /// Makes final what the game would have, had it closed the recording after the last message.
    virtual void settle_after_crash() {}

    /// Hands over the frames before `frame`, and takes no more notice of them.
    void close_before(Frame frame);
    Frame closed_before() const { return closed_before_; }
    std::size_t open_count() const { return open_.size(); }

    /// From here on, large states wait in the store and not in memory.
    void park_in(MessageStore& store) { store_ = &store; }
    /// Call it before the store gives up what it holds.
    void unpark_all();

protected:
    struct OpenFrame {
        FrameRecord record;
        /// Its state or some of its records were dropped.
        bool detail_dropped = false;
        bool records_dropped = false;
        /// The game gave a state that is not of the form that it declared.
        bool state_refused = false;
        /// The head and the state are a session's guess.
        bool guessed = false;
        /// The position of the message that brought the state.
        std::uint64_t source = 0;
        /// The state is there, and not in `record`.
        bool parked = false;
    };

    /// Null for a frame that has been handed over.
    OpenFrame* open(Frame frame);
    bool is_lost(Frame frame) const;
    /// Gives the frame the state that came with the message.
    void keep_state(OpenFrame& entry, Bytes state, const Message& message);
    /// Puts the state back into `record`.
    void unpark(OpenFrame& entry);
    /// Turns a state as it came into `state`, as it is stored. It may swap the two.
    virtual void restore(Bytes& given, Bytes& state) { state.swap(given); }

    FrameSink& file_;
    std::map<Frame, OpenFrame> open_;

private:
    void add_step(Frame frame, Step step);
    void take_pass(const Message& message, const message::Pass& pass);
    void take_final(Message& message, const message::Final& final);
    void take_guess(Message& message, const message::Guess& guess);
    void forget_guess(OpenFrame& entry);
    void take_lost(formats::FrameRange frames);

    PassExpander expander_;
    MessageStore* store_ = nullptr;
    Frame closed_before_ = std::numeric_limits<Frame>::min();
    Frame promised_before_ = std::numeric_limits<Frame>::min();
    /// A game that stands still costs no writes.
    bool tail_changed_ = true;
    /// Ascending and apart. A frame that missed any message is left out whole: its last pass may not be the final one.
    std::deque<formats::FrameRange> lost_;
};

}  // namespace forkpoint::detail
