#pragma once

#include "recorder/pipeline/message.hpp"
#include "recorder/pipeline/track_file.hpp"

namespace forkpoint::detail {

/// On the writer thread: gathers the messages about each frame until its tick is settled, then hands the frame to
/// the file. By itself it understands a session, which says what is final.
class Assembler {
public:
    Assembler(TrackFile& file, std::string source_root) : file_(file), expander_(std::move(source_root)) {}
    virtual ~Assembler() = default;

    virtual void take(Message& message);
    /// From here on, every commit holds the frames that are open now, as they then stand.
    void promise_open_frames();
    void commit();
    /// Hands over the frames that were never settled.
    virtual void finish();

protected:
    struct OpenFrame {
        FrameRecord record;
        /// Its state or some of its records were dropped.
        bool thinned = false;
        bool records_dropped = false;
        /// The game gave a state that is not of the form that it declared.
        bool state_refused = false;
        /// The head and the state are a session's guess.
        bool guessed = false;
    };

    /// Null for a frame that has been handed over.
    OpenFrame* open(Frame frame);
    /// Hands over the frames before `frame`.
    void close_before(Frame frame);
    bool is_lost(Frame frame) const;

    TrackFile& file_;
    std::map<Frame, OpenFrame> open_;

private:
    void add_step(Frame frame, Step step);
    void take_pass(const Message& message, const message::Pass& pass);
    void take_final(Message& message, const message::Final& final);
    void take_guess(Message& message, const message::Guess& guess);
    void forget_guess(OpenFrame& entry);
    void take_lost(formats::FrameRange frames);

    PassExpander expander_;
    Frame closed_before_ = std::numeric_limits<Frame>::min();
    Frame promised_before_ = std::numeric_limits<Frame>::min();
    /// A game that stands still costs no writes.
    bool tail_changed_ = true;
    /// Ascending and apart. A frame that missed any message is left out whole: its last pass may not be the final one.
    std::deque<formats::FrameRange> lost_;
};

}  // namespace forkpoint::detail
