#include "formats/recording/copy_reader.hpp"

#include <forkpoint/detail/hash.hpp>

#include "formats/codec/records.hpp"
#include "formats/codec/schedule.hpp"
#include "formats/codec/states.hpp"

namespace forkpoint::formats::recording {
namespace {

/// How many of the heads have an entry in the block that `flag` stands for.
std::size_t entries_in(std::span<const codec::StoredHead> heads, bool codec::StoredHead::*flag) {
    return std::count_if(heads.begin(), heads.end(), [&](const codec::StoredHead& head) { return head.*flag; });
}

void attach_records(codec::RecordsEntry records, std::vector<detail::Step>& steps) {
    std::size_t passes = 0;
    for (detail::Step& step : steps) {
        if (step.kind == detail::StepKind::pass && passes++ < records.size()) step.records.swap(records[passes - 1]);
    }
    if (passes != records.size()) codec::malformed("a frame's records do not match its passes");
}

}  // namespace

/// The span that was read last. Each block is decoded when it is first needed.
struct CopyReader::Cache {
    const Span* span = nullptr;
    std::vector<codec::StoredHead> heads;
    std::optional<std::vector<codec::ScheduleEntry>> schedule;
    std::optional<codec::RecordsBlock> records;
    std::optional<codec::StatesDecoder> states;
    bool only_events = false;
    bool states_thinned = false;
    bool has_no_states = false;
    /// For each head, if the states are to be fetched.
    std::vector<std::optional<std::int64_t>> positions;
};

CopyReader::CopyReader(std::shared_ptr<Source> source, const StoredTrack& track)
    : source_(std::move(source)), track_(&track) {}

CopyReader::CopyReader(const CopyReader& other) : source_(other.source_), track_(other.track_) {}
CopyReader::CopyReader(CopyReader&& other) noexcept = default;
CopyReader::~CopyReader() = default;

std::span<const Span> CopyReader::spans(FrameRange range) const {
    const std::vector<Span>& all = track_->spans;
    const auto first =
        std::partition_point(all.begin(), all.end(), [&](const Span& span) { return span.frames.last < range.first; });
    return {first,
            std::partition_point(first, all.end(), [&](const Span& span) { return span.frames.first <= range.last; })};
}

CopyReader::Cache* CopyReader::open(const Span& span) {
    if (source_->loss(span) == Loss::frames) return nullptr;
    if (cache_ && cache_->span == &span) return cache_.get();
    cache_.reset();
    std::vector<codec::StoredHead> heads;
    const auto cause = damage_in([&] {
        heads = codec::decode_heads(source_->block(*track_, span, codec::Codec::heads).bytes, span.frames.first);
    });
    if (cause) {
        source_->report({span.track, span.frames, Loss::frames, *cause});
        return nullptr;
    }
    std::erase_if(heads, [&](const codec::StoredHead& stored) { return stored.head.frame > span.frames.last; });
    cache_ = std::make_unique<Cache>(Cache{&span, std::move(heads)});
    if (source_->stand_in().fetch_state) {
        for (codec::StoredHead& stored : cache_->heads)
            cache_->positions.push_back(std::exchange(stored.head.label, {}));
    }
    return cache_.get();
}

std::vector<detail::FrameHead> CopyReader::heads(FrameRange range) {
    std::vector<detail::FrameHead> heads;
    for (const Span& span : spans(range)) {
        const Cache* cache = open(span);
        if (!cache) continue;
        for (const codec::StoredHead& stored : cache->heads) {
            if (range.contains(stored.head.frame)) heads.push_back(stored.head);
        }
    }
    return heads;
}

std::optional<detail::FrameRecord> CopyReader::read(Frame frame, Parts parts) {
    const std::span<const Span> found = spans({frame, frame});
    // A timeline may have many copies, and only those near the frame should hold memory.
    if (found.empty()) cache_.reset();
    Cache* cache = found.empty() ? nullptr : open(found.front());
    if (!cache) return std::nullopt;
    const Span& span = found.front();
    const auto stored = std::partition_point(cache->heads.begin(), cache->heads.end(),
                                             [&](const codec::StoredHead& head) { return head.head.frame < frame; });
    if (stored == cache->heads.end() || stored->head.frame != frame) return std::nullopt;
    const auto index = static_cast<std::size_t>(stored - cache->heads.begin());

    detail::FrameRecord record{.head = stored->head, .detailed = parts.records && stored->detailed};
    if (parts.steps || parts.records) {
        // The whole frame goes: without its steps it would pass for one that emitted no events.
        if (const auto cause = damage_in([&] { read_steps(*cache, index, parts.records, record); })) {
            source_->report({span.track, span.frames, Loss::frames, *cause});
            return std::nullopt;
        }
    }
    if (parts.state && source_->loss(span) != Loss::states) {
        if (const auto cause = damage_in([&] { read_state(*cache, index, record); })) {
            source_->report({span.track, span.frames, Loss::states, *cause});
            record.state.reset();
            record.unmapped.clear();
        }
    }
    return record;
}

void CopyReader::read_steps(Cache& cache, std::size_t index, bool records, detail::FrameRecord& frame) const {
    const auto earlier = std::span(cache.heads).first(index);
    if (!cache.heads[index].schedule) return;
    if (!cache.schedule) {
        std::vector<Frame> frames;
        for (const codec::StoredHead& stored : cache.heads) {
            if (stored.schedule) frames.push_back(stored.head.frame);
        }
        cache.schedule = codec::decode_schedule(source_->block(*track_, *cache.span, codec::Codec::schedule).bytes,
                                                frames, source_->labels());
    }
    const codec::ScheduleEntry& entry = (*cache.schedule)[entries_in(earlier, &codec::StoredHead::schedule)];
    frame.inputs = entry.inputs;
    frame.steps = entry.steps;

    if (!records || !cache.heads[index].records) return;
    if (!cache.records) {
        Source::Content content = source_->block(*track_, *cache.span, codec::Codec::records);
        cache.only_events = content.thinned;
        cache.records.emplace(std::move(content.bytes), entries_in(cache.heads, &codec::StoredHead::records),
                              source_->labels());
    }
    if (cache.only_events) frame.detailed = false;
    attach_records(cache.records->entry(entries_in(earlier, &codec::StoredHead::records)), frame.steps);
}

void CopyReader::read_state(Cache& cache, std::size_t index, detail::FrameRecord& frame) const {
    if (index < cache.positions.size() && cache.positions[index])
        return source_->stand_in().fetch_state(*cache.positions[index], frame);
    const auto has_entry = [](const codec::StoredHead& head) { return head.state || head.unmapped; };
    if (!has_entry(cache.heads[index])) return;
    if (!cache.states) {
        Source::Content content = source_->block(*track_, *cache.span, codec::Codec::states);
        cache.states_thinned = content.thinned;
        cache.has_no_states = content.bytes.empty();
        cache.states.emplace(std::move(content.bytes), cache.heads);
    }
    if (cache.states_thinned &&
        (cache.has_no_states || std::ranges::any_of(std::span(cache.heads).first(index), has_entry)))
        return;
    try {
        cache.states->read(index, frame);
    } catch (...) {
        cache.states.reset();
        throw;
    }
    if (frame.state && frame.head.hash && detail::hash_bytes(*frame.state) != *frame.head.hash) {
        codec::malformed("a state does not match its hash");
    }
}

std::vector<FrameRange> CopyReader::held(FrameRange range, bool states) {
    std::vector<FrameRange> ranges;
    if (source_->stand_in().fetch_state) states = false;
    for (const Span& span : spans(range)) {
        const Loss loss = source_->loss(span);
        if (loss == Loss::frames || (states && (loss == Loss::states || span.state_count == 0))) continue;
        if ((states ? span.state_count : span.final_count) == span.frames.last - span.frames.first + 1) {
            add_range(ranges, span.frames);
        } else if (const Cache* cache = open(span)) {
            // Thinning leaves the flags as they were.
            std::int64_t left = span.state_count;
            for (const codec::StoredHead& stored : cache->heads) {
                if (!states || (stored.state && left-- > 0)) add_range(ranges, {stored.head.frame, stored.head.frame});
            }
        }
    }
    return ranges;
}

std::vector<Gap> CopyReader::gaps() const {
    std::vector<Gap> gaps = track_->gaps;
    for (const Damage& damage : source_->damage()) {
        if (damage.track != track_->number || damage.loss == Loss::other) continue;
        gaps.push_back({*damage.frames, damage.loss == Loss::states, damaged_file + damage.cause});
    }
    std::sort(gaps.begin(), gaps.end(), [](const Gap& a, const Gap& b) {
        return std::tie(a.states_only, a.reason, a.frames.first) < std::tie(b.states_only, b.reason, b.frames.first);
    });
    std::vector<Gap> joined;
    for (Gap& gap : gaps) {
        Gap* last = joined.empty() ? nullptr : &joined.back();
        if (last && last->states_only == gap.states_only && last->reason == gap.reason &&
            gap.frames.first <= last->frames.last + 1) {
            last->frames.last = std::max(last->frames.last, gap.frames.last);
        } else {
            joined.push_back(std::move(gap));
        }
    }
    return joined;
}

void CopyReader::conflicts(const std::function<bool(detail::Conflict&)>& visit) const {
    using codec::Codec;
    for (const Span& place : track_->conflicts) {
        detail::Conflict conflict{place.frames.first};
        const auto cause = damage_in([&] {
            const auto block = [&](Codec which) { return source_->block(*track_, place, which).bytes; };
            auto steps = codec::decode_schedule(block(Codec::schedule), {conflict.frame}, source_->labels())[0].steps;
            if (steps.size() != 2) codec::malformed("a conflict does not have two passes");
            attach_records(codec::RecordsBlock(block(Codec::records), 1, source_->labels()).entry(0), steps);
            const std::array<codec::StoredHead, 2> heads{{{.state = true}, {.state = true}}};
            codec::StatesDecoder states(block(Codec::states), heads);
            detail::FrameRecord first;
            detail::FrameRecord second;
            states.read(0, first);
            states.read(1, second);
            conflict = {conflict.frame, std::move(steps[0]), std::move(steps[1]), std::move(*first.state),
                        std::move(*second.state)};
        });
        if (cause) {
            source_->report(
                {track_->number, place.frames, Loss::other, "two passes that disagree are lost: " + *cause});
        } else if (!visit(conflict)) {
            return;
        }
    }
}

void add_range(std::vector<FrameRange>& ranges, FrameRange range) {
    if (!ranges.empty() && range.first <= ranges.back().last + 1) {
        ranges.back().last = std::max(ranges.back().last, range.last);
    } else {
        ranges.push_back(range);
    }
}

}  // namespace forkpoint::formats::recording
