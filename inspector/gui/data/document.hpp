#pragma once

#include <QStringList>
#include <mutex>
#include <thread>

#include "formats/open/open.hpp"
#include "inspector/compare/matches.hpp"
#include "inspector/diagnosis/diagnosis.hpp"
#include "inspector/intake/builds.hpp"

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
    /// Of the recorded tracks. Empty if they cannot be compared, and `refusal` then says why.
    analysis::Comparison comparison;
    QString refusal;
    /// What each match gave, where the files hold several. `sources.match` is then the one that is open.
    std::vector<analysis::MatchResult> matches;
    /// The commands of the games that the diagnosis ran.
    std::vector<std::vector<std::string>> games;
    /// Every frame that any track has.
    FrameRange extent;
    /// Where Next Difference stops, ascending.
    std::vector<Frame> differences;
    /// Whether the state is too large to take in at a glance.
    bool large_state = false;
    std::unique_ptr<TrackCopies> copies;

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
/// `recorded` replaces the recorded tracks, as a diagnosis may have filled them in.
DocumentPtr with_diagnosis(const Document& document, formats::Tracks recorded, analysis::Comparison comparison,
                           const analysis::Games& games);
/// Adds the replay of track `of` as the last track, in place of an earlier one of the same name.
DocumentPtr with_replay(const Document& document, std::size_t of, formats::Track replay,
                        const analysis::Comparison& against_original);

/// The range that holds `frame`, or null.
const FrameRange* range_at(const std::vector<FrameRange>& ascending, Frame frame);

}  // namespace forkpoint::gui
