#pragma once

#include "inspector/run/api_names.hpp"
#include "inspector/diagnosis/lab.hpp"

namespace forkpoint::analysis {

/// What the experiments showed, to be added to a verdict.
struct Conclusion {
    Cause cause = Cause::undetermined;
    std::vector<std::string> suspects;
    std::vector<std::string> evidence;
    std::string next_step;
    /// For a track with nothing to differ from: the replay that shows it wrong, or else the one that reproduces it.
    std::optional<Track> witness;
    /// Whether the game may have checkpoints in the guilty tick that the recordings lack.
    bool may_add_checkpoints = false;
};

/// Whether two tracks' environments agree in those of these entries that both have. Others, such as the time of the
/// start, differ between any two runs.
bool same_in(const detail::TrackInfo& a, const detail::TrackInfo& b, std::initializer_list<const char*> entries);

/// Chooses the experiments, in order, and says what follows from them. The first cause that is shown wins.
class Inquiry {
public:
    /// `recorded` is what the recordings alone show. If they show no divergence, there must be just one track.
    Inquiry(const Tracks& tracks, const Comparison& recorded, Lab& lab);

    Conclusion conclude() &&;

private:
    /// A track that the game can replay.
    struct Subject {
        std::size_t track = 0;
        /// Straight; cold if the match cannot be rebuilt up to where the track begins.
        Trial baseline;
        /// The first experiment that could not be run, if any.
        std::optional<Trial> not_run;
        /// If that was run, and did not reproduce the track.
        std::optional<Trial> as_played;
    };

    const std::string& name(std::size_t track) const { return tracks_[track].name(); }
    const detail::TrackInfo& info(std::size_t track) const { return tracks_[track].info(); }
    const ApiNames& api(std::size_t track) const { return api_names(info(track)); }
    bool misses(const Subject& subject) const { return !subject.baseline.reproduces(frame_); }
    /// Whether a difference at this frame could be the one that is to be explained.
    bool is_the_divergence(std::optional<Frame> frame) const { return frame && *frame > agreed_ && *frame <= frame_; }
    void note(std::string evidence) { conclusion_.evidence.push_back(std::move(evidence)); }
    void advise(std::string next_step);

    // inquiry.cpp
    bool joins_at(std::size_t track, Frame frame) const;
    GameRun plan(std::size_t track) const;
    bool starts_with_other_bytes(const Trial& baseline);
    void add_subject(std::size_t track);
    bool aim_at_first_miss();
    std::string debugger_advice(GameRun run, Frame tick) const;
    void offer_debugger(const GameRun& run, Frame tick) { debugger_advice_ = debugger_advice(run, tick); }
    Frame tick_that_parts(const Trial& baseline, const Trial& other, Frame seen_at);

    // repeats.cpp: does the same run always come out the same?
    bool varies(const Trial& trial, int repeats, std::uint32_t pause_ms = 0);
    bool stands_apart(const Subject& subject, const Trial& proof);
    void tell_time_from_memory(const Trial& calm, const GameRun& disturbed);
    void tell_of_later_variation();

    // misses.cpp: a replay leaves its own track
    void explain_misses();
    bool explain_miss(Subject& subject);
    Trial try_mode(Subject& subject, ReplayMode mode);
    bool guesses_explain(Subject& subject, const Trial& guessed);
    bool adoption_explains(Subject& subject);
    void establish(Cause cause, const Subject& subject, const Trial& proof, bool suspect, std::string evidence);
    void set_aside_other_faults(const std::vector<const Subject*>& unexplained);
    void eliminate(const std::vector<const Subject*>& unexplained);
    bool rules_out_the_rest(const Subject& subject);
    bool float_modes_differ(const Subject& subject);

    // damage.cpp: the rollbacks bring the track back, and one of them is to blame
    void name_the_rollback(const Subject& subject, const Trial& as_played);

    // changes.cpp: every replay keeps to its track, so one thing at a time is changed
    void explain_by_changes();
    void try_other_seats(const Subject& subject);
    std::vector<std::pair<const Subject*, std::size_t>> opposed_pairs() const;
    std::optional<Trial> altered(const Subject& subject, std::size_t other, const std::string& what, GameRun run);
    bool seat_explains(const Subject& subject, std::size_t other);
    bool build_explains(const Subject& subject, std::size_t other);
    bool options_matter(const Subject& subject, std::size_t other);

    const Tracks& tracks_;
    const Comparison& recorded_;
    Lab& lab_;
    /// The frame to be explained, and the last one before it that is known to be right.
    Frame frame_ = 0;
    Frame agreed_ = 0;
    /// The peers' tracks that hold that frame, and those of them that can be replayed.
    std::vector<std::size_t> involved_;
    std::vector<Subject> subjects_;
    std::uint32_t shuffles_ = 0;
    /// Where runs of the same experiment were seen to differ, after the frame to be explained.
    struct LaterVariation {
        Frame frame = 0;
        GameRun run;
    };
    std::optional<LaterVariation> varies_later_;
    bool repeat_failed_ = false;
    /// The next step once the cause is known.
    std::string debugger_advice_;
    Conclusion conclusion_;
};

}  // namespace forkpoint::analysis
