#include "formats/recording/timeline.hpp"

#include <set>

#include "formats/codec/heads.hpp"
#include "formats/recording/derived.hpp"

namespace forkpoint::formats::recording {
namespace {

constexpr Parts steps_only{.state = false, .steps = true, .records = false};
constexpr Parts without_state{.state = false};
constexpr std::size_t most_conflict_bytes = std::size_t{64} << 20;

bool starts_earlier(const FrameRange& a, const FrameRange& b) {
    return a.first < b.first;
}

FrameRange hull(const std::optional<FrameRange>& a, const FrameRange& b) {
    return a ? FrameRange{std::min(a->first, b.first), std::max(a->last, b.last)} : b;
}

std::vector<FrameRange> united(std::vector<FrameRange> ranges) {
    std::sort(ranges.begin(), ranges.end(), starts_earlier);
    std::vector<FrameRange> result;
    for (const FrameRange& range : ranges) add_range(result, range);
    return result;
}

/// Both are ascending and do not overlap themselves.
std::vector<FrameRange> without(const std::vector<FrameRange>& ranges, const std::vector<FrameRange>& removed) {
    std::vector<FrameRange> result;
    for (FrameRange rest : ranges) {
        auto cut = std::partition_point(removed.begin(), removed.end(),
                                        [&](const FrameRange& range) { return range.last < rest.first; });
        for (; cut != removed.end() && cut->first <= rest.last; ++cut) {
            if (cut->first > rest.first) result.push_back({rest.first, cut->first - 1});
            rest.first = cut->last + 1;
        }
        if (rest.first <= rest.last) result.push_back(rest);
    }
    return result;
}

Frame frame_of(const Rollback& rollback) {
    return rollback.to;
}

template <class Entry>
Frame frame_of(const Entry& entry) {
    return entry.frame;
}

template <class T>
void append_all(std::vector<T>& to, std::vector<T> more) {
    to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

/// A light copy has the whole schedule, and evidence may have the final pass alone, so only records are taken.
void fill_records(detail::FrameRecord& frame, detail::FrameRecord& other) {
    const detail::Step* last = frame.last_pass();
    const detail::Step* other_last = other.last_pass();
    if (!last || !other_last || last->inputs != other_last->inputs) return;
    if (last->order != other_last->order && !(frame.inputs && other.inputs)) return;
    for (detail::Step& step : frame.steps) {
        for (detail::Step& same : other.steps) {
            const bool matches = &step == last ? &same == other_last : &same != other_last && same.order == step.order;
            if (matches && step.kind == same.kind) step.records = std::move(same.records);
        }
    }
    frame.detailed = true;
}

void fill_frame(detail::FrameRecord& frame, detail::FrameRecord& other) {
    if (other.head.final && !frame.head.final) std::swap(frame, other);
    if (frame.head.hash != other.head.hash) return;
    if (!frame.state && other.state) {
        frame.state = std::move(other.state);
        frame.unmapped = std::move(other.unmapped);
    }
    // A tick that one copy saw settled may have had passes that the other never saw.
    if ((!frame.inputs && other.inputs) || (frame.steps.empty() && (other.inputs || !frame.inputs))) {
        if (!frame.inputs) frame.inputs = std::move(other.inputs);
        frame.steps = std::move(other.steps);
        frame.detailed = other.detailed;
    } else if (!frame.detailed && other.detailed) {
        fill_records(frame, other);
    }
}

}  // namespace

Timeline::Timeline(CopyReader main) : info_(main.track().info) {
    copies_.push_back(std::move(main));
}

void Timeline::add(const Timeline& other) {
    const detail::SchemaPtr& schema = other.info_.state_schema;
    if (schema && info_.state_schema && schema->id() != info_.state_schema->id()) return;
    if (!info_.state_schema) info_.state_schema = schema;
    if (!info_.input_schema) info_.input_schema = other.info_.input_schema;
    for (const CopyReader& copy : other.copies_) copies_.push_back(copy);
    summary_.reset();
    find_stale_guesses(other.copies_);
}

void Timeline::find_stale_guesses(const std::vector<CopyReader>& added) {
    const std::vector<Span>& own = main().track().spans;
    const auto last = std::find_if(own.rbegin(), own.rend(), [](const Span& span) { return span.finals.has_value(); });
    const Frame last_final = last == own.rend() ? INT64_MIN : last->finals->last;
    for (const CopyReader& copy : added) {
        if (copy.track().info.origin != detail::Origin::relayed) continue;
        for (const Span& span : copy.spans({last_final, INT64_MAX})) {
            if (!span.finals || span.finals->last < last_final) continue;
            last_fresh_guess_ = std::min(last_fresh_guess_, std::max(span.finals->first, last_final));
        }
    }
}

const TrackSummary& Timeline::summary() {
    if (summary_) return *summary_;
    TrackSummary summary{.complete = main().track().complete};
    summary.thinned = std::ranges::count(main().track().notes, thinned_note, &detail::Note::kind) != 0;
    const std::vector<FrameRange> windows = extents(every_frame);
    if (!windows.empty()) summary.last_recorded = windows.back().last;
    for (const CopyReader& copy : copies_) {
        for (const Span& span : copy.track().spans) {
            if (span.finals) summary.frames = hull(summary.frames, *span.finals);
            summary.longest_rollback = std::max(summary.longest_rollback, span.longest_rollback);
        }
    }
    for (const FrameRange& window : windows) {
        if (const CopyReader* holder = sole_holder(window)) {
            for (const Span& span : holder->spans(window)) summary.rollbacks += span.rollback_count;
        } else {
            summary.rollbacks += std::ssize(rollbacks(window));
        }
    }
    return summary_.emplace(summary);
}

std::vector<std::string> Timeline::warnings() const {
    std::vector<std::string> warnings = main().source().stand_in().warnings;
    std::set<std::string> seen;
    const auto add = [&](const CopyReader& copy, const std::string& text) {
        const std::string warning = fmt::format("{}: {}", copy.source().name(), text);
        if (seen.insert(warning).second) warnings.push_back(warning);
    };
    for (const std::string& remark : main().source().remarks(main().track())) add(main(), remark);
    for (const CopyReader& copy : copies_) {
        for (const Damage& damage : copy.source().damage()) {
            if (damage.track != 0 && damage.track != copy.track().number) continue;
            add(copy, damaged_file + damage.sentence());
        }
    }
    return warnings;
}

std::vector<FrameRange> Timeline::extents(FrameRange range) const {
    std::vector<FrameRange> parts;
    for (const CopyReader& copy : copies_) {
        for (const Span& span : copy.spans(range)) parts.push_back(span.frames);
    }
    std::sort(parts.begin(), parts.end(), starts_earlier);
    std::vector<FrameRange> windows;
    for (const FrameRange& part : parts) {
        if (!windows.empty() && codec::window_start(windows.back().first) == codec::window_start(part.first)) {
            windows.back() = hull(windows.back(), part);
        } else {
            windows.push_back(part);
        }
    }
    return windows;
}

const CopyReader* Timeline::sole_holder(FrameRange range) const {
    const CopyReader* holder = nullptr;
    for (const CopyReader& copy : copies_) {
        if (copy.spans(range).empty()) continue;
        if (holder) return nullptr;
        holder = &copy;
    }
    return holder;
}

std::vector<detail::FrameHead> Timeline::heads(FrameRange range) {
    if (copies_.size() == 1) return copies_.front().heads(range);
    std::vector<detail::FrameHead> heads;
    for (CopyReader& copy : copies_) append_all(heads, copy.heads(range));
    std::stable_sort(heads.begin(), heads.end(), [](const detail::FrameHead& a, const detail::FrameHead& b) {
        return std::pair(a.frame, !a.final) < std::pair(b.frame, !b.final);
    });
    const auto same_frame = [](const detail::FrameHead& a, const detail::FrameHead& b) { return a.frame == b.frame; };
    heads.erase(std::unique(heads.begin(), heads.end(), same_frame), heads.end());
    for (detail::FrameHead& head : heads) {
        if (is_stale(head)) head = {.frame = head.frame};
    }
    return heads;
}

std::optional<detail::FrameRecord> Timeline::read(Frame frame, Parts parts) {
    std::optional<detail::FrameRecord> merged;
    for (CopyReader& copy : copies_) {
        std::optional<detail::FrameRecord> record = copy.read(frame, parts);
        if (!record) continue;
        if (merged) {
            fill_frame(*merged, *record);
        } else {
            merged = std::move(record);
        }
    }
    if (merged && is_stale(merged->head)) {
        merged->head = {.frame = frame};
        merged->state.reset();
        merged->unmapped.clear();
    }
    return merged;
}

std::vector<FrameRange> Timeline::state_ranges() {
    std::vector<FrameRange> ranges;
    for (CopyReader& copy : copies_) append_all(ranges, copy.held(every_frame, true));
    std::vector<FrameRange> stale;
    if (last_fresh_guess_ != INT64_MAX) {
        for (const detail::FrameHead& head : heads({last_fresh_guess_, INT64_MAX})) {
            if (is_stale(head)) add_range(stale, {head.frame, head.frame});
        }
    }
    return without(united(std::move(ranges)), stale);
}

std::vector<BlockDigest> Timeline::digests() const {
    std::vector<BlockDigest> digests;
    for (const FrameRange& window : extents(every_frame)) {
        const CopyReader* holder = sole_holder(window);
        const CopyReader& copy = holder ? *holder : main();
        std::optional<FrameRange> frames;
        std::uint64_t digest = 0;
        std::int64_t count = 0;
        for (const Span& span : copy.spans(window)) {
            if (!span.finals || copy.source().loss(span) == Loss::frames) continue;
            frames = hull(frames, *span.finals);
            digest += span.digest;
            count += span.final_count;
        }
        // Other copies could fill a hole with frames that the digest knows nothing of.
        if (frames && (holder || count == frames->last - frames->first + 1)) digests.push_back({*frames, digest});
    }
    return digests;
}

std::optional<TickDigest> Timeline::tick_digest(Frame frame) const {
    const Frame first = codec::window_start(frame);
    const FrameRange window{first, first + codec::window_frames - 1};
    // Copies fill each other in, and no stored number covers the result.
    const CopyReader* holder = sole_holder(window);
    if (!holder) return {};
    TickDigest digest;
    for (const Span& span : holder->spans(window)) {
        if (!span.ticks) return {};
        digest += *span.ticks;
    }
    return digest;
}

std::vector<Gap> Timeline::gaps() {
    std::vector<Gap> gaps;
    for (CopyReader& copy : copies_) {
        for (const Gap& gap : copy.gaps()) {
            std::vector<FrameRange> filled;
            for (CopyReader& other : copies_) {
                if (&other != &copy) append_all(filled, other.held(gap.frames, gap.states_only));
            }
            // A gap over frames that the copy does hold says that they are not to be trusted, so it stands.
            const std::vector<FrameRange> distrusted =
                gap.states_only ? std::vector<FrameRange>() : copy.held(gap.frames, false);
            for (const FrameRange& part : without({gap.frames}, without(united(std::move(filled)), distrusted))) {
                gaps.push_back({part, gap.states_only, gap.reason});
            }
        }
    }
    std::stable_sort(gaps.begin(), gaps.end(),
                     [](const Gap& a, const Gap& b) { return starts_earlier(a.frames, b.frames); });
    return gaps;
}

std::vector<detail::Note> Timeline::notes(bool of_the_clock) const {
    std::vector<detail::Note> notes;
    const auto is_wanted = [&](const detail::Note& note) { return (note.kind == detail::clock_note) == of_the_clock; };
    for (const CopyReader& copy : copies_)
        std::ranges::copy_if(copy.track().notes, std::back_inserter(notes), is_wanted);
    return notes;
}

std::vector<detail::Conflict> Timeline::conflicts() const {
    std::vector<detail::Conflict> conflicts;
    std::size_t bytes = 0;
    const auto keep = [&](detail::Conflict& conflict) {
        const std::size_t records = conflict.first_pass.records.size() + conflict.second_pass.records.size();
        bytes += conflict.first_state.size() + conflict.second_state.size() + records * sizeof(detail::TickRecord);
        conflicts.push_back(std::move(conflict));
        return bytes < most_conflict_bytes;
    };
    for (const CopyReader& copy : copies_) {
        if (bytes < most_conflict_bytes) copy.conflicts(keep);
    }
    return conflicts;
}

template <class Visit>
void Timeline::each_frame(FrameRange range, Parts parts, const Visit& visit) {
    for (const detail::FrameHead& head : heads(range)) {
        if (const auto frame = read(head.frame, parts)) visit(*frame);
    }
}

template <class Entry, class Derive>
std::vector<Entry> Timeline::entries(Table table, FrameRange range, const Derive& derive) {
    std::vector<Entry> all;
    for (const FrameRange& window : extents(range)) {
        const CopyReader* holder = sole_holder(window);
        if (!holder) {
            derive(window, all);
            continue;
        }
        for (const Span& span : holder->spans(window)) {
            if ((span.sum(table) != 0 || !span.listed) && !holder->add_rows(table, span, all)) derive(span.frames, all);
        }
    }
    std::erase_if(all, [&](const Entry& entry) { return !range.contains(frame_of(entry)); });
    return all;
}

std::vector<Rollback> Timeline::rollbacks(FrameRange range) {
    return entries<Rollback>(Table::rollbacks, range, [&](FrameRange part, std::vector<Rollback>& all) {
        each_frame(part, steps_only, [&](const detail::FrameRecord& frame) { append_all(all, rollbacks_of(frame)); });
    });
}

std::vector<EventEntry> Timeline::events(FrameRange range) {
    return entries<EventEntry>(Table::events, range, [&](FrameRange part, std::vector<EventEntry>& all) {
        each_frame(part, without_state, [&](const detail::FrameRecord& frame) { append_all(all, events_of(frame)); });
    });
}

std::vector<InputChange> Timeline::input_changes(FrameRange range) {
    return entries<InputChange>(Table::inputs, range, [&](FrameRange part, std::vector<InputChange>& all) {
        InputWatcher watcher;
        each_frame({part.first - codec::window_frames, part.last}, steps_only, [&](const detail::FrameRecord& frame) {
            std::vector<InputChange> changes = watcher.changes(frame);
            if (part.contains(frame.head.frame)) append_all(all, std::move(changes));
        });
    });
}

}  // namespace forkpoint::formats::recording
