#include "formats/recording/last_frames.hpp"

#include <set>

#include "formats/base/claim.hpp"
#include "formats/queue/leftover.hpp"
#include "formats/recording/companions.hpp"
#include "formats/recording/tail.hpp"

namespace forkpoint::formats::recording {
namespace {

/// Beyond the id of any row.
constexpr std::int64_t first_new_label = std::int64_t{1} << 32;

struct LastFrames final : detail::FrameSink {
    explicit LastFrames(const detail::SchemaPtr& state_schema) : schema(state_schema), packer(state_schema, numbers) {}

    void append(detail::FrameRecord&& frame) override { packer.add(frame); }
    void add_gap(const Gap& gap) override { gaps.push_back(gap); }
    void add_note(const detail::Note& note) override { notes.push_back(note); }
    void add_conflict(const detail::Conflict& conflict) override {
        conflicts.push_back(with_its_blocks(pack_conflict(conflict, schema, numbers)));
    }

    detail::SchemaPtr schema;
    codec::LabelNumbers numbers{first_new_label};
    TailPacker packer;
    std::vector<Gap> gaps;
    std::vector<detail::Note> notes;
    std::vector<Span> conflicts;
};

/// The file has those that came before its last commit.
template <class Remark, class Key>
void add_new(std::vector<Remark>& known, std::vector<Remark>& found, const Key& key_of) {
    std::set<decltype(key_of(found.front()))> keys;
    for (const Remark& remark : known) keys.insert(key_of(remark));
    for (Remark& remark : found) {
        if (!keys.contains(key_of(remark))) known.push_back(std::move(remark));
    }
}

}  // namespace

std::vector<std::filesystem::path> leftovers_near(const std::filesystem::path& recording) {
    namespace fs = std::filesystem;
    std::vector<fs::path> files;
    std::error_code error;
    std::error_code ignored;
    if (fs::exists(detail::queue_file_of(recording), ignored)) {
        files.push_back(detail::queue_file_of(recording));
    } else {
        for (fs::directory_iterator entry(recording.parent_path(), error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            const std::optional<fs::path> owner = recording_with(entry->path());
            if (owner && entry->path() == detail::queue_file_of(*owner) && !fs::exists(*owner, ignored))
                files.push_back(entry->path());
        }
    }
    std::erase_if(files,
                  [&](const fs::path& file) { return !fs::is_regular_file(file, ignored) || is_being_written(file); });
    return files;
}

std::optional<std::string> add_last_frames(const std::filesystem::path& queue_file, StoredTrack& track,
                                           codec::Labels& labels) {
    std::vector<Span>& spans = track.spans;
    const auto tail = std::ranges::find_if(spans, [](const Span& span) { return span.tail_blocks != nullptr; });
    const Frame first = tail == spans.begin() ? INT64_MIN : std::prev(tail)->frames.last + 1;
    LastFrames found(track.info.state_schema);
    std::optional<std::string> flaw;
    try {
        flaw = detail::read_leftover(queue_file, track.info, first, found);
    } catch (const Error& error) {
        return error.what();
    }
    std::vector<Span> later = std::move(found.packer).finish();
    if (later.empty() || (tail != spans.end() && later.back().frames.last < spans.back().frames.last)) return flaw;

    track.notes.push_back({later.front().frames.first,
                           std::string(last_frames_note),
                           {},
                           "the frames from here on were left in the queue file"});
    spans.erase(tail, spans.end());
    for (Span& span : later) {
        span.track = track.number;
        spans.push_back(std::move(span));
    }
    track.gaps.insert(track.gaps.end(), found.gaps.begin(), found.gaps.end());
    add_new(track.notes, found.notes,
            [](const detail::Note& note) { return std::tuple(note.frame, note.kind, note.player, note.text); });
    add_new(track.conflicts, found.conflicts, [](const Span& place) { return place.frames.first; });
    codec::Labels more = found.numbers.labels();
    labels.sites.merge(more.sites);
    labels.schemas.merge(more.schemas);
    return flaw;
}

}  // namespace forkpoint::formats::recording
