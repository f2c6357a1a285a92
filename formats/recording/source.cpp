#include "formats/recording/source.hpp"

#include <fmt/format.h>

#include <utility>

#include "formats/base/path_text.hpp"
#include "formats/codec/bytes.hpp"
#include "formats/queue/segment.hpp"
#include "formats/recording/last_frames.hpp"

namespace forkpoint::formats::recording {
namespace {

/// No row is smaller, so the file's size bounds how many it can hold.
constexpr std::int64_t smallest_row_bytes = 8;

constexpr const char* damage_note = "damage";

std::int64_t id_of(Row& row) {
    return Cells(row).integer();
}

std::int64_t track_of(Row& row) {
    return Cells(row, 1).integer();
}

}  // namespace

std::string Damage::sentence() const {
    if (!frames) return cause;
    const bool one = frames->first == frames->last;
    const std::string range =
        one ? fmt::format("frame {}", frames->first) : fmt::format("frames {} to {}", frames->first, frames->last);
    if (loss == Loss::other) return fmt::format("at {}, {}", range, cause);
    return fmt::format("{}{} cannot be read: {}", loss == Loss::states ? "the states of " : "", range, cause);
}

Error damage_error(const std::string& name, const std::string& cause) {
    return {Code::damaged, fmt::format("{}: {}{}; `forkpoint recover` saves what is left", name, damaged_file, cause)};
}

Source::Source(const std::filesystem::path& path, std::optional<StandIn> stand_in,
               const std::filesystem::path& original)
    : path_(path), stand_in_(std::move(stand_in).value_or(StandIn{path})), file_(path, path_text(stand_in_.source)) {
    // One transaction, so that a game that is still recording cannot commit in between.
    file_.database().transaction([&] { load(); });
    const bool is_open = !tracks_.empty() && !tracks_[0].complete && tracks_[0].info.origin == detail::Origin::own;
    if (is_open && manifest_.format >= 2) load_last_frames(original.empty() ? path : original);
}

// Should the game have committed once more and then died, its queue file no longer fits, and is not used.
void Source::load_last_frames(const std::filesystem::path& recording) {
    std::error_code ignored;
    const std::filesystem::path real = std::filesystem::weakly_canonical(recording, ignored);
    const std::filesystem::path own = detail::queue_file_of(real);
    StoredTrack& track = tracks_.front();
    const auto has_them = [&] { return std::ranges::count(track.notes, last_frames_note, &detail::Note::kind) != 0; };
    for (const std::filesystem::path& file : leftovers_near(real)) {
        if (has_them()) break;
        const std::optional<std::string> flaw = add_last_frames(file, track, labels_);
        if (file == own || has_them()) queue_flaw_ = flaw;
    }
    lacks_queue_file_ = !has_them() && !std::filesystem::exists(own, ignored);
}

void Source::load() {
    file_.verify();
    if (scan(Table::manifest, 1, [&](Row& row) { manifest_ = Manifest::from(row); }) != 1) {
        codec::malformed("its manifest is lost");
    }
    const auto most_rows = static_cast<std::int64_t>(file_.size()) / smallest_row_bytes;
    for (const std::int64_t count : manifest_.counts) {
        if (count > most_rows) codec::malformed("its manifest counts more rows than the file can hold");
    }
    load_labels();
    load_tracks();
    load_spans();
    if (const auto cause = damage_in([&] { load_tick_digests(); })) {
        report({.cause = "the table `tick_digests` is damaged, so the blocks are read instead: " + *cause});
    }
    if (const auto cause = damage_in([&] { load_tail(); })) {
        report({.cause = "the frames that were still open at the last commit are lost: " + *cause});
    }
    load_remarks();
}

void Source::load_labels() {
    scan_all(Table::sites, [&](Row& row) {
        Cells cells(row, 1);
        labels_.sites[id_of(row)] = std::make_shared<const detail::Site>(detail::Site{cells.text(), cells.integer32()});
    });
    scan_all(Table::schemas, [&](Row& row) {
        const auto schema = detail::Schema::parse(Cells(row, 1).text());
        if (!schema) {
            refused_schema_ = schema.status();
            report({.cause = refused_schema_.message()});
            return;
        }
        labels_.schemas[id_of(row)] = *schema;
    });
}

void Source::load_tracks() {
    std::map<std::int64_t, std::vector<Row>> settings;
    scan_all(Table::settings, [&](Row& row) { settings[track_of(row)].push_back(row); });
    scan_all(Table::tracks, [&](Row& row) {
        const std::int64_t number = id_of(row);
        const auto cause = damage_in([&] {
            tracks_.push_back({number, track_from(row, std::move(settings[number]), labels_)});
        });
        if (cause) report({.cause = *cause});
    });
    if (std::ssize(tracks_) == manifest_[Table::tracks]) return;
    if (refused_schema_.ok()) {
        refusal_ = damage_error(name(), damage_.back().sentence());
    } else {
        const bool too_new = refused_schema_.code() == Code::unsupported;
        refusal_.emplace(refused_schema_.code(), fmt::format("{}: {}{}", name(), refused_schema_.message(),
                                                             too_new ? "; update Forkpoint" : ""));
    }
}

void Source::load_remarks() {
    const auto load = [&](Table table, const char* risk, const std::function<void(StoredTrack&, Row&)>& add) {
        const bool whole = scan_all(table, [&](Row& row) {
            if (StoredTrack* track = find_track(track_of(row))) add(*track, row);
        });
        if (whole) return;
        if (!refusal_) refusal_ = damage_error(name(), damage_.back().sentence());
        // As a note, the loss outlives `recover` and every later copy.
        const std::string text = fmt::format("damage has cost the recording some of its {}, {}", name_of(table), risk);
        for (StoredTrack& track : tracks_) {
            track.notes.push_back({track.spans.empty() ? 0 : track.spans.front().frames.first, damage_note, {}, text});
        }
    };
    load(Table::gaps, "so frames that were only guesses may pass for a desync",
         [](StoredTrack& track, Row& row) { track.gaps.push_back(gap_from(row)); });
    load(Table::notes, "so a peer that played on alone may pass for a desync",
         [](StoredTrack& track, Row& row) { track.notes.push_back(note_from(row)); });
    load(Table::conflicts, "so passes that disagreed may go unseen",
         [](StoredTrack& track, Row& row) { track.conflicts.push_back(conflict_from(row)); });
}

void Source::load_spans() {
    // Each span names the one before it, which says more about a loss than the count does.
    scan(Table::spans, manifest_[Table::spans], [&](Row& row) {
        const Span span = Span::from(row);
        StoredTrack* track = find_track(span.track);
        if (!track) return;
        if (track->spans.empty() || track->spans.back().frames.last < span.frames.first) {
            track->spans.push_back(span);
        } else {
            report({span.track, span.frames, Loss::other, "a span is out of order"});
        }
    });
    std::map<std::int64_t, TrackProgress> progress;
    scan(Table::progress, manifest_[Table::tracks], [&](Row& row) { progress[id_of(row)] = TrackProgress::from(row); });
    for (StoredTrack& track : tracks_) {
        const auto found = progress.find(track.number);
        track.complete = found != progress.end() && found->second.complete;
        find_lost_spans(track, found == progress.end() ? nullptr : &found->second);
    }
}

void Source::load_tick_digests() {
    if (!has_table(file_.database(), Table::tick_digests)) return;
    std::int64_t last = 0;
    file_.database().run(select_rows(Table::tick_digests), {cell(1), manifest_[Table::spans]}, [&](Row& row) {
        if (!verify_row(Table::tick_digests, row) || id_of(row) <= last) codec::malformed("a row is damaged");
        last = id_of(row);
        if (StoredTrack* track = find_track(track_of(row))) {
            const auto span = std::ranges::lower_bound(track->spans, last, {}, &Span::id);
            if (span != track->spans.end() && span->id == last) read_tick_digest(row, *span);
        }
        return true;
    });
}

void Source::load_tail() {
    if (!has_table(file_.database(), Table::tail)) return;
    std::optional<std::int64_t> moment;
    std::int64_t id = 0;
    file_.database().run(select_rows(Table::tail), {cell(1), cell(INT64_MAX)}, [&](Row& row) {
        if (!verify_row(Table::tail, row) || id_of(row) != ++id) codec::malformed("a row is damaged");
        TailSpan tail = TailSpan::from(row);
        StoredTrack* track = find_track(tail.span.track);
        if (!track || track->complete) return false;
        // A salvage also finds tails that were replaced, and their guesses need not follow from what is stored.
        const auto last = track->spans.empty() ? std::nullopt : std::optional(track->spans.back().frames.last);
        if (tail.span.previous != last || moment.value_or(tail.moment) != tail.moment) return false;
        moment = tail.moment;
        track->spans.push_back(std::move(tail.span));
        return true;
    });
}

void Source::find_lost_spans(const StoredTrack& track, const TrackProgress* progress) {
    const std::optional<FrameRange> written = progress ? progress->frames : std::nullopt;
    if (!progress) report({.track = track.number, .cause = "the row that says where the track ends is lost"});
    Frame next = written ? written->first : 0;
    const auto expect_up_to = [&](Frame last) {
        if (next <= last)
            report({track.number, FrameRange{next, last}, Loss::frames, "their part of the file is lost"});
    };
    for (const Span& span : track.spans) {
        if (span.previous) expect_up_to(*span.previous);
        next = span.frames.last + 1;
    }
    if (written) expect_up_to(written->last);
}

// A scan stops at the first bad page or row. Seeking each id after it gets round the damage, and takes at most
// `count` steps however the pages are linked.
std::int64_t Source::scan(Table table, std::int64_t count, const std::function<void(Row&)>& visit) {
    const std::scoped_lock lock(mutex_);
    std::int64_t taken = 0;
    for (std::int64_t next = 1; next <= count;) {
        const std::int64_t start = next;
        damage_in([&] {
            file_.database().run(select_rows(table), {next, count}, [&](Row& row) {
                if (!verify_row(table, row) || id_of(row) != next) return false;
                ++next;
                visit(row);
                ++taken;
                return true;
            });
        });
        if (next == start) ++next;
    }
    return taken;
}

bool Source::scan_all(Table table, const std::function<void(Row&)>& visit) {
    const std::int64_t count = manifest_[table];
    const std::int64_t lost = count - scan(table, count, visit);
    if (lost == 0) return true;
    report({.cause = fmt::format("the table `{}` has lost {} of its {} rows", name_of(table), lost, count)});
    return false;
}

StoredTrack* Source::find_track(std::int64_t number) {
    const auto found = std::partition_point(tracks_.begin(), tracks_.end(),
                                            [&](const StoredTrack& track) { return track.number < number; });
    return found != tracks_.end() && found->number == number ? &*found : nullptr;
}

std::vector<std::string> Source::remarks(const StoredTrack& track) const {
    std::vector<std::string> remarks;
    if (!track.complete) {
        remarks.emplace_back("the recording is unfinished: the game is still running, or stopped without closing it");
        if (lacks_queue_file_ && &track == tracks_.data())
            remarks.back() += ", and the -queue file with its last frames is not beside it";
    }
    if (queue_flaw_ && &track == tracks_.data())
        remarks.push_back("the last frames may be missing, as the -queue file beside it is not sound: " + *queue_flaw_);
    if (file_.journal_recovered()) {
        remarks.emplace_back("the game stopped in the middle of a write, which its journal undid on a temporary copy");
    }
    for (const detail::Note& note : track.notes) {
        if (note.kind == damage_note || note.kind == reading_note) remarks.push_back(note.text);
    }
    return remarks;
}

Source::Content Source::block(const StoredTrack& track, const Span& span, codec::Codec which) {
    if (span.tail_blocks) return {codec::expand((*span.tail_blocks)[which])};
    const std::int64_t id = span.blocks[which];
    const Block block = [&] {
        const std::scoped_lock lock(mutex_);
        return read_block(file_.database(), id);
    }();
    if (block.id != id || block.track != track.number || block.timeline != track.info.id || block.span != span.id ||
        block.frames.first != span.frames.first || block.frames.last < span.frames.last) {
        codec::malformed("a block is not the one that belongs there");
    }
    if (!block.holds(which)) {
        throw Error(Code::damaged,
                    fmt::format("a block has codec {}, which this build cannot read; update Forkpoint", block.codec));
    }
    return {codec::expand(block.packed), block.is_thinned()};
}

std::vector<Row> Source::frame_rows(Table table, const Span& span) {
    std::vector<Row> rows;
    std::uint64_t sum = 0;
    std::pair<Frame, std::int64_t> last{span.frames.first, -1};
    const std::scoped_lock lock(mutex_);
    file_.database().run(select_rows(table), {span.track, span.frames.first, span.frames.last}, [&](Row& row) {
        Cells cells(row, 1);
        const std::pair<Frame, std::int64_t> key{cells.frame(), cells.integer()};
        if (key <= std::exchange(last, key)) codec::malformed("rows are out of order");
        sum += row_checksum(table, row);
        rows.push_back(std::move(row));
        return true;
    });
    if (sum != span.sum(table)) codec::malformed("the rows' checksum is wrong");
    return rows;
}

void Source::report(const Damage& damage) {
    const std::scoped_lock lock(mutex_);
    const std::pair key{damage.track, damage.frames ? damage.frames->first : 0};
    for (auto [entry, end] = damage_index_.equal_range(key); entry != end; ++entry) {
        if (damage_[entry->second] == damage) return;
    }
    damage_index_.emplace(key, damage_.size());
    damage_.push_back(damage);
}

std::vector<Damage> Source::damage() const {
    const std::scoped_lock lock(mutex_);
    return damage_;
}

Loss Source::loss(const Span& span) const {
    const std::scoped_lock lock(mutex_);
    Loss worst = Loss::other;
    for (auto [entry, end] = damage_index_.equal_range({span.track, span.frames.first}); entry != end; ++entry) {
        worst = std::max(worst, damage_[entry->second].loss);
    }
    return worst;
}

}  // namespace forkpoint::formats::recording
