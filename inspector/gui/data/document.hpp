#pragma once

#include <QStringList>
#include <mutex>
#include <thread>

#include "formats/open/open.hpp"
#include "inspector/compare/matches.hpp"
#include "inspector/diagnosis/diagnosis.hpp"
#include "inspector/gui/data/desyncs.hpp"
#include "inspector/intake/builds.hpp"
#include "inspector/intake/intake.hpp"

namespace forkpoint::gui {

using formats::FrameRange;

/// What to open, and how to compare it.
struct Sources {
    QStringList files;
    detail::DiffOptions rules;
    formats::OpenOptions reading;
    /// Which of the matches in the files, counted from 0. If absent, the one most in need of a look.
    std::optional<std::size_t> match;
    /// The first state to look at.
    Frame from = 0;
    /// What names raw states.
    analysis::GameChoice games{};
    /// The names of the tracks that the user has removed.
    std::vector<std::string> without{};
    /// Set for a match of a triage, which says itself what belongs to it in the files.
    std::optional<std::pair<analysis::MatchFiles, analysis::Shelves>> shelved{};

    analysis::CompareOptions options(const formats::Progress& progress) const {
        return {.diff = rules, .progress = progress, .from = from};
    }
};

/// What the GUI thread may know of a track without reading it.
struct TrackFacts {
    /// Fit to be shown, unlike `raw_name`.
    QString name;
    std::string raw_name;
    detail::TrackInfo info;
    formats::TrackSummary summary;
    std::vector<formats::Gap> gaps;
    std::vector<FrameRange> states;
    /// Against the other tracks; for a replay, against the track that it re-simulated.
    std::vector<FrameRange> compared;
    std::vector<FrameRange> diverged;
    /// Set for a replay that was run from this window.
    std::optional<std::size_t> replay_of;
    /// It was cut off, or stops well before another track does.
    bool ends_early = false;
    /// The last frame that is compared although it rests on guesses, or -1.
    Frame guessed_until = -1;
    /// Whether it counts towards a majority.
    bool votes = false;

    bool is_compared(const detail::FrameHead& head) const { return head.final || head.frame <= guessed_until; }
    /// The final frames, and the guessed ones that are compared.
    FrameRange comparable() const;
};

/// What the banner says at a glance.
enum class Standing : std::uint8_t { diverged, identical, inconclusive, ends_early, alone, not_comparable };

/// Hands each thread its own copy of the tracks.
class TrackCopies {
public:
    explicit TrackCopies(formats::Tracks tracks) : originals_(std::move(tracks)) {}
    const formats::Tracks& for_this_thread();

private:
    std::mutex mutex_;
    formats::Tracks originals_;
    std::map<std::thread::id, formats::Tracks> copies_;
};

/// An open comparison. Immutable, so any thread may read it; a change makes a new one.
struct Document {
    Sources sources;
    /// The recorded tracks, then the replays.
    std::vector<TrackFacts> facts;
    /// How many of them came from the files. A diagnosis of a single track adds one of its own to the recorded ones.
    std::size_t from_files = 0;
    /// Never empty. The first has the verdict on the whole match, even if there is no desync.
    std::vector<Desync> desyncs;
    /// The one that is nearest to the current frame, which has a verdict.
    std::size_t desync = 0;
    /// Why the recorded tracks cannot be compared, if they cannot. The comparison is then empty.
    QString refusal;
    /// What each match gave, where the files hold several. `sources.match` is then the one that is open.
    std::vector<analysis::MatchResult> matches;
    /// Every frame that any track has.
    FrameRange extent;
    /// Where Next Difference stops, ascending.
    std::vector<Frame> differences;
    /// Whether the state is too large to take in at a glance.
    bool large_state = false;
    std::shared_ptr<TrackCopies> copies;

    const Judgement& judgement() const { return *desyncs[desync].judgement; }
    /// Of the recorded tracks, from where the current desync is looked at.
    const analysis::Diagnosis& comparison() const { return judgement().comparison; }
    const analysis::Diagnosis& whole_comparison() const { return desyncs.front().judgement->comparison; }
    /// For looking at the current desync.
    analysis::CompareOptions options(const formats::Progress& progress) const;

    /// For workers only: these open and read files.
    const formats::Tracks& tracks() const { return copies->for_this_thread(); }
    formats::Tracks recorded_tracks() const;
    formats::Tracks tracks_from_files() const { return {tracks().begin(), tracks().begin() + from_files}; }

    Standing standing() const;
    /// The frame to open on.
    Frame landing() const;
    /// Frames a second.
    int tick_rate() const;
};
using DocumentPtr = std::shared_ptr<const Document>;

/// These block, and throw formats::Error. Tracks that open but cannot be compared are no error.
DocumentPtr open_document(const Sources& sources, const formats::Progress& progress);
DocumentPtr with_rules(const Document& document, const detail::DiffOptions& rules, const formats::Progress& progress);
/// Without a recorded track and its replays, or without a replay.
DocumentPtr without_track(const Document& document, std::size_t track, const formats::Progress& progress);
/// Makes another desync the current one. It blocks only if that has no verdict yet.
DocumentPtr at_desync(const Document& document, std::size_t desync, const formats::Progress& progress);
/// For the current desync. `recorded` replaces the recorded tracks, as a diagnosis may have filled them in.
DocumentPtr with_diagnosis(const Document& document, formats::Tracks recorded, analysis::Diagnosis diagnosis,
                           const analysis::Games& games);
/// Adds the replay of track `of` as the last track, in place of an earlier one of the same name.
DocumentPtr with_replay(const Document& document, std::size_t of, formats::Track replay,
                        const analysis::Comparison& against_original);

/// The range that holds `frame`, or null.
const FrameRange* range_at(const std::vector<FrameRange>& ascending, Frame frame);

}  // namespace forkpoint::gui
