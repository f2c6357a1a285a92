#pragma once

#include <deque>

#include "formats/job/replay_job.hpp"
#include "formats/job/replay_step.hpp"

namespace forkpoint::detail {

/// A step for the game, and what the output should say about it.
struct Cue {
    ReplayStep step;
    /// Save, load and pass: the entry for the output's schedule.
    Step entry;
    /// Report: how the state came to be.
    Adoption adoption = Adoption::none;
    /// Report: false if the state rests on guesses that the track never settled.
    bool final = true;
    /// Report: the frame has been reported before, and the game has loaded or saved it since.
    bool again = false;
    /// Pass: the confirmed inputs, if this is the tick's final pass.
    std::optional<Inputs> confirmed;
};

/// Reads a track as the steps of one mode of replay, a few frames at a time. Calls throw formats::Error; the code is
/// Code::not_found where the recordings lack what the mode needs.
class Script {
public:
    Script(formats::Track track, formats::Tracks lenders, const formats::Variation& variation);

    /// The last state that is reported.
    Frame last() const { return last_; }
    /// Those of the first tick.
    const std::vector<Player>& players() const { return players_; }
    /// Nothing after the last state's report.
    std::optional<Cue> next();
    /// Takes the answer to the report that was cued last. Returns whether it is to stand for its frame.
    bool take_answer(const Cue& report, std::optional<ByteView> state, std::optional<std::uint64_t> checksum);

private:
    struct Lender {
        std::vector<formats::Gap> gaps;
        formats::Track track;
    };

    Frame last_guessed_state() const;
    void find_adoptions();
    /// The recorded state to start from, if not the game's own start.
    std::optional<Frame> state_to_start_from() const;
    /// The track's record of a tick, or else a lender's, with its inputs.
    std::optional<FrameRecord> settled_tick(Frame tick) const;

    /// The track's own, or else an equal one of a lender's.
    std::optional<FrameRecord> stored_state(Frame frame) const;
    bool must_catch_up() const { return astray_ && frame_ == from_; }

    void cue_adoption(Frame frame);
    void cue_report(Frame frame);
    void cue_plain_tick();
    void skip_schedule_before(Frame frame);
    bool follows_schedule() const;
    bool may_show_again();
    void cue_scheduled_step();
    void cue_another_look();
    void cue_way_to_logged_pass(Frame tick);
    void cue_scheduled_load(Cue cue);
    void read_schedule_through(Frame frame);
    bool adopts_by_load(Frame frame) const;
    [[noreturn]] void lack(const std::string& what) const;

    formats::Track track_;
    std::vector<formats::Gap> gaps_;
    std::vector<Lender> lenders_;
    formats::ReplayMode mode_;
    formats::FrameRange final_frames_;
    Frame last_final_ = 0;
    Frame last_ = 0;
    std::map<Frame, Adoption> adoptions_;
    std::vector<Player> players_;

    std::deque<Cue> cues_;
    /// Where the game will stand, and what it will have reported, once the cues are done.
    Frame frame_ = 0;
    Frame reported_ = -1;
    /// Variation::from, and whether the latest state before it that the track knows came out otherwise.
    std::optional<Frame> from_;
    bool astray_ = false;

    /// As-played: the steps read and not yet cued, by their order.
    std::map<std::uint64_t, Cue> schedule_;
    std::uint64_t next_order_ = 0;
    Frame schedule_read_ = 0;
    std::map<std::uint32_t, Frame> slots_;
    std::optional<Frame> schedule_until_;
    std::optional<Frame> schedule_from_;
    /// Whether the state that was reported last is not the track's.
    bool unmatched_ = false;
};

}  // namespace forkpoint::detail
