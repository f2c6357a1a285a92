#include "formats/recording/derived.hpp"

#include <array>
#include <forkpoint/detail/hash.hpp>

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats {

std::vector<EventEntry> events_of(const detail::FrameRecord& frame) {
    using Identity = std::pair<std::string_view, std::string_view>;
    std::vector<EventEntry> events;
    std::map<Identity, std::size_t> listed;
    Fate fate = frame.inputs ? Fate::confirmed : Fate::pending;
    // From the last pass back: an earlier pass adds only what it emitted more often than any later one.
    for (auto step = frame.steps.rbegin(); step != frame.steps.rend(); ++step) {
        if (step->kind != detail::StepKind::pass) continue;
        std::map<Identity, std::size_t> emitted;
        for (const detail::TickRecord& record : step->records) {
            if (record.kind != detail::RecordKind::event) continue;
            const Identity identity{record.name, detail::text_of(record.data)};
            if (++emitted[identity] <= listed[identity]) continue;
            ++listed[identity];
            events.push_back({frame.head.frame, record, fate});
        }
        fate = Fate::cancelled;
    }
    return events;
}

namespace recording {

std::vector<Rollback> rollbacks_of(const detail::FrameRecord& frame) {
    std::vector<Rollback> rollbacks;
    for (const detail::Step& step : frame.steps) {
        if (step.kind == detail::StepKind::load && step.cause != detail::LoadCause::adoption &&
            step.from > frame.head.frame) {
            rollbacks.push_back({step.from, frame.head.frame, step.cause, step.player, step.site});
        }
    }
    return rollbacks;
}

std::vector<InputChange> InputWatcher::changes(const detail::FrameRecord& frame) {
    std::vector<InputChange> changes;
    if (!frame.inputs || *frame.inputs == last_) return changes;
    auto old = last_.begin();
    const auto leave_before = [&](std::uint64_t player) {
        for (; old != last_.end() && old->player < player; ++old) changes.push_back({frame.head.frame, old->player});
    };
    for (const detail::PlayerInput& input : *frame.inputs) {
        leave_before(input.player);
        const bool stayed = old != last_.end() && old->player == input.player;
        if (!stayed || old->data != input.data) changes.push_back({frame.head.frame, input.player, input.data});
        if (stayed) ++old;
    }
    leave_before(std::uint64_t{1} << 32);
    last_ = *frame.inputs;
    return changes;
}

std::uint64_t frame_digest(const detail::FrameHead& head, const std::vector<EventEntry>& events) {
    const std::array<std::uint64_t, 4> words{static_cast<std::uint64_t>(head.frame),
                                             (head.hash ? 1U : 0U) | (head.checksum ? 2U : 0U), head.hash.value_or(0),
                                             head.checksum.value_or(0)};
    std::uint64_t digest = detail::hash_bytes(std::as_bytes(std::span(words)));
    for (const EventEntry& event : events) {
        if (event.fate != Fate::confirmed) continue;
        digest = detail::hash_bytes(event.record.data, detail::hash_bytes(detail::bytes_of(event.record.name), digest));
    }
    return digest;
}

TickDigest tick_digest_of(const detail::FrameRecord& frame) {
    const auto number = static_cast<std::uint64_t>(frame.head.frame);
    const auto with_word = [](std::uint64_t word, std::uint64_t seed) {
        std::array<std::byte, sizeof word> bytes{};
        codec::store(bytes.data(), word);
        return detail::hash_bytes(bytes, seed);
    };
    TickDigest digest;
    if (frame.inputs) {
        digest.inputs = with_word(number, 0);
        for (const detail::PlayerInput& input : *frame.inputs) {
            digest.inputs = detail::hash_bytes(input.data, with_word(input.player, digest.inputs));
        }
    }
    if (const detail::Step* pass = frame.detailed ? frame.last_pass() : nullptr) {
        std::optional<std::uint64_t> chain;
        for (const detail::TickRecord& record : pass->records) {
            if (record.kind != detail::RecordKind::checkpoint) continue;
            chain = with_word(record.value, detail::hash_bytes(detail::bytes_of(record.name), chain.value_or(number)));
        }
        digest.checkpoints = chain.value_or(0);
    }
    if (!frame.unmapped.empty()) digest.unmapped = detail::hash_bytes(frame.unmapped, with_word(number, 0));
    return digest;
}

void drop_detail(detail::FrameRecord& frame) {
    frame.detailed = false;
    for (detail::Step& step : frame.steps) {
        std::erase_if(step.records, [](const auto& record) { return record.kind != detail::RecordKind::event; });
    }
}

}  // namespace recording
}  // namespace forkpoint::formats
