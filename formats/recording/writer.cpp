#include "formats/recording/writer.hpp"

#include "formats/base/claim.hpp"
#include "formats/base/path_text.hpp"
#include "formats/recording/tail.hpp"
#include "formats/recording/track_writer.hpp"

namespace forkpoint::formats {
namespace {

/// With this much waiting, the writer commits unasked. If that fails, it gives up what waits.
constexpr std::size_t most_pending_bytes = std::size_t{8} << 20;
constexpr std::size_t most_idle_additions = 3;
/// What waits cannot be thinned yet, so with a budget no more than this part of it may.
constexpr std::uint64_t commits_in_a_budget = 8;
constexpr std::uint64_t smallest_commit_bytes = std::uint64_t{64} << 10;

}  // namespace

class Writer::Impl {
public:
    Impl(const std::filesystem::path& path, bool overwrite, std::optional<std::uint64_t> max_bytes)
        : claim_(path, overwrite), name_(path_text(path)) {
        if (max_bytes) manifest_.format = recording::format_version;
        if (max_bytes > 0U) {
            thinner_.emplace(*max_bytes);
            commit_bytes_ =
                std::clamp<std::uint64_t>(*max_bytes / commits_in_a_budget, smallest_commit_bytes, most_pending_bytes);
        }
        std::error_code ignored;
        try {
            connect(std::filesystem::absolute(path, ignored));
            recording::create_tables(*database_, manifest_);
        } catch (const Error&) {
            // An empty file would stand in the way of the next attempt.
            database_.reset();
            if (std::filesystem::file_size(path, ignored) == 0) std::filesystem::remove(path, ignored);
            throw;
        }
    }

    TrackHandle add_track(const detail::TrackInfo& info) {
        // Evidence and alarm windows are written once and left, and their encoders must not pile up.
        for (Entry& entry : tracks_) {
            if (++entry.idle > most_idle_additions) entry.writer.close_span();
        }
        // What other peers sent is evidence of an alarm.
        tracks_.push_back({{std::ssize(tracks_) + 1, info, labels_, thinner_ && info.origin == detail::Origin::own}});
        return tracks_.size() - 1;
    }

    template <class Change>
    void change(TrackHandle track, const Change& apply) {
        Entry& entry = at(track);
        entry.idle = 0;
        const std::size_t before = entry.writer.pending_bytes();
        apply(entry.writer);
        pending_bytes_ += entry.writer.pending_bytes() - std::min(before, entry.writer.pending_bytes());
        if (pending_bytes_ <= (commit_failed_ ? most_pending_bytes : commit_bytes_)) return;
        try {
            commit();
        } catch (const Error& error) {
            if (pending_bytes_ <= most_pending_bytes) return;
            drop_pending(error);
            throw;
        }
    }

    void add_note(TrackHandle track, const detail::Note& note) {
        if (thinner_ && note.kind == "alarm") thinner_->keep_around(codec::nearest_frame(note.frame));
        change(track, [&](recording::TrackWriter& writer) { writer.add_note(note); });
    }

    std::optional<Frame> last_committed(TrackHandle track) { return at(track).writer.last_stored(); }

    const std::filesystem::path& path() const { return path_; }

    void mark_unfinished(TrackHandle track) { at(track).unfinished = true; }

    void commit(TrackHandle tail_track = 0, std::span<const detail::FrameRecord* const> open_frames = {}) {
        std::vector<recording::Span> tail;
        if (!open_frames.empty()) {
            recording::TailPacker packer(at(tail_track).writer.info().state_schema, labels_);
            for (const detail::FrameRecord* frame : open_frames) packer.add(*frame);
            tail = std::move(packer).finish();
        }
        // SQLite will not write to a file that is no longer where it was opened.
        if (const auto moved = claim_.moved_from(path_)) connect(*moved);
        commit_failed_ = true;
        if (thinner_) make_room(tail);
        transact([&](recording::Commit& commit) {
            if (has_tail_) database_->run("DELETE FROM tail");
            // What the frames cannot be read without goes first, so that it outlives the loss of the file's end.
            for (Entry& entry : tracks_) entry.writer.describe(commit);
            write_labels(commit);
            for (Entry& entry : tracks_) entry.writer.write(commit);
            if (!tail.empty()) {
                commit.manifest.format = recording::format_version;
                write_tail(*database_, ++tail_moment_, static_cast<std::int64_t>(tail_track) + 1,
                           at(tail_track).writer.last_written(), tail);
            }
        });
        commit_failed_ = false;
        has_tail_ = !tail.empty();
        for (Entry& entry : tracks_) entry.writer.committed(thinner_ ? &*thinner_ : nullptr);
        pending_bytes_ = 0;
    }

    void finish(bool complete) {
        for (Entry& entry : tracks_) {
            entry.writer.close_span();
            entry.writer.set_complete(complete && !entry.unfinished);
        }
        try {
            commit();
        } catch (const Error& error) {
            if (error.code() == Code::io) state_the_loss(error);
            throw;
        }
    }

    void discard() {
        database_.reset();  // Windows removes no file that SQLite has open.
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }

private:
    struct Entry {
        recording::TrackWriter writer;
        std::size_t idle = 0;  ///< How many tracks were added since this one last changed.
        bool unfinished = false;
    };

