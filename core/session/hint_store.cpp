#include "core/session/hint_store.hpp"

#include <fmt/format.h>

#include <charconv>
#include <forkpoint/detail/per_thread.hpp>

#include "core/state/type_names.hpp"

namespace forkpoint {

std::string_view Entity::text() const {
    if (!number_) return name_;
    std::string& text = detail::per_thread<std::string, Entity>();
    std::array<char, 24> digits{'#'};
    char* end = std::to_chars(digits.data() + 1, digits.data() + digits.size(), *number_).ptr;
    return text.assign(name_).append(digits.data(), end);
}

namespace detail {

template <class Predicate>
void HintStore::recycle(std::vector<Entry>& entries, Predicate unwanted) {
    for (Entry& entry : entries) {
        if (unwanted(entry)) spare_.push_back(std::move(entry.data));
    }
    std::erase_if(entries, unwanted);
}

void HintStore::insert(Trail& trail, Entry entry) {
    const auto key = [](const Entry& each) { return std::pair(each.time, each.sequence); };
    const auto place = std::ranges::upper_bound(trail.live, key(entry), {}, key);
    trail.live.insert(place, std::move(entry));
}

void HintStore::begin_pass(Trail& trail, Frame frame) const {
    const double start = static_cast<double>(frame) / tick_rate_;
    // An expired trail goes whole. Otherwise samples would depend on whether forget() had come by yet.
    const bool expired = !trail.live.empty() && trail.live.back().time < start - keep_seconds_;
    while (!trail.live.empty() && (expired || trail.live.back().time >= start)) {
        trail.dropped.emplace_back(std::move(trail.live.back())).dropped = frame;
        trail.live.pop_back();
    }
    trail.touched = frame;
    trail.pass = passes_;
}

void HintStore::take(const PassView& pass) {
    ++passes_;
    for (const RawRecord& record : pass.records) {
        const auto time = std::bit_cast<double>(record.value);
        if (record.kind != RecordKind::hint || !std::isfinite(time)) continue;
        const std::string_view entity = text_of(record.name.in(pass.arena));
        auto found = trails_.find(entity);
        if (found == trails_.end()) found = trails_.try_emplace(std::string(entity)).first;
        Trail& trail = found->second;
        if (trail.pass != passes_) begin_pass(trail, pass.frame);

        Entry entry{time, ++sequence_, pass.frame, 0, record.schema->get()};
        if (!spare_.empty()) {
            entry.data = std::move(spare_.back());
            spare_.pop_back();
        }
        const ByteView data = record.data.in(pass.arena);
        entry.data.assign(data.begin(), data.end());
        insert(trail, std::move(entry));
    }
}

void HintStore::rewind(Frame frame) {
    for (auto& [entity, trail] : trails_) {
        if (trail.touched < frame) continue;
        for (; !trail.dropped.empty() && trail.dropped.back().dropped >= frame; trail.dropped.pop_back()) {
            insert(trail, std::move(trail.dropped.back()));
        }
        recycle(trail.live, [frame](const Entry& entry) { return entry.added >= frame; });
        trail.touched = frame - 1;
    }
}

void HintStore::forget(Frame final_frame) {
    // A sweep visits every trail, so it is not made on every frame.
    if (final_frame % 16 != 0) return;
    const double horizon = static_cast<double>(final_frame) / tick_rate_ - keep_seconds_;
    for (auto next = trails_.begin(); next != trails_.end();) {
        Trail& trail = next->second;
        recycle(trail.dropped, [&](const Entry& entry) { return entry.dropped < final_frame; });
        // The last settled entry before the horizon stays, since samples just after it start from there.
        double keep_from = -std::numeric_limits<double>::infinity();
        for (const Entry& entry : trail.live) {
            if (entry.time <= horizon && entry.added < final_frame) keep_from = entry.time;
        }
        recycle(trail.live, [&](const Entry& entry) { return entry.time < keep_from; });
        const bool over = trail.touched < final_frame && (trail.live.empty() || trail.live.back().time < horizon);
        next = over ? trails_.erase(next) : std::next(next);
    }
}

std::size_t HintStore::size() const {
    std::size_t entries = spare_.size();
    for (const auto& [entity, trail] : trails_) entries += trail.live.size() + trail.dropped.size();
    return entries;
}

Status HintStore::status() const {
    if (!mismatch_.sampled) return {};
    return {
        Code::invalid_argument,
        fmt::format("the hint \"{}\" is trailed as {} but sampled as {}, so the sample is empty: use one type for both",
                    mismatch_.entity, type_text(*mismatch_.trailed), type_text(*mismatch_.sampled))};
}

std::optional<Hints::Around> HintStore::find(std::string_view entity, const Schema& schema, double time) const {
    const auto found = trails_.find(entity);
    if (found == trails_.end()) return {};
    const std::vector<Entry>& live = found->second.live;
    const auto fits = [id = schema.id()](const Entry& entry) { return entry.schema->id() == id; };
    const auto split = std::ranges::upper_bound(live, time, {}, &Entry::time);
    const auto earlier = std::find_if(std::make_reverse_iterator(split), live.rend(), fits);
    const auto later = std::find_if(split, live.end(), fits);
    if (earlier != live.rend() || later != live.end()) {
        if (mismatch_.sampled == &schema && mismatch_.entity == entity) mismatch_.sampled = nullptr;
    } else if (!live.empty() && !mismatch_.sampled) {
        mismatch_ = {std::string(entity), &schema, live.back().schema};
    }
    if (earlier == live.rend()) return {};
    if (later != live.end()) {
        return Around{earlier->data, later->data, (time - earlier->time) / (later->time - earlier->time)};
    }
    return time - earlier->time <= keep_seconds_ ? std::optional(Around{earlier->data}) : std::nullopt;
}

}  // namespace detail
}  // namespace forkpoint
