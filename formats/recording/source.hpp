#pragma once

#include <mutex>

#include "formats/recording/file.hpp"
#include "formats/recording/rows.hpp"

namespace forkpoint::formats::recording {

/// One row of `tracks`, with its index.
struct StoredTrack {
    std::int64_t number = 0;
    detail::TrackInfo info;
    std::vector<Span> spans;  ///< Ascending.
    std::vector<Gap> gaps;    ///< Those that its writer stated.
    std::vector<detail::Note> notes;
    std::vector<Span> conflicts;  ///< Where their blocks are.
    bool complete = false;
};

/// How the reason of a gap, and a warning, begin when damage is the cause.
inline constexpr const char* damaged_file = "the file is damaged: ";

/// What a piece of damage costs.
enum class Loss : std::uint8_t { other, states, frames };

struct Damage {
    std::int64_t track = 0;  ///< 0 for the file as a whole.
    std::optional<FrameRange> frames;
    Loss loss = Loss::other;
    std::string cause;

    /// Says what is lost, and why.
    std::string sentence() const;
    bool operator==(const Damage&) const = default;
};

/// One recording as it was when it was opened, and the damage found in it since. Any thread may use it. It returns
/// only rows and blocks whose checksums are right, and locks the file for one call at a time.
class Source {
public:
    /// Throws as File does. Damage that leaves something to read is noted instead. The queue file is looked for
    /// beside `original`, if `path` was made from that.
    Source(const std::filesystem::path& path, std::optional<StandIn> stand_in,
           const std::filesystem::path& original = {});

    const std::string& name() const { return file_.name(); }
    const std::filesystem::path& named_path() const { return stand_in_.source; }
    const std::filesystem::path& path() const { return path_; }
    const codec::Labels& labels() const { return labels_; }
    const std::vector<StoredTrack>& tracks() const { return tracks_; }
    /// Set if something is lost that no gap can stand for: a track, or a note or gap, which may say that frames
    /// must not be compared. Such a file is fit only to be checked and recovered.
    const std::optional<Error>& refusal() const { return refusal_; }
    /// What is worth knowing about a track and is not damage, without the file's name.
    std::vector<std::string> remarks(const StoredTrack& track) const;
    const StandIn& stand_in() const { return stand_in_; }

    struct Content {
        Bytes bytes;
        /// A game that is still recording may have thinned the block since the file was opened.
        bool thinned = false;
    };
    /// The content of one of the span's blocks. It may hold later frames too, if the game is still recording.
    /// Throws Code::damaged with the bare cause.
    Content block(const StoredTrack& track, const Span& span, codec::Codec which);
    /// The span's rows in inputs, events or rollbacks. Throws likewise.
    std::vector<Row> frame_rows(Table table, const Span& span);

    void report(const Damage& damage);
    std::vector<Damage> damage() const;
    /// The worst that has been reported for this span.
    Loss loss(const Span& span) const;

private:
    void load();
    void load_labels();
    void load_tracks();
    void load_spans();
    void load_tick_digests();
    void load_tail();
    void load_remarks();
    void load_last_frames(const std::filesystem::path& recording);
    void find_lost_spans(const StoredTrack& track, const TrackProgress* progress);
    /// Visits the sound rows with ids up to `count`, and returns how many of them `visit` took without throwing.
    std::int64_t scan(Table table, std::int64_t count, const std::function<void(Row&)>& visit);
    /// The same for all the rows that the manifest counts. Lost ones are noted as damage, and make it return false.
    bool scan_all(Table table, const std::function<void(Row&)>& visit);
    StoredTrack* find_track(std::int64_t number);

    std::filesystem::path path_;
    StandIn stand_in_;
    File file_;
    Manifest manifest_;
    codec::Labels labels_;
    std::vector<StoredTrack> tracks_;
    Status refused_schema_;
    std::optional<Error> refusal_;
    std::optional<std::string> queue_flaw_;
    bool lacks_queue_file_ = false;

    mutable std::recursive_mutex mutex_;
    std::vector<Damage> damage_;
    /// By track and first frame.
    std::multimap<std::pair<std::int64_t, Frame>, std::size_t> damage_index_;
};

/// The error for a file that is too damaged to open.
Error damage_error(const std::string& name, const std::string& cause);

/// Runs `read`, and returns the cause if it finds damage. Other errors pass.
template <class Read>
std::optional<std::string> damage_in(const Read& read) {
    try {
        read();
        return std::nullopt;
    } catch (const Error& error) {
        if (error.code() != Code::damaged) throw;
        return error.what();
    }
}

}  // namespace forkpoint::formats::recording