    void connect(const std::filesystem::path& path) {
        database_ = std::make_unique<recording::Database>(path, name_, recording::Database::Access::write);
        path_ = path;
    }

    template <class Work>
    void transact(const Work& work) {
        recording::Commit commit{*database_, manifest_};
        database_->transaction([&] {
            work(commit);
            if (commit.manifest != manifest_) put_manifest(*database_, commit.manifest);
        });
        manifest_ = commit.manifest;
    }

    // In a commit of its own: SQLite would copy into its journal every page that one commit both frees and fills.
    void make_room(const std::vector<recording::Span>& tail) {
        std::uint64_t incoming = 0;
        Frame newest = -codec::max_frame;
        for (Entry& entry : tracks_) {
            incoming += entry.writer.incoming_bytes();
            if (entry.writer.info().origin == detail::Origin::own)
                newest = std::max(newest, entry.writer.last_frame().value_or(newest));
        }
        for (const recording::Span& span : tail) {
            for (const codec::Packed& block : span.tail_blocks->values) incoming += block.data.size();
        }
        // Pages are not filled to the brim.
        incoming += incoming / 16 + 16 * recording::page_bytes;
        if (!thinner_->is_due(*database_, incoming, newest)) return;
        recording::Thinner next = *thinner_;
        transact([&](recording::Commit& commit) { next.make_room(commit, incoming, newest, labels_); });
        thinner_ = std::move(next);
    }

    Entry& at(TrackHandle track) {
        if (track >= tracks_.size()) throw Error(Code::invalid_argument, "the recording has no such track");
        return tracks_[track];
    }

    void write_labels(recording::Commit& commit) const {
        using recording::Table;
        for (const auto& site : std::span(labels_.sites()).subspan(manifest_[Table::sites])) {
            commit.add(Table::sites, {recording::Cell(), site->file, recording::cell(site->line)});
        }
        for (const auto& schema : std::span(labels_.schemas()).subspan(manifest_[Table::schemas])) {
            commit.add(Table::schemas, {recording::Cell(), schema->text()});
        }
    }

    // The reason leaves out the message, whose path may hold a user's name.
    void drop_pending(const Error& error) {
        const char* reason = error.code() == Code::timed_out ? "another program kept the file locked"
                                                             : "the disk was full or could not be written";
        for (Entry& entry : tracks_) entry.writer.drop_pending(reason);
        pending_bytes_ = 0;
    }

    /// A disk without room for the last frames may still have room for the gap that says so.
    void state_the_loss(const Error& error) {
        drop_pending(error);
        for (Entry& entry : tracks_) entry.writer.set_complete(false);
        try {
            commit();
        } catch (const Error&) {
            // The caller hears of the first failure, and the file is labelled as unfinished.
        }
    }

    Claim claim_;
    std::string name_;
    std::filesystem::path path_;
    std::unique_ptr<recording::Database> database_;
    bool has_tail_ = false;
    std::int64_t tail_moment_ = 0;
    recording::Manifest manifest_;
    codec::LabelNumbers labels_;
    std::vector<Entry> tracks_;
    std::optional<recording::Thinner> thinner_;
    std::size_t pending_bytes_ = 0;
    std::uint64_t commit_bytes_ = most_pending_bytes;
    bool commit_failed_ = false;
};

Writer::Writer(const std::filesystem::path& path, bool overwrite, std::optional<std::uint64_t> max_bytes)
    : impl_(std::make_unique<Impl>(path, overwrite, max_bytes)) {}

Writer::~Writer() = default;

Writer::TrackHandle Writer::add_track(const detail::TrackInfo& info) {
    return impl_->add_track(info);
}

void Writer::append(TrackHandle track, detail::FrameRecord&& frame) {
    impl_->change(track, [&](recording::TrackWriter& writer) { writer.append(frame); });
}

void Writer::add_note(TrackHandle track, const detail::Note& note) {
    impl_->add_note(track, note);
}

void Writer::add_conflict(TrackHandle track, const detail::Conflict& conflict) {
    impl_->change(track, [&](recording::TrackWriter& writer) { writer.add_conflict(conflict); });
}

void Writer::add_gap(TrackHandle track, const Gap& gap) {
    impl_->change(track, [&](recording::TrackWriter& writer) { writer.add_gap(gap); });
}

const std::filesystem::path& Writer::path() const {
    return impl_->path();
}

void Writer::list_from(TrackHandle track, Frame frame) {
    impl_->change(track, [&](recording::TrackWriter& writer) { writer.list_from(frame); });
}

std::optional<Frame> Writer::last_committed(TrackHandle track) const {
    return impl_->last_committed(track);
}

void Writer::mark_unfinished(TrackHandle track) {
    impl_->mark_unfinished(track);
}

void Writer::commit() {
    impl_->commit();
}

void Writer::commit(TrackHandle track, std::span<const detail::FrameRecord* const> tail) {
    impl_->commit(track, tail);
}

void Writer::finish(bool complete) {
    impl_->finish(complete);
}

void Writer::discard() {
    impl_->discard();
}

}  // namespace forkpoint::formats
