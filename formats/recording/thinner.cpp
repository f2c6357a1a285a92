#include "formats/recording/thinner.hpp"

#include <fmt/format.h>

#include "formats/recording/derived.hpp"
#include "formats/recording/writer.hpp"

namespace forkpoint::formats::recording {
namespace {

using codec::Codec;

constexpr Frame recent_frames = 120;
/// A multiple of the window, so that these states begin a span, and peers keep the same ones.
constexpr Frame keyframe_period = 8 * codec::window_frames;
/// A game that has desynced may raise an alarm every second for an hour.
constexpr std::size_t alarms_always_kept = 4;

std::uint64_t used_bytes(Database& database) {
    const auto pages = [&](const char* pragma) {
        std::uint64_t count = 0;
        database.run(pragma, {}, [&](Row& row) {
            count = Cells(row).bits();
            return false;
        });
        return count;
    };
    return (pages("PRAGMA page_count") - pages("PRAGMA freelist_count")) * page_bytes;
}

FrameRange surroundings(Frame alarm) {
    return {alarm - frames_before_alarm, alarm + frames_after_alarm};
}

Bytes content_of(Commit& commit, const Span& span, Codec which) {
    return codec::expand(read_block(commit.database, span.blocks[which]).packed);
}

/// Returns the size of what it stores.
std::size_t put_thinned(Commit& commit, const Span& span, std::uint64_t timeline, Codec which, ByteView content) {
    Block block{span.blocks[which],
                span.track,
                timeline,
                span.id,
                span.frames,
                static_cast<int>(which) + codec::thinned_codec,
                codec::compress(content)};
    const std::size_t size = block.packed.data.size();
    put_row(commit.database, Table::blocks, std::move(block).row());
    return size;
}

Bytes events_alone(Commit& commit, const Span& span, codec::LabelNumbers& numbers) {
    const auto heads = codec::decode_heads(content_of(commit, span, Codec::heads), span.frames.first);
    const auto count = static_cast<std::size_t>(std::ranges::count_if(heads, &codec::StoredHead::records));
    const codec::RecordsBlock records(content_of(commit, span, Codec::records), count, numbers.labels());
    codec::RecordsEncoder events;
    for (std::size_t i = 0; i < count; ++i) {
        detail::FrameRecord frame;
        for (std::vector<detail::TickRecord>& pass : records.entry(i))
            frame.steps.push_back({.records = std::move(pass)});
        drop_detail(frame);
        events.add(frame, numbers);
    }
    return {events.content().begin(), events.content().end()};
}

}  // namespace

void Thinner::add(const PackedSpan& packed, std::uint64_t timeline) {
    if (packed.span.blocks[Codec::states] == 0 && packed.span.blocks[Codec::records] == 0) return;
    Entry& entry = whole_.emplace_back(Entry{packed.span, timeline, packed.keyframe_bytes});
    if (!packed.keyframe) return;
    const Frame frame = packed.keyframe->frame;
    const auto [last, is_first] = last_keyframe_.try_emplace(timeline, frame);
    if (is_first || packed.keyframe->adoption != detail::Adoption::none) {
        entry.keyframe = Keep::always;
    } else if (frame / keyframe_period > last->second / keyframe_period) {
        entry.keyframe = Keep::for_now;
        last->second = frame;
    }
}

void Thinner::keep_around(Frame alarm) {
    alarms_.insert(alarm);
    const bool is_new = std::ranges::none_of(first_alarms_, [&](FrameRange kept) { return kept.contains(alarm); });
    if (is_new && first_alarms_.size() < alarms_always_kept) first_alarms_.push_back(surroundings(alarm));
}

bool Thinner::is_due(Database& database, std::uint64_t incoming, Frame newest) const {
    const bool has_old = !whole_.empty() && whole_.front().span.frames.last < newest - recent_frames;
    return (has_old || !keyframes_.empty() || !near_later_alarms_.empty()) && used_bytes(database) + incoming > budget_;
}

void Thinner::make_room(Commit& commit, std::uint64_t incoming, Frame newest, codec::LabelNumbers& labels) {
    // A little more than is needed, so that most commits need none.
    const std::uint64_t wanted = incoming + budget_ / 32;
    while (used_bytes(commit.database) + wanted > budget_ && thin_one(commit, newest, labels)) {
        while (keyframes_bytes_ > budget_ / 4) drop_oldest_keyframe(commit);
    }
}

bool Thinner::thin_one(Commit& commit, Frame newest, codec::LabelNumbers& labels) {
    const auto take = [](std::deque<Entry>& entries) {
        Entry oldest = std::move(entries.front());
        entries.pop_front();
        return oldest;
    };
    while (!whole_.empty() && whole_.front().span.frames.last < newest - recent_frames) {
        Entry entry = take(whole_);
        const auto overlaps = [frames = entry.span.frames](FrameRange kept) {
            return kept.first <= frames.last && kept.last >= frames.first;
        };
        if (std::ranges::any_of(first_alarms_, overlaps)) continue;
        const auto alarm = alarms_.lower_bound(entry.span.frames.first - frames_after_alarm);
        if (alarm == alarms_.end() || !overlaps(surroundings(*alarm))) {
            thin(commit, std::move(entry), labels);
            return true;
        }
        near_later_alarms_.push_back(std::move(entry));
    }
    if (!keyframes_.empty()) {
        drop_oldest_keyframe(commit);
    } else if (!near_later_alarms_.empty()) {
        thin(commit, take(near_later_alarms_), labels);
    } else {
        return false;
    }
    return true;
}

void Thinner::thin(Commit& commit, Entry entry, codec::LabelNumbers& labels) {
    Span& span = entry.span;
    if (noted_tracks_.insert(span.track).second) {
        const std::string text = fmt::format("old states were given up to keep the file within {} bytes", budget_);
        commit.add(Table::notes, note_row(span.track, {span.frames.first, std::string(thinned_note), {}, text}));
    }
    if (span.blocks[Codec::records] != 0)
        put_thinned(commit, span, entry.timeline, Codec::records, events_alone(commit, span, labels));
    if (span.blocks[Codec::states] == 0) return;

    Bytes keyframe;
    if (entry.keyframe != Keep::never) {
        keyframe = content_of(commit, span, Codec::states);
        keyframe.resize(entry.keyframe_bytes);
    }
    entry.stored_bytes = put_thinned(commit, span, entry.timeline, Codec::states, keyframe);
    span.state_count = keyframe.empty() ? 0 : 1;
    put_row(commit.database, Table::spans, span.row());
    if (entry.keyframe != Keep::for_now) return;
    keyframes_bytes_ += entry.stored_bytes;
    keyframes_.push_back(std::move(entry));
}

void Thinner::drop_oldest_keyframe(Commit& commit) {
    Entry& entry = keyframes_.front();
    put_thinned(commit, entry.span, entry.timeline, Codec::states, {});
    entry.span.state_count = 0;
    put_row(commit.database, Table::spans, entry.span.row());
    keyframes_bytes_ -= entry.stored_bytes;
    keyframes_.pop_front();
}

}  // namespace forkpoint::formats::recording
