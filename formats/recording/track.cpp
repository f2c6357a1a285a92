#include "formats/recording/track.hpp"

#include <sqlite3.h>

#include "formats/base/path_text.hpp"
#include "formats/recording/timeline.hpp"
#include "formats/recording/track_names.hpp"
#include "formats/recording/tracks_in.hpp"

namespace forkpoint::formats {

class Track::Impl {
public:
    Impl(std::string track_name, recording::Timeline copies)
        : name(std::move(track_name)), timeline(std::move(copies)) {}

    /// Calls a member of the timeline. A stranger's file can ask for more memory than there is.
    template <class Member, class... Arguments>
    auto call(Member member, Arguments... arguments) {
        try {
            return (timeline.*member)(arguments...);
        } catch (const std::bad_alloc&) {
            throw Error(Code::limit, timeline.main().source().name() + ": there is not enough memory to read the file");
        }
    }

    std::string name;
    recording::Timeline timeline;
};

Track::Track(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Track::Track(const Track& other) : impl_(std::make_unique<Impl>(*other.impl_)) {}
Track::Track(Track&& other) noexcept = default;
Track::~Track() = default;

Track& Track::operator=(Track other) noexcept {
    impl_.swap(other.impl_);
    return *this;
}

const std::string& Track::name() const {
    return impl_->name;
}

void Track::rename(std::string name) {
    impl_->name = std::move(name);
}

const std::filesystem::path& Track::source() const {
    return impl_->timeline.main().source().named_path();
}

const std::filesystem::path& Track::recording() const {
    return impl_->timeline.main().source().path();
}

const detail::TrackInfo& Track::info() const {
    return impl_->timeline.info();
}

const TrackSummary& Track::summary() const {
    return impl_->timeline.summary();
}

std::vector<std::string> Track::warnings() const {
    return impl_->timeline.warnings();
}

std::vector<FrameRange> Track::extents() const {
    return impl_->timeline.extents(recording::every_frame);
}

std::vector<detail::FrameHead> Track::heads(FrameRange range) const {
    return impl_->call(&recording::Timeline::heads, range);
}

std::optional<detail::FrameRecord> Track::read(Frame frame, Parts parts) const {
    return impl_->call(&recording::Timeline::read, frame, parts);
}

std::vector<FrameRange> Track::state_ranges() const {
    return impl_->call(&recording::Timeline::state_ranges);
}

std::vector<BlockDigest> Track::digests() const {
    return impl_->timeline.digests();
}

std::optional<TickDigest> Track::tick_digest(Frame frame) const {
    return impl_->timeline.tick_digest(frame);
}

std::vector<Gap> Track::gaps() const {
    return impl_->call(&recording::Timeline::gaps);
}

std::vector<detail::Note> Track::notes() const {
    return impl_->call(&recording::Timeline::notes, false);
}

std::vector<detail::Note> Track::clock_notes() const {
    return impl_->call(&recording::Timeline::notes, true);
}

std::vector<detail::Conflict> Track::conflicts() const {
    return impl_->call(&recording::Timeline::conflicts);
}

std::vector<Rollback> Track::rollbacks(FrameRange range) const {
    return impl_->call(&recording::Timeline::rollbacks, range);
}

std::vector<EventEntry> Track::events(FrameRange range) const {
    return impl_->call(&recording::Timeline::events, range);
}

std::vector<InputChange> Track::input_changes(FrameRange range) const {
    return impl_->call(&recording::Timeline::input_changes, range);
}

void Track::fill_from(Track copy) {
    const std::unique_ptr<Impl> taken = std::move(copy.impl_);
    impl_->timeline.add(taken->timeline);
}

std::string recording::name_of(const Source& source, const StoredTrack& track) {
    return track.info.setup.peer.empty() ? path_text(source.named_path().stem()) : track.info.setup.peer;
}

Tracks recording::tracks_in(const std::shared_ptr<Source>& source) {
    Tracks tracks;
    std::map<std::pair<std::uint64_t, detail::Origin>, std::size_t> places;
    for (const StoredTrack& stored : source->tracks()) {
        Track track(std::make_unique<Track::Impl>(name_of(*source, stored), Timeline({source, stored})));
        const auto [place, first] = places.try_emplace({stored.info.id, stored.info.origin}, tracks.size());
        if (first) {
            tracks.push_back(std::move(track));
        } else {
            tracks[place->second].fill_from(std::move(track));
        }
    }
    return merge_copies(std::move(tracks));
}

Tracks open_recording(const std::filesystem::path& path, const std::optional<StandIn>& stand_in) {
    const std::string name = path_text(stand_in ? stand_in->source : path);
    std::shared_ptr<recording::Source> source;
    std::optional<std::string> cause;
    try {
        cause = recording::damage_in([&] { source = std::make_shared<recording::Source>(path, stand_in); });
    } catch (const std::bad_alloc&) {
        throw Error(Code::limit, name + ": there is not enough memory to read the file");
    }
    if (cause) throw recording::damage_error(name, *cause);
    if (source->refusal()) throw Error(*source->refusal());
    if (source->tracks().empty()) {
        throw Error(Code::not_found,
                    name + ": the recording holds no track, as the game stopped before any frame was on disk");
    }
    return recording::tracks_in(source);
}

void prepare_for_many_readers() {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

Tracks merge_copies(Tracks tracks) {
    using detail::Origin;
    // The track that each timeline's relayed copies fold into: its first own one, or else its first relayed one.
    std::map<std::uint64_t, std::size_t> homes;
    for (const Origin origin : {Origin::own, Origin::imported, Origin::relayed}) {
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            if (tracks[i].info().origin == origin) homes.try_emplace(tracks[i].info().id, i);
        }
    }
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        const std::size_t home = tracks[i].info().origin == Origin::relayed ? homes.at(tracks[i].info().id) : i;
        if (home == i) {
            kept.push_back(i);
        } else {
            tracks[home].fill_from(std::move(tracks[i]));
        }
    }

    Tracks merged;
    for (const std::size_t i : kept) merged.push_back(std::move(tracks[i]));
    name_apart(merged);
    return merged;
}

}  // namespace forkpoint::formats
