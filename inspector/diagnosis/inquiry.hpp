#pragma once

#include "inspector/diagnosis/dependence.hpp"
#include "inspector/diagnosis/lab.hpp"
#include "inspector/diagnosis/proof.hpp"
#include "inspector/run/api_names.hpp"

namespace forkpoint::analysis {

/// A track that the game can replay, with the runs of it that more than one step needs.
struct Subject {
    std::size_t track = 0;
    /// Straight; cold if the match cannot be rebuilt up to where the track begins.
    Trial baseline;
    /// The first experiment that could not be run, if any.
    std::optional<Trial> not_run;
    /// If that was run, and did not reproduce the track.
    std::optional<Trial> as_played;
};

/// What repeats with a shuffled heap and pauses have shown so far, short of a proof.
struct Repeats {
    std::uint32_t shuffles = 0;
    bool one_failed = false;
    /// The earliest frame, after the one to be explained, at which repeats differed; and the run that was repeated.
    std::optional<Frame> differ_later;
    GameRun run;
};

/// The question that the steps of a diagnosis try to answer, and what they have to say besides a proof.
struct Inquiry {
    const Tracks& tracks;
    /// What the recordings alone show. If they show no divergence, there is just one track.
    const Comparison& recorded;
    Lab& lab;
    /// The frame to be explained, and the last one before it that is known to be right.
    Frame frame = 0;
    Frame agreed = 0;
    /// The peers' tracks that hold that frame, and those of them that can be replayed.
    std::vector<std::size_t> involved;
    std::vector<Subject> subjects;
    Repeats repeats;
    Surroundings surroundings;

    std::vector<Finding> findings;
    /// What to do if no cause is found, and whether that is to name a game.
    std::string next_step;
    bool wants_game = false;
    /// For a track with nothing to differ from: the replay that shows it wrong.
    std::optional<Track> witness;

    const std::string& name(std::size_t track) const { return tracks[track].name(); }
    const detail::TrackInfo& info(std::size_t track) const { return tracks[track].info(); }
    const ApiNames& api(std::size_t track) const { return api_names(info(track)); }
    bool misses(const Subject& subject) const { return !subject.baseline.reproduces(frame); }
    /// Whether a difference at this frame could be the one that is to be explained.
    bool is_the_divergence(std::optional<Frame> at) const { return at && *at > agreed && *at <= frame; }

    void note(std::string_view code, std::string text) { findings.push_back({code, std::move(text)}); }
    /// The first advice stands.
    void advise(std::string text, bool names_a_game = false);
};

/// Finds the frame to be explained, and replays each track that holds it once.
Inquiry open_inquiry(const Tracks& tracks, const Comparison& recorded, Lab& lab);

/// The proof that `changed` parts from the subject's baseline, which was seen at a frame.
Proof proof_of(Inquiry& inquiry, Cause cause, const Subject& subject, const Trial& changed, Frame seen_at);

/// The sentence with the command that stops the run in gdb before the tick.
std::string debugger_advice(const Lab& lab, GameRun run, Frame tick);

/// Whether replays up to the frame in question are cheap.
inline bool is_short(const Inquiry& inquiry) {
    return inquiry.frame <= frames_of_short_match;
}

bool joins_at(const Track& track, Frame frame);
bool loads_the_same_content(const detail::TrackInfo& track, const detail::TrackInfo& replay);
/// Whether two tracks' environments agree in those of these entries that both have. Others, such as the time of the
/// start, differ between any two runs.
bool same_in(const detail::TrackInfo& a, const detail::TrackInfo& b, std::initializer_list<const char*> entries);

}  // namespace forkpoint::analysis
